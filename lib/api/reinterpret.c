/* Views that change the type: the parts of complex numbers, and the same bytes as another type. */
#include "api/call.h"
#include "api/check.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "view/movement.h"

static Node *complex_part(Node *const *operands, const void *part) {
    Node *node = operands[0];
    Op op = *(const Op *)part;
    if (dtypes[node->dtype].kind != KIND_COMPLEX)
        return op == OP_REAL ? node : node_unary(op, node);
    if (node->kind != NODE_STORED)
        return node_unary(op, node);
    clv_dtype real = dtypes[node->dtype].real;
    int64_t shift = op == OP_IMAG ? dtypes[real].size : 0;
    return node_stored(node->storage, map_rebase(node->map, shift, 1), real);
}

clv_array *clv_real(clv_array *a) {
    return handles_apply(complex_part, &(Op){OP_REAL}, 1, &a);
}

clv_array *clv_imag(clv_array *a) {
    return handles_apply(complex_part, &(Op){OP_IMAG}, 1, &a);
}

/* The shape that holds the node's bytes as `dtype`. */
static clv_status resized_shape(const Node *node, clv_dtype dtype, Shape *shape) {
    *shape = node->shape;
    if (shape->rank == 0)
        return error_set(CLV_ERR_SHAPE, "a 0-d %s can only be reinterpreted as a type of its size",
                         dtypes[node->dtype].name);
    int64_t bytes = shape->dims[shape->rank - 1] * node_item_size(node);
    if (bytes % dtypes[dtype].size != 0)
        return error_set(CLV_ERR_SHAPE, "the last axis of %s %s is no whole number of %s",
                         dtypes[node->dtype].name, shape_text(&node->shape).text,
                         dtypes[dtype].name);
    shape->dims[shape->rank - 1] = bytes / dtypes[dtype].size;
    return shape_check(shape);
}

/* Each element of a stored node as several of a smaller type. */
static Node *split_elements(const Node *node, clv_dtype dtype, const Shape *shape) {
    Shape pieces = {1, {node_item_size(node) / dtypes[dtype].size}};
    const Map *map = map_append_axes(node->map, &pieces, 1, dtypes[dtype].size);
    return node_reshape(node_stored(node->storage, map, dtype), shape);
}

/* Runs of neighbours in a stored node, each as one element of a larger type. */
static Node *merge_elements(const Node *node, clv_dtype dtype, const Shape *shape) {
    Shape run = {1, {dtypes[dtype].size / node_item_size(node)}};
    Shape grouped = shape_with_axis(shape, shape->rank, run.dims[0]);
    const Map *runs = map_compose(move_reshape(&grouped), node->map);
    const Map *starts = map_compose(move_at(&grouped, shape->rank, 0), runs);
    const Map *contiguous = map_append_axes(starts, &run, 1, node_item_size(node));
    if (!contiguous)
        return NULL;
    if (!map_equal(runs, contiguous))
        return error_null(CLV_ERR_SHAPE,
                          "%s needs a contiguous last axis of %s; copy the array first",
                          dtypes[dtype].name, dtypes[node->dtype].name);
    return node_stored(node->storage, starts, dtype);
}

static Node *resize_elements(Node *node, clv_dtype dtype) {
    Shape shape;
    if (resized_shape(node, dtype, &shape))
        return NULL;
    if (node->kind != NODE_STORED)
        return node_new(NODE_REINTERPRET, dtype, &shape, 1, &node);
    return dtypes[dtype].size < node_item_size(node) ? split_elements(node, dtype, &shape)
                                                     : merge_elements(node, dtype, &shape);
}

clv_array *clv_reinterpret(clv_array *a, clv_dtype dtype) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Node *node = check_dtype(dtype) ? NULL : node_strong(handle_node(a));
    if (!node)
        return call_return_node(&call, NULL);
    if (dtypes[dtype].size != node_item_size(node))
        return call_return_view(&call, value_plain(resize_elements(node, dtype)));
    Node *same = node->kind == NODE_STORED ? node_stored(node->storage, node->map, dtype)
                                           : node_bitcast(node, dtype);
    return call_return(&call, value_labelled(same, handle_value(a).layout));
}
