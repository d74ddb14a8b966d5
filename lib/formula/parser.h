/* From a formula's text to its instructions. Names are not looked up here. */
#ifndef CLVIEW_FORMULA_PARSER_H
#define CLVIEW_FORMULA_PARSER_H

#include "formula/program.h"

/* Fills an empty program from its text. Recursion is bounded by MAX_NESTING. */
clv_status program_parse(Program *program);

#endif
