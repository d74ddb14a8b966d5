/* Elementwise functions that are composed of those in the table of operations. */
#include "graph/special.h"

#include "api/call.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"

static Node *angle(Node *const *operands, const void *unused) {
    (void)unused;
    return node_angle(operands[0]);
}

clv_array *clv_angle(clv_array *a) {
    return handles_apply(angle, NULL, 1, &a);
}

static Node *sinc(Node *const *operands, const void *unused) {
    (void)unused;
    return node_sinc(operands[0]);
}

clv_array *clv_sinc(clv_array *a) {
    return handles_apply(sinc, NULL, 1, &a);
}

static Node *around(Node *const *operands, const void *decimals) {
    return node_round_to(operands[0], *(const int64_t *)decimals);
}

clv_array *clv_around(clv_array *a, int64_t decimals) {
    return handles_apply(around, &decimals, 1, &a);
}

static Node *made_finite(Node *const *operands, const void *unused) {
    (void)unused;
    Node *node = operands[0];
    return node_without_specials(node, node_weak_real(0), node_finite_limit(node, 1),
                                 node_finite_limit(node, -1));
}

clv_array *clv_nan_to_num(clv_array *a) {
    return handles_apply(made_finite, NULL, 1, &a);
}

static Node *with_replacements(Node *const *operands, const void *unused) {
    (void)unused;
    return node_without_specials(operands[0], operands[1], operands[2], operands[3]);
}

clv_array *clv_nan_to_num_with(clv_array *a, clv_array *nan, clv_array *posinf, clv_array *neginf) {
    return handles_apply(with_replacements, NULL, CLV_ARRAYS(a, nan, posinf, neginf));
}

clv_array *clv_select(size_t count, clv_array *const *conditions, clv_array *const *choices,
                      clv_array *fallback) {
    CALL(call);
    if (!call_begin(&call, count, conditions) || !call_check(&call, count, choices) ||
        !call_check(&call, 1, &fallback))
        return NULL;
    Node **nodes = pool_array(2 * count + 1, sizeof(Node *));
    for (size_t k = 0; nodes && k <= 2 * count; k++) {
        clv_array *operand = k < count       ? conditions[k]
                             : k < 2 * count ? choices[k - count]
                                             : fallback;
        if (!(nodes[k] = handle_node(operand)))
            return NULL;
    }
    return call_return_node(&call, nodes ? node_select(count, nodes, nodes + count) : NULL);
}
