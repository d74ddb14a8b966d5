#include "graph/record.h"

#include "base/error.h"
#include "base/integer.h"
#include "base/list.h"
#include "view/movement.h"

Shape value_record_shape(Value value) {
    Shape shape = *value_shape(value);
    shape.rank = value_record_rank(value);
    return shape;
}

void value_retain(Value value) {
    node_demand(object_retain(value.node));
    if (value.layout) {
        object_retain(value.layout);
        object_retain(value.columns);
    }
}

void value_release(Value value) {
    node_waive(value.node);
    object_release(value.node);
    if (value.layout) {
        object_release(value.layout);
        object_release(value.columns);
    }
}

bool value_is_stored(Value value) {
    if (!value.columns)
        return value.node->kind == NODE_STORED;
    for (size_t k = 0; k < value.columns->count; k++)
        if (!value_is_stored(value.columns->values[k]))
            return false;
    return true;
}

static int value_depth(Value value) {
    if (value.columns)
        return value.columns->depth;
    return value.layout ? value.layout->depth : 0;
}

static void release_columns(void *self) {
    const Columns *columns = self;
    object_release(columns->packed);
    for (size_t k = 0; k < columns->count; k++)
        value_release(columns->values[k]);
}

Value value_columns(const Layout *names, const Shape *shape, const Value *values) {
    names = values ? layout_of_columns(names, NULL) : NULL;
    if (!names)
        return NO_VALUE;
    Columns *columns = object_new(sizeof *columns + names->count * sizeof(Value), release_columns);
    if (!columns)
        return NO_VALUE;
    columns->shape = *shape;
    columns->depth = 1;
    for (size_t k = 0; k < names->count; k++) {
        if (value_failed(values[k]))
            return NO_VALUE;
        value_retain(values[k]);
        columns->values[columns->count++] = values[k];
        columns->depth = (int)int_max(columns->depth, value_depth(values[k]) + 1);
    }
    return layout_check_depth(columns->depth) ? NO_VALUE : (Value){NULL, names, columns};
}

Value value_columns_sharing(const Layout *names, int max_rank, const Value *values) {
    if (!names)
        return NO_VALUE;
    Shape shared = {.rank = names->count ? max_rank : 0};
    for (size_t k = 0; k < names->count; k++) {
        const Shape *shape = value_shape(values[k]);
        int rank = 0;
        for (; rank < shared.rank && rank < shape->rank; rank++) {
            if (k > 0 && shape->dims[rank] != shared.dims[rank])
                break;
            shared.dims[rank] = shape->dims[rank];
        }
        shared.rank = rank;
    }
    return value_columns(names, &shared, values);
}

/* Checks the shape made of `leading` and the axes of `trailing` from `first` on. */
static clv_status check_joined(const Shape *leading, const Shape *trailing, int first) {
    int rank = leading->rank + trailing->rank - first;
    if (rank > CLV_MAX_RANK)
        return error_set(CLV_ERR_LIMIT, "a field would have %d axes, past the limit of %d", rank,
                         CLV_MAX_RANK);
    Shape joined = *leading;
    for (int axis = first; axis < trailing->rank; axis++)
        joined.dims[joined.rank++] = trailing->dims[axis];
    return shape_check(&joined);
}

Value value_field(Value value, size_t index) {
    if (value_failed(value))
        return NO_VALUE;
    if (value.columns)
        return value.columns->values[index];
    const Field *field = &value.layout->fields[index];
    Shape leading = value_record_shape(value);
    if (check_joined(&leading, &field->shape, 0))
        return NO_VALUE;
    if (value.layout->kind == CLV_COMPONENTS) {
        const Map *starts = map_dense(&leading, field->offset, value.layout->size);
        const Map *part = map_append_axes(starts, &field->shape, 1, 1);
        return value_labelled(node_view(value.node, part), field->nested);
    }
    const Map *map = map_rebase(value.node->map, field->offset, 1);
    if (field->shape.rank > 0)
        map = map_append_axes(map, &field->shape, 1, field_item_size(field));
    clv_dtype dtype = field->nested ? CLV_U8 : field->dtype;
    return value_labelled(node_stored(value.node->storage, map, dtype), field->nested);
}

TypeCode value_field_code(Value value, size_t index) {
    const TypeCode *code = &value.layout->fields[index].code;
    if (code->kind != CODE_TIME || !value.columns)
        return *code;
    Value column = value.columns->values[index];
    return !column.layout && column.node->dtype == CLV_I64 ? *code : NO_CODE;
}

static bool layout_has_codes(const Layout *layout) {
    for (size_t k = 0; layout && k < layout->count; k++)
        if (layout->coded || layout_has_codes(layout->fields[k].nested))
            return true;
    return false;
}

bool value_has_codes(Value value) {
    for (size_t k = 0; value.columns && k < value.columns->count; k++)
        if (value_has_codes(value.columns->values[k]))
            return true;
    return layout_has_codes(value.layout);
}

Value *value_fields(Value value) {
    Value *fields = value_failed(value) ? NULL : pool_array(value.layout->count, sizeof *fields);
    for (size_t k = 0; fields && k < value.layout->count; k++) {
        fields[k] = value_field(value, k);
        if (value_failed(fields[k]))
            return NULL;
    }
    return fields;
}

Value value_replace_nodes(Value value, Node *(*replace)(Node *node, void *argument),
                          void *argument) {
    if (!value.columns)
        return value.node ? value_labelled(replace(value.node, argument), value.layout) : NO_VALUE;
    Value *fields = value_fields(value);
    for (size_t k = 0; fields && k < value.layout->count; k++) {
        fields[k] = value_replace_nodes(fields[k], replace, argument);
        if (value_failed(fields[k]))
            return NO_VALUE;
    }
    return value_columns(value.layout, value_shape(value), fields);
}

/* Whether a movement shows whole lines of the last axis, of `length`, along its own last axis. */
static bool keeps_last_axis(const Map *movement, int64_t length) {
    int last = movement->shape.rank - 1;
    if (last < 0 || movement->shape.dims[last] != length)
        return false;
    if (length == 1 || shape_count(&movement->shape) == 0)
        return true;
    int64_t jumps = movement->offset.base;
    for (int axis = 0; axis < last; axis++)
        jumps = int_gcd(jumps, movement->offset.strides[axis]);
    for (int t = 0; t < movement->term_count; t++) {
        if (movement->terms[t].index.strides[last] != 0)
            return false;
        jumps = int_gcd(jumps, movement->terms[t].scale);
    }
    return !movement->below && movement->offset.strides[last] == 1 && jumps % length == 0;
}

/* `value` through a movement of its first `rank` axes. */
static Value view_leading(Value value, const Map *movement, int rank) {
    const Shape *shape = value_shape(value);
    if (rank < shape->rank && check_joined(&movement->shape, shape, rank))
        return NO_VALUE;
    if (!value.columns) {
        bool drops_names = value_kind(value) == CLV_COMPONENTS && rank == shape->rank &&
                           !keeps_last_axis(movement, value.layout->size);
        return value_labelled(node_view_leading(value.node, movement, rank),
                              drops_names ? NULL : value.layout);
    }
    Value *fields = value_fields(value);
    for (size_t k = 0; fields && k < value.layout->count; k++) {
        fields[k] = view_leading(fields[k], movement, rank);
        if (value_failed(fields[k]))
            return NO_VALUE;
    }
    Shape moved = movement->shape;
    for (int axis = rank; axis < shape->rank; axis++)
        moved.dims[moved.rank++] = shape->dims[axis];
    return value_columns(value.layout, &moved, fields);
}

Value value_view(Value value, const Map *movement) {
    if (value_failed(value) || !movement)
        return NO_VALUE;
    return view_leading(value, movement, value_shape(value)->rank);
}

Value value_reshape(Value value, const Shape *shape) {
    if (value_failed(value) || shape_equal(value_shape(value), shape))
        return value;
    return value_view(value, move_reshape(shape));
}

clv_dtype structs_word_type(Value structs) {
    const Node *node = structs.node;
    int size = (int)int_min(dtypes[CLV_U64].size, int_max(node->storage->alignment, 1));
    while (structs.layout->size % size != 0 || !map_is_aligned(node->map, size))
        size /= 2;
    return dtype_find(KIND_UNSIGNED, size);
}

Node *structs_words(Value structs, clv_dtype word) {
    int size = dtypes[word].size;
    Shape all = structs.node->shape;
    all.dims[all.rank++] = structs.layout->size;
    if (shape_check(&all))
        return NULL;
    Shape words = {1, {structs.layout->size / size}};
    return node_stored(structs.node->storage, map_append_axes(structs.node->map, &words, 1, size),
                       word);
}

static clv_status collect_leaves(Value value, Nodes *leaves) {
    if (value_failed(value))
        return error_status();
    if (value_is_record(value)) {
        for (size_t k = 0; k < value.layout->count; k++)
            TRY(collect_leaves(value_field(value, k), leaves));
        return CLV_OK;
    }
    return list_append(leaves, value.node);
}

clv_status value_leaves(Value value, Leaves *leaves) {
    Nodes list = {0};
    clv_status status = collect_leaves(value, &list);
    *leaves = (Leaves){list.items, list.count};
    return status;
}

static Value take_leaves(Value like, Node *const **next) {
    if (!value_is_record(like))
        return value_labelled(*(*next)++, like.layout);
    Value *fields = value_fields(like);
    for (size_t k = 0; fields && k < like.layout->count; k++) {
        fields[k] = take_leaves(fields[k], next);
        if (value_failed(fields[k]))
            return NO_VALUE;
    }
    return value_columns(like.layout, value_shape(like), fields);
}

Value value_from_leaves(Value like, Node *const *nodes) {
    return value_failed(like) ? NO_VALUE : take_leaves(like, &nodes);
}
