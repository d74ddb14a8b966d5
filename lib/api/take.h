/* Views through index arrays, for the functions that are built on them. */
#ifndef CLVIEW_API_TAKE_H
#define CLVIEW_API_TAKE_H

#include "exec/indices.h"
#include "graph/record.h"
#include "view/movement.h"

/* Makes a table of the present values of integer `indices`, for one axis of `shape`. On failure the
 * table is NULL. */
AxisIndex capture_axis(Executor *executor, const Shape *shape, int axis, Node *indices,
                       IndexMode mode);

/* move_gather, after checking the size of its result. */
const Map *checked_gather(const Shape *from, int count, const AxisIndex *indices,
                          const Shape *joint, int place);

/* clv_take on a value, along a valid axis. A failed argument gives a failed result. */
Value value_take(Executor *executor, Value value, int axis, Node *indices, IndexMode mode);

/* The greatest of some integers, or -1 if there are none. Waits. A negative one is an error, which
 * calls them `what`. */
clv_status read_greatest(Executor *executor, Node *integers, const char *what, int64_t *greatest);

#endif
