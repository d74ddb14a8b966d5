/* A guard checks an argument whose values only the device has, such as weights that must not sum to
 * zero. It passes a value on, and fails the statement if the check does. */
#ifndef CLVIEW_GRAPH_GUARD_H
#define CLVIEW_GRAPH_GUARD_H

#include "graph/node.h"

typedef struct Refusal {
    clv_status status;
    const char *message;
} Refusal;

/* Sets the error, and returns its status. */
clv_status refusal_raise(const Refusal *refusal);

/* `value`, unless any of the bools `faults` is true. If the host knows of a fault, it is an error
 * now. Otherwise the statement that computes the result waits for the check, and fails then.
 * `value` is copied, so it should be small. `refusal` must have static storage. */
Node *node_guarded(Node *value, Node *faults, const Refusal *refusal);

#endif
