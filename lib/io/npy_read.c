/* Reads a .npy file's data, puts it in the host's byte order, and uploads it in one transfer. */
#include "io/npy.h"

#include "api/statement.h"
#include "graph/packing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static clv_status read_header(const Source *source, NpyHeader *header, Bytes *raw) {
    char prefix[NPY_PREFIX_BYTES];
    int64_t count = source->read(source->state, prefix, sizeof prefix);
    if (count < 0)
        return error_status();
    TRY(npy_header_length(prefix, (size_t)count, &raw->size));
    char *bytes = pool_array(raw->size, 1);
    if (!bytes)
        return error_status();
    raw->data = memcpy(bytes, prefix, sizeof prefix);
    count = source->read(source->state, bytes + sizeof prefix, raw->size - sizeof prefix);
    return count < 0 ? error_status()
                     : npy_parse_header(bytes, sizeof prefix + (size_t)count, header);
}

/* A file outside an archive must hold numbers or records, and no Python objects at any depth.
 * `whole` says that `type` is that of the whole array, not of a field. */
static clv_status check_usable_alone(const NpyType *type, bool whole) {
    if (type->code.kind == CODE_OBJECTS || (whole && code_is_opaque(&type->code)))
        return error_set(CLV_ERR_FORMAT, "it holds %s, which clview can't load",
                         code_text(&type->code).text);
    for (size_t k = 0; k < type->field_count; k++)
        if (check_usable_alone(&type->fields[k].type, false))
            return error_set(error_last(), "field '%.80s': %s", type->fields[k].name,
                             error_message());
    return CLV_OK;
}

/* A pickle is never interpreted: the whole file becomes one opaque element. */
static clv_status treat_as_one_element(const Source *source, const Bytes *raw, NpyHeader *header) {
    if (source->size < (int64_t)raw->size || source->size > MAX_ELEMENTS)
        return error_set(CLV_ERR_FORMAT, "its size is damaged");
    *header = (NpyHeader){
        .type = {.code = code_of_objects(source->size), .dtype = CLV_U8, .size = source->size},
        .pickled = true,
        .data_bytes = source->size - (int64_t)raw->size};
    return CLV_OK;
}

static clv_status check_complete(const NpyHeader *header, int64_t present) {
    if (present >= header->data_bytes)
        return CLV_OK;
    return error_set(CLV_ERR_FORMAT,
                     "the file is truncated: shape %s needs %" PRId64
                     " bytes of data, and it has %" PRId64,
                     shape_text(&header->shape).text, header->data_bytes, present);
}

static bool needs_mending(const NpyType *type) {
    for (size_t k = 0; k < type->field_count; k++)
        if (needs_mending(&type->fields[k].type))
            return true;
    return type->swapped || type->dtype == CLV_BOOL;
}

static void reverse_bytes(uint8_t *bytes, int size) {
    for (int low = 0, high = size - 1; low < high; low++, high--) {
        uint8_t kept = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = kept;
    }
}

/* Swaps foreign byte orders, and makes each bool 0 or 1, as kernels expect. */
static void mend(const NpyType *type, uint8_t *data, int64_t count) {
    int64_t bytes = count * type->size;
    if (type->dtype == CLV_RECORD) {
        for (int64_t at = 0; at < bytes; at += type->size)
            for (const NpyField *field = type->fields; field < type->fields + type->field_count;
                 field++)
                mend(&field->type, data + at + field->offset, shape_count(&field->shape));
    } else if (type->dtype == CLV_BOOL) {
        for (int64_t at = 0; at < bytes; at++)
            data[at] = data[at] != 0;
    } else if (type->swapped) {
        int part = dtypes[dtypes[type->dtype].real].size;
        for (int64_t at = 0; at < bytes; at += part)
            reverse_bytes(data + at, part);
    }
}

/* The layout of a structured or an opaque type. */
static const Layout *struct_layout(const NpyType *type) {
    if (code_is_opaque(&type->code))
        return layout_of_opaque(&type->code);
    Field *members = pool_array(type->field_count, sizeof *members);
    if (!members)
        return NULL;
    for (size_t k = 0; k < type->field_count; k++) {
        const NpyField *field = &type->fields[k];
        members[k] = (Field){.name = field->name,
                             .dtype = field->type.dtype,
                             .shape = field->shape,
                             .offset = field->offset};
        if (field->type.code.kind != CODE_NONE && field_set_code(&members[k], &field->type.code))
            return NULL;
        if (field->type.dtype == CLV_RECORD && !(members[k].nested = struct_layout(&field->type)))
            return NULL;
    }
    return layout_new(CLV_STRUCTS, type->size, type->field_count, members);
}

static Value upload_components(Executor *executor, const Layout *parts, clv_dtype dtype,
                               Shape shape, const void *data) {
    if (!parts)
        return NO_VALUE;
    if (shape.rank == CLV_MAX_RANK)
        return error_value(CLV_ERR_LIMIT, "it has more than %d axes", CLV_MAX_RANK);
    shape.dims[shape.rank++] = parts->size;
    return shape_check(&shape) ? NO_VALUE
                               : value_labelled(exec_upload(executor, dtype, &shape, data), parts);
}

static Value upload_value(Executor *executor, const NpyHeader *header, const Shape *shape,
                          const void *data) {
    const NpyType *type = &header->type;
    if (type->dtype != CLV_RECORD && !code_is_opaque(&type->code))
        return value_plain(exec_upload(executor, type->dtype, shape, data));
    const Layout *layout = struct_layout(type);
    clv_dtype dtype = CLV_U8;
    if (layout && header->components && !header->fortran_order && type->dtype == CLV_RECORD &&
        struct_is_vector(layout, &dtype))
        return upload_components(executor, struct_as_components(layout, dtype), dtype, *shape,
                                 data);
    return upload_structs(executor, layout, shape, data);
}

static clv_array *upload(clv_context *ctx, const NpyHeader *header, const void *data) {
    /* Column-major data is the transpose of row-major data with the axes reversed. */
    Shape shape = header->shape;
    for (int axis = 0; header->fortran_order && axis < shape.rank; axis++)
        shape.dims[axis] = header->shape.dims[shape.rank - 1 - axis];
    clv_array *stored = handle_new(ctx, upload_value(&ctx->executor, header, &shape, data));
    return header->fortran_order ? clv_transpose(stored) : stored;
}

clv_array *npy_read(clv_context *ctx, const Source *source, TypeCode *code) {
    NpyHeader header = {0};
    Bytes raw = {0};
    if (read_header(source, &header, &raw) || (!code && check_usable_alone(&header.type, true)) ||
        (header.pickled && treat_as_one_element(source, &raw, &header)) ||
        (source->size >= 0 && check_complete(&header, source->size - (int64_t)raw.size)))
        return NULL;
    if (code)
        *code = header.type.code;

    /* The pool zeroes its memory, which would touch every page even if the size is a lie. */
    size_t kept = header.pickled ? raw.size : 0;
    uint8_t *data = memory_resize(NULL, kept + (size_t)header.data_bytes);
    if (!data)
        return NULL;
    if (kept > 0)
        memcpy(data, raw.data, kept);
    clv_array *result = NULL;
    int64_t present = source->read(source->state, data + kept, (size_t)header.data_bytes);
    if (present >= 0 && check_complete(&header, present) == CLV_OK) {
        if (needs_mending(&header.type))
            mend(&header.type, data, shape_count(&header.shape));
        result = upload(ctx, &header, data);
    }
    free(data);
    return result;
}
