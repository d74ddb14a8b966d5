/* Errors that point into a formula's text. */
#ifndef CLVIEW_SYNTAX_LOCATION_H
#define CLVIEW_SYNTAX_LOCATION_H

#include "base/error.h"

/* A message that both front ends can give writes its cure as a C call, `clv_store(...)`, with those
 * very dots. This turns each into the formula's `store(...)`. Other names stay as they are. */
void spell_for_formula(char *message);

/* Puts the line and column of the byte `at` before the standing error, and that line with a caret
 * after it, and spells its cures for a formula. Returns the error's status. */
clv_status locate_error(const char *text, size_t at);

/* The line of the byte `at`, counted from 1. */
size_t line_number(const char *text, size_t at);

/* error_set, then locate_error. */
#define error_at(text, at, ...) (error_set(__VA_ARGS__), locate_error(text, at))

#endif
