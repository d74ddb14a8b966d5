#include "exec/exec.h"

#include "command/explain.h"
#include "exec/results.h"
#include "exec/tape.h"
#include "graph/history.h"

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
    free(executor->plan);
}

Node *exec_allocate(Executor *executor, clv_dtype dtype, const Shape *shape) {
    if (shape_check(shape))
        return NULL;
    int size = dtypes[dtype].size;
    Storage *storage = device_allocate(executor->device, shape_count(shape) * size);
    return storage ? node_stored(storage, map_dense(shape, 0, size), dtype) : NULL;
}

static clv_status write_within_pool(Executor *executor, Writes writes) {
    Compiled compiled;
    for (size_t k = 0; executor->tape && k < writes.count; k++)
        TRY(tape_note_reads(executor, writes.pairs[k].source));
    TRY(compile_statement(executor, writes, &compiled));
    if (executor->tracks_history)
        TRY(history_note_writes(writes));
    clv_status status = exec_submit(executor, compiled.commands);
    /* A failure part way may have written some of them. */
    for (size_t k = 0; k < writes.count; k++) {
        Node *written = writes.pairs[k].destination;
        if (exec_report_write(executor, written))
            status = error_status();
        if (!executor->tracks_history && !writes.adds && !history_keeps_some(writes.pairs[k]))
            history_note_overwrite(written);
    }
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
    TRY(exec_leave_tape(executor,
                        "it needs a value on the host, and nothing runs until the program does"));
    Node *dense = exec_dense(executor, node);
    if (!dense)
        return error_status();
    return device_read(executor->device, dense->storage, dense->map->offset.base, out,
                       shape_count(&dense->shape) * node_item_size(dense));
}

static clv_status submit_upload(Executor *executor, const Node *node, const void *data) {
    Storage *storage = node->storage;
    Command upload = {.kind = COMMAND_UPLOAD,
                      .buffer_count = 1,
                      .buffers = &storage,
                      .offset = node->map->offset.base,
                      .parameters = data,
                      .parameter_bytes =
                          (size_t)(shape_count(&node->shape) * node_item_size(node))};
    Commands *commands = commands_new();
    TRY(commands ? chain_append(&commands->all, &upload) : error_status());
    return exec_submit(executor, commands);
}

/* A tape gets the upload too, in case it goes on to write the array. */
Node *exec_upload(Executor *executor, clv_dtype dtype, const Shape *shape, const void *data) {
    Node *node = exec_allocate(executor, dtype, shape);
    if (!node || device_write(executor->device, node->storage, 0, data, node->storage->bytes) ||
        (executor->tape && submit_upload(executor, node, data)))
        return NULL;
    node->storage->uploaded = true;
    return node;
}

clv_status exec_overwrite(Executor *executor, Node *node, const void *data) {
    TRY(exec_report_write(executor, node));
    history_note_overwrite(node);
    return executor->tape ? submit_upload(executor, node, data)
                          : device_write(executor->device, node->storage, node->map->offset.base,
                                         data, shape_count(&node->shape) * node_item_size(node));
}
