/* Describes an array in NumPy's terms, and fetches its elements behind that header. */
#include "io/npy.h"

#include "api/statement.h"
#include "graph/packing.h"

#include <stdlib.h>
#include <string.h>

static NpyType number_type(clv_dtype dtype) {
    return (NpyType){.dtype = dtype, .size = dtypes[dtype].size};
}

static NpyType coded_type(const TypeCode *code) {
    return (NpyType){.code = *code, .dtype = CLV_U8, .size = code->size};
}

static clv_status refuse_objects(const char *name) {
    return error_set(CLV_ERR_TYPE,
                     "%s%s%s holds Python objects ('|O'), which can only be saved as they were "
                     "loaded: as a member of an .npz file",
                     name ? "field '" : "it", name ? name : "", name ? "'" : "");
}

/* Takes pointers to fields of one layout. Those at one offset keep their order. */
static int compare_offsets(const void *a, const void *b) {
    const Field *first = *(const Field *const *)a, *second = *(const Field *const *)b;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    return (first > second) - (first < second);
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
    const Field **order = pool_array(layout->count, sizeof *order);
    if (!type->fields || !order)
        return error_status();
    if (layout->count == 0)
        return error_set(CLV_ERR_TYPE, "a record with no fields has no NumPy type");
    for (size_t k = 0; k < layout->count; k++)
        order[k] = &layout->fields[k];
    qsort(order, layout->count, sizeof *order, compare_offsets);

    for (size_t k = 0; k < layout->count; k++) {
        const Field *from = order[k];
        NpyField *to = &type->fields[k];
        *to = (NpyField){.name = from->name, .offset = from->offset * unit, .shape = from->shape};
        if (from->code.kind == CODE_OBJECTS)
            return refuse_objects(from->name);
        if (from->code.kind != CODE_NONE) {
            to->type = coded_type(&from->code);
            continue;
        }
        if (!from->nested) {
            to->type = number_type(components ? dtype : from->dtype);
            continue;
        }
        TRY(structured_type(from->nested, dtype, &to->type));
        to->shape.rank -= components; /* the named axis is now the type */
    }
    return CLV_OK;
}

/* Fields of NumPy's own types came from NumPy, so they go back without a C compiler's padding. */
static clv_array *as_structs(clv_array *columns) {
    Value value = handle_value(columns);
    if (!value_has_codes(value))
        return clv_to_structs(columns);
    clv_context *ctx = clv_context_of(columns);
    return handle_new(ctx, copy_to_structs(&ctx->executor, value, pack_tightly(value)));
}

clv_status npy_encode(clv_array *a, const TypeCode *code, Bytes *file) {
    if (a && handle_value(a).columns)
        a = as_structs(a);
    if (!a)
        return error_status();
    clv_dtype dtype = clv_dtype_of(a);
    NpyHeader header = {.shape = *handle_shape(a),
                        .components = value_kind(handle_value(a)) == CLV_COMPONENTS};
    header.shape.rank -= header.components;
    if (code->kind != CODE_NONE)
        header.type = coded_type(code);
    else if (handle_value(a).layout)
        TRY(structured_type(handle_value(a).layout, dtype, &header.type));
    else
        header.type = number_type(dtype);
    if (__builtin_mul_overflow(shape_count(&header.shape), header.type.size, &header.data_bytes))
        return error_set(CLV_ERR_LIMIT, "it has more than 2^63 bytes");

    Text text = {0};
    /* The bytes of objects are a whole file already. */
    if (code->kind != CODE_OBJECTS)
        TRY(npy_append_header(&text, &header));
    else if (header.shape.rank > 0)
        return refuse_objects(NULL);
    file->size = text.length + (size_t)header.data_bytes;
    char *bytes = pool_array(file->size, 1);
    if (!bytes)
        return error_status();
    file->data = text.length > 0 ? memcpy(bytes, text.characters, text.length) : bytes;
    return clv_read(a, dtype, bytes + text.length, (size_t)header.data_bytes);
}
