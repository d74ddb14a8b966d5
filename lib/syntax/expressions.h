/* Parsing expressions. Each function leaves the steps of one value. */
#ifndef CLVIEW_SYNTAX_EXPRESSIONS_H
#define CLVIEW_SYNTAX_EXPRESSIONS_H

#include "syntax/cursor.h"

clv_status parse_expression(Parser *parser);

/* One expression, or a tuple if there is a comma. */
clv_status parse_list(Parser *parser);

/* The same between `for` and `in`, where there are no operators. */
clv_status parse_loop_targets(Parser *parser);

/* Whether the current token is `+=` or one of its kin, and if so which. */
bool parser_sees_update(const Parser *parser, Op *op);

#endif
