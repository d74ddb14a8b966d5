/* The functions that the user has registered in a context. */
#ifndef CLVIEW_API_FUNCTION_H
#define CLVIEW_API_FUNCTION_H

#include "api/context.h"

/* From the newest to the oldest. NULL past the end, which is no error. */
UserFunction *user_function_at(const clv_context *context, size_t index);

#endif
