#include "journal/trips.h"

#include "graph/history.h"
#include "journal/derivation.h"

/* Whether the body overwrites the whole variable. Each trip then has a new one, on which nothing
 * from an earlier trip can depend. */
static bool is_replaced(const Body *body, const Node *variable) {
    FOR_EACH_STEP (step, body->steps)
        for (size_t k = 0; k < step->writes.count; k++)
            if (step->pairs[k].destination->storage == variable->storage &&
                (map_equal(step->pairs[k].destination->map, variable->map) ||
                 step_replaces_storage(step, k)))
                return true;
    for (size_t k = 0; k < body->swaps.count; k++)
        if (body->swaps.items[k].a == variable->storage ||
            body->swaps.items[k].b == variable->storage)
            return true;
    return false;
}

/* Whether a trip may compute the rest of the variable's array from the variable. */
static bool writes_beside(const Body *body, const Node *variable) {
    FOR_EACH_STEP (step, body->steps) {
        if (step->body && writes_beside(step->body, variable))
            return true;
        for (const Assignment *pair = step->pairs; pair < step->pairs + step->writes.count; pair++)
            if (pair->destination->storage == variable->storage && pair->source &&
                !node_blocks_gradients(pair->source, NULL))
                return true;
    }
    return false;
}

static clv_status note_sources(Node *node, Numbering *sources) {
    Nodes leaves = {0};
    TRY(list_smooth_leaves(node, &leaves));
    for (size_t k = 0; k < leaves.count; k++)
        TRY(numbering_add(sources, &leaves.items[k]->storage, sizeof(Storage *), &(size_t){0}));
    return CLV_OK;
}

static clv_status note_ghost(Ghost *ghost, bool written, void *sources) {
    (void)written;
    return numbering_add(sources, &ghost, sizeof ghost, &(size_t){0});
}

/* The ghosts that the output may have been computed from. */
static Numbering *list_sources(const Body *body, const AskedGradient *asked) {
    Numbering *sources = numbering_new();
    if (!sources || note_sources(asked->output, sources))
        return NULL;
    for (size_t k = asked->step_count; k-- > 0;) {
        const Step *step = body->steps->list.items[k];
        if (step->body && step_visit_ghosts(step, note_ghost, sources))
            return NULL;
        for (const Assignment *pair = step->pairs; pair < step->pairs + step->writes.count; pair++)
            if (numbering_find(sources, &pair->destination->storage, sizeof(Storage *)) >= 0 &&
                note_sources(pair->source, sources))
                return NULL;
    }
    return sources;
}

static clv_status check(const Chapter *chapter, Body *body, const AskedGradient *asked,
                        bool *spans) {
    Derivation derivation = {chapter, steps_new(), fact_table_new(), 0, NULL};
    Numbering *sources = list_sources(body, asked);
    Facts *own =
        derivation.fact_table && sources ? facts_of(derivation.fact_table, asked->variable) : NULL;
    TRY(own ? steps_append(derivation.program, step_loop(body, (TripRange){0}, NULL))
            : error_status());
    own->active_from = 0;
    TRY(find_activity(&derivation));
    const Node *variable = asked->variable;
    bool feeds_own =
        variable->storage && !node_covers_storage(variable) && writes_beside(body, variable);

    for (size_t k = 0; k < derivation.fact_table->list.count; k++) {
        const Facts *facts = derivation.fact_table->list.items[k];
        *spans = *spans || ((facts != own || feeds_own) && facts->active_from == 0 &&
                            chapter_has_input(chapter, facts->ghost) &&
                            numbering_find(sources, &facts->ghost, sizeof(Ghost *)) >= 0);
    }
    return CLV_OK;
}

clv_status gradients_span_trips(const Chapter *chapter, size_t swap_count, const Swap *swaps,
                                bool *spans) {
    *spans = chapter->gradients.count > 0 && chapter->abandoned;
    if (chapter->gradients.count == 0 || *spans)
        return CLV_OK;
    const Steps *all = chapter->journal->steps;
    Body *body = body_new(steps_new(), counter_new(-1));
    if (!body)
        return error_status();
    for (size_t k = chapter->first; k < all->list.count; k++)
        TRY(steps_append(body->steps, all->list.items[k]));
    TRY(body_add_real_swaps(body, swap_count, swaps));
    for (size_t k = 0; k < chapter->gradients.count && !*spans; k++)
        if (!is_replaced(body, chapter->gradients.items[k].variable))
            TRY(check(chapter, body, &chapter->gradients.items[k], spans));
    return CLV_OK;
}
