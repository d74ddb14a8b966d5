/* The kernels of groups that assign. Private to lib/command. */
#ifndef CLVIEW_COMMAND_ASSIGN_H
#define CLVIEW_COMMAND_ASSIGN_H

#include "base/hash.h"
#include "command/commands.h"
#include "group/group.h"

/* The memory that the statement's final kernels write, as far as they are recorded. Starts as {0}.
 */
typedef struct Written {
    Numbering *storages;
    LIST_OF(Interval *) footprints; /* for each of those */
} Written;

clv_status written_add(Written *written, const Group *group);

/* `written` is NULL unless the group is final. */
clv_status record_kernel_group(Recorder *recorder, const Group *group, const Written *written);

#endif
