/* The commands around a kernel in which a user's function reads arrays at indices of its own. Both
 * do nothing for any other kernel. */
#ifndef CLVIEW_COMMAND_INDEX_CHECK_H
#define CLVIEW_COMMAND_INDEX_CHECK_H

#include "command/commands.h"

/* Empties the record of faults of the kernel planned last. */
clv_status index_check_start(Recorder *recorder);

/* Adds to the chain that holds that kernel a wait for the record, which fails if it was filled. */
clv_status index_check_finish(const Plan *plan, Chain *chain);

#endif
