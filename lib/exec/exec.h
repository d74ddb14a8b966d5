/* Running statements on a device. */
#ifndef CLVIEW_EXEC_EXEC_H
#define CLVIEW_EXEC_EXEC_H

#include "exec/progress.h"
#include "graph/writes.h"

#include <stdio.h>

/* What the application means by a write, which decides whether gradients pass through it. */
typedef enum Intent { INTENT_CREATE, INTENT_ASSIGN, INTENT_COPY, INTENT_KEEP } Intent;

typedef struct TextPlace {
    const char *text; /* NULL outside a formula */
    size_t at;
} TextPlace;

typedef struct Executor {
    Device *device;
    const Capabilities *capabilities;
    struct Plan *plan; /* room to plan kernels in */
    FILE *trace;       /* gets what each stage makes; may be NULL */
    bool tracks_cuts;  /* histories follow the writes that cut gradients too, for strict mode */
    bool playing;      /* it is running a gradient's program: see play.h */
    Intent intent;     /* of the statement that is running */
    struct Journal *journal; /* of the text or the capture that is open, or NULL; retained */
    struct CommandLog *log;  /* that gets the commands that run, or NULL */
    Progress *progress;      /* that loops report to */
    struct Tape *tape;       /* if set, commands go there and don't run yet; retained */
    const char *caller;      /* the public function that the application called, for messages */
    const TextPlace *place;  /* what the running formula is at */
    struct Profile *profile; /* or NULL; the context retains it */
} Executor;

clv_status executor_start(Executor *executor, Device *device);
void executor_finish(Executor *executor);

Storage *exec_new_storage(const Executor *executor, int64_t bytes);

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

/* Gives a chapter of the journal a copy of what an input held when the chapter began. The copy goes
 * on the tape that was open then, so the commands that write the input must not have run. */
struct Chapter;
struct Ghost;
clv_status exec_copy_start(Executor *executor, struct Chapter *chapter, struct Ghost *ghost);

#endif
