/* Arrays as sets: their distinct elements, and membership. */
#include "api/call.h"
#include "api/check.h"
#include "api/outputs.h"
#include "exec/indices.h"
#include "graph/elementwise.h"
#include "graph/lines.h"
#include "graph/order.h"
#include "graph/ranking.h"
#include "graph/sequence.h"
#include "graph/statistics.h"
#include "view/movement.h"

enum {
    MOST_KEYS = 1024, /* each element of a slice is a key, and takes a sort of its own */
    FEW_MEMBERS = 16, /* comparing with each of these costs less than a search */
};

enum { FIRSTS, INVERSE, COUNTS, EXTRA_COUNT };

/* What `unique` compares. The array is reshaped to (outer, length, inner), and each slice along the
 * middle axis is one item. */
typedef struct Items {
    Node *sorted;
    Node *order; /* a vector of the positions that sort them; NULL if nothing needs it */
    bool equal_nan;
} Items;

static Node *pick_items(Node *items, Node *positions) {
    if (!positions)
        return NULL;
    return node_pick(items, node_reshape(positions, &(Shape){3, {1, positions->shape.dims[0], 1}}),
                     1, true);
}

static Node *order_of_items(Node *items) {
    const Shape *shape = &items->shape;
    int64_t count = shape->dims[0] * shape->dims[2];
    if (count == 0)
        return node_counting(&(Shape){1, {shape->dims[1]}});
    if (count > MOST_KEYS)
        return error_null(CLV_ERR_LIMIT, "unique compares slices of at most %d elements, not %lld",
                          MOST_KEYS, (long long)count);
    Node **keys = pool_array((size_t)count, sizeof(Node *));
    for (int64_t k = 0; keys && k < count; k++)
        keys[count - 1 - k] = node_as_line(node_view(items, move_to_slice(shape, 1U | 1U << 2, k)));
    return keys ? node_lexsort((size_t)count, keys, 0) : NULL;
}

/* A vector that is true where a sorted item differs from the one before it. */
static Node *starts_of_runs(const Items *items) {
    Node *sorted = items->sorted;
    int64_t length = sorted->shape.dims[1];
    Shape line = {1, {length}};
    if (length == 0)
        return node_filled(CLV_BOOL, &line, node_integer(0));
    Node *before = node_view(sorted, move_clamp(&sorted->shape, 1, 1, length));
    Node *differs = node_binary(OP_NOT_EQUAL, sorted, before);
    if (items->equal_nan && dtypes[sorted->dtype].kind >= KIND_FLOAT)
        differs = node_binary(OP_LOGICAL_AND, differs,
                              node_unary(OP_LOGICAL_NOT, node_unary(OP_ISNAN, before)));
    return node_binary(OP_LOGICAL_OR, node_as_line(reduce_over(reduce_any, differs, 1U | 1U << 2)),
                       node_binary(OP_EQUAL, node_coordinate(&line, 0), node_integer(0)));
}

/* The distinct items, and the nodes of `extras`. Waits for their count. */
static Node *distinct_items(Executor *executor, const Items *items, Extra *extras) {
    Node *starts = starts_of_runs(items);
    Node *places = starts ? node_snapshot(exec_list_mask(executor, starts, CLV_I64)) : NULL;
    if (!places)
        return NULL;
    Node *length = node_filled(CLV_I64, &(Shape){1, {1}}, node_weak_integer(starts->shape.dims[0]));
    Node *ends = node_section(node_followed_by(places, length, 0), 0, 1, places->shape.dims[0]);
    extras[COUNTS].node = node_binary(OP_SUBTRACT, ends, places);
    if (items->order) {
        Node *runs = node_binary(OP_SUBTRACT, node_running(starts, REDUCE_SUM, 0), node_integer(1));
        extras[FIRSTS].node = node_pick(items->order, places, 0, true);
        extras[INVERSE].node = node_place(runs, items->order, 0);
    }
    return pick_items(items->sorted, places);
}

/* Along `axis`, or over all elements if that is negative. */
static clv_array *unique(Call *call, Node *node, int axis, bool equal_nan, Extra *extras) {
    bool flat = axis < 0;
    Node *lines = node_as_lines(flat ? node_as_line(node) : node, flat ? 1 : 1U << axis);
    if (!lines)
        return NULL;
    bool bare = flat && !extras[FIRSTS].place && !extras[INVERSE].place;
    Items items = {.order = bare ? NULL : order_of_items(lines), .equal_nan = equal_nan};
    if (!(items.sorted = bare ? node_sort(lines, 1) : pick_items(lines, items.order)))
        return NULL;
    /* Counting the distinct items runs the sort. Demanding its results keeps them in memory, so
     * that the nodes returned here don't sort again. */
    node_demand(items.sorted);
    node_demand(items.order);
    Node *values = distinct_items(call->executor, &items, extras);
    if (values && !flat) {
        Shape shape = node->shape;
        shape.dims[axis] = values->shape.dims[1];
        values = node_reshape(values, &shape);
    } else {
        values = node_as_line(values);
        extras[INVERSE].node = node_reshape(extras[INVERSE].node, &node->shape);
    }
    clv_array *result = call_return_with(call, values, EXTRA_COUNT, extras);
    node_waive(items.sorted);
    node_waive(items.order);
    return result;
}

clv_array *clv_unique(clv_array *a, bool equal_nan, clv_array **indices, clv_array **inverse,
                      clv_array **counts) {
    CALL(call);
    Extra extras[EXTRA_COUNT] = {{indices, NULL}, {inverse, NULL}, {counts, NULL}};
    extras_clear(EXTRA_COUNT, extras);
    return call_begin_on(&call, a) ? unique(&call, handle_node(a), -1, equal_nan, extras) : NULL;
}

clv_array *clv_unique_along(clv_array *a, int axis, clv_array **indices, clv_array **inverse,
                            clv_array **counts) {
    CALL(call);
    Extra extras[EXTRA_COUNT] = {{indices, NULL}, {inverse, NULL}, {counts, NULL}};
    extras_clear(EXTRA_COUNT, extras);
    return call_begin_along(&call, a, &axis)
               ? unique(&call, node_snapshot(handle_node(a)), axis, false, extras)
               : NULL;
}

/* Both are vectors. */
static Node *is_member(Node *elements, Node *members) {
    if (!elements || !members)
        return NULL;
    int64_t count = members->shape.dims[0];
    if (count <= FEW_MEMBERS) {
        Node *column = node_reshape(elements, &(Shape){2, {elements->shape.dims[0], 1}});
        return reduce_over(reduce_any, node_binary(OP_EQUAL, column, members), 1U << 1);
    }
    /* An integer that does not fit the members' type wraps, and may find the wrong member. The
     * comparison at the end uses the original, so the answer is still right. */
    bool integers = dtype_is_integer(elements->dtype) && dtype_is_integer(members->dtype);
    clv_dtype dtype = integers ? members->dtype : dtype_promote(elements->dtype, members->dtype);
    Node *sorted = node_sort(node_cast(members, dtype), 0);
    Node *places = node_binary(OP_MINIMUM, node_search(sorted, elements, dtype, false),
                               node_weak_integer(count - 1));
    return node_binary(OP_EQUAL, elements, node_pick(sorted, places, 0, false));
}

clv_array *clv_isin(clv_array *a, clv_array *members) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, members)))
        return NULL;
    Node *found = is_member(node_as_line(handle_node(a)), node_as_line(handle_node(members)));
    return call_return_node(&call, node_reshape(found, handle_shape(a)));
}
