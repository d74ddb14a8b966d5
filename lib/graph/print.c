#include "graph/print.h"

#include <inttypes.h>

static const char *name_of(const Node *node) {
    static const char *const reductions[] = {
        [REDUCE_SUM] = "sum",      [REDUCE_PRODUCT] = "prod",  [REDUCE_MIN] = "min",
        [REDUCE_MAX] = "max",      [REDUCE_ARGMIN] = "argmin", [REDUCE_ARGMAX] = "argmax",
        [REDUCE_SPREAD] = "spread"};
    if (node->kind == NODE_REDUCE)
        return reductions[node->reduction];
    if (node->kind != NODE_ELEMENTWISE || node->constant)
        return node_kinds[node->constant ? NODE_CONSTANT : node->kind].name;
    if (node->op == OP_USER)
        return node->function->name;
    return ops[node->op].name ? ops[node->op].name : node->op == OP_THREEFRY ? "random" : "cast";
}

static void print_map(const Map *map, FILE *stream) {
    fprintf(stream, " at %" PRId64 " by", map->offset.base);
    for (int axis = 0; axis < map->shape.rank; axis++)
        fprintf(stream, " %" PRId64, map->offset.strides[axis]);
    if (!map_is_affine(map))
        fprintf(stream, " and %d more", map->weight - 1);
}

void graph_print(const Order *order, FILE *stream) {
    for (size_t k = 0; k < order->count; k++) {
        const Node *node = order->nodes[k];
        fprintf(stream, "  n%zu %s %s = %s", k, dtypes[node->dtype].name,
                shape_text(&node->shape).text, name_of(node));
        bool known = node->constant || node_result(node);
        for (size_t n = 0; !known && n < node->input_count; n++)
            fprintf(stream, " n%zu", order_place(order, node->inputs[n]));
        if (node->map)
            print_map(node->map, stream);
        if (node->constant && dtypes[node->dtype].kind >= KIND_FLOAT)
            fprintf(stream, " %g", node->value.real);
        else if (node->constant)
            fprintf(stream, " %" PRId64, node->value.integer);
        fputs(node_result(node) ? ", already computed\n" : "\n", stream);
    }
}
