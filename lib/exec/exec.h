/* Running statements on a device. */
#ifndef CLVIEW_EXEC_EXEC_H
#define CLVIEW_EXEC_EXEC_H

#include "base/text.h"
#include "device/device.h"
#include "graph/node.h"

typedef struct Executor {
    Device *device;
    const Capabilities *capabilities;
    struct Workspace *workspace; /* for planning one kernel */
    /* While set, exec_assign and exec_accumulate only describe their work here: nothing is
     * allocated, launched or written. */
    struct Explanation *explanation;
} Executor;

clv_status executor_start(Executor *executor, Device *device);
void executor_finish(Executor *executor);

/* What waits for an answer from the device must really run, even within an explanation. */
static inline Executor exec_for_real(const Executor *executor) {
    Executor runner = *executor;
    runner.explanation = NULL;
    return runner;
}

/* A new, dense, uninitialised stored node. */
Node *exec_allocate(Executor *executor, clv_dtype dtype, const Shape *shape);

/* The destination is stored. The source has its type, and its shape or rank 0. */
typedef struct Assignment {
    Node *destination, *source;
} Assignment;

/* Reads every source, then writes in order. Refuses stale sources, read-only storage and broadcast
 * destinations before it writes anything. */
clv_status exec_assign(Executor *executor, size_t count, const Assignment *assignments);

clv_status exec_fill_with_zeros(Executor *executor, Node *destination);

/* Makes stale whatever read the elements of a stored node. */
void exec_report_write(const Executor *executor, const Node *destination);

/* Adds the source to the destination, repeated elements included. */
clv_status exec_accumulate(Executor *executor, Assignment pair);

/* The check for `+=` and its kin: CLV_ERR_REPEATED if the stored node shows an element twice. */
clv_status exec_require_distinct(Executor *executor, Node *destination);

/* A new dense stored node with the value of `node`. */
Node *exec_copy(Executor *executor, Node *node);

/* A stored node with the value of `node`, dense and aligned to its type, for reading only. It is
 * a copy only if need be, and its first element is at the byte map->offset.base. */
Node *exec_dense(Executor *executor, Node *node);

/* The same stored view, with its map folded into one table if the stack has grown too deep. Call
 * it on each view that a user will hold. Other nodes are returned as they are. */
Node *exec_limit_depth(Executor *executor, Node *node);

/* Bulk transfers of a node's elements, row-major and in its own type. */
clv_status exec_read(Executor *executor, Node *node, void *out);
Node *exec_upload(Executor *executor, clv_dtype dtype, const Shape *shape, const void *data);

#endif
