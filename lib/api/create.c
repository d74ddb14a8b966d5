/* New arrays and host scalars. Elements are computed on the device. */
#include "api/call.h"
#include "api/check.h"
#include "api/statement.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"

#include <math.h>

static Value allocate(const Call *call, clv_dtype dtype, int rank, const int64_t *dims) {
    Shape shape;
    if (check_dtype(dtype) || check_shape(rank, dims, &shape))
        return NO_VALUE;
    return value_plain(exec_allocate(call->executor, dtype, &shape));
}

static clv_array *return_initialised(Call *call, Value array, Node *source) {
    return call_return(call, initialise(call->executor, array, value_plain(source)));
}

clv_array *clv_empty(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    return call_return(&call, allocate(&call, dtype, rank, dims));
}

/* A new array filled with `number`. That is passed as an argument, so all fills of one type share a
 * kernel. */
static clv_array *filled(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                         int64_t number) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    return return_initialised(&call, allocate(&call, dtype, rank, dims), node_weak_integer(number));
}

clv_array *clv_zeros(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims) {
    return filled(ctx, dtype, rank, dims, 0);
}

clv_array *clv_ones(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims) {
    return filled(ctx, dtype, rank, dims, 1);
}

clv_array *clv_full(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                    clv_array *value) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 1, &value))
        return NULL;
    return return_initialised(&call, allocate(&call, dtype, rank, dims), handle_node(value));
}

clv_array *clv_empty_like(clv_array *a) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    return call_return(&call, allocate_like(call.executor, handle_value(a)));
}

static clv_array *filled_like(clv_array *a, int64_t number) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Value array = allocate_like(call.executor, handle_value(a));
    if (number == 0 && value_kind(array) == CLV_STRUCTS)
        return call_return(&call, array);
    return return_initialised(&call, array, node_weak_integer(number));
}

clv_array *clv_zeros_like(clv_array *a) {
    return filled_like(a, 0);
}

clv_array *clv_ones_like(clv_array *a) {
    return filled_like(a, 1);
}

clv_array *clv_full_like(clv_array *a, clv_array *value) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, value)))
        return NULL;
    Value array = allocate_like(call.executor, handle_value(a));
    return call_return(&call, initialise(call.executor, array, handle_value(value)));
}

static clv_array *return_range(Call *call, clv_dtype dtype, int64_t count, Node *first,
                               Node *second) {
    if (dtype == CLV_BOOL && count > 2)
        return call_return(call, error_value(CLV_ERR_TYPE, "a range of bools has at most two"));
    Value array = allocate(call, dtype, 1, &count);
    if (value_failed(array) || count == 0)
        return call_return(call, array);
    return return_initialised(call, array,
                              node_range(dtype, count, first, count > 1 ? second : first));
}

static clv_status count_range(double start, double stop, double step, int64_t *count) {
    double span = stop - start;
    double steps = ceil(span / step);
    if (step == 0 || isnan(steps))
        return error_set(CLV_ERR_ARGUMENT, "there is no range from %g to %g in steps of %g", start,
                         stop, step);
    if (steps > (double)MAX_ELEMENTS)
        return error_set(CLV_ERR_LIMIT, "a range of %g numbers overflows the limit of 2^57", steps);
    /* A step so large that the quotient underflows still leaves the first number. */
    bool ahead = span != 0 && (span > 0) == (step > 0);
    *count = ahead ? (int64_t)fmax(steps, 1) : 0;
    return CLV_OK;
}

clv_array *clv_arange(clv_context *ctx, clv_dtype dtype, double start, double stop, double step) {
    CALL(call);
    int64_t count = 0;
    if (!call_begin_in(&call, ctx, 0, NULL) || count_range(start, stop, step, &count))
        return NULL;
    return return_range(&call, dtype, count, node_weak_real(start),
                        node_weak_real(count > 1 ? start + step : start));
}

clv_array *clv_arange_int(clv_context *ctx, clv_dtype dtype, int64_t start, int64_t stop,
                          int64_t step) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    if (step == 0)
        return call_return(&call, error_value(CLV_ERR_ARGUMENT, "the step of a range can't be 0"));
    uint64_t count = 0;
    if (step > 0 && stop > start)
        count = ((uint64_t)stop - (uint64_t)start - 1) / (uint64_t)step + 1;
    else if (step < 0 && stop < start)
        count = ((uint64_t)start - (uint64_t)stop - 1) / -(uint64_t)step + 1;
    return return_range(&call, dtype, count > INT64_MAX ? INT64_MAX : (int64_t)count,
                        node_weak_integer(start),
                        node_weak_integer(count > 1 ? start + step : start));
}

clv_array *clv_linspace(clv_context *ctx, clv_dtype dtype, double start, double stop, int64_t count,
                        bool endpoint) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    Value array = allocate(&call, dtype, 1, &count);
    if (value_failed(array))
        return call_return(&call, array);
    bool single = !call.executor->capabilities->fp64 && dtypes[dtype].kind >= KIND_FLOAT;
    Node *spaced = node_spaced(single ? CLV_F32 : CLV_F64, start, stop, count, endpoint);
    return return_initialised(&call, array,
                              dtype_is_integer(dtype) ? node_unary(OP_FLOOR, spaced) : spaced);
}

clv_array *clv_eye(clv_context *ctx, clv_dtype dtype, int64_t rows, int64_t columns,
                   int64_t offset) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    Value array = allocate(&call, dtype, CLV_DIMS(rows, columns));
    if (value_failed(array))
        return call_return(&call, array);
    return return_initialised(&call, array, node_on_diagonal(value_shape(array), offset));
}

static clv_array *host_scalar(clv_context *ctx, clv_dtype dtype, Scalar value) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    return call_return_node(&call, node_weak(dtype, value));
}

clv_array *clv_num(clv_context *ctx, double value) {
    return host_scalar(ctx, CLV_F64, (Scalar){.real = value, .imag = 0});
}

clv_array *clv_int(clv_context *ctx, int64_t value) {
    return host_scalar(ctx, CLV_I64, (Scalar){.integer = value});
}

clv_array *clv_uint(clv_context *ctx, uint64_t value) {
    return host_scalar(ctx, value > INT64_MAX ? CLV_U64 : CLV_I64,
                       (Scalar){.integer = (int64_t)value});
}

clv_array *clv_bool(clv_context *ctx, bool value) {
    return host_scalar(ctx, CLV_BOOL, (Scalar){.integer = value});
}

clv_array *clv_complex(clv_context *ctx, double real, double imag) {
    return host_scalar(ctx, CLV_C128, (Scalar){.real = real, .imag = imag});
}
