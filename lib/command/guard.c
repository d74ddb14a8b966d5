/* Lets a value through once the device has found no fault with it. */
#include "graph/guard.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"

typedef struct GuardDetails {
    const Refusal *refusal;
    int64_t place; /* of the bool, in its storage */
} GuardDetails;

static clv_status judge(const void *found, const void *details) {
    const GuardDetails *guard = details;
    return ((const unsigned char *)found)[guard->place] ? refusal_raise(guard->refusal) : CLV_OK;
}

clv_status record_guard(Recorder *recorder, const Node *node, Node *out) {
    Node *faulty = record_dense(recorder, node->inputs[1]);
    if (!faulty)
        return error_status();
    GuardDetails details = {node->refusal, first_element(faulty)};
    TRY(record_check(recorder, faulty, "check of an argument", judge, &details, sizeof details));
    if (shape_count(&node->shape) == 0)
        return CLV_OK;
    Node *value = seen_in_memory(node->inputs[0]);
    return value ? record_store(recorder, out, value) : error_status();
}
