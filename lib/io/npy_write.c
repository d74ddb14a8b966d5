/* Describes an array in NumPy's terms, and fetches its elements behind that header. */
#include "io/npy.h"

#include <stdlib.h>
#include <string.h>

static NpyType number_type(clv_dtype dtype) {
    return (NpyType){.dtype = dtype, .size = dtypes[dtype].size};
}

static int compare_offsets(const void *a, const void *b, void *layout) {
    const Field *fields = ((const Layout *)layout)->fields;
    size_t first = *(const size_t *)a, second = *(const size_t *)b;
    if (fields[first].offset != fields[second].offset)
        return fields[first].offset < fields[second].offset ? -1 : 1;
    return first < second ? -1 : 1;
}

/* The structured type of structs, or of components of type `dtype`. The format has no offsets, only
 * padding, so fields go in the order in which they lie in memory. */
static clv_status structured_type(const Layout *layout, clv_dtype dtype, NpyType *type) {
    bool components = layout->kind == CLV_COMPONENTS;
    int64_t unit = components ? dtypes[dtype].size : 1;
    *type = (NpyType){.dtype = CLV_RECORD,
                      .size = layout->size * unit,
                      .field_count = layout->count,
                      .fields = pool_array(layout->count, sizeof(NpyField))};
    size_t *order = pool_array(layout->count, sizeof *order);
    if (!type->fields || !order)
        return error_status();
    if (layout->count == 0)
        return error_set(CLV_ERR_TYPE, "a record with no fields has no NumPy type");
    for (size_t k = 0; k < layout->count; k++)
        order[k] = k;
    qsort_r(order, layout->count, sizeof *order, compare_offsets, (void *)layout);

    for (size_t k = 0; k < layout->count; k++) {
        const Field *from = &layout->fields[order[k]];
        NpyField *to = &type->fields[k];
        *to = (NpyField){.name = from->name, .offset = from->offset * unit, .shape = from->shape};
        if (!from->nested) {
            to->type = number_type(components ? dtype : from->dtype);
            continue;
        }
        TRY(structured_type(from->nested, dtype, &to->type));
        to->shape.rank -= components; /* the named axis is now the type */
    }
    return CLV_OK;
}

clv_status npy_encode(clv_array *a, Bytes *file) {
    if (a && handle_value(a).columns)
        a = clv_to_structs(a);
    if (!a)
        return error_status();
    clv_dtype dtype = clv_dtype_of(a);
    NpyHeader header = {.shape = *handle_shape(a),
                        .components = value_kind(handle_value(a)) == CLV_COMPONENTS};
    header.shape.rank -= header.components;
    if (handle_value(a).layout)
        TRY(structured_type(handle_value(a).layout, dtype, &header.type));
    else
        header.type = number_type(dtype);
    if (__builtin_mul_overflow(shape_count(&header.shape), header.type.size, &header.data_bytes))
        return error_set(CLV_ERR_LIMIT, "it has more than 2^63 bytes");

    Text text = {0};
    TRY(npy_append_header(&text, &header));
    file->size = text.length + (size_t)header.data_bytes;
    char *bytes = pool_array(file->size, 1);
    if (!bytes)
        return error_status();
    file->data = memcpy(bytes, text.characters, text.length);
    return clv_read(a, dtype, bytes + text.length, (size_t)header.data_bytes);
}
