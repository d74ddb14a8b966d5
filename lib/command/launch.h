/* Recording generated kernels. Private to lib/command. */
#ifndef CLVIEW_COMMAND_LAUNCH_H
#define CLVIEW_COMMAND_LAUNCH_H

#include "command/commands.h"

/* Plans work that must fit one kernel. */
clv_status plan_work(Recorder *recorder, const Work *work);

/* Records the kernel that was planned last: next, or among the statement's final writes. */
clv_status record_launch(Recorder *recorder);
clv_status record_final_launch(Recorder *recorder);

/* These take a source that fuses into one kernel, and a destination that it does not read. */
clv_status record_store(Recorder *recorder, Node *destination, Node *source);
clv_status record_zeros(Recorder *recorder, Node *destination);
Node *record_copy(Recorder *recorder, Node *source, const char *reason);

/* The node as a stored one, if it is in memory or is a view of what is. Else the node itself. */
Node *seen_in_memory(Node *node);

/* A stored node with the value of `node`, dense and aligned to its type: a copy only if need be. */
Node *record_dense(Recorder *recorder, Node *node);

#endif
