#include "exec/results.h"

#include "exec/tape.h"

/* For each node of the simplified graph, its memory or NULL. */
static Node **list_memory(const Order *order, const Groups *groups) {
    Node **memory = pool_array(order->count + 1, sizeof(Node *));
    for (size_t k = 0; memory && k < groups->count; k++)
        for (const Stored *stored = groups->items[k]->stored; stored; stored = stored->next)
            memory[order_place(order, stored->node)] = stored->memory;
    return memory;
}

/* A value that could be fused is seldom worth its memory. It is kept only if this statement stores
 * it anyway, and an earlier one computed it too. */
static bool is_worth_keeping(const Node *node, const Node *replacement) {
    return !node->memo.foreign && !node_result(node) &&
           (!node_is_fusible(node) || (replacement->kind == NODE_STORE && node->memo.generation));
}

clv_status results_choose(const Simplified *statement, const Groups *groups, Results *results) {
    const Order *originals = &statement->originals;
    if (!statement->replacements)
        return CLV_OK;
    Node **memory = list_memory(&statement->order, groups);
    size_t *waived = memory ? pool_array(originals->count, sizeof *waived) : NULL;
    if (!waived)
        return error_status();
    for (size_t k = originals->count; k-- > 0;) {
        Node *node = originals->nodes[k];
        const Node *replacement = statement->replacements[k];
        bool is_view = replacement->kind == NODE_VIEW && !node_is_fusible(node);
        Node *result =
            memory[order_place(&statement->order, is_view ? replacement->inputs[0] : replacement)];
        bool wanted = waived[k] < node->memo.demand;
        bool kept = wanted && result && is_worth_keeping(node, replacement);
        if (kept && is_view && !(result = node_view(result, replacement->map)))
            return error_status();
        if (kept)
            TRY(list_append(results, (Assignment){temporary_keep(result), node}));
        bool demands_inputs = node->memo.demand > 0 && !node->memo.result && !node->constant;
        for (size_t n = 0; demands_inputs && (kept || !wanted) && n < node->input_count; n++)
            waived[order_place(originals, node->inputs[n])]++;
    }
    return CLV_OK;
}

void results_remember(Executor *executor, const Compiled *compiled) {
    const Simplified *statement = &compiled->simplified;
    for (size_t k = 0; k < statement->originals.count; k++)
        statement->originals.nodes[k]->memo.generation = statement->generations[k];
    /* Without the memory to note a result, it is only computed again if it is needed. */
    for (size_t k = 0; k < compiled->results.count; k++) {
        Node *result = node_snapshot(compiled->results.items[k].destination);
        if (result && !tape_note_result(executor, result))
            node_keep_result(compiled->results.items[k].source, result);
    }
}
