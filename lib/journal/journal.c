#include "journal/journal.h"

#include "base/epoch.h"
#include "graph/elementwise.h"
#include "graph/history.h"
#include "journal/chapter.h"

#include <string.h>

static void journal_finish(void *self) {
    Journal *journal = self;
    for (size_t k = 0; k < journal->chapters.count; k++)
        object_release(journal->chapters.items[k]);
    list_free(&journal->chapters);
    list_free(&journal->loop_starts);
    object_release(journal->steps);
}

Journal *journal_new(bool is_capture) {
    Journal *journal = object_new(sizeof *journal, journal_finish);
    if (!journal || !(journal->steps = object_retain(steps_new())))
        return NULL;
    journal->chapters.on_heap = journal->loop_starts.on_heap = true;
    journal->is_capture = is_capture;
    journal->flowing_since = is_capture ? 0 : epoch_advance();
    return journal;
}

void journal_end(Journal *journal) {
    Chapter *chapter = journal->chapters.items[0];
    journal->ended = epoch_advance();
    for (size_t k = 0; k < chapter->acquaintances.count; k++) {
        Acquaintance *known = &chapter->acquaintances.items[k];
        object_release(known->held);
        object_release(known->start);
        known->held = known->start = NULL;
        Storage *real = known->ghost->real;
        known->version = real ? real->version : 0;
        /* An array of integers may be an index table that the journal retains, so it must not
         * retain the journal in turn. */
        if (!real || !known->written || known->ghost->float_type == DTYPE_NONE ||
            real->epoch < journal->flowing_since)
            continue;
        object_release(((Link *)real->link)->journal);
        ((Link *)real->link)->journal = object_retain(journal);
    }
}

bool journal_expects_loop(const Journal *journal) {
    for (size_t k = 0; journal && k < journal->chapters.count; k++) {
        const Chapter *chapter = journal->chapters.items[k];
        if (chapter->expects && !chapter->abandoned &&
            chapter->loop_depth < journal->loop_starts.count)
            return true;
    }
    return false;
}

static void weigh_tables(JournalCost *cost, const Map *map) {
    for (; map; map = map->below)
        for (const Term *term = map->terms; term < map->terms + map->term_count; term++)
            if (term->table && term->table->values)
                cost->table_bytes += term->table->values->bytes;
}

static Node *onto_ghost(Node *node, void *data) {
    JournalCost *cost = data;
    cost->bytes += (int64_t)(sizeof(Node) + (node->map ? sizeof(Map) : 0));
    weigh_tables(cost, node->map);
    for (size_t k = 0; node->part_maps && k < node->input_count; k++)
        weigh_tables(cost, node->part_maps[k]);
    /* OP_MATTERS skips the elements whose cotangent is 0. Such a cotangent may still have a
     * derivative, so a recorded gradient skips nothing. */
    if (node->kind == NODE_ELEMENTWISE && node->op == OP_MATTERS)
        return node_broadcast(node_literal(CLV_BOOL, 1), &node->shape);
    if (!node->storage)
        return node;
    Ghost *ghost = ghost_of(node->storage);
    if (!ghost)
        return NULL;
    ghost_note_use(ghost, node);
    return node_moved(node, &ghost->storage, node->map);
}

static clv_status import_graph(Node **node) {
    return graph_rewrite(1, node, &(Rewrite){onto_ghost, &(JournalCost){0}, NULL});
}

clv_status chapter_import(const Chapter *chapter, Node **node) {
    Nodes loads = {0};
    TRY(import_graph(node));
    TRY(list_loads(1, node, &loads));
    for (size_t k = 0; k < loads.count; k++)
        if (!chapter_final_storage(chapter, as_ghost(loads.items[k]->storage)))
            return error_set(CLV_ERR_GRADIENT,
                             "the way to the variable passes through the writes of an earlier "
                             "formula, and an array that it used has been written since; ask for "
                             "the gradient in that formula");
    return CLV_OK;
}

static clv_status meet_loads(Chapter *chapter, const Nodes *loads) {
    for (size_t k = 0; k < loads->count; k++)
        if (!chapter_meet(chapter, as_ghost(loads->items[k]->storage), true))
            return error_status();
    return CLV_OK;
}

static clv_status meet_destinations(Chapter *chapter, const Step *step, Threats *threats) {
    for (size_t k = 0; k < step->writes.count; k++) {
        Ghost *ghost = as_ghost(step->pairs[k].destination->storage);
        Acquaintance *known = chapter_meet(
            chapter, ghost, ghost->real->epoch < chapter->epoch && !step_replaces_storage(step, k));
        if (!known)
            return error_status();
        if (known->is_input && !known->written && chapter->expects && !chapter->copies_late)
            TRY(list_append(threats, (Threat){chapter, ghost}));
        known->written = true;
    }
    return CLV_OK;
}

static clv_status meet_step(Journal *journal, const Step *step, JournalCost cost,
                            Threats *threats) {
    Nodes loads = {0};
    TRY(step ? step_list_loads(step, &loads) : error_status());
    for (size_t k = 0; k < journal->chapters.count; k++) {
        Chapter *chapter = journal->chapters.items[k];
        if (chapter == journal->copying)
            break;
        if (!chapter->abandoned)
            chapter_spend(chapter, cost);
        if (chapter->abandoned)
            continue;
        TRY(meet_loads(chapter, &loads));
        TRY(meet_destinations(chapter, step, threats));
    }
    return CLV_OK;
}

bool journal_wants(const Journal *journal, Writes writes) {
    bool wanted = journal->steps->list.count > 0 || journal->loop_starts.count > 0;
    for (size_t k = 0; k < writes.count; k++)
        wanted = wanted || writes.pairs[k].destination->storage->epoch >= journal->flowing_since;
    return wanted && journal_is_recording(journal);
}

clv_status journal_meet_writes(Journal *journal, Writes writes, const bool *cut, Step **step,
                               Threats *threats) {
    *step = NULL;
    if (!journal_wants(journal, writes))
        return CLV_OK;
    Node **sources = pool_array(writes.count, sizeof(Node *));
    Assignment *pairs = sources ? pool_array(writes.count, sizeof *pairs) : NULL;
    if (!pairs)
        return error_status();
    for (size_t k = 0; k < writes.count; k++) {
        sources[k] = node_snapshot(writes.pairs[k].source);
        if (cut[k] && node_varies_smoothly(writes.pairs[k].destination))
            sources[k] = node_operation(OP_STOP_GRADIENT, sources[k], NULL);
    }
    TRY(history_show_origins(writes.count, sources));
    for (size_t k = 0; k < writes.count; k++)
        pairs[k] = (Assignment){writes.pairs[k].destination, sources[k]};
    writes.pairs = pairs;
    JournalCost cost = {0};
    const Step *real = step_new(writes);
    *step = real ? step_rewritten(real, &(Rewrite){onto_ghost, &cost, NULL}, true) : NULL;
    return meet_step(journal, *step, cost, threats);
}

clv_status journal_meet_upload(Journal *journal, Node *destination, const void *bytes, Step **step,
                               Threats *threats) {
    JournalCost cost = {.bytes = (int64_t)node_bytes(destination)};
    size_t count = (size_t)cost.bytes;
    *step = NULL;
    if (!journal_wants(journal, (Writes){.pairs = &(Assignment){destination, NULL}, .count = 1}))
        return CLV_OK;
    HostData *data = host_data_new(0);
    TRY(host_data_append(data, bytes, count));
    *step = step_upload(onto_ghost(destination, &cost), data);
    return meet_step(journal, *step, cost, threats);
}

/* Moves the last step, which copies one of the chapter's inputs, to just before that chapter. */
static void move_before(Journal *journal, const Chapter *chapter) {
    Step **steps = journal->steps->list.items, *last = *list_last(&journal->steps->list);
    size_t place = chapter->first;
    memmove(steps + place + 1, steps + place,
            (journal->steps->list.count - 1 - place) * sizeof(Step *));
    steps[place] = last;
    for (size_t k = chapter->loop_depth; k < journal->loop_starts.count; k++)
        journal->loop_starts.items[k]++;
    for (size_t k = journal->chapters.count; k-- > 0;) {
        journal->chapters.items[k]->first++;
        if (journal->chapters.items[k] == chapter)
            break;
    }
}

clv_status journal_append(Journal *journal, Step *step, uint64_t epoch) {
    if (!step || !journal_is_recording(journal))
        return CLV_OK;
    step->epoch = epoch;
    TRY(steps_append(journal->steps, step));
    if (journal->copying)
        move_before(journal, journal->copying);
    return CLV_OK;
}

clv_status journal_open_loop(Journal *journal) {
    return list_append(&journal->loop_starts, journal->steps->list.count);
}

void journal_close_loop(Journal *journal) {
    size_t depth = --journal->loop_starts.count;
    /* If tracing a trip was given up, the trip's chapter stays open after the loop has closed
     * here. */
    for (size_t k = 0; k < journal->chapters.count; k++)
        if (journal->chapters.items[k]->loop_depth > depth)
            journal->chapters.items[k]->loop_depth = depth;
}

/* An upload that nothing writes over is the same in every trip, and stays before the loop. */
static bool is_steady(const Step *step) {
    const Storage *real =
        step->data && !step->body ? as_ghost(step->pairs->destination->storage)->real : NULL;
    return real && real->version == 0;
}

clv_status journal_take_body(Journal *journal, Counter *counter, size_t swap_count,
                             const Swap *swaps, Object **body) {
    if (!journal_is_recording(journal))
        return CLV_OK;
    Body *taken = body_new(steps_new(), counter);
    Steps *steady = taken ? steps_new() : NULL;
    size_t first = *list_last(&journal->loop_starts);
    for (size_t k = first; steady && k < journal->steps->list.count; k++) {
        Step *step = journal->steps->list.items[k];
        TRY(steps_append(is_steady(step) ? steady : taken->steps, step));
    }
    if (steady)
        TRY(body_add_real_swaps(taken, swap_count, swaps));
    steps_truncate(journal->steps, first);
    TRY(steps_extend(journal->steps, steady));
    *body = object_retain(taken);
    return CLV_OK;
}

clv_status journal_append_trips(Journal *journal, Object *body, TripRange trips,
                                const Scalar *rows) {
    if (!body || trips.count == 0)
        return CLV_OK;
    size_t bytes =
        (size_t)trips.count * (size_t)((Body *)body)->counter->column_count * sizeof *rows;
    for (size_t k = 0; k < journal->chapters.count; k++)
        chapter_spend(journal->chapters.items[k], (JournalCost){.bytes = (int64_t)bytes});
    if (!journal_is_recording(journal))
        return CLV_OK;
    Step *last = journal->steps->list.count ? *list_last(&journal->steps->list) : NULL;
    bool goes_on = last && last->body == (Body *)body && !trips.backwards && trips.swaps_first &&
                   !last->trips.swaps_last && last->trips.first + last->trips.count == trips.first;
    if (goes_on) {
        last->trips.count += trips.count;
        last->trips.swaps_last = trips.swaps_last;
        return host_data_append(last->data, rows, bytes);
    }
    HostData *data = host_data_new(trips.first);
    TRY(host_data_append(data, rows, bytes));
    Step *step = step_loop((Body *)body, trips, data);
    return step ? journal_append(journal, step, epoch_advance()) : error_status();
}

clv_status journal_note_gradient(Journal *journal, Node *output, Node *variable) {
    for (size_t k = 1; k < journal->chapters.count; k++) {
        Chapter *chapter = journal->chapters.items[k];
        AskedGradient asked = {output, variable, journal->steps->list.count - chapter->first};
        Nodes loads = {0};
        if (chapter->abandoned || chapter->loop_depth == journal->chapters.items[k - 1]->loop_depth)
            continue;
        TRY(import_graph(&asked.output));
        TRY(import_graph(&asked.variable));
        TRY(list_loads(1, &asked.output, &loads));
        TRY(meet_loads(chapter, &loads));
        TRY(list_append(&chapter->gradients, asked));
        object_retain(asked.output);
        object_retain(asked.variable);
    }
    return CLV_OK;
}
