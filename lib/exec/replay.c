#include "exec/replay.h"

#include "command/sequence.h"
#include "exec/build.h"
#include "exec/noting.h"
#include "exec/profile.h"
#include "exec/rerun.h"
#include "exec/run.h"

#include <string.h>

/* An uploaded array that nothing writes keeps its contents, so it needs no upload at each run. */
static void drop_needless_uploads(Chain *chain) {
    for (Command *previous = NULL, *command; (command = previous ? previous->next : chain->first);)
        if (command->kind == COMMAND_UPLOAD && !command->buffers[0]->version)
            chain_remove(chain, previous);
        else
            previous = command;
}

/* Gives each new sequence memory for its words, and a row of the profile. */
static clv_status prepare_sequences(const Executor *executor, Commands *commands) {
    for (Command *command = commands->all.first; command; command = command->next) {
        Temporary *words = command->kind == COMMAND_SEQUENCE
                               ? storage_as_temporary(command->buffers[command->buffer_count - 1])
                               : NULL;
        if (!words || words->backing)
            continue;
        if (executor->profile)
            TRY(profile_add_sequence(executor, command));
        temporary_back(words, device_allocate(executor->device, words->storage.bytes));
        if (!words->backing)
            return error_status();
    }
    return CLV_OK;
}

static clv_status prepare_loop(const Executor *executor, Repeat *repeat) {
    drop_needless_uploads(&repeat->body->all);
    TRY(join_body(executor->capabilities, repeat));
    return prepare_sequences(executor, repeat->body);
}

typedef LIST_OF(Storage *) Storages;

/* Lists the storages that `source` reads. Sets `varies` if its value can change though they don't.
 */
static clv_status list_sources(Node *source, Storages *storages, bool *varies) {
    Order order;
    TRY(graph_walk(1, &source, NULL, NULL, &order));
    for (size_t k = 0; k < order.count; k++) {
        const Node *node = order.nodes[k];
        /* A scatter-add has maps of its own, and is too rare here to be worth listing them. */
        *varies = *varies || node->kind == NODE_VARYING || map_varies(node->map) ||
                  node->kind == NODE_SCATTER;
        if (node->storage)
            TRY(list_append(storages, node->storage));
        for (const Map *layer = node->map; layer; layer = layer->below)
            for (int t = 0; t < layer->term_count; t++)
                if (layer->terms[t].table && layer->terms[t].table->pending)
                    TRY(list_append(storages, layer->terms[t].table->values));
    }
    return CLV_OK;
}

/* To histories and tapes, a swap is a write of each storage from the other. */
static clv_status note_swap(Executor *executor, Storage *to, Storage *from) {
    Node *floats = node_stored(from, map_dense(&(Shape){1, {0}}, 0, 1), CLV_F32);
    Passage passage = {{storage_as_bytes(to), floats}, way_into(executor, to)};
    to->roams = exec_is_capturing(executor);
    TRY(tape_note_passage(executor, passage));
    return exec_report_write(executor, passage.pair.destination);
}

/* Marks a table whose indices may differ from trip to trip. */
static clv_status mark_if_refilled(const Tape *tape, Assignment filling) {
    Storages sources = {0};
    bool changes = false;
    TRY(list_sources(filling.source, &sources, &changes));
    for (size_t k = 0; k < sources.count; k++)
        for (size_t n = 0; n < tape->written.count; n++)
            changes = changes || sources.items[k]->refilled ||
                      (sources.items[k] == tape->written.items[n]->storage);
    filling.destination->storage->refilled |= changes;
    return CLV_OK;
}

static clv_status note_body(Executor *executor, Repeat *repeat) {
    const Tape *tape = executor->tape;
    for (const Swap *swap = repeat->swaps; swap < repeat->swaps + repeat->swap_count; swap++) {
        TRY(note_swap(executor, swap->a, swap->b));
        TRY(note_swap(executor, swap->b, swap->a));
    }
    for (size_t k = 0; k < tape->fillings.count; k++)
        TRY(mark_if_refilled(tape, tape->fillings.items[k].pair));
    TRY(history_note_loop(tape->passages.count, tape->passages.items));
    return executor->journal ? journal_take_body(executor->journal, tape->counter,
                                                 repeat->swap_count, repeat->swaps, &repeat->record)
                             : CLV_OK;
}

Repeat *replay_end_loop(Executor *executor, size_t swap_count, const Swap *swaps) {
    Tape *tape = object_retain(executor->tape);
    Repeat *repeat = repeat_new(tape->commands, tape->counter, swap_count, swaps);
    bool noted = repeat && !note_body(executor, repeat);
    /* Within a capture the loop is prepared at the end, when all the writes are known. */
    if (tape_end(executor) || !noted ||
        (!exec_is_capturing(executor) && prepare_loop(executor, repeat)))
        repeat = NULL;
    if (!repeat || tape->kind == TAPE_LOOP)
        tape_forget_results(tape);
    object_release(tape);
    return repeat;
}

static clv_status submit_trips(Executor *executor, Repeat *repeat, TripRange range,
                               const Scalar *rows, bool counted) {
    size_t row_bytes = (size_t)range.count * (size_t)repeat->counter->column_count * sizeof *rows;
    Trips *trips = pool_array(1, sizeof *trips + row_bytes);
    Commands *commands = trips ? commands_new() : NULL;
    if (!commands)
        return error_status();
    trips->range = range;
    if (row_bytes)
        memcpy(trips->rows, rows, row_bytes);
    Command command = {.kind = COMMAND_REPEAT,
                       .detail = repeat,
                       .parameters = trips,
                       .parameter_bytes = sizeof *trips + row_bytes};
    TRY(chain_append(&commands->all, &command));
    if (executor->journal)
        TRY(journal_append_trips(executor->journal, repeat->record, range, rows));
    if (executor->tape)
        return exec_submit(executor, commands);
    TRY(commands_replay(executor->device, commands, executor->progress, counted));
    log_allocation(executor, (int64_t)row_bytes);
    log_commands(executor, commands);
    return CLV_OK;
}

clv_status replay_trips(Executor *executor, Repeat *repeat, TripRange range, const Scalar *rows,
                        bool counted) {
    PoolMark mark = pool_mark();
    clv_status status =
        repeat ? submit_trips(executor, repeat, range, rows, counted) : error_status();
    pool_drain(mark);
    return status;
}

static bool reads_any(const Command *command, const Numbering *storages) {
    for (int k = 1; k < command->buffer_count; k++)
        if (numbering_find(storages, &command->buffers[k], sizeof(Storage *)) >= 0)
            return true;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): loops nest to a limited depth. */
static clv_status prepare(const Executor *executor, Commands *commands, const Numbering *written) {
    const Repeat *last = NULL;
    for (Command *command = commands->all.first; command; command = command->next) {
        if (command->kind == COMMAND_IF_CHANGED) {
            command->always = command->always || reads_any(command, written);
            TRY(prepare(executor, command->detail, written));
        }
        if (command->kind != COMMAND_REPEAT || command->detail == last)
            continue;
        Repeat *repeat = command->detail;
        last = repeat;
        TRY(prepare_loop(executor, repeat));
        TRY(prepare(executor, repeat->body, written));
    }
    for (const Command *command = commands->all.first; command; command = command->next)
        if (command->key && !program_for(executor->device, command))
            return error_status();
    return CLV_OK;
}

clv_status replay_end_capture(Executor *executor) {
    Tape *tape = executor->tape;
    TRY(tape_end(executor));
    tape_forget_results(tape);
    Numbering *written = numbering_new();
    if (!written)
        return error_status();
    for (size_t k = 0; k < tape->written.count; k++)
        TRY(numbering_add(written, &tape->written.items[k]->storage, sizeof(Storage *),
                          &(size_t){0}));
    drop_needless_uploads(&tape->commands->all);
    TRY(join_small_launches(executor->capabilities, tape->commands));
    TRY(prepare_sequences(executor, tape->commands));
    return prepare(executor, tape->commands, written);
}

clv_status replay_capture(Executor *executor, const Tape *capture) {
    clv_status status =
        commands_replay(executor->device, capture->commands, executor->progress, true);
    /* A failure part way may have written any of them. */
    for (size_t k = 0; k < capture->written.count; k++) {
        Node *node = capture->written.items[k];
        history_forget_origin(node);
        watch_report_write(node->storage, node->map, node_item_size(node));
    }
    return status;
}

clv_status replay_only_if_changed(Executor *executor, Command *last, Node *source,
                                  Storage *filled) {
    Storages storages = {0};
    Command command = {.kind = COMMAND_IF_CHANGED};
    TRY(list_append(&storages, filled));
    TRY(list_sources(source, &storages, &command.always));
    uint64_t *versions = pool_array(storages.count, sizeof *versions);
    Commands *body = versions ? commands_new() : NULL;
    if (!body)
        return error_status();
    Chain *chain = &executor->tape->commands->all;
    chain_move(chain, last, &body->all);
    command.detail = body;
    command.buffer_count = (int)storages.count;
    command.buffers = storages.items;
    command.parameters = versions;
    command.parameter_bytes = storages.count * sizeof *versions;
    return chain_append(chain, &command);
}
