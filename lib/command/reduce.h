#ifndef CLVIEW_COMMAND_REDUCE_H
#define CLVIEW_COMMAND_REDUCE_H

#include "command/commands.h"

/* Reductions over the same axes of terms of one shape, in one pass over them. Each has dense
 * memory, and none reads another. The kernel has a body for each slice along `unrolled`. */
clv_status record_totals(Recorder *recorder, size_t count, const Assignment *totals,
                         AxisSet unrolled);

#endif
