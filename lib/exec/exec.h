/* Running statements on a device. */
#ifndef CLVIEW_EXEC_EXEC_H
#define CLVIEW_EXEC_EXEC_H

#include "exec/progress.h"
#include "graph/writes.h"

#include <stdio.h>

typedef struct Executor {
    Device *device;
    const Capabilities *capabilities;
    struct Plan *plan;   /* room to plan kernels in */
    FILE *trace;         /* gets what each stage makes; may be NULL */
    bool tracks_history; /* of each write, for strict mode */
    struct Tape *tape;   /* if set, commands go there and don't run yet; retained */
    const char *caller;  /* the public function that the application called, for messages */
} Executor;

clv_status executor_start(Executor *executor, Device *device);
void executor_finish(Executor *executor);

/* A new, dense, uninitialised stored node. */
Node *exec_allocate(Executor *executor, clv_dtype dtype, const Shape *shape);

/* A statement that is refused writes nothing. */
clv_status exec_write(Executor *executor, Writes writes);
clv_status exec_assign(Executor *executor, size_t count, const Assignment *pairs);

/* Prints the commands that exec_write would run. The caller checks the stream. */
clv_status exec_explain(Executor *executor, Writes writes, FILE *stream);

/* A new dense stored node with the value of `node`. */
Node *exec_copy(Executor *executor, Node *node);

/* A stored node with the value of `node`, dense and aligned to its type, for reading only. It is
 * a copy only if need be, and its first element is at the byte map->offset.base. */
Node *exec_dense(Executor *executor, Node *node);

/* Bulk transfers of a node's elements, row-major and in its own type. */
clv_status exec_read(Executor *executor, Node *node, void *out);
Node *exec_upload(Executor *executor, clv_dtype dtype, const Shape *shape, const void *data);

/* Writes the host's bytes over a stored node that is dense. */
clv_status exec_overwrite(Executor *executor, Node *node, const void *data);

#endif
