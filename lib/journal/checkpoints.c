/* Keeping a gradient within its budget of memory.
 *
 * The program is cut into segments whose saves fit. A first run saves nothing, and copies the state
 * at the start of each segment. Then each segment, from the last, runs again from its checkpoint,
 * saving, and is reversed. Every ghost that might matter is copied, and pruning drops the rest. */
#include "base/integer.h"
#include "journal/derivation.h"

#include <math.h>

/* The stretches from `first` up to `end`; or, if `trips` has a count, those trips of one loop. */
typedef struct Segment {
    size_t first, end;
    TripRange trips;
    bool ends_loop;
    Steps *restore;
} Segment;

typedef struct Timetable {
    const Derivation *derivation;
    const Steps *reverse;
    size_t count;
    Stretch *stretches;
    double *held; /* for each, the bytes of the ghosts that it makes and the backward pass reads */
    LIST_OF(Segment) segments;
    Steps *steps;
} Timetable;

static const Step *step_at(const Timetable *table, size_t position) {
    return table->derivation->program->list.items[position];
}

static clv_status note_held(Ghost *ghost, bool written, void *data) {
    Timetable *table = data;
    Facts *facts =
        written ? NULL : facts_find_storage(table->derivation->fact_table, &ghost->storage);
    if (facts && !facts->held)
        table->held[facts->first_use] += (double)ghost->storage.bytes;
    if (facts)
        facts->held = true;
    return CLV_OK;
}

static clv_status plan_stretches(Timetable *table) {
    size_t end = table->reverse->list.count;
    for (size_t k = 0; k < table->count; k++) {
        size_t first = end;
        while (first > 0 && table->reverse->list.items[first - 1]->mirror == step_at(table, k))
            first--;
        table->stretches[k] = (Stretch){.position = k, .first = first, .count = end - first};
        TRY(plan_saves(table->derivation, table->reverse, step_at(table, k)->trips.count,
                       &table->stretches[k]));
        FOR_EACH_STEP (step, table->stretches[k].back)
            TRY(step_visit_ghosts(step, note_held, table));
        end = first;
    }
    return CLV_OK;
}

typedef struct Weighing {
    Numbering *met;
    double bytes;
} Weighing;

static clv_status weigh_written(Ghost *ghost, bool written, void *data) {
    Weighing *weighing = data;
    size_t number = 0, count = numbering_count(weighing->met);
    if (written)
        TRY(numbering_add(weighing->met, &ghost, sizeof ghost, &number));
    weighing->bytes += written && number == count ? (double)ghost->storage.bytes : 0;
    return CLV_OK;
}

/* Chooses how many bytes one segment may save. Shorter segments need more checkpoints, so this is
 * the greatest size for which one segment and all the checkpoints fit the budget. If no size does,
 * it is the one that needs least. */
static clv_status choose_segment_bytes(const Timetable *table, double total, double budget,
                                       double *bytes) {
    double state = 0;
    for (size_t k = 0; k < table->count; k++) {
        Weighing weighing = {numbering_new(), 0};
        if (table->stretches[k].bytes + table->held[k] > 0)
            TRY(weighing.met ? step_visit_ghosts(step_at(table, k), weigh_written, &weighing)
                             : error_status());
        state = fmax(state, weighing.bytes);
    }
    double slack = budget * budget - 4 * total * state;
    *bytes = slack >= 0 ? (budget + sqrt(slack)) / 2 : sqrt(total * state);
    return CLV_OK;
}

/* Cuts a loop into segments of equal numbers of trips. The short remainder goes first, since the
 * last segment is the only one that is not run twice. */
static clv_status split_loop(Timetable *table, size_t position, double most) {
    Stretch *stretch = &table->stretches[position];
    TripRange all = step_at(table, position)->trips;
    int64_t period = int_max((int64_t)((double)all.count * most / stretch->bytes), 1);
    TRY(plan_saves(table->derivation, table->reverse, period, stretch));
    for (int64_t done = 0, count = (all.count - 1) % period + 1; done < all.count;
         done += count, count = period) {
        bool last = done + count == all.count;
        TripRange trips = {all.first + (all.backwards ? all.count - done - count : done), count,
                           all.backwards, done > 0 || all.swaps_first, last && all.swaps_last};
        TRY(list_append(&table->segments, (Segment){position, position + 1, trips, last, NULL}));
    }
    return CLV_OK;
}

static clv_status list_segments(Timetable *table, double budget) {
    double total = 0, most = INFINITY, bytes = INFINITY;
    for (size_t k = 0; k < table->count; k++)
        total += table->stretches[k].bytes + table->held[k];
    if (total > budget)
        TRY(choose_segment_bytes(table, total, budget, &most));
    for (size_t k = 0; k < table->count; k++) {
        double own = table->stretches[k].bytes + table->held[k];
        if (step_at(table, k)->body && table->stretches[k].bytes > most) {
            TRY(split_loop(table, k, most));
            bytes = INFINITY;
            continue;
        }
        if (k == 0 || bytes + own > most) {
            TRY(list_append(&table->segments, (Segment){.first = k}));
            bytes = 0;
        }
        list_last(&table->segments)->end = k + 1;
        bytes += own;
    }
    return CLV_OK;
}

static clv_status append_checkpoint(Timetable *table, Segment *segment) {
    const FactTable *fact_table = table->derivation->fact_table;
    if (!(segment->restore = steps_new()))
        return error_status();
    for (size_t k = 0; k < fact_table->list.count; k++) {
        const Facts *facts = fact_table->list.items[k];
        if (facts->first_use > segment->first || facts->settled_from <= segment->first)
            continue;
        Ghost *copy = ghost_new(facts->ghost->storage.bytes);
        Node *state = ghost_contents(facts->ghost, &facts->ghost->storage);
        Node *kept = copy ? ghost_contents(facts->ghost, &copy->storage) : NULL;
        TRY(steps_append(table->steps, step_assign(kept, state)));
        TRY(steps_append(segment->restore, step_assign(state, kept)));
    }
    return CLV_OK;
}

static Step *over_trips(const Step *loop, TripRange trips) {
    return loop ? step_loop(loop->body, trips, loop->data) : NULL;
}

static clv_status append_first_run(Timetable *table) {
    const Step *loop = NULL;
    for (Segment *at = table->segments.items; at < list_last(&table->segments); at++) {
        TRY(append_checkpoint(table, at));
        for (size_t k = at->first; k < at->end; k++) {
            Step *step = loop ? NULL : step_settled(table->derivation, step_at(table, k), k);
            loop = at->trips.count && !loop ? step : loop;
            TRY(steps_append(table->steps, at->trips.count ? over_trips(loop, at->trips) : step));
        }
        loop = at->ends_loop ? NULL : loop;
    }
    return CLV_OK;
}

/* Runs a segment of a loop forwards and then backwards. The statements before the backward loop go
 * with the loop's last segment, and those after it with its first. */
static clv_status append_trips(Timetable *table, const Segment *segment) {
    const Stretch *stretch = &table->stretches[segment->first];
    TripRange trips = segment->trips;
    bool starts_loop = segment == table->segments.items || segment[-1].first != segment->first;
    bool wanted = segment->ends_loop;
    TRY(steps_append(table->steps, over_trips(stretch->saving->list.items[0], trips)));
    FOR_EACH_STEP (step, stretch->back) {
        if (step->body || wanted)
            TRY(steps_append(table->steps,
                             step->body ? over_trips(step, trips_reversed(trips)) : step));
        wanted = step->body ? starts_loop : wanted;
    }
    return CLV_OK;
}

static clv_status append_segment(Timetable *table, const Segment *segment) {
    if (segment->restore)
        TRY(steps_extend(table->steps, segment->restore));
    if (segment->trips.count)
        return append_trips(table, segment);
    for (size_t k = segment->first; k < segment->end; k++)
        TRY(steps_extend(table->steps, table->stretches[k].saving));
    for (size_t k = segment->end; k-- > segment->first;)
        TRY(steps_extend(table->steps, table->stretches[k].back));
    return CLV_OK;
}

Steps *schedule_passes(const Derivation *derivation, const Steps *reverse, int64_t budget) {
    size_t count = derivation->program->list.count;
    Timetable table = {.derivation = derivation,
                       .reverse = reverse,
                       .count = count,
                       .stretches = pool_array(count, sizeof(Stretch)),
                       .held = pool_array(count, sizeof(double)),
                       .steps = steps_new()};
    if (!table.stretches || !table.held || !table.steps || plan_stretches(&table) ||
        list_segments(&table, (double)budget) || append_first_run(&table))
        return NULL;
    for (size_t k = table.segments.count; k-- > 0;)
        if (append_segment(&table, &table.segments.items[k]))
            return NULL;
    return table.steps;
}
