/* Products of vectors, matrices and tensors, and convolutions. */
#include "api/call.h"
#include "api/check.h"
#include "graph/convolution.h"
#include "graph/einsum.h"
#include "graph/fieldwise.h"
#include "graph/product.h"
#include "graph/tensor_products.h"

/* Whether the operands have component names that disagree, in which case the error is set. It
 * matters only if `b` is a vector, since then the product pairs their last axes, which the names
 * label. */
static bool mixes_layouts(Value a, Value b) {
    return value_kind(a) == CLV_COMPONENTS && value_kind(b) == CLV_COMPONENTS &&
           value_shape(b)->rank == 1 && components_agree(a.layout, b.layout) != CLV_OK;
}

static clv_array *product(Node *(*multiply)(Node *, Node *), clv_array *a, clv_array *b) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, b)))
        return NULL;
    if (multiply != node_outer && mixes_layouts(handle_value(a), handle_value(b)))
        return call_return(&call, NO_VALUE);
    return call_return_node(&call, multiply(handle_node(a), handle_node(b)));
}

clv_array *clv_matmul(clv_array *a, clv_array *b) {
    return product(node_matmul, a, b);
}

clv_array *clv_dot(clv_array *a, clv_array *b) {
    return product(node_dot, a, b);
}

clv_array *clv_outer(clv_array *a, clv_array *b) {
    return product(node_outer, a, b);
}

/* call_begin for arrays that may not be records. */
static bool begin_on_numbers(Call *call, size_t count, clv_array *const *arrays) {
    if (!call_begin(call, count, arrays))
        return false;
    for (size_t k = 0; k < count; k++)
        if (!handle_node(arrays[k]))
            return false;
    return true;
}

clv_array *clv_einsum(const char *subscripts, size_t count, clv_array *const *arrays) {
    CALL(call);
    if (!begin_on_numbers(&call, count, arrays) || check_pointer(subscripts, "subscripts"))
        return NULL;
    const Value *operands = handle_values(count, arrays);
    return call_return_view(
        &call, value_plain(operands ? node_einsum(subscripts, count, operands) : NULL));
}

/* Gives the axes counted from the start. */
static clv_status check_summed_axes(int count, const int64_t *axes, int rank, int *checked) {
    AxisSet set;
    TRY(check_axes(count, axes, rank, &set));
    for (int k = 0; k < count; k++)
        TRY(check_axis(axes[k], rank, &checked[k]));
    return CLV_OK;
}

clv_array *clv_tensordot(clv_array *a, clv_array *b, int count, const int64_t *a_axes,
                         const int64_t *b_axes) {
    CALL(call);
    if (!begin_on_numbers(&call, CLV_ARRAYS(a, b)))
        return NULL;
    int a_rank = handle_shape(a)->rank, b_rank = handle_shape(b)->rank;
    if (count < 0 || count > a_rank || count > b_rank)
        return error_null(CLV_ERR_SHAPE, "tensordot can't sum over %d axes of shapes %s and %s",
                          count, shape_text(handle_shape(a)).text,
                          shape_text(handle_shape(b)).text);
    int left[CLV_MAX_RANK] = {0}, right[CLV_MAX_RANK] = {0};
    for (int k = 0; k < count; k++) {
        left[k] = a_rank - count + k;
        right[k] = k;
    }
    if ((a_axes || b_axes) && (check_summed_axes(count, a_axes, a_rank, left) ||
                               check_summed_axes(count, b_axes, b_rank, right)))
        return NULL;
    return call_return_node(&call,
                            node_tensordot(handle_value(a), handle_value(b), count, left, right));
}

static clv_array *tensor_product(Node *(*multiply)(Value, Value), clv_array *a, clv_array *b) {
    CALL(call);
    if (!begin_on_numbers(&call, CLV_ARRAYS(a, b)))
        return NULL;
    return call_return_node(&call, multiply(handle_value(a), handle_value(b)));
}

clv_array *clv_inner(clv_array *a, clv_array *b) {
    return tensor_product(node_inner, a, b);
}

clv_array *clv_vdot(clv_array *a, clv_array *b) {
    return tensor_product(node_vdot, a, b);
}

clv_array *clv_kron(clv_array *a, clv_array *b) {
    return tensor_product(node_kron, a, b);
}

clv_array *clv_vecdot(clv_array *a, clv_array *b, int axis) {
    CALL(call);
    int a_axis, b_axis;
    if (!begin_on_numbers(&call, CLV_ARRAYS(a, b)) ||
        check_axis(axis, handle_shape(a)->rank, &a_axis) ||
        check_axis(axis, handle_shape(b)->rank, &b_axis))
        return NULL;
    return call_return_node(&call, node_vecdot(handle_value(a), handle_value(b), a_axis, b_axis));
}

clv_array *clv_cross(clv_array *a, clv_array *b) {
    CALL(call);
    if (!begin_on_numbers(&call, CLV_ARRAYS(a, b)))
        return NULL;
    return call_return(&call, value_cross(handle_value(a), handle_value(b)));
}

static clv_array *sliding_product(Node *(*slide)(Node *, Node *, clv_convolve_mode), clv_array *a,
                                  clv_array *v, clv_convolve_mode mode) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, v)))
        return NULL;
    if ((unsigned)mode > CLV_CONVOLVE_FULL)
        return error_null(CLV_ERR_ARGUMENT, "%d is not a clv_convolve_mode", (int)mode);
    return call_return_node(&call, slide(handle_node(a), handle_node(v), mode));
}

clv_array *clv_convolve(clv_array *a, clv_array *v, clv_convolve_mode mode) {
    return sliding_product(node_convolve, a, v, mode);
}

clv_array *clv_correlate(clv_array *a, clv_array *v, clv_convolve_mode mode) {
    return sliding_product(node_correlate, a, v, mode);
}
