/* Asking the device whether values, or the elements of a view, repeat. Both wait. */
#ifndef CLVIEW_EXEC_DISTINCT_H
#define CLVIEW_EXEC_DISTINCT_H

#include "exec/exec.h"

/* Whether no value occurs twice in `keys`, a dense int32 or int64 node that is not empty and has
 * its values in [low, high]. Past 2^32 - 1 widely spread keys the answer is always false. */
clv_status exec_are_distinct(Executor *executor, const Node *keys, int64_t low, int64_t high,
                             bool *distinct);

/* The check for `+=` and its kin: CLV_ERR_REPEATED if the stored node shows an element twice. */
clv_status exec_require_distinct(Executor *executor, Node *destination);

#endif
