/* Questions about shapes, types and fields. */
#include "api/check.h"
#include "api/handle.h"
#include "graph/packing.h"

#include <string.h>

int clv_rank(const clv_array *a) {
    return handle_present(a) ? value_shape(a->value)->rank : -1;
}

const int64_t *clv_shape(const clv_array *a) {
    return handle_present(a) ? value_shape(a->value)->dims : NULL;
}

int64_t clv_dim(const clv_array *a, int axis) {
    if (!handle_present(a) || check_axis(axis, clv_rank(a), &axis))
        return -1;
    return clv_shape(a)[axis];
}

int64_t clv_size(const clv_array *a) {
    return handle_present(a) ? shape_count(value_shape(a->value)) : -1;
}

clv_dtype clv_dtype_of(const clv_array *a) {
    return handle_present(a) && !value_is_record(a->value) ? a->value.node->dtype : CLV_RECORD;
}

/* Where a field starts or, for the index one past the last, the size of the whole. */
static int64_t offset_in(Value value, size_t index) {
    PoolMark mark = pool_mark();
    const Layout *layout = value.columns ? pack_as_struct(value) : value.layout;
    int64_t offset = -1;
    if (layout)
        offset = index < layout->count ? layout->fields[index].offset : layout->size;
    pool_drain(mark);
    return offset;
}

int64_t clv_item_size(const clv_array *a) {
    if (!handle_present(a))
        return -1;
    return value_is_record(a->value) ? offset_in(a->value, a->value.layout->count)
                                     : node_item_size(a->value.node);
}

clv_context *clv_context_of(const clv_array *a) {
    return handle_present(a) ? a->context : NULL;
}

bool clv_is_stored(const clv_array *a) {
    return handle_present(a) && value_is_stored(a->value);
}

bool clv_is_host_scalar(const clv_array *a) {
    return handle_present(a) && a->value.node && a->value.node->weak && a->value.node->constant;
}

const char *clv_dtype_name(clv_dtype dtype) {
    if ((unsigned)dtype < DTYPE_COUNT)
        return dtypes[dtype].name;
    return dtype == CLV_RECORD ? "record" : NULL;
}

size_t clv_dtype_size(clv_dtype dtype) {
    return (unsigned)dtype < DTYPE_COUNT ? (size_t)dtypes[dtype].size : 0;
}

clv_record_kind clv_record_kind_of(const clv_array *a) {
    return handle_present(a) ? value_kind(a->value) : CLV_PLAIN;
}

int64_t clv_field_count(const clv_array *a) {
    if (!handle_present(a))
        return -1;
    return a->value.layout ? (int64_t)a->value.layout->count : 0;
}

const char *clv_field_name(const clv_array *a, int64_t index) {
    if (!handle_present(a) || check_field_number(a->value, index))
        return NULL;
    return a->value.layout->fields[index].name;
}

int64_t clv_field_index(const clv_array *a, const char *name) {
    if (!handle_present(a) || check_pointer(name, "the field's name") || !a->value.layout)
        return -1;
    return layout_find(a->value.layout, name, strlen(name));
}

int64_t clv_field_offset(const clv_array *a, int64_t index) {
    if (!handle_present(a) || check_field_number(a->value, index))
        return -1;
    return offset_in(a->value, (size_t)index);
}
