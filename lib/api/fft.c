/* Fourier transforms, their shifts and their frequencies. */
#include "api/call.h"
#include "api/check.h"
#include "graph/elementwise.h"
#include "graph/fourier.h"
#include "view/movement.h"

#include <inttypes.h>

/* A Hermitian transform is the real one of the other direction, between conjugates. */
typedef enum Signal { SIGNAL_COMPLEX, SIGNAL_REAL, SIGNAL_HERMITIAN } Signal;
typedef enum Direction { FORWARD, INVERSE } Direction;

/* Counts the axes from the start. Unlike check_axes it keeps their order, and lets them repeat. */
static clv_status list_axes(int count, const int64_t *axes, int rank, Shape *list) {
    bool all = count == -1 && !axes;
    list->rank = rank;
    if (!all)
        TRY(check_list(count, axes, list));
    for (int k = 0, axis = 0; k < list->rank; k++) {
        TRY(check_axis(all ? k : list->dims[k], rank, &axis));
        list->dims[k] = axis;
    }
    return CLV_OK;
}

static clv_status find_lengths(const Shape *shape, const Shape *axes, const int64_t *lengths,
                               Transform *transform) {
    transform->count = axes->rank;
    for (int k = 0; k < axes->rank; k++) {
        int64_t length = shape->dims[axes->dims[k]];
        if (transform->real && transform->inverse && k == axes->rank - 1)
            length = 2 * (length - 1);
        if (lengths && lengths[k] != CLV_NONE)
            length = lengths[k];
        if (length < 1)
            return error_unless_passed_on(
                lengths && lengths[k] == -1, CLV_ERR_SHAPE,
                "a Fourier transform needs a length of at least 1, and along axis "
                "%" PRId64 " of shape %s it would be %" PRId64,
                axes->dims[k], shape_text(shape).text, length);
        TRY(shape_check(&(Shape){1, {length}}));
        transform->axes[k] = (int)axes->dims[k];
        transform->lengths[k] = length;
    }
    return CLV_OK;
}

static Node *build(Node *node, Signal signal, const Shape *axes, const int64_t *lengths,
                   Transform *transform) {
    if (transform->real && !transform->inverse && dtypes[node->dtype].kind == KIND_COMPLEX)
        return error_null(CLV_ERR_TYPE,
                          "this transform takes real numbers, not %s; use fft, or the real part",
                          dtypes[node->dtype].name);
    if (axes->rank == 0)
        return transform->real ? error_null(CLV_ERR_SHAPE, "a real transform needs an axis")
                               : node_snapshot(node);
    if (find_lengths(&node->shape, axes, lengths, transform))
        return NULL;
    if (signal != SIGNAL_HERMITIAN)
        return node_transform(node, transform);
    transform->norm = (clv_fft_norm)(CLV_FFT_FORWARD - transform->norm);
    return transform->inverse ? node_transform(node_unary(OP_CONJ, node), transform)
                              : node_unary(OP_CONJ, node_transform(node, transform));
}

static clv_array *over_axes(clv_array *a, Signal signal, Direction direction, int count,
                            const int64_t *axes, const int64_t *lengths, clv_fft_norm norm) {
    CALL(call);
    Node *node = call_begin_on(&call, a) ? handle_node(a) : NULL;
    Shape list;
    if (!node || list_axes(count, axes, node->shape.rank, &list))
        return NULL;
    if ((unsigned)norm > CLV_FFT_FORWARD)
        return error_null(CLV_ERR_ARGUMENT, "%d is not a clv_fft_norm", (int)norm);
    Transform transform = {.inverse = (direction == INVERSE) != (signal == SIGNAL_HERMITIAN),
                           .real = signal != SIGNAL_COMPLEX,
                           .norm = norm};
    return call_return_node(&call, build(node, signal, &list, lengths, &transform));
}

clv_array *clv_fft(clv_array *a, int axis, int64_t n, clv_fft_norm norm) {
    return over_axes(a, SIGNAL_COMPLEX, FORWARD, CLV_DIMS(axis), &n, norm);
}

clv_array *clv_ifft(clv_array *a, int axis, int64_t n, clv_fft_norm norm) {
    return over_axes(a, SIGNAL_COMPLEX, INVERSE, CLV_DIMS(axis), &n, norm);
}

clv_array *clv_rfft(clv_array *a, int axis, int64_t n, clv_fft_norm norm) {
    return over_axes(a, SIGNAL_REAL, FORWARD, CLV_DIMS(axis), &n, norm);
}

clv_array *clv_irfft(clv_array *a, int axis, int64_t n, clv_fft_norm norm) {
    return over_axes(a, SIGNAL_REAL, INVERSE, CLV_DIMS(axis), &n, norm);
}

clv_array *clv_hfft(clv_array *a, int axis, int64_t n, clv_fft_norm norm) {
    return over_axes(a, SIGNAL_HERMITIAN, FORWARD, CLV_DIMS(axis), &n, norm);
}

clv_array *clv_ihfft(clv_array *a, int axis, int64_t n, clv_fft_norm norm) {
    return over_axes(a, SIGNAL_HERMITIAN, INVERSE, CLV_DIMS(axis), &n, norm);
}

clv_array *clv_fftn(clv_array *a, int count, const int64_t *axes, const int64_t *lengths,
                    clv_fft_norm norm) {
    return over_axes(a, SIGNAL_COMPLEX, FORWARD, count, axes, lengths, norm);
}

clv_array *clv_ifftn(clv_array *a, int count, const int64_t *axes, const int64_t *lengths,
                     clv_fft_norm norm) {
    return over_axes(a, SIGNAL_COMPLEX, INVERSE, count, axes, lengths, norm);
}

clv_array *clv_rfftn(clv_array *a, int count, const int64_t *axes, const int64_t *lengths,
                     clv_fft_norm norm) {
    return over_axes(a, SIGNAL_REAL, FORWARD, count, axes, lengths, norm);
}

clv_array *clv_irfftn(clv_array *a, int count, const int64_t *axes, const int64_t *lengths,
                      clv_fft_norm norm) {
    return over_axes(a, SIGNAL_REAL, INVERSE, count, axes, lengths, norm);
}

static clv_array *shifted(clv_array *a, int count, const int64_t *axes, int64_t sign) {
    CALL(call);
    Shape list;
    if (!call_begin_on(&call, a) || list_axes(count, axes, handle_shape(a)->rank, &list))
        return NULL;
    const Shape *shape = handle_shape(a);
    int64_t shifts[MAX_AXES] = {0};
    for (int k = 0; k < list.rank; k++)
        shifts[list.dims[k]] += sign * (shape->dims[list.dims[k]] / 2);
    Value view = handle_value(a);
    for (int axis = 0; axis < shape->rank; axis++)
        if (shifts[axis] != 0)
            view = value_view(view, move_roll(shape, axis, shifts[axis]));
    return call_return_view(&call, view);
}

clv_array *clv_fftshift(clv_array *a, int count, const int64_t *axes) {
    return shifted(a, count, axes, 1);
}

clv_array *clv_ifftshift(clv_array *a, int count, const int64_t *axes) {
    return shifted(a, count, axes, -1);
}

static clv_array *frequencies(clv_context *ctx, clv_dtype dtype, int64_t n, double spacing,
                              bool half) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) || check_dtype(dtype) || shape_check(&(Shape){1, {n}}))
        return NULL;
    if (dtypes[dtype].kind != KIND_FLOAT)
        return error_null(CLV_ERR_TYPE, "frequencies are real floats, not %s", dtypes[dtype].name);
    if (n == 0 || spacing == 0)
        return error_null(CLV_ERR_ARGUMENT, "frequencies need a length and a spacing other than 0");
    return call_return_node(&call, node_frequencies(dtype, n, spacing, half));
}

clv_array *clv_fftfreq(clv_context *ctx, clv_dtype dtype, int64_t n, double spacing) {
    return frequencies(ctx, dtype, n, spacing, false);
}

clv_array *clv_rfftfreq(clv_context *ctx, clv_dtype dtype, int64_t n, double spacing) {
    return frequencies(ctx, dtype, n, spacing, true);
}
