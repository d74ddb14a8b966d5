/* Reading values that the program's first run left in place.
 *
 * A ghost is settled once no later step writes it. If its real storage still exists and has not
 * changed, a derived program reads that, and need not compute the ghost again. */
#include "journal/derivation.h"

Storage *settled_storage(const Derivation *derivation, const Node *load, size_t position) {
    const Facts *facts = load->storage ? facts_find(derivation->fact_table, load) : NULL;
    return facts && facts->settled_from <= position
               ? chapter_final_storage(derivation->chapter, facts->ghost)
               : NULL;
}

typedef struct Settling {
    const Derivation *derivation;
    size_t position;
} Settling;

static Node *settle(Node *node, void *data) {
    const Settling *settling = data;
    Storage *real = settled_storage(settling->derivation, node, settling->position);
    return real ? node_moved(node, real, node->map) : node;
}

/* NOLINTNEXTLINE(misc-no-recursion): loops nest to a limited depth. */
Step *step_settled(const Derivation *derivation, const Step *step, size_t position) {
    if (!step)
        return NULL;
    if (!step->body)
        return step_rewritten(step, &(Rewrite){settle, &(Settling){derivation, position}, NULL},
                              false);
    Body *body = body_like(step->body, steps_new());
    FOR_EACH_STEP (inner, step->body->steps)
        if (!body || steps_append(body->steps, step_settled(derivation, inner, position)))
            return NULL;
    return step_with_body(step, body);
}
