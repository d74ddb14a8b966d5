/* Checks of users' arguments. Each sets an error that names the fault. */
#ifndef CLVIEW_API_CHECK_H
#define CLVIEW_API_CHECK_H

#include "graph/record.h"

/* `what` names the argument. */
clv_status check_pointer(const void *pointer, const char *what);

/* Any type but CLV_RECORD. */
clv_status check_dtype(clv_dtype dtype);

clv_status check_rank(int64_t rank);
clv_status check_shape(int rank, const int64_t *dims, Shape *shape);

/* Gives the axis counted from the start. */
clv_status check_axis(int64_t axis, int rank, int *index);

/* A list with no axis twice, or CLV_ALL_AXES. */
clv_status check_axes(int count, const int64_t *axes, int rank, AxisSet *set);

/* The layout of a user's struct, in the pool. Wrap memory with it as
 * value_labelled(node_stored(storage, map of each struct's first byte, CLV_U8), layout). */
const Layout *check_struct(const clv_struct *type);

#endif
