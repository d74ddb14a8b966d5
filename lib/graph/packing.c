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

static const Layout *pack_struct(Value value, bool tight, int64_t *alignment);

/* Fills in the type and shape of the member that will hold `source`. The first `rank` axes of that
 * are the record's. */
static clv_status describe_member(Value source, int rank, bool tight, Field *member,
                                  int64_t *alignment) {
    Shape shape = *value_shape(source);
    if (source.layout && value_record_rank(source) >= rank) {
        shape = value_record_shape(source);
        member->dtype = CLV_RECORD;
        member->nested = pack_struct(source, tight, alignment);
        if (!member->nested)
            return error_status();
    } else {
        member->dtype = source.node->dtype;
        *alignment = tight ? 1 : dtypes[dtypes[member->dtype].real].size;
    }
    for (int axis = rank; axis < shape.rank; axis++)
        member->shape.dims[member->shape.rank++] = shape.dims[axis];
    return CLV_OK;
}

static const Layout *pack_struct(Value value, bool tight, int64_t *alignment) {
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
        member->code = value_field_code(value, k);
        if (describe_member(sources[k], value_record_rank(value), tight, member, &own_alignment))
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
    if (!value.columns)
        return pack_struct(value, false, &alignment);
    /* Kept, so that asking for the offset of each column in turn packs them once. */
    Columns *columns = (Columns *)value.columns;
    if (!columns->packed)
        columns->packed = object_retain(pack_struct(value, false, &alignment));
    return columns->packed;
}

const Layout *pack_tightly(Value value) {
    int64_t alignment;
    return pack_struct(value, true, &alignment);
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
        if (code_check_computable(&value.layout->fields[k].code))
            return error_null(error_last(), "field '%s': %s", part->name, error_message());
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

static bool is_run_of(const Layout *layout, clv_dtype dtype) {
    int64_t end = 0;
    for (const Field *member = layout->fields; member < layout->fields + layout->count; member++) {
        if (member->offset != end || member->code.kind != CODE_NONE ||
            !(member->nested ? is_run_of(member->nested, dtype) : member->dtype == dtype))
            return false;
        end += field_size(member);
    }
    return end == layout->size;
}

bool struct_is_vector(const Layout *layout, clv_dtype *dtype) {
    const Layout *first = layout;
    while (first->count > 0 && first->fields[0].nested)
        first = first->fields[0].nested;
    if (first->count == 0)
        return false;
    *dtype = first->fields[0].dtype;
    return is_run_of(layout, *dtype);
}

const Layout *struct_as_components(const Layout *layout, clv_dtype dtype) {
    Field *parts = pool_array(layout->count, sizeof *parts);
    if (!parts)
        return NULL;
    for (size_t k = 0; k < layout->count; k++) {
        const Field *member = &layout->fields[k];
        Field *part = &parts[k];
        *part = (Field){.name = member->name,
                        .shape = member->shape,
                        .offset = member->offset / dtypes[dtype].size};
        if (!member->nested)
            continue;
        if (part->shape.rank == CLV_MAX_RANK)
            return error_null(CLV_ERR_LIMIT, "the part '%s' has more than %d axes", part->name,
                              CLV_MAX_RANK);
        part->nested = struct_as_components(member->nested, dtype);
        if (!part->nested)
            return NULL;
        part->shape.dims[part->shape.rank++] = part->nested->size;
    }
    return layout_new(CLV_COMPONENTS, layout->size / dtypes[dtype].size, layout->count, parts);
}
