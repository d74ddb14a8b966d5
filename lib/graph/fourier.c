#include "graph/fourier.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "graph/join.h"
#include "graph/sequence.h"
#include "view/movement.h"

#include <math.h>

static Node *sliced(Node *node, int axis, int64_t start, int64_t count, int64_t step) {
    return node ? node_view(node, move_slice(&node->shape, axis, start, count, step)) : NULL;
}

/* Cuts the axis, or pads it with zeros. */
static Node *resized(Node *node, int axis, int64_t length) {
    if (!node || node->shape.dims[axis] == length)
        return node;
    if (node->shape.dims[axis] > length)
        return sliced(node, axis, 0, length, 1);
    Shape padded = node->shape;
    padded.dims[axis] = length;
    Node *zero = shape_check(&padded) ? NULL : node_literal(node->dtype, 0);
    return zero ? value_pad_filled(value_plain(node), (int64_t[MAX_AXES]){0}, &padded, zero).node
                : NULL;
}

Node *node_fourier(Node *node, AxisSet axes, bool inverse) {
    for (int axis = 0; node && axis < node->shape.rank; axis++)
        if (node->shape.dims[axis] == 1)
            axes &= ~(1U << axis);
    if (!node || !axes || shape_count(&node->shape) == 0)
        return node;
    Node *result = node_new(inverse ? NODE_IFFT : NODE_FFT, node->dtype, &node->shape, 1, &node);
    if (result)
        result->axes = axes;
    return result;
}

/* Transforms along the first `count` listed axes. One node does as many as it can, and an axis that
 * is listed again starts a new node. The order is NumPy's, which matters if an axis is listed with
 * two lengths. */
static Node *complex_transform(Node *node, const Transform *transform, int count) {
    AxisSet pending = 0;
    for (int step = 0; step < count; step++) {
        int k = transform->real && transform->inverse ? step : count - 1 - step;
        if (axes_have(pending, transform->axes[k])) {
            node = node_fourier(node, pending, transform->inverse);
            pending = 0;
        }
        node = resized(node, transform->axes[k], transform->lengths[k]);
        pending |= 1U << transform->axes[k];
    }
    return node_fourier(node, pending, transform->inverse);
}

static Node *half_spectrum(Node *signal, int axis, int64_t length) {
    Node *spectrum = node_fourier(resized(signal, axis, length), 1U << axis, false);
    return resized(spectrum, axis, length / 2 + 1);
}

/* The second half of the spectrum mirrors the first. */
static Node *real_signal(Node *half, int axis, int64_t length) {
    Node *spectrum = resized(half, axis, length / 2 + 1);
    int64_t mirrored = (length - 1) / 2;
    if (mirrored > 0) {
        Node *rest = node_unary(OP_CONJ, sliced(spectrum, axis, mirrored, mirrored, -1));
        Value halves[] = {value_plain(spectrum), value_plain(rest)};
        spectrum = rest ? value_concatenate(2, halves, axis).node : NULL;
    }
    return node_unary(OP_REAL, node_fourier(spectrum, 1U << axis, true));
}

/* The nodes themselves scale as CLV_FFT_BACKWARD does. */
static Node *scaled(Node *node, const Transform *transform) {
    if (transform->norm == CLV_FFT_BACKWARD)
        return node;
    double factor = 1;
    for (int k = 0; k < transform->count; k++)
        factor *= (double)transform->lengths[k];
    if (transform->norm == CLV_FFT_ORTHO)
        factor = sqrt(factor);
    return node_binary(OP_MULTIPLY, node, node_weak_real(transform->inverse ? factor : 1 / factor));
}

Node *node_transform(Node *node, const Transform *transform) {
    if (!node)
        return NULL;
    clv_dtype given = node->dtype, precision = dtypes[given].real;
    node = node_cast(node_snapshot(node),
                     precision == CLV_F16 || precision == CLV_F32 ? CLV_C64 : CLV_C128);
    if (!transform->real)
        return scaled(complex_transform(node, transform, transform->count), transform);
    int last = transform->count - 1, axis = transform->axes[last];
    int64_t length = transform->lengths[last];
    if (!transform->inverse)
        return scaled(complex_transform(half_spectrum(node, axis, length), transform, last),
                      transform);
    node = scaled(real_signal(complex_transform(node, transform, last), axis, length), transform);
    return given == CLV_F16 && last == 0 ? node_cast(node, CLV_F16) : node;
}

Node *node_frequencies(clv_dtype dtype, int64_t length, double spacing, bool half) {
    Node *cycles = node_coordinate(&(Shape){1, {half ? length / 2 + 1 : length}}, 0);
    if (!half)
        cycles = node_where(node_binary(OP_LESS, cycles, node_weak_integer((length + 1) / 2)),
                            cycles, node_binary(OP_SUBTRACT, cycles, node_weak_integer(length)));
    Node *step = node_weak_real(1 / ((double)length * spacing));
    return node_cast(node_binary(OP_MULTIPLY, node_cast(cycles, summing_type(dtype)), step), dtype);
}
