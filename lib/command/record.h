/* From groups to commands.
 *
 *   assign.c       assignments, their hazards, and the rows that are reduced with them
 *   reduce.c       reductions
 *   accumulate.c   additions to elements that may repeat
 *   algorithms.h   scans, sorts, searches and products */
#ifndef CLVIEW_COMMAND_RECORD_H
#define CLVIEW_COMMAND_RECORD_H

#include "command/commands.h"
#include "group/group.h"

clv_status record_groups(Recorder *recorder, const Groups *groups);

#endif
