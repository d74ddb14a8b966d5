#include "view/movement.h"

#include "base/integer.h"

/* A layer that moves nothing. */
static Map identity(const Shape *shape) {
    Map draft = {.shape = *shape};
    shape_strides(shape, draft.offset.strides);
    return draft;
}

/* A layer over the axes of `whole` that are not in `removed`. */
static Map without_axes(const Map *whole, AxisSet removed) {
    Map draft = {0};
    for (int axis = 0; axis < whole->shape.rank; axis++)
        if (!axes_have(removed, axis))
            layer_append_axis(&draft, whole->shape.dims[axis], whole->offset.strides[axis]);
    return draft;
}

/* The strides that broadcast a dense `from` over the axes that end just before axis `end`. */
static Affine broadcast_strides(const Shape *from, int end) {
    Affine affine = {0};
    int64_t *strides = affine.strides + (end - from->rank);
    shape_strides(from, strides);
    for (int axis = 0; axis < from->rank; axis++)
        if (from->dims[axis] == 1)
            strides[axis] = 0;
    return affine;
}

const Map *move_reshape(const Shape *to) {
    return map_dense(to, 0, 1);
}

const Map *move_slice(const Shape *from, int axis, int64_t start, int64_t count, int64_t step) {
    Map draft = identity(from);
    draft.shape.dims[axis] = count;
    draft.offset.base = count > 0 ? start * draft.offset.strides[axis] : 0;
    draft.offset.strides[axis] *= count > 1 ? step : 0;
    return map_finish(&draft);
}

const Map *move_at(const Shape *from, int axis, int64_t index) {
    Map whole = identity(from);
    Map draft = without_axes(&whole, 1U << axis);
    draft.offset.base = index * whole.offset.strides[axis];
    return map_finish(&draft);
}

const Map *move_block(const Shape *from, const int64_t *corner, const Shape *size) {
    Map draft = identity(from);
    draft.shape = *size;
    for (int axis = 0; axis < from->rank; axis++)
        draft.offset.base += corner[axis] * draft.offset.strides[axis];
    return map_finish(&draft);
}

const Map *move_first_along(const Shape *from, AxisSet axes) {
    Map draft = identity(from);
    draft.shape = shape_with_unit_axes(from, axes);
    return map_finish(&draft);
}

const Map *move_to_slice(const Shape *from, AxisSet axes, int64_t k) {
    int64_t corner[MAX_AXES] = {0};
    for (int axis = from->rank - 1; axis >= 0; axis--)
        if (axes_have(axes, axis)) {
            corner[axis] = k % from->dims[axis];
            k /= from->dims[axis];
        }
    Shape size = shape_with_unit_axes(from, axes);
    return move_block(from, corner, &size);
}

const Map *move_to_coordinate(const Shape *shape, int axis) {
    Map draft = {.shape = *shape};
    draft.offset.strides[axis] = 1;
    return map_finish(&draft);
}

const Map *move_permute(const Shape *from, const int *order) {
    Map whole = identity(from);
    Map draft = {0};
    for (int axis = 0; axis < from->rank; axis++)
        layer_append_axis(&draft, from->dims[order[axis]], whole.offset.strides[order[axis]]);
    return map_finish(&draft);
}

const Map *move_broadcast(const Shape *from, const Shape *to) {
    return map_finish(&(Map){.shape = *to, .offset = broadcast_strides(from, to->rank)});
}

const Map *move_diagonal(const Shape *from, int64_t offset, int axis1, int axis2) {
    Map whole = identity(from);
    const int64_t *strides = whole.offset.strides;
    offset = int_max(int_min(offset, from->dims[axis2]), -from->dims[axis1]);
    int64_t row = int_max(-offset, 0);
    int64_t column = int_max(offset, 0);
    Map draft = without_axes(&whole, 1U << axis1 | 1U << axis2);
    layer_append_axis(&draft, int_min(from->dims[axis1] - row, from->dims[axis2] - column),
                      strides[axis1] + strides[axis2]);
    draft.offset.base = row * strides[axis1] + column * strides[axis2];
    return map_finish(&draft);
}

const Map *move_windows(const Shape *from, int axis, int64_t window) {
    Map draft = identity(from);
    draft.shape.dims[axis] -= window - 1;
    layer_append_axis(&draft, window, draft.offset.strides[axis]);
    return map_finish(&draft);
}

/* Sends position i of `length` along an axis through the term's function of start + i. */
static const Map *move_through(TermKind kind, const Shape *from, int axis, int64_t start,
                               int64_t length) {
    Map draft = identity(from);
    Term term = {kind, NULL, draft.offset.strides[axis], from->dims[axis], {.base = start}};
    term.index.strides[axis] = 1;
    draft.shape.dims[axis] = length;
    draft.offset.strides[axis] = 0;
    draft.terms = &term;
    draft.term_count = 1;
    return map_finish(&draft);
}

const Map *move_roll(const Shape *from, int axis, int64_t shift) {
    int64_t length = from->dims[axis];
    int64_t start = length ? length - int_modulo(shift, length) : 0;
    return move_through(TERM_WRAP, from, axis, start, length);
}

const Map *move_clamp(const Shape *from, int axis, int64_t before, int64_t length) {
    return move_through(TERM_CLAMP, from, axis, -before, length);
}

static Term table_term(const Map *whole, const AxisIndex *index, int end) {
    return (Term){TERM_TABLE, index->table, whole->offset.strides[index->axis],
                  whole->shape.dims[index->axis], broadcast_strides(&index->shape, end)};
}

const Map *move_gather(const Shape *from, int count, const AxisIndex *indices, const Shape *joint,
                       int place) {
    Map whole = identity(from);
    Term terms[MAX_TERMS];
    AxisSet indexed = 0;
    for (int k = 0; k < count; k++) {
        if (!indices[k].table)
            return NULL;
        terms[k] = table_term(&whole, &indices[k], place + joint->rank);
        indexed |= 1U << indices[k].axis;
    }
    Map rest = without_axes(&whole, indexed);
    Map draft = {.terms = terms, .term_count = count};
    for (int axis = 0; axis < place; axis++)
        layer_append_axis(&draft, rest.shape.dims[axis], rest.offset.strides[axis]);
    for (int axis = 0; axis < joint->rank; axis++)
        layer_append_axis(&draft, joint->dims[axis], 0);
    for (int axis = place; axis < rest.shape.rank; axis++)
        layer_append_axis(&draft, rest.shape.dims[axis], rest.offset.strides[axis]);
    return map_finish(&draft);
}

const Map *move_gather_along(const Shape *from, const AxisIndex *index, const Shape *to) {
    if (!index->table)
        return NULL;
    Map whole = identity(from);
    Term term = table_term(&whole, index, to->rank);
    Map draft = {
        .shape = *to, .offset = broadcast_strides(from, to->rank), .terms = &term, .term_count = 1};
    draft.offset.strides[index->axis] = 0;
    return map_finish(&draft);
}
