/* Comparing whole arrays, exactly or within a tolerance. */
#include "api/call.h"
#include "graph/special.h"
#include "graph/statistics.h"

static Node *compare_closely(Node *const *operands, const void *closeness) {
    return node_isclose(operands[0], operands[1], closeness);
}

clv_array *clv_isclose(clv_array *a, clv_array *b, double rtol, double atol, bool equal_nan) {
    return handles_apply(compare_closely, &(Closeness){rtol, atol, equal_nan}, CLV_ARRAYS(a, b));
}

clv_array *clv_allclose(clv_array *a, clv_array *b, double rtol, double atol, bool equal_nan) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, b)))
        return NULL;
    clv_array *close = clv_isclose(a, b, rtol, atol, equal_nan);
    clv_array *all = clv_all(close);
    clv_release(close);
    return all;
}

clv_array *clv_array_equal(clv_array *a, clv_array *b, bool equal_nan) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, b)))
        return NULL;
    return call_return_node(&call, node_array_equal(handle_node(a), handle_node(b), equal_nan));
}
