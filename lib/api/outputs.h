/* Public functions that give several handles, in an array of the caller's. */
#ifndef CLVIEW_API_OUTPUTS_H
#define CLVIEW_API_OUTPUTS_H

#include "api/call.h"

/* Gives a handle to each of `count` views, or to none. `values` is NULL after a failure, and then
 * the call need not have begun. Either way each of `outputs` is set. */
clv_status call_return_views(Call *call, size_t count, const Value *values, clv_array **outputs);

#endif
