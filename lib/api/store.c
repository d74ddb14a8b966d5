#include "api/store.h"

#include "api/call.h"
#include "api/statement.h"
#include "graph/history.h"
#include "graph/sequence.h"
#include "journal/journal.h"
#include "simplify/scalars.h"

/* A stored array can remember its origin, the expression that it was computed from, for gradients
 * to pass through. That is done only outside writes and loops: a write would make the origin stale,
 * and a loop would keep every trip's inputs alive. There the journal serves instead. */
clv_status store_nodes(Executor *executor, size_t count, Node **nodes) {
    bool keeps_origins = !executor->journal || executor->journal->is_straight;
    Assignment *pairs = pool_array(count + 1, sizeof *pairs);
    for (size_t k = 0; pairs && k < count; k++) {
        Node *source = node_strong(nodes[k]);
        pairs[k] = (Assignment){
            source ? exec_allocate(executor, source->dtype, &source->shape) : NULL, source};
        if (!(nodes[k] = pairs[k].destination))
            return error_status();
    }
    executor->intent = keeps_origins ? INTENT_KEEP : INTENT_CREATE;
    clv_status status = pairs ? exec_assign(executor, count, pairs) : error_status();
    executor->intent = INTENT_CREATE;
    for (size_t k = 0; !status && keeps_origins && k < count; k++)
        if (node_varies_smoothly(nodes[k]))
            status = history_note_origin(nodes[k], pairs[k].source);
    return status;
}

clv_array *clv_store(clv_array *a) {
    CALL(call);
    Leaves leaves;
    if (!call_begin_on(&call, a) || value_leaves(handle_value(a), &leaves) ||
        store_nodes(call.executor, leaves.count, leaves.nodes))
        return NULL;
    return call_return(&call, value_from_leaves(handle_value(a), leaves.nodes));
}

bool stays_expression(const clv_context *context, int64_t count) {
    return context->defers_tiny_arrays && count > 0 && count <= MOST_SPELT_ELEMENTS;
}

clv_array *copy_as_new_array(clv_array *a) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Value value = handle_value(a);
    if (!value_is_record(value) && stays_expression(call.context, shape_count(&value.node->shape)))
        return call_return(&call,
                           value_labelled(node_snapshot(node_strong(value.node)), value.layout));
    /* copy_value would move structs as words, which have no gradient. */
    return call_return(&call, value_kind(value) == CLV_STRUCTS
                                  ? copy_to_structs(call.executor, value, value.layout)
                                  : copy_value(call.executor, value));
}
