/* Running a derived program. Each ghost gets memory, and each loop's body is planned once. */
#ifndef CLVIEW_EXEC_PLAY_H
#define CLVIEW_EXEC_PLAY_H

#include "exec/exec.h"
#include "journal/journal.h"

/* `chapter` is the one that it was derived from, or NULL. Each result, a node on a ghost, becomes
 * the same node on the memory that holds it. */
clv_status exec_play(Executor *executor, Chapter *chapter, const Steps *program, size_t count,
                     Node **results);

#endif
