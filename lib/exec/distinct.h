/* Asking the device whether values, or the elements of a view, repeat. All of these may wait. */
#ifndef CLVIEW_EXEC_DISTINCT_H
#define CLVIEW_EXEC_DISTINCT_H

#include "exec/exec.h"

/* Learns whether the checked tables of a stored view are distinct. Only writes need to know, and a
 * table is searched once. */
clv_status exec_search_tables(Executor *executor, const Node *view);

/* Learns how often their values repeat, where that may speed up additions to `destination`. */
clv_status exec_count_tables(Executor *executor, const Node *destination);

/* The check for `+=` and its kin: CLV_ERR_REPEATED if the stored node shows an element twice. */
clv_status exec_require_distinct(Executor *executor, Node *destination);

#endif
