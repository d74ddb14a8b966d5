#include "base/integer.h"
#include "graph/elementwise.h"
#include "graph/rewrite.h"
#include "simplify/rewrites.h"

#include <math.h>

enum {
    /* A purely elementwise graph this small is not rebuilt, since lib/plan merges its repeats
     * anyway. */
    FEW_NODES = 24,
    /* A value of this generation (see Memo) is kept in memory when a new one is built on it.
     * Otherwise a host loop that extends an expression, and reads it at each step, would compute it
     * from the start each time. */
    KEPT_GENERATION = 2,
};

typedef struct Simplifier {
    Merger merger;
    const Capabilities *capabilities;
    const Order *originals;
    Node **replacements;
    double operand_bytes;
} Simplifier;

/* A user's function finds elements by strides alone, so anything else goes to memory first. */
static Node *store_unless_strided(Node *node) {
    Node *array = node->kind == NODE_WHOLE ? node->inputs[0] : NULL;
    if (!array || !node_is_fusible(array) ||
        (array->storage && map_is_affine(array->map) && node_is_aligned(array)))
        return node;
    array = node_store(array);
    return node_with_inputs(node, &array);
}

static Node *rewrite_for_kernels(Simplifier *simplifier, Node *node) {
    static Node *(*const rewrites[])(Node *) = {drop_identity, expand_power, join_as_choice,
                                                sum_broadcast_parts, store_unless_strided};
    if (node->kind == NODE_STORE && !node_is_fusible(node->inputs[0]))
        return node->inputs[0];
    /* These only steer gradients. */
    if (node->kind == NODE_ELEMENTWISE &&
        (node->op == OP_STOP_GRADIENT || node->op == OP_AS_IF || node->op == OP_KEPT))
        return node_broadcast(node->inputs[0], &node->shape);
    Node *rewritten = spell_out_reduction(&simplifier->merger, node, simplifier->operand_bytes);
    for (size_t k = 0; rewritten == node && k < COUNT_OF(rewrites); k++)
        rewritten = rewrites[k](node);
    return rewritten;
}

static Node *simplify_node(Simplifier *simplifier, Node *node, bool kept) {
    Merger *merger = &simplifier->merger;
    if (needs_no_computing(node, NULL))
        return merge_node(merger, node_result(node) ? node_snapshot(node_result(node)) : node);
    Node *copy = node_over_replacements(node, simplifier->originals, simplifier->replacements);
    if (!copy)
        return NULL;
    Node *simple = reduce_steady_terms_once(copy);
    simple = simple == copy ? sum_as_product(copy, simplifier->capabilities) : simple;
    /* A product that fuses into its reader leaves no result. So if a second statement needs it, it
     * is stored, and never computed a third time. */
    kept = kept || (simple != copy && node->memo.generation > 0 && node->memo.demand > 0 &&
                    !node->memo.foreign && !is_oversized(node, simplifier->operand_bytes));
    simple = merge_node(merger, simple == copy ? rewrite_for_kernels(simplifier, copy) : simple);
    if (simple && kept && (node_role(simple) == ROLE_FUSED || node_role(simple) == ROLE_PRODUCT))
        return merge_node(merger, node_store(simple));
    return simple;
}

static bool may_be_kept(const Node *node, double operand_bytes) {
    return node->memo.generation >= KEPT_GENERATION && node->memo.demand > 0 &&
           !node->memo.foreign && node_bytes(node) <= operand_bytes &&
           !needs_no_computing(node, NULL);
}

/* Finds each node's generation, and marks in `kept` those to keep. Returns whether there are any.
 */
static bool count_generations(Simplified *simplified, bool *kept) {
    const Order *order = &simplified->originals;
    bool any = false;
    for (size_t k = 0; k < order->count; k++) {
        const Node *node = order->nodes[k];
        if (needs_no_computing(node, NULL))
            continue;
        int generation = (int)int_max(node->memo.generation, 1);
        for (size_t n = 0; node->memo.generation == 0 && n < node->input_count; n++) {
            const Node *input = node->inputs[n];
            size_t place = order_place(order, input);
            if (may_be_kept(input, simplified->operand_bytes))
                any = kept[place] = true;
            else if (!needs_no_computing(input, NULL))
                generation = (int)int_max(generation, simplified->generations[place] +
                                                          (input->memo.generation > 0));
        }
        simplified->generations[k] = generation;
    }
    return any;
}

static double bytes_reached(const Node *node) {
    if (!node || !node->storage)
        return 0;
    return fmin(node_bytes(node),
                (double)(node->map->high - node->map->low) + node_item_size(node));
}

static double count_operand_bytes(const Writes *writes, const Order *order) {
    double bytes = 0;
    for (size_t k = 0; k < writes->count; k++)
        bytes += bytes_reached(writes->pairs[k].destination);
    for (size_t k = 0; k < order->count; k++)
        bytes += bytes_reached(order->nodes[k]) + bytes_reached(node_result(order->nodes[k]));
    return bytes;
}

/* Most statements are a few elementwise operations, and must not pay for the analysis. */
static bool is_plain(const Order *order) {
    for (size_t k = 0; k < order->count; k++) {
        const Node *node = order->nodes[k];
        if (node_role(node) != ROLE_LEAF &&
            (node->kind != NODE_ELEMENTWISE || node->op == OP_POWER || node->op == OP_KEPT ||
             node->op == OP_AS_IF || node->memo.result))
            return false;
    }
    return order->count <= FEW_NODES;
}

static clv_status walk_sources(const Writes *writes, IsLeaf is_leaf, Order *order) {
    Node *few[4];
    Node **sources =
        writes->count <= COUNT_OF(few) ? few : pool_array(writes->count, sizeof(Node *));
    if (!sources)
        return error_status();
    for (size_t k = 0; k < writes->count; k++)
        sources[k] = writes->pairs[k].source;
    return graph_walk(writes->count, sources, is_leaf, NULL, order);
}

/* A single addition to distinct elements becomes an assignment. Several additions run one after
 * another, so their sources are stored first, before any destination changes. */
static clv_status simplify_additions(Writes *writes) {
    Assignment *pairs = pool_array(writes->count, sizeof *pairs);
    if (!pairs)
        return error_status();
    for (size_t k = 0; k < writes->count; k++) {
        bool sums = writes->merge == REDUCE_SUM;
        Assignment pair = sums ? sum_broadcast_terms(writes->pairs[k]) : writes->pairs[k];
        if (!pair.destination)
            return error_status();
        if (writes->count > 1) {
            pair.source = node_store(pair.source);
        } else if (node_is_one_to_one(pair.destination)) {
            pair.source =
                sums ? node_increased(pair.destination, pair.source)
                     : node_operation(reduction_op(writes->merge), pair.destination, pair.source);
            writes->adds = false;
        }
        pairs[k] = pair;
    }
    writes->pairs = pairs;
    return CLV_OK;
}

static bool is_leaf(const Node *node, const void *unused) {
    (void)unused;
    return node_role(node) == ROLE_LEAF;
}

static clv_status rebuild(Simplified *simplified, const Capabilities *capabilities,
                          const bool *kept) {
    const Order *originals = &simplified->originals;
    Writes *writes = &simplified->writes;
    Simplifier simplifier = {.capabilities = capabilities,
                             .originals = originals,
                             .operand_bytes = simplified->operand_bytes};
    TRY(merger_start(&simplifier.merger, false));
    simplifier.merger.for_gpu = capabilities->schedule == SCHEDULE_GPU;
    Assignment *pairs = pool_array(writes->count, sizeof *pairs);
    simplifier.replacements = pairs ? pool_array(originals->count, sizeof(Node *)) : NULL;
    if (!simplifier.replacements)
        return error_status();
    for (size_t k = 0; k < originals->count; k++)
        if (!(simplifier.replacements[k] =
                  simplify_node(&simplifier, originals->nodes[k], kept[k])))
            return error_status();
    for (size_t k = 0; k < writes->count; k++)
        pairs[k] =
            (Assignment){writes->pairs[k].destination,
                         simplifier.replacements[order_place(originals, writes->pairs[k].source)]};
    writes->pairs = pairs;
    simplified->replacements = simplifier.replacements;
    return walk_sources(writes, is_leaf, &simplified->order);
}

clv_status simplify_statement(Writes writes, const Capabilities *capabilities,
                              Simplified *simplified) {
    *simplified = (Simplified){.writes = writes};
    const Order *originals = &simplified->originals;
    if (writes.adds)
        TRY(simplify_additions(&simplified->writes));
    TRY(walk_sources(&simplified->writes, needs_no_computing, &simplified->originals));
    simplified->operand_bytes = count_operand_bytes(&simplified->writes, originals);
    simplified->generations = pool_array(originals->count, sizeof(int) + sizeof(bool));
    if (!simplified->generations)
        return error_status();
    bool *kept = (bool *)(simplified->generations + originals->count);
    if (count_generations(simplified, kept) || !is_plain(originals))
        return rebuild(simplified, capabilities, kept);
    simplified->order = *originals;
    return CLV_OK;
}
