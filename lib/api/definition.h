/* Turning the OpenCL C that a user registers into a UserFunction with its derivatives, and checking
 * that it compiles. */
#ifndef CLVIEW_API_DEFINITION_H
#define CLVIEW_API_DEFINITION_H

#include "base/function.h"
#include "exec/exec.h"

#include <clview/function.h>

/* `newest` is the function that the context registered last, or NULL; the caller links the new one
 * to it. If `plain` is set, the text must be one function of scalars that returns its one
 * result. */
UserFunction *function_define(const Executor *executor, UserFunction *newest, const char *source,
                              const clv_define_options *options, bool plain);

#endif
