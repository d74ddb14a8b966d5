/* NumPy's subscripts, as two movements.
 *
 * The first is strided. It applies integers, slices and new axes, and merges the axes under each
 * mask into one. The second gathers along the axes that index arrays and masks pick from. */
#include "api/call.h"
#include "api/check.h"
#include "api/take.h"
#include "graph/sequence.h"

typedef struct Subscripting {
    Executor *executor;
    const Shape *from;
    int64_t from_strides[MAX_AXES];
    int next_axis; /* of `from` */

    Shape shape; /* of the strided view */
    Affine offset;

    int gather_count;
    AxisIndex gathers[MAX_TERMS];
    Shape joint;

    /* Where the gathered axes go in the result. By NumPy's rule, if the index arrays and integers
     * form one run of neighbouring subscripts, they go in its place; otherwise they go first. */
    int place;
    int runs;
    bool in_run;
} Subscripting;

static clv_status add_axis(Subscripting *s, int64_t length, int64_t stride) {
    if (s->shape.rank == MAX_AXES)
        return error_set(CLV_ERR_LIMIT, "the subscript gives more than %d axes", CLV_MAX_RANK);
    s->shape.dims[s->shape.rank] = length;
    s->offset.strides[s->shape.rank++] = stride;
    return CLV_OK;
}

static clv_status apply_slice(Subscripting *s, int64_t start, int64_t stop, int64_t step) {
    int axis = s->next_axis++;
    Slice slice;
    TRY(check_slice(start, stop, step, s->from->dims[axis], &slice));
    s->offset.base += slice.start * s->from_strides[axis];
    return add_axis(s, slice.count, slice.step * s->from_strides[axis]);
}

static clv_status keep_axes(Subscripting *s, int count) {
    for (int k = 0; k < count; k++)
        TRY(apply_slice(s, CLV_NONE, CLV_NONE, 1));
    return CLV_OK;
}

static clv_status apply_integer(Subscripting *s, int64_t index) {
    int axis = s->next_axis++;
    TRY(check_index(index, axis, s->from->dims[axis], &index));
    s->offset.base += index * s->from_strides[axis];
    return CLV_OK;
}

/* Gathers along the axis that was added last. */
static clv_status add_gather(Subscripting *s, AxisIndex index) {
    if (!index.table)
        return error_status();
    if (s->gather_count == MAX_TERMS)
        return error_set(CLV_ERR_LIMIT, "a subscript takes at most %d arrays", MAX_TERMS);
    if (shape_broadcast(&s->joint, &index.shape, &s->joint))
        return error_set(error_last(), "index arrays: %s", error_message());
    index.axis = s->shape.rank - 1;
    s->gathers[s->gather_count++] = index;
    return CLV_OK;
}

static clv_status apply_mask(Subscripting *s, Node *mask) {
    mask = node_strong(mask);
    if (!mask)
        return error_status();
    for (int k = 0; k < mask->shape.rank; k++)
        if (mask->shape.dims[k] != s->from->dims[s->next_axis + k])
            return error_set(CLV_ERR_SHAPE, "a mask of shape %s does not fit shape %s at axis %d",
                             shape_text(&mask->shape).text, shape_text(s->from).text,
                             s->next_axis + k);
    s->next_axis += mask->shape.rank;
    TRY(add_axis(s, shape_count(&mask->shape),
                 mask->shape.rank > 0 ? s->from_strides[s->next_axis - 1] : 0));
    Table *table = exec_capture_mask(s->executor, mask);
    return add_gather(s, (AxisIndex){0, table, {1, {table ? table->count : 0}}});
}

static clv_status apply_array(Subscripting *s, Node *array) {
    if (array->dtype == CLV_BOOL)
        return apply_mask(s, array);
    if (array->constant && dtypes[array->dtype].kind == KIND_SIGNED)
        return apply_integer(s, array->value.integer);
    int axis = s->next_axis;
    TRY(keep_axes(s, 1));
    return add_gather(s, capture_axis(s->executor, s->from, axis, array, INDEX_CHECK));
}

static clv_status apply_item(Subscripting *s, const clv_subscript *item, int unnamed_axes) {
    bool picks = item->kind == CLV_SUBSCRIPT_AT || item->kind == CLV_SUBSCRIPT_ARRAY;
    if (picks && !s->in_run)
        s->place = s->runs++ == 0 ? s->shape.rank : 0;
    s->in_run = picks;
    switch (item->kind) {
    case CLV_SUBSCRIPT_AT:
        return apply_integer(s, item->start);
    case CLV_SUBSCRIPT_SLICE:
        return apply_slice(s, item->start, item->stop, item->step);
    case CLV_SUBSCRIPT_ELLIPSIS:
        return keep_axes(s, unnamed_axes);
    case CLV_SUBSCRIPT_NEW_AXIS:
        return add_axis(s, 1, 0);
    default:
        return apply_array(s, handle_value(item->array).node);
    }
}

/* How many axes of the operand an item stands for, or -1 if it is not valid. */
static int axes_named(const Call *call, const clv_subscript *item) {
    if ((unsigned)item->kind > CLV_SUBSCRIPT_ARRAY) {
        error_set(CLV_ERR_ARGUMENT, "%d is not a clv_subscript_kind", (int)item->kind);
        return -1;
    }
    if (item->kind != CLV_SUBSCRIPT_ARRAY)
        return item->kind == CLV_SUBSCRIPT_AT || item->kind == CLV_SUBSCRIPT_SLICE;
    const Node *node = call_check(call, 1, &item->array) ? handle_node(item->array) : NULL;
    if (!node)
        return -1;
    return node->dtype == CLV_BOOL ? node->shape.rank : 1;
}

static clv_status count_unnamed_axes(const Call *call, const clv_array *a, size_t count,
                                     const clv_subscript *items, int *unnamed) {
    if (count > 0)
        TRY(check_pointer(items, "the list of subscripts"));
    int ellipses = 0;
    *unnamed = clv_rank(a);
    for (size_t k = 0; k < count; k++) {
        int named = axes_named(call, &items[k]);
        if (named < 0)
            return error_status();
        *unnamed -= named;
        if (*unnamed < 0)
            return error_set(CLV_ERR_SHAPE, "too many indices for shape %s",
                             shape_text(handle_shape(a)).text);
        if (items[k].kind == CLV_SUBSCRIPT_ELLIPSIS && ellipses++ > 0)
            return error_set(CLV_ERR_ARGUMENT, "a subscript can have only one ellipsis");
    }
    return CLV_OK;
}

static Value subscripted(const Call *call, const clv_array *a, size_t count,
                         const clv_subscript *items) {
    Subscripting s = {.executor = call->executor, .from = handle_shape(a)};
    shape_strides(s.from, s.from_strides);
    int unnamed = 0;
    if (count_unnamed_axes(call, a, count, items, &unnamed))
        return NO_VALUE;
    for (size_t k = 0; k < count; k++)
        if (apply_item(&s, &items[k], unnamed))
            return NO_VALUE;
    if (keep_axes(&s, s.from->rank - s.next_axis))
        return NO_VALUE;
    Value view =
        value_view(handle_value(a), map_strided(&s.shape, s.offset.base, s.offset.strides));
    if (s.gather_count == 0 || value_failed(view))
        return view;
    return value_view(view, checked_gather(&s.shape, s.gather_count, s.gathers, &s.joint, s.place));
}

clv_array *clv_index(clv_array *a, size_t count, const clv_subscript *subscripts) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    return call_return_view(&call, subscripted(&call, a, count, subscripts));
}

clv_array *clv_mask(clv_array *a, clv_array *mask) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, mask)))
        return NULL;
    if (clv_dtype_of(mask) != CLV_BOOL)
        return error_null(CLV_ERR_TYPE, "a mask must be bool, not %s",
                          clv_dtype_name(clv_dtype_of(mask)));
    if (clv_rank(mask) > clv_rank(a))
        return error_null(CLV_ERR_SHAPE, "a mask of shape %s does not fit shape %s",
                          shape_text(handle_shape(mask)).text, shape_text(handle_shape(a)).text);
    return clv_index(a, 1, &(clv_subscript)CLV_SUB_ARRAY(mask));
}
