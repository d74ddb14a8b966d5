/* From a formula's text to its steps. Names are not looked up here. */
#ifndef CLVIEW_SYNTAX_PARSER_H
#define CLVIEW_SYNTAX_PARSER_H

#include "syntax/script.h"

/* Fills an empty script from its text. Recursion is bounded by MAX_NESTING. */
clv_status script_parse(Script *script);

#endif
