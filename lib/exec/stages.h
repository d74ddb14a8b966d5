/* The stages that take a statement to its commands. They touch the device only to learn of
 * repeats in the index arrays that it writes through. */
#ifndef CLVIEW_EXEC_STAGES_H
#define CLVIEW_EXEC_STAGES_H

#include "command/commands.h"
#include "exec/exec.h"
#include "group/group.h"

/* The results that a statement leaves for later ones: each node, with where it will be. */
typedef LIST_OF(Assignment) Results;

/* What each stage made. It lives in the pool. */
typedef struct Compiled {
    Simplified simplified;
    Groups groups;
    Commands *commands;
    Results results;
} Compiled;

/* Refuses stale sources, read-only storage, and broadcast destinations unless it adds. */
clv_status compile_statement(Executor *executor, Writes writes, Compiled *compiled);

#endif
