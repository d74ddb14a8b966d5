/* Parsing the statements that have no block. */
#ifndef CLVIEW_SYNTAX_STATEMENTS_H
#define CLVIEW_SYNTAX_STATEMENTS_H

#include "syntax/cursor.h"

/* A loop whose end is not known yet. */
typedef struct OpenLoop {
    LIST_OF(uint32_t) exits; /* the steps of its `break` and `continue` */
} OpenLoop;

clv_status parse_simple_statement(Parser *parser);

/* Turns the expression that was parsed last into the left side of an assignment. */
clv_status parser_make_target(Parser *parser);

/* Ends a statement that began at the byte `begin`, and reaches to the last token taken. */
clv_status parser_emit_statement(Parser *parser, ScriptStep step, uint32_t begin);

#endif
