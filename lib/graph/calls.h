/* Calls of the user's functions on values that may have fields. */
#ifndef CLVIEW_GRAPH_CALLS_H
#define CLVIEW_GRAPH_CALLS_H

#include "graph/record.h"

/* Gives each of the function's results. The operands of its array parameters are plain. */
clv_status values_call(UserFunction *function, const Value *operands, Value *results);

#endif
