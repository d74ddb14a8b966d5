/* Matrix and vector products. */
#include "api/handle.h"
#include "graph/product.h"

static clv_array *product(Node *(*multiply)(Node *, Node *), clv_array *a, clv_array *b) {
    Call call;
    if (!call_begin(&call, CLV_ARRAYS(a, b)))
        return NULL;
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
