#include "simplify/scalars.h"

#include "graph/elementwise.h"
#include "graph/walk.h"
#include "simplify/rewrites.h"
#include "view/movement.h"

enum { MOST_SPELT_NODES = 1024, MOST_SPELT_PAIRS = 48 };

typedef struct Elements {
    Node *at[MOST_SPELT_ELEMENTS];
} Elements;

typedef struct ElementGraph {
    Order order;
    Elements *elements; /* for each node of the order */
} ElementGraph;

static bool is_tiny(const Node *node) {
    return shape_count(&node->shape) > 0 && shape_count(&node->shape) <= MOST_SPELT_ELEMENTS;
}

static bool is_known_on_host(const Map *map) {
    for (; map; map = map->below)
        for (int t = 0; t < map->term_count; t++)
            if (map->terms[t].table)
                return false;
    return true;
}

static bool can_spell(const Node *node) {
    if (!is_tiny(node) || node->storage || node->constant || node_result(node))
        return is_tiny(node);
    for (size_t k = 0; node->part_maps && k < node->input_count; k++)
        if (!is_known_on_host(node->part_maps[k]) || node->dtype == CLV_F16)
            return false;
    if (node->kind == NODE_REDUCE)
        return reduction_is_plain(node->reduction);
    return is_known_on_host(node->map) &&
           (node_is_fusible(node) || node->part_maps || node->kind == NODE_STORE);
}

static Node *element_in_memory(const Node *node, int64_t position) {
    const Map *offset = map_compose(map_dense(&(Shape){0}, position, 1), node->map);
    return node_stored(node->storage, offset, node->dtype);
}

static Node *element_of(const ElementGraph *graph, const Node *node, int64_t position) {
    return graph->elements[order_place(&graph->order, node)].at[node->shape.rank ? position : 0];
}

static Node *operation_at(const ElementGraph *graph, const Node *node, int64_t position) {
    Node *inputs[MAX_OPERANDS];
    for (size_t k = 0; k < node->input_count; k++)
        inputs[k] = element_of(graph, node->inputs[k], position);
    Node *element = node_with_inputs(node, inputs);
    if (element)
        element->shape = (Shape){0};
    return element;
}

static Node *total_at(const ElementGraph *graph, const Node *node, int64_t position) {
    const Node *terms = node->inputs[0];
    const Map *totals = move_broadcast(&node->shape, &terms->shape);
    Node *total = node->reduction == REDUCE_SUM ? node_literal(node->dtype, 0) : NULL;
    if (!totals || (node->reduction == REDUCE_SUM && !total))
        return NULL;
    for (int64_t k = 0; k < shape_count(&terms->shape); k++) {
        Node *term = element_of(graph, terms, k);
        if (map_result_at(totals, k) == position &&
            !(total = total ? node_operation(reduction_op(node->reduction), total, term) : term))
            return NULL;
    }
    return total;
}

static Node *parts_at(const ElementGraph *graph, const Node *node, int64_t position) {
    Node *sum = NULL;
    for (size_t n = 0; n < node->input_count; n++)
        for (int64_t k = 0; k < shape_count(&node->inputs[n]->shape); k++) {
            Node *term = element_of(graph, node->inputs[n], k);
            if (map_result_at(node->part_maps[n], k) == position &&
                !(sum = sum ? node_operation(OP_ADD, sum, term) : term))
                return NULL;
        }
    return sum ? sum : node_literal(node->dtype, 0);
}

static Node *spell(const ElementGraph *graph, Node *node, int64_t position) {
    if (node->constant || node->kind == NODE_VARYING)
        return node;
    if (node->storage || node_result(node))
        return node_snapshot(element_in_memory(node->storage ? node : node_result(node), position));
    if (node->part_maps)
        return parts_at(graph, node, position);
    switch (node->kind) {
    case NODE_POSITION:
        return node_constant(node->dtype, (Scalar){.integer = map_result_at(node->map, position)});
    case NODE_VIEW:
        return element_of(graph, node->inputs[0], map_result_at(node->map, position));
    case NODE_STORE:
        return element_of(graph, node->inputs[0], position);
    case NODE_REDUCE:
        return total_at(graph, node, position);
    default:
        return operation_at(graph, node, position);
    }
}

static bool has_tiny_destinations(const Writes *writes) {
    int64_t count = 0;
    for (size_t k = 0; k < writes->count; k++) {
        const Node *destination = writes->pairs[k].destination;
        count += shape_count(&destination->shape);
        if (!is_tiny(destination) || destination->storage->temporary ||
            !node_is_one_to_one(destination))
            return false;
    }
    return count <= MOST_SPELT_PAIRS &&
           (!writes->adds || (writes->count == 1 && writes->merge == REDUCE_SUM));
}

static clv_status list_nodes(const Writes *writes, Order *order, bool *fits) {
    Node *sources[MOST_SPELT_PAIRS];
    int64_t count = 0;
    for (size_t k = 0; k < writes->count; k++)
        sources[k] = writes->pairs[k].source;
    TRY(graph_walk(writes->count, sources, needs_no_computing, NULL, order));
    *fits = true;
    for (size_t k = 0; *fits && k < order->count; k++) {
        count += order->nodes[k]->kind == NODE_VIEW ? 0 : shape_count(&order->nodes[k]->shape);
        *fits = can_spell(order->nodes[k]) && count <= MOST_SPELT_NODES;
    }
    return CLV_OK;
}

clv_status spell_out_elements(Writes *writes) {
    ElementGraph graph;
    bool fits = has_tiny_destinations(writes);
    if (fits)
        TRY(list_nodes(writes, &graph.order, &fits));
    if (!fits)
        return CLV_OK;
    if (!(graph.elements = pool_array(graph.order.count + 1, sizeof(Elements))))
        return error_status();
    for (size_t k = 0; k < graph.order.count; k++)
        for (int64_t n = 0; n < shape_count(&graph.order.nodes[k]->shape); n++)
            if (!(graph.elements[k].at[n] = spell(&graph, graph.order.nodes[k], n)))
                return error_status();
    LIST_OF(Assignment) pairs = {0};
    for (const Assignment *pair = writes->pairs; pair < writes->pairs + writes->count; pair++)
        for (int64_t n = 0; n < shape_count(&pair->destination->shape); n++) {
            Node *place = element_in_memory(pair->destination, n);
            Node *value = element_of(&graph, pair->source, n);
            value = writes->adds ? node_increased(place, value) : value;
            TRY(place && value ? list_append(&pairs, (Assignment){place, value}) : error_status());
        }
    *writes = (Writes){.pairs = pairs.items, .count = pairs.count};
    return CLV_OK;
}
