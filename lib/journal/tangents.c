/* Forward mode. Each write of an active ghost goes to its shadow too, with the source's tangent. */
#include "grad/forward.h"
#include "graph/elementwise.h"
#include "journal/derivation.h"

typedef struct Tangents {
    const Derivation *derivation;
    size_t position;
    Steps *steps;
} Tangents;

static clv_status prepare(Ghost *ghost, bool written, void *data) {
    (void)written;
    const Tangents *tangents = data;
    Facts *facts = facts_of_storage(tangents->derivation->fact_table, &ghost->storage);
    if (!facts)
        return error_status();
    return facts->filled || facts->active_from > tangents->position
               ? CLV_OK
               : steps_append(tangents->steps, shadow_fill(facts));
}

static Node *given_tangent(const Derivation *derivation, const Node *scalar) {
    Node *sum = NULL;
    for (const Unknown *at = derivation->unknowns; at < derivation->unknowns + derivation->count;
         at++)
        if (at->variable == scalar)
            sum = sum ? node_binary(OP_ADD, sum, at->value) : at->value;
    return sum;
}

static clv_status find_tangents(const Tangents *tangents, const Nodes *sources, Node **found) {
    FactTable *fact_table = tangents->derivation->fact_table;
    Numbering *listed = numbering_new();
    Nodes leaves = {0};
    for (size_t k = 0; k < sources->count; k++)
        TRY(list_active_leaves(fact_table, sources->items[k], tangents->position, listed, &leaves));
    Gradient *variables = pool_array(leaves.count + 1, sizeof *variables);
    for (size_t k = 0; variables && k < leaves.count; k++) {
        Node *leaf = variables[k].variable = leaves.items[k];
        variables[k].value = leaf->storage
                                 ? node_snapshot(shadow_of(facts_find(fact_table, leaf), leaf))
                                 : given_tangent(tangents->derivation, leaf);
        if (!variables[k].value)
            return error_status();
    }
    if (!variables || leaves.count == 0)
        return variables ? CLV_OK : error_status();
    return grad_forward(sources->count, sources->items, leaves.count, variables, found);
}

static clv_status list_tangent_pairs(const Tangents *tangents, const Step *step, Assignment *pairs,
                                     size_t *count) {
    FactTable *fact_table = tangents->derivation->fact_table;
    Nodes sources = {0};
    for (const Assignment *pair = step->pairs; pair < step->pairs + step->writes.count; pair++)
        if (pair->source && is_active(fact_table, pair->destination, tangents->position))
            TRY(list_append(&sources, pair->source));
    Node **found = pool_array(sources.count + 1, sizeof(Node *));
    TRY(found ? find_tangents(tangents, &sources, found) : error_status());
    for (const Assignment *pair = step->pairs; pair < step->pairs + step->writes.count; pair++) {
        Facts *facts = facts_find(fact_table, pair->destination);
        bool smooth = pair->source && is_active(fact_table, pair->destination, tangents->position);
        Node *tangent = smooth ? *found++ : NULL;
        if (facts->active_from > tangents->position || (step->writes.adds && !tangent))
            continue;
        Node *shadow = shadow_of(facts, pair->destination);
        if (!shadow)
            return error_status();
        pairs[(*count)++] =
            (Assignment){shadow, tangent ? tangent : node_literal(shadow->dtype, 0)};
    }
    return CLV_OK;
}

/* One statement for both, where it can be, shares the work that they have in common. */
static clv_status append_statement(const Tangents *tangents, Step *step) {
    size_t count = 0;
    Assignment *pairs = pool_array(2 * step->writes.count + 1, sizeof *pairs);
    TRY(pairs ? list_tangent_pairs(tangents, step, pairs, &count) : error_status());
    bool together = !step->data && !step->writes.adds;
    for (size_t k = 0; together && k < step->writes.count; k++)
        pairs[count++] = step->pairs[k];
    Writes writes = {pairs, count, step->writes.adds, REDUCE_SUM};
    if (count > 0)
        TRY(steps_append(tangents->steps, step_new(writes)));
    return together ? CLV_OK : steps_append(tangents->steps, step);
}

/* NOLINTNEXTLINE(misc-no-recursion): loops nest to a limited depth. */
static clv_status append_step(const Tangents *tangents, Step *step) {
    if (!step->body)
        return append_statement(tangents, step);
    Body *body = body_like(step->body, steps_new());
    if (!body)
        return error_status();
    FOR_EACH_STEP (inner, step->body->steps)
        TRY(append_step(&(Tangents){tangents->derivation, tangents->position, body->steps}, inner));
    for (size_t k = 0; k < step->body->swaps.count; k++) {
        Facts *a = facts_of_storage(tangents->derivation->fact_table, step->body->swaps.items[k].a);
        Facts *b = facts_of_storage(tangents->derivation->fact_table, step->body->swaps.items[k].b);
        if (a->active_from <= tangents->position)
            TRY(body_add_swap(body, shadow_storage(a), shadow_storage(b)));
    }
    return steps_append(tangents->steps, step_with_body(step, body));
}

static clv_status append_entries(Tangents *tangents) {
    const Derivation *derivation = tangents->derivation;
    for (const Unknown *at = derivation->unknowns; at < derivation->unknowns + derivation->count;
         at++) {
        if (!at->variable || !at->variable->storage || at->entry != tangents->position)
            continue;
        TRY(prepare(as_ghost(at->variable->storage), true, tangents));
        Node *shadow = shadow_of(facts_find(derivation->fact_table, at->variable), at->variable);
        TRY(shadow ? steps_append(tangents->steps,
                                  step_add(shadow, node_cast(at->value, shadow->dtype)))
                   : error_status());
    }
    return CLV_OK;
}

static clv_status append_position(const Derivation *derivation, size_t position, Steps *all) {
    Tangents tangents = {derivation, position, steps_new()};
    Step *step = derivation->program->list.items[position];
    TRY(tangents.steps ? append_entries(&tangents) : error_status());
    TRY(step_visit_ghosts(step, prepare, &tangents));
    TRY(append_step(&tangents, step));
    FOR_EACH_STEP (derived, tangents.steps)
        TRY(steps_append(all, step_settled(derivation, derived, position)));
    return CLV_OK;
}

Steps *derive_tangents(const Derivation *derivation, Node **tangent) {
    Steps *all = steps_new();
    for (size_t position = 0; all && position < derivation->program->list.count; position++) {
        PoolMark mark = pool_mark();
        clv_status status = append_position(derivation, position, all);
        pool_drain(mark);
        if (status)
            return NULL;
    }
    const Node *output = (*list_last(&derivation->program->list))->pairs->destination;
    Facts *facts = facts_find(derivation->fact_table, output);
    if (facts->active_from != NEVER && !(*tangent = shadow_of(facts, output)))
        return NULL;
    return all;
}
