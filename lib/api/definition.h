/* From the OpenCL C that a user gives to a UserFunction, with its derivatives, that compiles. */
#ifndef CLVIEW_API_DEFINITION_H
#define CLVIEW_API_DEFINITION_H

#include "base/function.h"
#include "exec/exec.h"

#include <clview/function.h>

/* The function that may follow `newest` among a context's. If `plain`, the text must be one
 * function of scalars that returns its one result. */
UserFunction *function_define(const Executor *executor, UserFunction *newest, const char *source,
                              const clv_define_options *options, bool plain);

#endif
