/* The executor's own life, and getting elements into and out of dense memory. */
#include "exec/evaluation.h"
#include "exec/explain.h"
#include "exec/workspace.h"
#include "plan/fusion.h"

#include <stdlib.h>

clv_status executor_start(Executor *executor, Device *device) {
    Workspace *workspace = memory_resize(NULL, sizeof *workspace);
    if (!workspace)
        return error_status();
    workspace->budget = KERNEL_BUDGET;
    workspace->depth = 0;
    *executor = (Executor){device, device_capabilities(device), workspace, NULL};
    return CLV_OK;
}

void executor_finish(Executor *executor) {
    free(executor->workspace);
}

static Storage *pretend_to_allocate(Explanation *explanation, clv_dtype dtype, const Shape *shape) {
    Storage *storage = object_new(sizeof *storage, NULL);
    if (storage) {
        storage->alignment = STORAGE_ALIGNMENT;
        explain_temporary(explanation, dtype, shape);
    }
    return storage;
}

Node *exec_allocate(Executor *executor, clv_dtype dtype, const Shape *shape) {
    if (shape_check(shape))
        return NULL;
    int size = dtypes[dtype].size;
    Storage *storage = executor->explanation
                           ? pretend_to_allocate(executor->explanation, dtype, shape)
                           : device_allocate(executor->device, shape_count(shape) * size);
    return storage ? node_stored(storage, map_dense(shape, 0, size), dtype) : NULL;
}

Node *exec_copy(Executor *executor, Node *node) {
    Node *copy = node ? exec_allocate(executor, node->dtype, &node->shape) : NULL;
    return copy && exec_assign(executor, 1, &(Assignment){copy, node}) == CLV_OK ? copy : NULL;
}

Node *exec_dense(Executor *executor, Node *node) {
    if (!node)
        return NULL;
    Node *held = node_beneath_reshape(node);
    if (!node_is_fusible(held) || held->result) {
        Evaluation evaluation;
        clv_status status = evaluation_prepare(&evaluation, executor, held);
        /* An explanation takes its results back, so this holds on to the storage first. */
        held = status ? NULL : node_stored(held->result->storage, held->result->map, held->dtype);
        evaluation_end(&evaluation);
        if (!held)
            return NULL;
    }
    if (!held->storage || held->watch.stale || !node_is_dense(held))
        return exec_copy(executor, node);
    return node_reshape(node_stored(held->storage, held->map, held->dtype), &node->shape);
}

clv_status exec_read(Executor *executor, Node *node, void *out) {
    Executor runner = exec_for_real(executor);
    Node *dense = exec_dense(&runner, node);
    if (!dense)
        return error_status();
    return device_read(executor->device, dense->storage, dense->map->offset.base, out,
                       shape_count(&dense->shape) * node_item_size(dense));
}

Node *exec_upload(Executor *executor, clv_dtype dtype, const Shape *shape, const void *data) {
    Executor runner = exec_for_real(executor);
    Node *node = exec_allocate(&runner, dtype, shape);
    if (!node || device_write(executor->device, node->storage, 0, data, node->storage->bytes))
        return NULL;
    return node;
}
