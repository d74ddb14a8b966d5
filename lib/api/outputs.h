/* Returning several handles from one public function. It makes all of them, or none. */
#ifndef CLVIEW_API_OUTPUTS_H
#define CLVIEW_API_OUTPUTS_H

#include "api/call.h"

/* Gives a handle to each of `count` values, or to none. `values` is NULL after a failure, and then
 * the call need not have begun. Either way each of `outputs` is set. */
clv_status call_return_all(Call *call, size_t count, const Value *values, clv_array **outputs);

/* The same through call_return_view. */
clv_status call_return_views(Call *call, size_t count, const Value *values, clv_array **outputs);

/* A further result of a call, which the caller wants unless `place` is NULL. */
typedef struct Extra {
    clv_array **place;
    Node *node;
} Extra;

/* Sets their places to NULL, which is what a call that fails leaves there. */
void extras_clear(size_t count, const Extra *extras);

/* call_return_node that also gives each wanted extra a handle. */
clv_array *call_return_with(Call *call, Node *result, size_t count, const Extra *extras);

#endif
