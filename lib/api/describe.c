/* From the user's description of a C struct to a layout. */
#include "api/check.h"

#include "base/error.h"

#include <stdlib.h>

static const Layout *struct_at_depth(const clv_struct *type, int depth);

static clv_status member_field(const clv_member *member, size_t struct_size, int depth,
                               Field *field) {
    *field = (Field){.name = member->name, .dtype = member->dtype};
    if (member->dtype == CLV_RECORD) {
        field->nested = struct_at_depth(member->nested, depth + 1);
        if (!field->nested)
            return error_status();
    } else {
        TRY(check_dtype(member->dtype));
    }
    TRY(check_shape(member->rank, member->dims, &field->shape));
    size_t size;
    if (__builtin_mul_overflow(shape_count(&field->shape), field_item_size(field), &size) ||
        member->offset > struct_size || size > struct_size - member->offset)
        return error_set(CLV_ERR_ARGUMENT, "it runs past the end of its struct of %zu bytes",
                         struct_size);
    if (member->size && member->size != size)
        return error_set(CLV_ERR_TYPE, "it has %zu bytes, but its type and shape take %zu",
                         member->size, size);
    field->offset = (int64_t)member->offset;
    return CLV_OK;
}

static int by_offset(const void *a, const void *b) {
    int64_t left = ((const Field *)a)->offset;
    int64_t right = ((const Field *)b)->offset;
    return (left > right) - (left < right);
}

/* Sorts the fields. */
static clv_status check_apart(size_t count, Field *fields) {
    qsort(fields, count, sizeof *fields, by_offset);
    const char *previous = "";
    int64_t end = 0;
    for (size_t k = 0; k < count; k++) {
        int64_t size = shape_count(&fields[k].shape) * field_item_size(&fields[k]);
        if (size == 0)
            continue;
        if (fields[k].offset < end)
            return error_set(CLV_ERR_ARGUMENT, "the members '%s' and '%s' overlap", previous,
                             fields[k].name);
        previous = fields[k].name;
        end = fields[k].offset + size;
    }
    return CLV_OK;
}

static const Layout *struct_at_depth(const clv_struct *type, int depth) {
    if (check_pointer(type, "the struct's description") || layout_check_depth(depth) ||
        (type->count > 0 && check_pointer(type->members, "the list of members")))
        return NULL;
    if (type->size > (size_t)MAX_ELEMENTS)
        return error_null(CLV_ERR_LIMIT, "a struct of %zu bytes overflows the limit", type->size);
    Field *fields = pool_array(type->count, sizeof *fields);
    if (!fields)
        return NULL;
    for (size_t k = 0; k < type->count; k++) {
        const clv_member *member = &type->members[k];
        if (check_pointer(member->name, "a member's name"))
            return NULL;
        if (member_field(member, type->size, depth, &fields[k]))
            return error_null(error_last(), "member '%s': %s", member->name, error_message());
    }
    const Layout *layout = layout_new(CLV_STRUCTS, (int64_t)type->size, type->count, fields);
    return layout && !check_apart(type->count, fields) ? layout : NULL;
}

const Layout *check_struct(const clv_struct *type) {
    return struct_at_depth(type, 1);
}
