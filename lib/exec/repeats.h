/* Finding repeated values, in memory proportional to their count. */
#ifndef CLVIEW_EXEC_REPEATS_H
#define CLVIEW_EXEC_REPEATS_H

#include "exec/exec.h"

/* Whether no value occurs twice in `keys`, a dense int32 or int64 node that is not empty and has
 * its values in [low, high]. Waits. Past 2^32 - 1 widely spread keys the answer is always false. */
clv_status repeats_are_absent(Executor *executor, const Node *keys, int64_t low, int64_t high,
                              bool *absent);

/* For each of the `keys`, which lie in [0, extent), the position of the last key that equals it, as
 * a new dense node of their type. There are from 1 to 2^32 - 1 keys. */
Node *repeats_last_positions(Executor *executor, Node *keys, int64_t extent);

#endif
