/* Turns the user's description of a C struct into a layout. It is a clv_struct, or a
 * clv_struct_spec, which starts with one. */
#include "api/check.h"

#include "base/error.h"

#include <string.h>

/* The members of a description, each of `stride` bytes. */
typedef struct MemberList {
    const char *first;
    size_t count, stride;
} MemberList;

static const Layout *struct_at_depth(const clv_struct *type, int depth);

static clv_status list_members(const clv_struct *type, MemberList *list) {
    *list = (MemberList){(const char *)type->members, type->count, sizeof(clv_member)};
    if (type->count == CLV_SPEC_FOLLOWS) {
        const clv_struct_spec *spec = (const clv_struct_spec *)type;
        *list = (MemberList){(const char *)spec->members, spec->count, spec->member_spec_size};
    }
    if (list->stride < sizeof(clv_member) || list->stride % _Alignof(clv_member) != 0)
        return error_set(CLV_ERR_ARGUMENT, "%zu is not the size of a clv_member_spec",
                         list->stride);
    return list->count > 0 ? check_pointer(list->first, "the list of members") : CLV_OK;
}

/* A program may have been compiled with a clv_member_spec of another size. Fields that it lacks are
 * taken as zero, and fields that this version does not know must be zero. */
static clv_status read_member(const MemberList *list, size_t index, clv_member_spec *spec) {
    const char *bytes = list->first + index * list->stride;
    *spec = (clv_member_spec){0};
    memcpy(spec, bytes, list->stride < sizeof *spec ? list->stride : sizeof *spec);
    TRY(check_pointer(spec->member.name, "a member's name"));
    for (size_t at = sizeof *spec; at < list->stride; at++)
        if (bytes[at] != 0)
            return error_set(CLV_ERR_ARGUMENT, "member '%s' asks for what needs a newer clview",
                             spec->member.name);
    return CLV_OK;
}

static clv_status set_type(const clv_member_spec *spec, int depth, Field *field) {
    if (spec->numpy_type) {
        TypeCode code = code_parse(spec->numpy_type);
        bool foreign = spec->numpy_type[0] == (HOST_BYTE_ORDER == '<' ? '>' : '<');
        if (code.kind == CODE_NONE || (code.kind == CODE_TIME && foreign))
            return error_set(CLV_ERR_TYPE,
                             "'%.40s' is not NumPy's code for text, raw bytes, long doubles, or a "
                             "time in the host's byte order",
                             spec->numpy_type);
        return field_set_code(field, &code);
    }
    field->dtype = spec->member.dtype;
    if (field->dtype != CLV_RECORD)
        return check_dtype(field->dtype);
    field->nested = struct_at_depth(spec->member.nested, depth + 1);
    return field->nested ? CLV_OK : error_status();
}

static clv_status member_field(const clv_member_spec *spec, size_t struct_size, int depth,
                               Field *field) {
    const clv_member *member = &spec->member;
    field->name = member->name;
    TRY(set_type(spec, depth, field));
    TRY(check_shape(member->rank, member->dims, &field->shape));
    TRY(field_place(field, member->offset, struct_size));
    if (member->size && member->size != (size_t)field_size(field))
        return error_set(CLV_ERR_TYPE, "it has %zu bytes, but its type and shape take %zu",
                         member->size, (size_t)field_size(field));
    return CLV_OK;
}

static const Layout *struct_at_depth(const clv_struct *type, int depth) {
    MemberList list;
    if (check_pointer(type, "the struct's description") || layout_check_depth(depth) ||
        list_members(type, &list))
        return NULL;
    if (type->size > (size_t)MAX_ELEMENTS)
        return error_null(CLV_ERR_LIMIT, "a struct of %zu bytes overflows the limit", type->size);
    Field *fields = pool_array(list.count, sizeof *fields);
    if (!fields)
        return NULL;
    for (size_t k = 0; k < list.count; k++) {
        clv_member_spec spec;
        if (read_member(&list, k, &spec))
            return NULL;
        if (member_field(&spec, type->size, depth, &fields[k]))
            return error_null(error_last(), "member '%s': %s", spec.member.name, error_message());
    }
    return layout_of_struct((int64_t)type->size, list.count, fields);
}

const Layout *check_struct(const clv_struct *type) {
    return struct_at_depth(type, 1);
}
