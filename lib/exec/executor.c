#include "exec/exec.h"

#include "base/epoch.h"
#include "command/explain.h"
#include "exec/noting.h"
#include "exec/profile.h"
#include "exec/rerun.h"
#include "exec/results.h"
#include "exec/tape.h"

#include <stdlib.h>
#include <string.h>

clv_status executor_start(Executor *executor, Device *device) {
    const char *dump = getenv("CLVIEW_DUMP_STAGES");
    FILE *trace = dump && *dump && strcmp(dump, "0") != 0 ? stderr : NULL;
    *executor = (Executor){.device = device,
                           .capabilities = device_capabilities(device),
                           .plan = plan_new(),
                           .trace = trace};
    return executor->plan ? CLV_OK : error_status();
}

void executor_finish(Executor *executor) {
    object_release(executor->tape);
    object_release(executor->journal);
    free(executor->plan);
}

Storage *exec_new_storage(const Executor *executor, int64_t bytes) {
    log_allocation(executor, bytes);
    return device_allocate(executor->device, bytes);
}

Node *exec_allocate(Executor *executor, clv_dtype dtype, const Shape *shape) {
    if (shape_check(shape))
        return NULL;
    int size = dtypes[dtype].size;
    Storage *storage = exec_new_storage(executor, shape_count(shape) * size);
    return storage ? node_stored(storage, map_dense(shape, 0, size), dtype) : NULL;
}

static void move_to_start(Chain *chain, Command *previous) {
    Chain moved = {0};
    chain_move(chain, previous, &moved);
    chain_move(chain, NULL, &moved);
    *chain = moved;
}

/* NOLINTBEGIN(misc-no-recursion): a copy writes new memory, which needs no copy. */
clv_status exec_copy_start(Executor *executor, Chapter *chapter, Ghost *ghost) {
    Storage *copy = exec_new_storage(executor, ghost->storage.bytes);
    Assignment pair = {ghost_contents(ghost, copy), ghost_contents(ghost, ghost->real)};
    Executor then = *executor;
    for (then.tape = (Tape *)chapter->tape; then.tape && then.tape->ended;)
        then.tape = then.tape->outer;
    Command *last = then.tape ? then.tape->commands->all.last : NULL;
    then.intent = INTENT_CREATE;
    chapter->journal->copying = chapter;
    clv_status status = exec_write(&then, (Writes){.pairs = &pair, .count = 1});
    chapter->journal->copying = NULL;
    if (!status && then.tape && chapter->copies_late)
        move_to_start(&then.tape->commands->all, last);
    Acquaintance *known = status ? NULL : chapter_find(chapter, ghost);
    if (known)
        known->start = object_retain(copy);
    return status;
}

static clv_status finish_note(Executor *executor, const Note *note) {
    for (const Threat *at = note->threats.items; at < note->threats.items + note->threats.count;
         at++)
        TRY(exec_copy_start(executor, at->chapter, at->ghost));
    return note_end(executor, note);
}

static clv_status write_within_pool(Executor *executor, Writes writes) {
    Compiled compiled;
    Note note;
    for (size_t k = 0; executor->tape && k < writes.count; k++)
        TRY(tape_note_reads(executor, writes.pairs[k].source));
    TRY(compile_statement(executor, writes, &compiled));
    if (executor->profile)
        TRY(profile_add_kernels(executor, compiled.commands, &compiled.simplified.originals));
    TRY(note_begin(executor, writes, &note));
    TRY(finish_note(executor, &note));
    clv_status status = exec_submit(executor, compiled.commands);
    /* A failure part way may have written some of them. */
    for (size_t k = 0; k < writes.count; k++)
        if (exec_report_write(executor, writes.pairs[k].destination) ||
            log_write_of(executor, writes.pairs[k].destination,
                         !writes.adds && !write_keeps_some(writes.pairs[k])))
            status = error_status();
    if (!status)
        results_remember(executor, &compiled);
    return status;
}

clv_status exec_write(Executor *executor, Writes writes) {
    PoolMark mark = pool_mark();
    clv_status status = write_within_pool(executor, writes);
    pool_drain(mark);
    return status;
}
/* NOLINTEND(misc-no-recursion) */

clv_status exec_assign(Executor *executor, size_t count, const Assignment *pairs) {
    return exec_write(executor, (Writes){.pairs = pairs, .count = count});
}

clv_status exec_explain(Executor *executor, Writes writes, FILE *stream) {
    Compiled compiled;
    TRY(compile_statement(executor, writes, &compiled));
    return commands_explain(compiled.commands, true, stream);
}

static Node *filled(Executor *executor, Node *destination, Node *source) {
    return exec_assign(executor, 1, &(Assignment){destination, source}) ? NULL : destination;
}

Node *exec_copy(Executor *executor, Node *node) {
    return node ? filled(executor, exec_allocate(executor, node->dtype, &node->shape), node) : NULL;
}

Node *exec_dense(Executor *executor, Node *node) {
    if (!node || node_require_fresh(node) || tape_note_reads(executor, node))
        return NULL;
    const Node *held = node_beneath_reshape(node);
    held = node_result(held) ? node_result(held) : held;
    if (held->storage && node_is_dense(held))
        return node_reshape(node_stored(held->storage, held->map, held->dtype), &node->shape);
    return filled(executor, temporary_keep(node_temporary(node->dtype, &node->shape, "it is read")),
                  node);
}

clv_status exec_read(Executor *executor, Node *node, void *out) {
    TRY(exec_leave_tape(
        executor, "it needs a value on the host, and nothing runs until the program does; "
                  "read it after clv_program_run, or choose on the device with clv_where(...)"));
    Node *dense = exec_dense(executor, node);
    if (!dense)
        return error_status();
    return device_read(executor->device, dense->storage, dense->map->offset.base, out,
                       shape_count(&dense->shape) * node_item_size(dense));
}

static clv_status submit_upload(Executor *executor, const Node *node, const void *data) {
    Commands *commands = upload_commands(node, data);
    return commands ? exec_submit(executor, commands) : error_status();
}

static clv_status note_upload(Executor *executor, Node *node, const void *data) {
    Note note = {.writes = {.pairs = &(Assignment){node, NULL}, .count = 1}};
    if (executor->journal) {
        note.epoch = epoch_advance();
        TRY(journal_meet_upload(executor->journal, node, data, &note.step, &note.threats));
    }
    return finish_note(executor, &note);
}

/* A tape gets the upload too. If it writes the array, each run must start from these bytes again.
 */
Node *exec_upload(Executor *executor, clv_dtype dtype, const Shape *shape, const void *data) {
    Node *node = exec_allocate(executor, dtype, shape);
    if (!node || device_write(executor->device, node->storage, 0, data, node->storage->bytes) ||
        log_upload(executor, node, data) || note_upload(executor, node, data) ||
        (executor->tape && submit_upload(executor, node, data)))
        return NULL;
    node->storage->uploaded = true;
    return node;
}

clv_status exec_overwrite(Executor *executor, Node *node, const void *data) {
    TRY(note_upload(executor, node, data));
    TRY(exec_report_write(executor, node));
    if (!executor->tape)
        TRY(log_upload(executor, node, data));
    return executor->tape ? submit_upload(executor, node, data)
                          : device_write(executor->device, node->storage, node->map->offset.base,
                                         data, shape_count(&node->shape) * node_item_size(node));
}
