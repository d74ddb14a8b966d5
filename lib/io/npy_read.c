/* Reads a .npy file's data, puts it in the host's byte order, and uploads it in one transfer. */
#include "io/npy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static clv_status read_header(const Source *source, NpyHeader *header, size_t *length) {
    char prefix[NPY_PREFIX_BYTES];
    int64_t count = source->read(source->state, prefix, sizeof prefix);
    if (count < 0)
        return error_status();
    TRY(npy_header_length(prefix, (size_t)count, length));
    char *bytes = pool_array(*length, 1);
    if (!bytes)
        return error_status();
    memcpy(bytes, prefix, sizeof prefix);
    count = source->read(source->state, bytes + sizeof prefix, *length - sizeof prefix);
    return count < 0 ? error_status()
                     : npy_parse_header(bytes, sizeof prefix + (size_t)count, header);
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

static const clv_struct *describe_struct(const NpyType *type) {
    clv_struct *description = pool_array(1, sizeof *description);
    clv_member *members = pool_array(type->field_count, sizeof *members);
    if (!description || !members)
        return NULL;
    for (size_t k = 0; k < type->field_count; k++) {
        const NpyField *field = &type->fields[k];
        members[k] = (clv_member){.name = field->name,
                                  .dtype = field->type.dtype,
                                  .offset = (size_t)field->offset,
                                  .rank = field->shape.rank};
        memcpy(members[k].dims, field->shape.dims, sizeof members[k].dims);
        if (field->type.dtype == CLV_RECORD && !(members[k].nested = describe_struct(&field->type)))
            return NULL;
    }
    *description = (clv_struct){(size_t)type->size, type->field_count, members};
    return description;
}

static clv_dtype first_number_type(const NpyType *type) {
    return type->dtype == CLV_RECORD ? first_number_type(&type->fields[0].type) : type->dtype;
}

/* Whether a type is numbers of one dtype with no padding, as a component vector's is. */
static bool is_flat_vector(const NpyType *type, clv_dtype dtype) {
    int64_t bytes = 0;
    for (size_t k = 0; k < type->field_count; k++) {
        const NpyField *field = &type->fields[k];
        if (!is_flat_vector(&field->type, dtype))
            return false;
        bytes += shape_count(&field->shape) * field->type.size;
    }
    return type->dtype == CLV_RECORD ? bytes == type->size : type->dtype == dtype;
}

static clv_status append_named_axis(Shape *shape, const Layout *names) {
    if (!names)
        return error_status();
    if (shape->rank == CLV_MAX_RANK)
        return error_set(CLV_ERR_LIMIT, "it has more than %d axes", CLV_MAX_RANK);
    shape->dims[shape->rank++] = names->size;
    return CLV_OK;
}

static const Layout *component_layout(const NpyType *type, int item_size) {
    Field *parts = pool_array(type->field_count, sizeof *parts);
    if (!parts)
        return NULL;
    for (size_t k = 0; k < type->field_count; k++) {
        const NpyField *field = &type->fields[k];
        parts[k] = (Field){
            .name = field->name, .shape = field->shape, .offset = field->offset / item_size};
        if (field->type.dtype != CLV_RECORD)
            continue;
        parts[k].nested = component_layout(&field->type, item_size);
        if (append_named_axis(&parts[k].shape, parts[k].nested) != CLV_OK)
            return NULL;
    }
    return layout_new(CLV_COMPONENTS, type->size / item_size, type->field_count, parts);
}

static clv_array *upload_components(clv_context *ctx, const NpyHeader *header, const void *data) {
    clv_dtype dtype = first_number_type(&header->type);
    const Layout *layout = component_layout(&header->type, dtypes[dtype].size);
    Shape shape = header->shape;
    if (append_named_axis(&shape, layout) != CLV_OK)
        return NULL;
    clv_array *vector = clv_from_host(ctx, dtype, shape.rank, shape.dims, data);
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(vector)))
        return NULL;
    return call_return(&call, value_labelled(handle_node(vector), layout));
}

static clv_array *upload(clv_context *ctx, const NpyHeader *header, const void *data) {
    const NpyType *type = &header->type;
    if (header->components && !header->fortran_order && type->dtype == CLV_RECORD &&
        is_flat_vector(type, first_number_type(type)))
        return upload_components(ctx, header, data);

    /* Column-major data is the transpose of row-major data with the axes reversed. */
    Shape shape = header->shape;
    for (int axis = 0; header->fortran_order && axis < shape.rank; axis++)
        shape.dims[axis] = header->shape.dims[shape.rank - 1 - axis];
    clv_array *stored = NULL;
    if (type->dtype != CLV_RECORD) {
        stored = clv_from_host(ctx, type->dtype, shape.rank, shape.dims, data);
    } else {
        const clv_struct *description = describe_struct(type);
        if (description)
            stored = clv_structs_from_host(ctx, description, shape.rank, shape.dims, data);
    }
    return header->fortran_order ? clv_transpose(stored) : stored;
}

clv_array *npy_read(clv_context *ctx, const Source *source) {
    NpyHeader header = {0};
    size_t header_bytes = 0;
    if (read_header(source, &header, &header_bytes) != CLV_OK)
        return NULL;
    if (source->size >= 0 &&
        check_complete(&header, source->size - (int64_t)header_bytes) != CLV_OK)
        return NULL;

    /* Not from the pool, which would touch every page of a size that an archive merely claims. */
    uint8_t *data = memory_resize(NULL, (size_t)header.data_bytes);
    if (!data)
        return NULL;
    clv_array *result = NULL;
    int64_t present = source->read(source->state, data, (size_t)header.data_bytes);
    if (present >= 0 && check_complete(&header, present) == CLV_OK) {
        if (needs_mending(&header.type))
            mend(&header.type, data, shape_count(&header.shape));
        result = upload(ctx, &header, data);
    }
    free(data);
    return result;
}
