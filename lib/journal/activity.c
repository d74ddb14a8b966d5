/* Finding the active ghosts. A ghost is active from the first step that computes any of it smoothly
 * from a variable, or from another active ghost. Only active ghosts need shadows. */
#include "grad/marks.h"
#include "journal/derivation.h"

/* Structs may use one ghost as floats of two sizes. At most this many such uses are checked against
 * one another for overlap. */
enum { MOST_COMPARED_USES = 256 };

typedef struct ActivitySurvey {
    FactTable *fact_table;
    size_t position;
    bool changed;
} ActivitySurvey;

static clv_status note_use(Ghost *ghost, bool written, void *data) {
    const ActivitySurvey *survey = data;
    Facts *facts = facts_of_storage(survey->fact_table, &ghost->storage);
    if (!facts)
        return error_status();
    if (facts->first_use == NEVER)
        facts->first_use = survey->position;
    if (written)
        facts->settled_from = survey->position + 1;
    return CLV_OK;
}

/* NOLINTBEGIN(misc-no-recursion): loops nest to a limited depth. */
static void activate(ActivitySurvey *survey, Facts *facts) {
    survey->changed = survey->changed || facts->active_from > survey->position;
    if (facts->active_from > survey->position)
        facts->active_from = survey->position;
}

static clv_status spread_through_swap(ActivitySurvey *survey, Swap swap) {
    Facts *a = facts_of_storage(survey->fact_table, swap.a),
          *b = facts_of_storage(survey->fact_table, swap.b);
    if (!a || !b)
        return error_status();
    if (a->active_from > survey->position && b->active_from > survey->position)
        return CLV_OK;
    activate(survey, a);
    activate(survey, b);
    /* Their shadows change places too, so they must have one size. */
    if (a->ghost->float_type == DTYPE_NONE)
        a->ghost->float_type = b->ghost->float_type;
    if (b->ghost->float_type == DTYPE_NONE)
        b->ghost->float_type = a->ghost->float_type;
    return CLV_OK;
}

static clv_status spread(ActivitySurvey *survey, const Step *step) {
    for (size_t k = 0; k < step->writes.count; k++) {
        Facts *facts = facts_find(survey->fact_table, step->pairs[k].destination);
        Nodes leaves = {0};
        if (facts->active_from > survey->position)
            TRY(list_smooth_leaves(step->pairs[k].source, &leaves));
        for (size_t n = 0; n < leaves.count; n++)
            if (is_active(survey->fact_table, leaves.items[n], survey->position))
                activate(survey, facts);
    }
    bool changed = survey->changed;
    while (step->body) {
        survey->changed = false;
        FOR_EACH_STEP (inner, step->body->steps)
            TRY(spread(survey, inner));
        for (size_t k = 0; k < step->body->swaps.count; k++)
            TRY(spread_through_swap(survey, step->body->swaps.items[k]));
        if (!survey->changed)
            break;
        changed = true;
    }
    survey->changed = changed;
    return CLV_OK;
}

static clv_status check_use(const FactTable *fact_table, Node *node, Nodes *uses) {
    const Facts *facts = node->storage ? facts_find(fact_table, node) : NULL;
    if (!facts || !facts->ghost->mixed || facts->active_from == NEVER ||
        !node_varies_smoothly(node))
        return CLV_OK;
    for (Node *const *use = uses->items; use < uses->items + uses->count; use++) {
        if ((*use)->storage == node->storage && (*use)->dtype == node->dtype &&
            map_equal((*use)->map, node->map))
            return CLV_OK;
        if (dtypes[(*use)->dtype].real != dtypes[node->dtype].real && nodes_may_overlap(*use, node))
            return refuse_reinterpreting((*use)->dtype, node->dtype);
    }
    return uses->count < MOST_COMPARED_USES ? list_append(uses, node) : CLV_OK;
}

static bool fills_input(const Step *step) {
    const Node *source = step->writes.count == 1 ? step->pairs->source : NULL;
    return source && as_ghost(source->storage) && as_ghost(source->storage)->start_of;
}

/* Finds which unknowns the step reads. It fails if the step reads active floats as floats of
 * another size. */
static clv_status inspect(Derivation *derivation, const Step *step, size_t position, Nodes *uses) {
    for (size_t k = 0; step->body && k < step->body->steps->list.count; k++)
        TRY(inspect(derivation, step->body->steps->list.items[k], position, uses));
    for (size_t k = 0; k < step->writes.count && !step->data && !fills_input(step); k++) {
        Order order;
        TRY(check_use(derivation->fact_table, step->pairs[k].destination, uses));
        TRY(graph_walk(1, &step->pairs[k].source, node_stops_gradient, NULL, &order));
        for (Node *const *node = order.nodes; node < order.nodes + order.count; node++) {
            if (!is_active(derivation->fact_table, *node, position))
                continue;
            TRY(check_use(derivation->fact_table, *node, uses));
            for (Unknown *at = derivation->unknowns; at < derivation->unknowns + derivation->count;
                 at++)
                at->reached =
                    at->reached || (at->variable && at->entry <= position &&
                                    ((*node)->storage ? nodes_may_overlap(*node, at->variable)
                                                      : *node == at->variable));
        }
    }
    return CLV_OK;
}
/* NOLINTEND(misc-no-recursion) */

static clv_status enter(Derivation *derivation, Unknown *unknown) {
    Facts *facts = facts_of(derivation->fact_table, unknown->variable);
    if (!facts)
        return error_status();
    unknown->entry = facts->settled_from;
    while (unknown->entry > 0 &&
           !step_may_write(derivation->program->list.items[unknown->entry - 1], unknown->variable))
        unknown->entry--;
    activate(&(ActivitySurvey){.position = unknown->entry}, facts);
    return CLV_OK;
}

clv_status find_activity(Derivation *derivation) {
    Step *const *steps = derivation->program->list.items;
    size_t count = derivation->program->list.count;
    Nodes uses = {0};
    for (size_t k = 0; k < count; k++)
        TRY(step_visit_ghosts(steps[k], note_use,
                              &(ActivitySurvey){derivation->fact_table, k, false}));
    for (size_t k = 0; k < derivation->count; k++)
        if (derivation->unknowns[k].variable)
            TRY(enter(derivation, &derivation->unknowns[k]));
    for (size_t k = 0; k < count; k++)
        TRY(spread(&(ActivitySurvey){derivation->fact_table, k, false}, steps[k]));
    for (size_t k = 0; k < count; k++)
        TRY(inspect(derivation, steps[k], k, &uses));
    return CLV_OK;
}

clv_status list_active_leaves(const FactTable *fact_table, Node *source, size_t position,
                              Numbering *listed, Nodes *leaves) {
    Nodes all = {0};
    TRY(listed ? list_smooth_leaves(source, &all) : error_status());
    for (size_t k = 0; k < all.count; k++) {
        size_t number, count = numbering_count(listed);
        if (!is_active(fact_table, all.items[k], position))
            continue;
        TRY(numbering_add(listed, &all.items[k], sizeof(Node *), &number));
        if (number == count)
            TRY(list_append(leaves, all.items[k]));
    }
    return CLV_OK;
}
