/* The kernels of groups that assign. Private to lib/command. */
#ifndef CLVIEW_COMMAND_ASSIGN_H
#define CLVIEW_COMMAND_ASSIGN_H

#include "base/hash.h"
#include "command/commands.h"
#include "group/group.h"

/* What the final groups recorded so far write. Zeroed, it stands for nothing. */
typedef struct Written {
    Numbering *storages;
    LIST_OF(Interval *) footprints; /* for each of those */
} Written;

clv_status written_add(Written *written, const Group *group);

/* `written` is NULL unless the group is final. */
clv_status record_kernel_group(Recorder *recorder, const Group *group, const Written *written);

#endif
