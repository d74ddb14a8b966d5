#include "exec/tape.h"

#include "base/epoch.h"
#include "exec/profile.h"
#include "exec/rerun.h"
#include "exec/run.h"
#include "exec/tape_memory.h"
#include "graph/walk.h"
#include "journal/journal.h"
#include "view/overlap.h"

static void release_nodes(HeldNodes *nodes) {
    for (size_t k = 0; k < nodes->count; k++)
        object_release(nodes->items[k]);
    list_free(nodes);
}

static void clear_passages(Passages *passages) {
    for (size_t k = 0; k < passages->count; k++) {
        object_release(passages->items[k].pair.destination);
        object_release(passages->items[k].pair.source);
    }
    passages->count = 0;
}

static void tape_finish(void *self) {
    Tape *tape = self;
    clear_passages(&tape->passages);
    list_free(&tape->passages);
    clear_passages(&tape->fillings);
    list_free(&tape->fillings);
    release_nodes(&tape->written);
    release_nodes(&tape->assumed);
    release_nodes(&tape->results);
    for (size_t k = 0; k < tape->tables.count; k++)
        object_release(tape->tables.items[k]);
    list_free(&tape->tables);
    list_free(&tape->idle);
    object_release(tape->counter);
    object_release(tape->commands);
    object_release(tape->outer);
}

Tape *tape_begin(Executor *executor, TapeKind kind, Counter *counter) {
    Tape *tape = counter ? object_new(sizeof *tape, tape_finish) : NULL;
    if (!tape || !(tape->commands = object_retain(commands_new())) ||
        (executor->journal && journal_open_loop(executor->journal)))
        return NULL;
    tape->counter = object_retain(counter);
    tape->passages.on_heap = tape->fillings.on_heap = true;
    tape->written.on_heap = tape->assumed.on_heap = tape->results.on_heap = true;
    tape->tables.on_heap = tape->idle.on_heap = true;
    Tape *outer = tape->outer = executor->tape;
    tape->kind = kind;
    tape->epoch = epoch_advance();
    tape->capture_epoch = kind == TAPE_CAPTURE ? tape->epoch : outer ? outer->capture_epoch : 0;
    tape->command_count = outer ? outer->command_count : 0;
    return executor->tape = object_retain(tape);
}

static clv_status hold(HeldNodes *nodes, Node *node) {
    return list_append(nodes, object_retain(node));
}

static clv_status hold_all(HeldNodes *nodes, const HeldNodes *more) {
    for (size_t k = 0; k < more->count; k++)
        TRY(hold(nodes, more->items[k]));
    return CLV_OK;
}

/* Passages tell what later trips would depend on, so a capture, which has no trips, keeps none. */
static clv_status hold_passage(const Tape *tape, Passages *passages, Passage passage) {
    if (tape->kind == TAPE_CAPTURE)
        return CLV_OK;
    TRY(passage.pair.destination && passage.pair.source ? list_append(passages, passage)
                                                        : error_status());
    object_retain(passage.pair.destination);
    object_retain(passage.pair.source);
    return CLV_OK;
}

void tape_forget_results(const Tape *tape) {
    for (size_t k = 0; k < tape->results.count; k++)
        watch_expire(&tape->results.items[k]->watch);
}

static void take_off(Executor *executor) {
    Tape *tape = executor->tape;
    tape->ended = true;
    clear_passages(&tape->passages);
    clear_passages(&tape->fillings);
    if (executor->journal && tape->kind != TAPE_CAPTURE)
        journal_close_loop(executor->journal);
    executor->tape = object_retain(tape->outer);
    object_release(tape);
}

void tape_discard(Executor *executor) {
    tape_forget_results(executor->tape);
    take_off(executor);
}

static clv_status pass_outwards(const Tape *tape) {
    Tape *outer = tape->outer;
    outer->command_count = tape->command_count;
    for (size_t k = 0; k < tape->assumed.count; k++)
        if (tape->assumed.items[k]->watch.epoch < outer->epoch)
            TRY(hold(&outer->assumed, tape->assumed.items[k]));
    for (size_t k = 0; k < tape->passages.count; k++)
        TRY(hold_passage(outer, &outer->passages, tape->passages.items[k]));
    for (size_t k = 0; k < tape->fillings.count; k++)
        TRY(hold_passage(outer, &outer->fillings, tape->fillings.items[k]));
    TRY(hold_all(&outer->written, &tape->written));
    return hold_all(&outer->results, &tape->results);
}

clv_status tape_end(Executor *executor) {
    Tape *tape = executor->tape;
    clv_status status = tape->outer ? pass_outwards(tape) : CLV_OK;
    if (status)
        tape_forget_results(tape);
    take_off(executor);
    return status;
}

static clv_status append(Executor *executor, Commands *commands) {
    Tape *tape = executor->tape;
    TRY(tape_place_temporaries(executor, tape, commands));
    chain_move(&commands->placed, NULL, &tape->commands->placed);
    chain_move(&commands->all, NULL, &tape->commands->all);
    return CLV_OK;
}

static clv_status run_and_log(const Executor *executor, Commands *commands) {
    TRY(commands_run(executor->device, commands));
    log_commands(executor, commands);
    return CLV_OK;
}

clv_status exec_submit(Executor *executor, Commands *commands) {
    Tape *tape = executor->tape;
    if (executor->profile)
        TRY(profile_add_kernels(executor, commands, NULL));
    if (!tape)
        return run_and_log(executor, commands);
    for (const Command *command = commands->all.first; command; command = command->next)
        tape->command_count += command->kind != COMMAND_ALLOCATE && command->kind != COMMAND_FREE;
    if (tape->capture_epoch && tape->command_count > MAX_CAPTURED_COMMANDS)
        return error_set(CLV_ERR_LIMIT,
                         "a capture holds at most %d commands; collect a loop's body once, "
                         "between clv_loop_begin and clv_loop_end",
                         MAX_CAPTURED_COMMANDS);
    return append(executor, commands);
}

clv_status tape_cut_short(Executor *executor) {
    Tape *tape = object_retain(executor->tape);
    clv_status status = tape_end(executor);
    if (!status)
        status = executor->tape ? append(executor, tape->commands)
                                : run_and_log(executor, tape->commands);
    if (status)
        tape_forget_results(tape);
    /* Whoever still holds the tape must not keep its memory. */
    tape->idle.count = 0;
    commands_clear(tape->commands);
    object_release(tape);
    return status;
}

clv_status exec_leave_tape(Executor *executor, const char *why) {
    log_spoil(executor);
    if (exec_is_capturing(executor))
        return error_set(CLV_ERR_CAPTURE, "%s is refused inside a capture: %s", executor->caller,
                         why);
    return executor->tape ? tape_cut_short(executor) : CLV_OK;
}

static bool is_among_written(const Node *node, size_t count, Node *const *written) {
    for (size_t k = 0; k < count; k++)
        if (nodes_may_overlap(node, written[k]))
            return true;
    return false;
}

const Node *tape_find_broken(const Tape *tape, size_t count, Node *const *written) {
    for (size_t k = 0; k < tape->assumed.count; k++)
        if (is_among_written(tape->assumed.items[k], count, written))
            return tape->assumed.items[k];
    return NULL;
}

bool tape_has_written(const Tape *tape, const Node *node) {
    for (; tape; tape = tape->outer)
        if (is_among_written(node, tape->written.count, tape->written.items))
            return true;
    return false;
}

/* A capture's writes have not happened yet, so they don't make an older expression stale. If such
 * an expression is used within the capture, it is compared with those writes here. */
static clv_status note_load(Tape *tape, Node *load) {
    if (load->watch.epoch < tape->capture_epoch && tape_has_written(tape, load))
        return refuse_stale(load);
    bool repeats = tape->kind != TAPE_CAPTURE;
    return repeats && load->watch.epoch < tape->epoch ? hold(&tape->assumed, load) : CLV_OK;
}

static bool is_constant(const Node *node, const void *unused) {
    (void)unused;
    return node->constant;
}

clv_status tape_note_reads(Executor *executor, Node *node) {
    Tape *tape = executor->tape;
    Order order = {0};
    if (tape && node)
        TRY(graph_walk(1, &node, is_constant, NULL, &order));
    for (size_t k = 0; k < order.count; k++) {
        Node *result = node_result(order.nodes[k]);
        /* A result from before the capture is dropped, since the program must compute it from the
         * arrays as they are when it runs. */
        if (result && result->watch.epoch < tape->capture_epoch)
            watch_expire(&result->watch);
        else if (result)
            TRY(note_load(tape, result));
        if (order.nodes[k]->kind == NODE_LOAD)
            TRY(note_load(tape, order.nodes[k]));
    }
    return CLV_OK;
}

clv_status tape_note_indices(Executor *executor, Node *indices) {
    Tape *tape = executor->tape;
    Order order = {0};
    if (tape)
        TRY(graph_walk(1, &indices, is_constant, NULL, &order));
    for (size_t k = 0; k < order.count; k++)
        if (order.nodes[k]->storage)
            TRY(hold(&tape->assumed, order.nodes[k]));
    return CLV_OK;
}

clv_status tape_note_result(Executor *executor, Node *result) {
    return executor->tape ? hold(&executor->tape->results, result) : CLV_OK;
}

clv_status tape_note_passage(Executor *executor, Passage passage) {
    return executor->tape ? hold_passage(executor->tape, &executor->tape->passages, passage)
                          : CLV_OK;
}

clv_status tape_note_filling(Executor *executor, const Table *table, Node *indices) {
    Passage filling = {.pair = {storage_as_bytes(table->values), indices}};
    return executor->tape ? hold_passage(executor->tape, &executor->tape->fillings, filling)
                          : CLV_OK;
}

clv_status exec_report_write(Executor *executor, Node *written) {
    Tape *tape = executor->tape;
    watch_report_write_since(written->storage, written->map, node_item_size(written),
                             tape ? tape->capture_epoch : 0);
    return tape ? hold(&tape->written, written) : CLV_OK;
}

clv_status tape_holds_constant(const Tape *tape, Node *node, bool *constant) {
    Order order;
    TRY(graph_walk(1, &node, is_constant, NULL, &order));
    *constant = true;
    for (size_t k = 0; k < order.count && *constant; k++) {
        const Node *part = order.nodes[k];
        const Storage *storage = part->storage;
        *constant =
            part->kind != NODE_VARYING && !node_result(part) && !map_may_change(part->map) &&
            (!storage || (storage->uploaded && !storage->version && storage->epoch >= tape->epoch));
    }
    return CLV_OK;
}
