#include "graph/guard.h"

#include "base/error.h"
#include "graph/lines.h"
#include "graph/sequence.h"
#include "graph/statistics.h"

clv_status refusal_raise(const Refusal *refusal) {
    return error_set(refusal->status, "%s", refusal->message);
}

Node *node_guarded(Node *value, Node *faults, const Refusal *refusal) {
    if (!value || !faults)
        return NULL;
    if (faults->constant && faults->value.integer) {
        refusal_raise(refusal);
        return NULL;
    }
    if (faults->constant || shape_count(&faults->shape) == 0)
        return value;
    Node *inputs[] = {node_strong(value), reduce_over(reduce_any, node_as_line(faults), 1)};
    Node *guard = node_new(NODE_GUARD, value->dtype, &value->shape, 2, inputs);
    if (guard)
        guard->refusal = refusal;
    return guard;
}
