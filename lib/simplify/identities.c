/* Dropping products with 1 and needless negations, of which gradients have many. No rewrite here
 * changes a bit of any number.
 *
 * Negations move outwards until a sum absorbs them, so terms that differ only in sign can merge. */
#include "graph/elementwise.h"
#include "simplify/rewrites.h"

static bool is_one(const Node *node) {
    return node->literal && node->value.real == 1;
}

static bool is_negation(const Node *node) {
    return node->kind == NODE_ELEMENTWISE && node->op == OP_NEGATIVE && !node->constant &&
           !node->weak;
}

static Node *unsigned_part(Node *node) {
    return is_negation(node) ? node->inputs[0] : node;
}

static Node *negated_if(bool negative, Node *node) {
    return negative ? node_operation(OP_NEGATIVE, node, NULL) : node;
}

static Node *simpler_product(Node *node, Node *a, Node *b) {
    if (is_one(b) && !a->weak)
        return a;
    if (is_one(a) && !b->weak && node->op == OP_MULTIPLY)
        return b;
    if (!is_negation(a) && !is_negation(b))
        return node;
    return negated_if(is_negation(a) != is_negation(b),
                      node_operation(node->op, unsigned_part(a), unsigned_part(b)));
}

static Node *simpler_sum(Node *node, Node *a, Node *b) {
    if (is_negation(b))
        return node_operation(node->op == OP_ADD ? OP_SUBTRACT : OP_ADD, a, b->inputs[0]);
    return is_negation(a) && node->op == OP_ADD ? node_operation(OP_SUBTRACT, b, a->inputs[0])
                                                : node;
}

Node *drop_identity(Node *node) {
    if (node->kind != NODE_ELEMENTWISE || node->constant || node->weak ||
        dtypes[node->dtype].kind != KIND_FLOAT)
        return node;
    Node *const *inputs = node->inputs;
    if (node->op == OP_MULTIPLY || node->op == OP_DIVIDE)
        return simpler_product(node, inputs[0], inputs[1]);
    if (node->op == OP_ADD || node->op == OP_SUBTRACT)
        return simpler_sum(node, inputs[0], inputs[1]);
    return node->op == OP_NEGATIVE && is_negation(inputs[0]) ? inputs[0]->inputs[0] : node;
}
