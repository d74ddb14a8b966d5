/* A backward pass marks each pair whose destination is live. Marks only grow, so a body that
 * several loops share gets those of all of them. */
#include "journal/liveness.h"

#include "journal/facts.h"

#include <string.h>

typedef LIST_OF(size_t) GhostNumbers;

typedef struct PairAccess {
    size_t written;
    bool replaces;
    GhostNumbers read;
} PairAccess;

typedef struct Liveness {
    Numbering *ghosts, *steps;
    LIST_OF(PairAccess *) accesses; /* for each step, those of its pairs */
    bool *live;                     /* for each ghost */
    bool marked;                    /* anything new */
} Liveness;

static clv_status number_of(Liveness *liveness, const Storage *storage, size_t *number) {
    return numbering_add(liveness->ghosts, &storage, sizeof storage, number);
}

static size_t known_number(const Liveness *liveness, const Storage *storage) {
    return (size_t)numbering_find(liveness->ghosts, &storage, sizeof storage);
}

static clv_status describe_pair(Liveness *liveness, const Step *step, size_t k,
                                PairAccess *access) {
    Nodes loads = {0};
    TRY(list_loads(step->data ? 0 : 1, &step->pairs[k].source, &loads));
    TRY(number_of(liveness, step->pairs[k].destination->storage, &access->written));
    access->replaces = step_replaces_storage(step, k);
    for (size_t n = 0, number; n < loads.count; n++) {
        TRY(number_of(liveness, loads.items[n]->storage, &number));
        TRY(list_append(&access->read, number));
    }
    return CLV_OK;
}

/* NOLINTBEGIN(misc-no-recursion): loops nest to a limited depth. */
static clv_status describe(Liveness *liveness, const Steps *steps) {
    FOR_EACH_STEP (step, steps) {
        size_t number;
        TRY(numbering_add(liveness->steps, &step, sizeof step, &number));
        if (number < liveness->accesses.count)
            continue;
        PairAccess *accesses = pool_array(step->writes.count + 1, sizeof *accesses);
        TRY(accesses ? list_append(&liveness->accesses, accesses) : error_status());
        for (size_t k = 0; k < step->writes.count; k++)
            TRY(describe_pair(liveness, step, k, &accesses[k]));
        for (size_t k = 0; step->body && k < step->body->swaps.count; k++) {
            TRY(number_of(liveness, step->body->swaps.items[k].a, &number));
            TRY(number_of(liveness, step->body->swaps.items[k].b, &number));
        }
        if (step->body)
            TRY(describe(liveness, step->body->steps));
    }
    return CLV_OK;
}

static void mark(Liveness *liveness, bool *needed) {
    liveness->marked = liveness->marked || !*needed;
    *needed = true;
}

static void pass_statement(Liveness *liveness, const Step *step) {
    const PairAccess *accesses =
        liveness->accesses.items[numbering_find(liveness->steps, &step, sizeof step)];
    for (size_t k = 0; k < step->writes.count; k++)
        if (liveness->live[accesses[k].written])
            mark(liveness, &step->needed[k]);
    for (size_t k = 0; k < step->writes.count; k++)
        if (accesses[k].replaces)
            liveness->live[accesses[k].written] = false;
    for (size_t k = 0; k < step->writes.count; k++)
        for (size_t n = 0; step->needed[k] && n < accesses[k].read.count; n++)
            liveness->live[accesses[k].read.items[n]] = true;
}

static void undo_swaps(Liveness *liveness, const Step *loop, bool *live) {
    for (size_t k = loop->body->swaps.count; k-- > 0;) {
        bool *a = &live[known_number(liveness, loop->body->swaps.items[k].a)];
        bool *b = &live[known_number(liveness, loop->body->swaps.items[k].b)], held = *a;
        *a = *b;
        *b = held;
        if (*a || *b)
            mark(liveness, loop->needed);
    }
}

static clv_status pass(Liveness *liveness, const Step *step) {
    if (!step->body) {
        pass_statement(liveness, step);
        return CLV_OK;
    }
    size_t count = numbering_count(liveness->ghosts);
    bool *at_end = pool_array(2 * count + 1, 1), *live = liveness->live;
    if (!at_end)
        return error_status();
    bool *handed_on = at_end + count;
    if (step->trips.swaps_last)
        undo_swaps(liveness, step, live);
    memcpy(at_end, live, count);
    for (bool grew = true; grew;) {
        memcpy(live, at_end, count);
        for (size_t k = step->body->steps->list.count; k-- > 0;)
            TRY(pass(liveness, step->body->steps->list.items[k]));
        undo_swaps(liveness, step, memcpy(handed_on, live, count));
        grew = false;
        for (size_t k = 0; k < count; k++) {
            grew = grew || (handed_on[k] && !at_end[k]);
            at_end[k] = at_end[k] || handed_on[k];
        }
    }
    if (step->trips.swaps_first)
        undo_swaps(liveness, step, live);
    return CLV_OK;
}

typedef struct Pruning {
    Numbering *numbers; /* of the bodies */
    LIST_OF(Body *) bodies;
} Pruning;

static Steps *keep_marked(Pruning *pruning, const Steps *steps);

static clv_status append_loop(Pruning *pruning, const Step *step, Steps *kept) {
    size_t number;
    TRY(numbering_add(pruning->numbers, &step->body, sizeof(Body *), &number));
    if (number == pruning->bodies.count) {
        TRY(list_append(&pruning->bodies, NULL));
        Body *body = body_like(step->body, keep_marked(pruning, step->body->steps));
        if (!(pruning->bodies.items[number] = body))
            return error_status();
    }
    Body *body = pruning->bodies.items[number];
    return body->steps->list.count > 0 || *step->needed
               ? steps_append(kept, step_with_body(step, body))
               : CLV_OK;
}

static clv_status append_statement(const Step *step, Steps *kept) {
    LIST_OF(Assignment) pairs = {0};
    for (size_t k = 0; k < step->writes.count; k++)
        if (step->needed[k])
            TRY(list_append(&pairs, step->pairs[k]));
    return pairs.count ? steps_append(kept, step_with_pairs(step, pairs.count, pairs.items))
                       : CLV_OK;
}

static Steps *keep_marked(Pruning *pruning, const Steps *steps) {
    Steps *kept = steps_new();
    FOR_EACH_STEP (step, steps)
        if (!kept || (step->body ? append_loop(pruning, step, kept) : append_statement(step, kept)))
            return NULL;
    return kept;
}
/* NOLINTEND(misc-no-recursion) */

static void start_at_end(Liveness *liveness, size_t count, Node *const *results) {
    memset(liveness->live, 0, numbering_count(liveness->ghosts));
    for (size_t k = 0; k < count; k++)
        liveness->live[known_number(liveness, results[k]->storage)] = true;
}

static clv_status mark_all(Liveness *liveness, const Steps *program, size_t count,
                           Node *const *results) {
    *liveness = (Liveness){.ghosts = numbering_new(), .steps = numbering_new(), .marked = true};
    TRY(program && liveness->ghosts && liveness->steps ? describe(liveness, program)
                                                       : error_status());
    for (size_t k = 0; k < count; k++)
        TRY(number_of(liveness, results[k]->storage, &(size_t){0}));
    if (!(liveness->live = pool_array(numbering_count(liveness->ghosts) + 1, 1)))
        return error_status();
    while (liveness->marked) {
        liveness->marked = false;
        start_at_end(liveness, count, results);
        for (size_t k = program->list.count; k-- > 0;)
            TRY(pass(liveness, program->list.items[k]));
    }
    return CLV_OK;
}

Steps *program_prune(const Steps *program, size_t count, Node *const *results) {
    Liveness liveness;
    Pruning pruning = {.numbers = numbering_new()};
    return pruning.numbers && !mark_all(&liveness, program, count, results)
               ? keep_marked(&pruning, program)
               : NULL;
}

/* A loop's body is planned once, on particular memory. So if several steps run trips of one body,
 * its ghosts are pinned: they must last from the first of those steps to the last. */
typedef struct DeathSearch {
    const Liveness *liveness;
    size_t position, first_trips;
    size_t *pinned_after; /* for each ghost: 1 more than the position of that first step, or 0 */
    Ghosts *dead;
} DeathSearch;

static clv_status list_if_dead(Ghost *ghost, bool written, void *data) {
    (void)written;
    const DeathSearch *search = data;
    size_t number = known_number(search->liveness, &ghost->storage);
    size_t *pin = &search->pinned_after[number];
    bool dies = !search->liveness->live[number] && (*pin == 0 || *pin > search->position + 1);
    if (search->first_trips < search->position && (*pin == 0 || *pin > search->first_trips))
        *pin = search->first_trips + 1;
    return dies ? list_append(search->dead, ghost) : CLV_OK;
}

Ghosts *program_list_deaths(const Steps *program, size_t count, Node *const *results) {
    Liveness liveness;
    if (mark_all(&liveness, program, count, results))
        return NULL;
    Numbering *bodies = numbering_new();
    LIST_OF(size_t) firsts = {0};
    size_t *pins = pool_array(numbering_count(liveness.ghosts) + 1, sizeof *pins);
    Ghosts *deaths = bodies && pins ? pool_array(program->list.count + 1, sizeof *deaths) : NULL;
    for (size_t k = 0, number; deaths && k < program->list.count; k++)
        if (numbering_add(bodies, &program->list.items[k]->body, sizeof(Body *), &number) ||
            (number == firsts.count && list_append(&firsts, k)))
            return NULL;
    start_at_end(&liveness, count, results);
    for (size_t k = program->list.count; deaths && k-- > 0;) {
        const Step *step = program->list.items[k];
        size_t first =
            step->body ? firsts.items[numbering_find(bodies, &step->body, sizeof(Body *))] : k;
        if (step_visit_ghosts(step, list_if_dead,
                              &(DeathSearch){&liveness, k, first, pins, &deaths[k]}) ||
            pass(&liveness, step))
            return NULL;
    }
    return deaths;
}
