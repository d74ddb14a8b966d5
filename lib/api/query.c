/* Questions about shapes, types and fields. */
#include "api/call.h"
#include "api/check.h"
#include "graph/packing.h"

#include <string.h>

/* Returns `able`. If it is false, the error is marked as a query's, so that it is not replaced when
 * the -1 that the query returns is passed to another call. */
static bool can_answer(bool able) {
    if (!able)
        error_mark_query();
    return able;
}

static bool begin(Call *call, const clv_array *a) {
    return can_answer(call_begin_on(call, a));
}

int clv_rank(const clv_array *a) {
    CALL(call);
    return begin(&call, a) ? handle_shape(a)->rank : -1;
}

const int64_t *clv_shape(const clv_array *a) {
    CALL(call);
    return begin(&call, a) ? handle_shape(a)->dims : NULL;
}

int64_t clv_dim(const clv_array *a, int axis) {
    CALL(call);
    if (!begin(&call, a) || !can_answer(!check_axis(axis, handle_shape(a)->rank, &axis)))
        return -1;
    return handle_shape(a)->dims[axis];
}

int64_t clv_size(const clv_array *a) {
    CALL(call);
    return begin(&call, a) ? shape_count(handle_shape(a)) : -1;
}

clv_dtype clv_dtype_of(const clv_array *a) {
    CALL(call);
    return begin(&call, a) && !value_is_record(handle_value(a)) ? handle_value(a).node->dtype
                                                                : CLV_RECORD;
}

/* Where a field starts or, for the index one past the last, the size of the whole. */
static int64_t offset_in(const clv_array *a, size_t index) {
    const Layout *layout = handle_packed_layout(a);
    if (!layout)
        return -1;
    return index < layout->count ? layout->fields[index].offset : layout->size;
}

int64_t clv_item_size(const clv_array *a) {
    CALL(call);
    if (!begin(&call, a))
        return -1;
    return value_is_record(handle_value(a)) ? offset_in(a, handle_value(a).layout->count)
                                            : node_item_size(handle_value(a).node);
}

clv_context *clv_context_of(const clv_array *a) {
    CALL(call);
    return begin(&call, a) ? call.context : NULL;
}

bool clv_is_stored(const clv_array *a) {
    CALL(call);
    return begin(&call, a) && value_is_stored(handle_value(a));
}

bool clv_is_host_scalar(const clv_array *a) {
    CALL(call);
    return begin(&call, a) && handle_value(a).node && handle_value(a).node->weak &&
           handle_value(a).node->constant;
}

const char *clv_dtype_name(clv_dtype dtype) {
    if (dtype_is_numeric(dtype))
        return dtypes[dtype].name;
    return dtype == CLV_RECORD ? "record" : NULL;
}

size_t clv_dtype_size(clv_dtype dtype) {
    return dtype_is_numeric(dtype) ? (size_t)dtypes[dtype].size : 0;
}

clv_record_kind clv_record_kind_of(const clv_array *a) {
    CALL(call);
    return begin(&call, a) ? value_kind(handle_value(a)) : CLV_PLAIN;
}

int64_t clv_field_count(const clv_array *a) {
    CALL(call);
    if (!begin(&call, a))
        return -1;
    return handle_value(a).layout ? (int64_t)handle_value(a).layout->count : 0;
}

const char *clv_field_name(const clv_array *a, int64_t index) {
    CALL(call);
    if (!begin(&call, a) || !can_answer(!check_field_number(handle_value(a), index)))
        return NULL;
    return handle_value(a).layout->fields[index].name;
}

const char *clv_field_numpy_type(const clv_array *a, int64_t index) {
    CALL(call);
    if (!begin(&call, a) || !can_answer(!check_field_number(handle_value(a), index)) ||
        value_field_code(handle_value(a), (size_t)index).kind == CODE_NONE)
        return NULL;
    return handle_value(a).layout->fields[index].code.text;
}

int64_t clv_field_index(const clv_array *a, const char *name) {
    CALL(call);
    if (!begin(&call, a) || check_pointer(name, "the field's name") || !handle_value(a).layout)
        return -1;
    return layout_find(handle_value(a).layout, name, strlen(name));
}

int64_t clv_field_offset(const clv_array *a, int64_t index) {
    CALL(call);
    if (!begin(&call, a) || !can_answer(!check_field_number(handle_value(a), index)))
        return -1;
    return offset_in(a, (size_t)index);
}
