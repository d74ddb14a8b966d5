/* Keeping the commands of a call as they run, so that a like call needs no planning.
 *
 * Between runs a log holds no array. Each run gives its commands the storages of that call's
 * arguments, and new ones in the place of those that the first call made. */
#ifndef CLVIEW_EXEC_RERUN_H
#define CLVIEW_EXEC_RERUN_H

#include "exec/exec.h"

/* A write into an argument. */
typedef struct LoggedWrite {
    size_t argument;
    const Map *map; /* retained */
    clv_dtype dtype;
    bool replaces; /* every element that it reaches */
} LoggedWrite;

typedef struct CommandLog {
    Object object;
    uint64_t epoch;
    bool spoilt; /* it can't be run: the host used a result, or there is too much to keep */
    size_t command_count;
    int64_t bytes;             /* that the call has allocated */
    struct Commands *commands; /* retained */
    size_t argument_count;
    Storage *const *arguments; /* until it is closed */
    LIST_OF(LoggedWrite) writes;
    LIST_OF(struct Reference) references;
    LIST_OF(int64_t) sizes; /* of the storages that each run allocates */
} CommandLog;

/* Starts a log, which gets all that the executor runs. The executor does not retain it. */
CommandLog *log_open(Executor *executor, size_t count, Storage *const *arguments);

/* Ends the executor's log. Unless it is spoilt, it can then be run. */
clv_status log_close(Executor *executor);

/* These do nothing without a log. The first takes commands that have just run. */
void log_commands(const Executor *executor, struct Commands *commands);
clv_status log_upload(const Executor *executor, const Node *node, const void *data);
clv_status log_write_of(const Executor *executor, const Node *written, bool replaces);
void log_allocation(const Executor *executor, int64_t bytes);
void log_spoil(const Executor *executor);

/* Runs it on other arguments of the same layout, and reports its writes. */
clv_status log_run(const Executor *executor, CommandLog *log, Storage *const *arguments);

#endif
