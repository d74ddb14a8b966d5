/* Matrix and vector products. */
#include "api/call.h"
#include "graph/fieldwise.h"
#include "graph/product.h"

/* A sum along a vector on the right pairs the operands' last axes, which names label. */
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
