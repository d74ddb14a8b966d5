/* The backward pass of a program: its steps from last to first, and each loop as a loop.
 *
 * It tracks which shadows are known to hold zeros. Such a shadow passes nothing back, and its first
 * share is assigned, not added. In a loop, that knowledge must hold for every trip. The steps that
 * write the zeros are always listed, and pruning drops those that nothing reads. */
#include "graph/elementwise.h"
#include "journal/derivation.h"

typedef LIST_OF(Facts *) FactsList;

typedef struct Gathering {
    const Reversal *reversal;
    Numbering *listed;
    FactsList active;
} Gathering;

static clv_status gather_active(Ghost *ghost, bool written, void *data) {
    (void)written;
    Gathering *gathering = data;
    Facts *facts = facts_of_storage(gathering->reversal->fact_table, &ghost->storage);
    size_t number;
    if (!facts || facts->active_from > gathering->reversal->position)
        return facts ? CLV_OK : error_status();
    TRY(numbering_add(gathering->listed, &facts, sizeof facts, &number));
    return number < gathering->active.count ? CLV_OK : list_append(&gathering->active, facts);
}

static clv_status list_active(const Reversal *reversal, const Step *step, FactsList *active) {
    Gathering gathering = {reversal, numbering_new(), {0}};
    TRY(gathering.listed ? step_visit_ghosts(step, gather_active, &gathering) : error_status());
    *active = gathering.active;
    return CLV_OK;
}

static void undo_swaps(const Reversal *reversal, const Body *body) {
    for (size_t k = body->swaps.count; k-- > 0;) {
        Facts *a = facts_of_storage(reversal->fact_table, body->swaps.items[k].a);
        Facts *b = facts_of_storage(reversal->fact_table, body->swaps.items[k].b);
        bool held = a->is_zero;
        a->is_zero = b->is_zero;
        b->is_zero = held;
    }
}

/* Updates which shadows are known to be zeros as reversing the step would, without building its
 * adjoint. */
static clv_status foresee_zeros(const Reversal *reversal, const Step *step) {
    FactsList active = {0};
    Nodes leaves = {0};
    if (step->body)
        TRY(list_active(reversal, step, &active));
    for (size_t k = 0; k < active.count; k++)
        active.items[k]->is_zero = false;
    for (size_t k = 0; k < step->writes.count; k++) {
        if (step_replaces_storage(step, k))
            facts_find(reversal->fact_table, step->pairs[k].destination)->is_zero = true;
        TRY(list_smooth_leaves(step->pairs[k].source, &leaves));
    }
    for (size_t k = 0; k < leaves.count; k++)
        if (is_active(reversal->fact_table, leaves.items[k], reversal->position))
            facts_find(reversal->fact_table, leaves.items[k])->is_zero = false;
    return CLV_OK;
}

/* A loop's body is reversed once for all its trips. So a shadow counts as zeros only if it is so
 * both before the first backward trip and after any other. */
static clv_status keep_steady_zeros(const Reversal *reversal, const Body *body, FactsList active) {
    bool *at_first = pool_array(active.count, sizeof *at_first);
    if (!at_first)
        return error_status();
    for (size_t k = 0; k < active.count; k++) {
        at_first[k] = active.items[k]->is_zero;
        active.items[k]->is_zero = false;
    }
    for (size_t k = body->steps->list.count; k-- > 0;)
        TRY(foresee_zeros(reversal, body->steps->list.items[k]));
    undo_swaps(reversal, body);
    for (size_t k = 0; k < active.count; k++)
        active.items[k]->is_zero = active.items[k]->is_zero && at_first[k];
    for (size_t k = 0; k < reversal->fact_table->list.count; k++)
        if (!reversal->fact_table->list.items[k]->ghost)
            reversal->fact_table->list.items[k]->is_zero = false;
    return CLV_OK;
}

/* NOLINTBEGIN(misc-no-recursion): loops nest to a limited depth. */
static clv_status reverse_step(Reversal reversal);

static clv_status reverse_loop(Reversal *reversal) {
    const Step *loop = reversal->mirror;
    const Body *forward = loop->body;
    FactsList active;
    TRY(list_active(reversal, loop, &active));
    if (active.count == 0)
        return CLV_OK;
    for (size_t k = 0; k < active.count; k++)
        TRY(reversal_prepare(reversal, active.items[k]));
    if (loop->trips.swaps_last)
        undo_swaps(reversal, forward);
    TRY(keep_steady_zeros(reversal, forward, active));
    Body *body = body_new(steps_new(), forward->counter);
    if (!body)
        return error_status();
    for (size_t k = forward->steps->list.count; k-- > 0;)
        TRY(reverse_step((Reversal){reversal->fact_table, reversal->position, body->steps,
                                    forward->steps->list.items[k]}));
    for (size_t k = forward->swaps.count; k-- > 0;) {
        Facts *a = facts_of_storage(reversal->fact_table, forward->swaps.items[k].a);
        Facts *b = facts_of_storage(reversal->fact_table, forward->swaps.items[k].b);
        if (a->active_from <= reversal->position)
            TRY(body_add_swap(body, shadow_storage(a), shadow_storage(b)));
    }
    if (loop->trips.swaps_first)
        undo_swaps(reversal, forward);
    return reversal_append(reversal, step_loop(body, trips_reversed(loop->trips), loop->data));
}

static clv_status reverse_step(Reversal reversal) {
    PoolMark mark = pool_mark();
    clv_status status = (reversal.mirror->body ? reverse_loop : append_adjoint)(&reversal);
    pool_drain(mark);
    return status;
}
/* NOLINTEND(misc-no-recursion) */

static clv_status start(const Derivation *derivation, Reversal *reversal, Node *seed) {
    for (const Unknown *at = derivation->unknowns; at < derivation->unknowns + derivation->count;
         at++) {
        Facts *facts = at->variable ? facts_find(derivation->fact_table, at->variable) : NULL;
        if (!facts || facts->ghost || facts->shadow)
            continue;
        facts->shadow = object_retain(ghost_array(summing_type(at->value->dtype), &(Shape){0}));
        TRY(facts->shadow ? reversal_prepare(reversal, facts) : error_status());
    }
    const Node *output = reversal->mirror->pairs->destination;
    Facts *facts = facts_find(derivation->fact_table, output);
    Node *shadow = shadow_of(facts, output);
    facts->filled = true;
    return shadow ? reversal_append(reversal, step_assign(shadow, node_cast(seed, shadow->dtype)))
                  : error_status();
}

static clv_status collect(const Derivation *derivation, Reversal *reversal) {
    for (const Unknown *at = derivation->unknowns; at < derivation->unknowns + derivation->count;
         at++) {
        if (!at->variable || at->entry != reversal->position)
            continue;
        Facts *facts = facts_find(derivation->fact_table, at->variable);
        TRY(reversal_prepare(reversal, facts));
        Node *gradient = node_cast(shadow_of(facts, at->variable), at->value->dtype);
        TRY(reversal_append(reversal, step_assign(at->value, gradient)));
    }
    return CLV_OK;
}

Steps *derive_reverse(const Derivation *derivation, Node *seed) {
    Reversal reversal = {derivation->fact_table, derivation->program->list.count, steps_new(),
                         *list_last(&derivation->program->list)};
    if (!reversal.steps || start(derivation, &reversal, seed))
        return NULL;
    while (reversal.position-- > 0) {
        reversal.mirror = derivation->program->list.items[reversal.position];
        if (reverse_step(reversal) || collect(derivation, &reversal))
            return NULL;
    }
    return reversal.steps;
}
