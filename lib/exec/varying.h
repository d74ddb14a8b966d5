/* Indices that follow a loop's trips, and so need no table in memory and no check on the device. */
#ifndef CLVIEW_EXEC_VARYING_H
#define CLVIEW_EXEC_VARYING_H

#include "exec/exec.h"

/* Leaves `table` NULL unless `index` is a * trip + b, and stays inside the axis. A trace lists the
 * table, and must stop before a trip for which it would leave the axis. */
clv_status exec_varying_table(Executor *executor, const Node *index, int64_t length, Table **table);

#endif
