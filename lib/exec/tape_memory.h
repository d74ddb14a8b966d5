/* The memory of a tape's temporaries. Private to lib/exec.
 *
 * A tape allocates nothing when it runs. Each temporary gets memory as its statement is collected,
 * and those of later statements use that memory again. */
#ifndef CLVIEW_EXEC_TAPE_MEMORY_H
#define CLVIEW_EXEC_TAPE_MEMORY_H

#include "exec/tape.h"

/* Gives memory to the temporaries of a closed list, and removes the commands that would have
 * allocated and freed it. */
clv_status tape_place_temporaries(const Executor *executor, Tape *tape, Commands *commands);

#endif
