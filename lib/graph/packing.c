#include "graph/packing.h"

#include "base/error.h"
#include "base/integer.h"

/* Moves `*end` past a field whose elements take `item_size` units each. */
static clv_status advance(int64_t *end, const Field *field, int64_t item_size) {
    int64_t count = shape_count(&field->shape);
    if (item_size && count > (MAX_ELEMENTS - *end) / item_size)
        return error_set(CLV_ERR_LIMIT, "field '%s' makes the record's size overflow", field->name);
    *end += count * item_size;
    return CLV_OK;
}

static const Layout *pack_struct(Value value, int64_t *alignment);

/* Fills in the type and shape of the member for `source`, whose first `rank` axes are not its own.
 */
static clv_status describe_member(Value source, int rank, Field *member, int64_t *alignment) {
    Shape shape = *value_shape(source);
    if (source.layout && value_record_rank(source) >= rank) {
        shape = value_record_shape(source);
        member->dtype = CLV_RECORD;
        member->nested = pack_struct(source, alignment);
        if (!member->nested)
            return error_status();
    } else {
        member->dtype = source.node->dtype;
        *alignment = dtypes[dtypes[member->dtype].real].size;
    }
    for (int axis = rank; axis < shape.rank; axis++)
        member->shape.dims[member->shape.rank++] = shape.dims[axis];
    return CLV_OK;
}

static const Layout *pack_struct(Value value, int64_t *alignment) {
    const Value *sources = value_fields(value);
    Field *members = sources ? pool_array(value.layout->count, sizeof *members) : NULL;
    if (!members)
        return NULL;
    int64_t end = 0;
    *alignment = 1;
    for (size_t k = 0; k < value.layout->count; k++) {
        Field *member = &members[k];
        int64_t own_alignment = 1;
        member->name = value.layout->fields[k].name;
        if (describe_member(sources[k], value_record_rank(value), member, &own_alignment))
            return NULL;
        member->offset = end = int_round_up(end, own_alignment);
        if (advance(&end, member, field_item_size(member)))
            return NULL;
        *alignment = int_max(*alignment, own_alignment);
    }
    return layout_new(CLV_STRUCTS, int_round_up(end, *alignment), value.layout->count, members);
}

const Layout *pack_as_struct(Value value) {
    int64_t alignment;
    return pack_struct(value, &alignment);
}

const Layout *pack_as_components(Value value) {
    const Value *sources = value_fields(value);
    Field *parts = sources ? pool_array(value.layout->count, sizeof *parts) : NULL;
    if (!parts)
        return NULL;
    int64_t end = 0;
    for (size_t k = 0; k < value.layout->count; k++) {
        Field *part = &parts[k];
        *part = (Field){.name = value.layout->fields[k].name,
                        .nested = sources[k].layout,
                        .shape = *value_shape(sources[k]),
                        .offset = end};
        if (value_is_record(sources[k])) {
            part->nested = pack_as_components(sources[k]);
            if (!part->nested)
                return NULL;
            part->shape = (Shape){1, {part->nested->size}};
        }
        if (advance(&end, part, 1))
            return NULL;
    }
    return layout_new(CLV_COMPONENTS, end, value.layout->count, parts);
}
