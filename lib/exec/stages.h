/* The stages that take a statement to its commands. None of them touches a device. */
#ifndef CLVIEW_EXEC_STAGES_H
#define CLVIEW_EXEC_STAGES_H

#include "command/commands.h"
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

typedef struct Compiler {
    const Capabilities *capabilities;
    Plan *plan;
    FILE *trace; /* gets what each stage makes; may be NULL */
} Compiler;

/* Refuses stale sources, read-only storage, and broadcast destinations unless it adds. */
clv_status compile_statement(const Compiler *compiler, Writes writes, Compiled *compiled);

#endif
