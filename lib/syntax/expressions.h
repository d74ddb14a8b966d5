/* Parsing expressions. Each function appends steps that push exactly one value when they run. */
#ifndef CLVIEW_SYNTAX_EXPRESSIONS_H
#define CLVIEW_SYNTAX_EXPRESSIONS_H

#include "syntax/cursor.h"

clv_status parse_expression(Parser *parser);

/* One expression, or a tuple if there is a comma. */
clv_status parse_list(Parser *parser);

/* The targets between `for` and `in`: like parse_list, but without binary operators. */
clv_status parse_loop_targets(Parser *parser);

/* Whether the current token is an update such as `+=`. If so, sets `op` to its operation. */
bool parser_sees_update(const Parser *parser, Op *op);

#endif
