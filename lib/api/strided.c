#include "api/strided.h"

#include "api/check.h"
#include "base/integer.h"
#include "exec/tape.h"

#include <inttypes.h>

/* No memory is this large, and sums of such numbers can't overflow. */
#define MAX_SPAN MAX_ELEMENTS

static clv_status too_large(const Strided *array) {
    return error_set(CLV_ERR_LIMIT, "the size or strides of an array of shape %s overflow",
                     shape_text(&array->shape).text);
}

static clv_status measure(int rank, const int64_t *dims, const int64_t *strides, Strided *array) {
    TRY(check_shape(rank, dims, &array->shape));
    if (shape_count(&array->shape) == 0)
        return CLV_OK;
    int64_t dense[MAX_AXES];
    shape_strides(&array->shape, dense);
    array->high = array->item_bytes;
    for (int axis = 0; axis < rank; axis++) {
        if (dims[axis] == 1)
            continue;
        int64_t *stride = &array->strides[axis], span = 0;
        if (strides)
            *stride = strides[axis];
        else if (__builtin_mul_overflow(dense[axis], array->item_bytes, stride))
            return too_large(array);
        if (__builtin_mul_overflow(*stride, dims[axis] - 1, &span) || span > MAX_SPAN ||
            span < -MAX_SPAN)
            return too_large(array);
        *(span < 0 ? &array->low : &array->high) += span;
    }
    return CLV_OK;
}

clv_status strided_numbers(clv_dtype dtype, int rank, const int64_t *dims, const int64_t *strides,
                           Strided *array) {
    TRY(check_dtype(dtype));
    *array = (Strided){.dtype = dtype, .item_bytes = dtypes[dtype].size};
    return measure(rank, dims, strides, array);
}

clv_status strided_structs(const clv_struct *type, int rank, const int64_t *dims,
                           const int64_t *strides, Strided *array) {
    const Layout *layout = check_struct(type);
    if (!layout)
        return error_status();
    *array = (Strided){.dtype = CLV_U8, .layout = layout, .item_bytes = layout->size};
    return measure(rank, dims, strides, array);
}

static Value place(const Strided *array, Region region, int64_t offset) {
    if (!region.storage)
        return NO_VALUE;
    if (offset < 0 || offset > region.bytes)
        return error_value(CLV_ERR_ARGUMENT,
                           "the offset %" PRId64 " is outside a buffer of %" PRId64 " bytes",
                           offset, region.bytes);
    if (offset + array->low < 0 || offset + array->high > region.bytes)
        return error_value(CLV_ERR_ARGUMENT,
                           "an array of shape %s would cover bytes %" PRId64 " to %" PRId64
                           ", outside a buffer of %" PRId64 " bytes",
                           shape_text(&array->shape).text, offset + array->low,
                           offset + array->high, region.bytes);
    const Map *map = map_strided(&array->shape, region.start + offset, array->strides);
    return value_labelled(node_stored(region.storage, map, array->dtype), array->layout);
}

Value strided_in_buffer(Device *device, const Strided *array, cl_mem buffer, int64_t offset) {
    /* OpenCL has no empty buffers. */
    if (!buffer && array->high == 0)
        return place(array, (Region){device_allocate(device, 0), 0, 0}, 0);
    if (check_pointer(buffer, "the buffer") != CLV_OK)
        return NO_VALUE;
    return place(array, sharing_wrap_buffer(device, buffer), offset);
}

Value strided_on_host(Device *device, const Strided *array, void *data) {
    if (array->high > 0 && check_pointer(data, "data") != CLV_OK)
        return NO_VALUE;
    char *first = data ? (char *)data + array->low : NULL;
    return place(array, sharing_wrap_host(device, first, array->high - array->low), -array->low);
}

clv_status strided_describe(Value value, int64_t *strides) {
    if (value.columns)
        return error_set(CLV_ERR_TYPE, "columns have no single buffer; export each field");
    const Node *node = value.node;
    if (node->kind != NODE_STORED)
        return error_set(CLV_ERR_TYPE, "an expression has no buffer; export a clv_copy of it");
    if (!map_is_affine(node->map))
        return error_set(CLV_ERR_TYPE, "strides can't describe this view; export a clv_copy of it");
    /* Consumers such as BLAS check the stride of an axis even where it is never used, as for a
     * length of 1. Such an axis gets the stride that it would have in a dense array. */
    int64_t dense = strided_item_bytes(value);
    for (int axis = node->shape.rank - 1; axis >= 0; axis--) {
        bool unused = node->shape.dims[axis] == 1 || shape_count(&node->shape) == 0;
        strides[axis] = unused ? dense : node->map->offset.strides[axis];
        if (__builtin_mul_overflow(dense, int_max(1, node->shape.dims[axis]), &dense))
            dense = 0;
    }
    return CLV_OK;
}

clv_status check_exportable(Executor *executor, Value value) {
    TRY(exec_leave_tape(executor, "nothing runs until the program does; export beforehand"));
    if (!value.node || !value.node->storage || !value.node->storage->roams)
        return CLV_OK;
    return error_set(CLV_ERR_CAPTURE, "a captured loop moves this array from buffer to buffer; "
                                      "export one that the program assigns it to");
}
