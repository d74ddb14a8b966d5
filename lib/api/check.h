/* Checks of users' arguments, so that the layers below can trust theirs. Each sets an error that
 * names the fault, unless the bad value came from a failed call, whose error then stands. */
#ifndef CLVIEW_API_CHECK_H
#define CLVIEW_API_CHECK_H

#include "graph/record.h"

/* `what` names the argument. */
clv_status check_pointer(const void *pointer, const char *what);

/* Flushes the stream of an explanation, and fails if any of it was lost. */
clv_status check_explained(FILE *stream);

/* Any type but CLV_RECORD. */
clv_status check_dtype(clv_dtype dtype);

clv_status check_rank(int64_t rank);

/* Copies at most CLV_MAX_RANK numbers, of any value. */
clv_status check_list(int count, const int64_t *items, Shape *list);

clv_status check_shape(int rank, const int64_t *dims, Shape *shape);

/* Gives the axis counted from the start. */
clv_status check_axis(int64_t axis, int rank, int *index);

/* A list with no axis twice, or CLV_ALL_AXES. */
clv_status check_axes(int count, const int64_t *axes, int rank, AxisSet *set);

/* Gives the index counted from the start of an axis of `length`. */
clv_status check_index(int64_t index, int axis, int64_t length, int64_t *place);

typedef struct Slice {
    int64_t start, count, step;
} Slice;

/* Python's rules, with CLV_NONE for a part left out. */
clv_status check_slice(int64_t start, int64_t stop, int64_t step, int64_t length, Slice *slice);

/* The first requires a record or a component vector. The second also requires a field of that
 * number. */
clv_status check_has_fields(Value value);
clv_status check_field_number(Value value, int64_t index);

/* The names in a comma-separated list, without the spaces around them, in pool memory. A comma may
 * follow the last. */
const char **split_name_list(const char *list, size_t *count);

/* The same, for a list that must have `count` names. */
const char **check_name_list(const char *list, size_t count);

/* The layout of a user's struct, in the pool. Wrap memory with it as
 * value_labelled(node_stored(storage, map of each struct's first byte, CLV_U8), layout). */
const Layout *check_struct(const clv_struct *type);

#endif
