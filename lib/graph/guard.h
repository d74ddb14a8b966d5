/* Arguments whose validity depends on values that only the device has. */
#ifndef CLVIEW_GRAPH_GUARD_H
#define CLVIEW_GRAPH_GUARD_H

#include "graph/node.h"

typedef struct Refusal {
    clv_status status;
    const char *message;
} Refusal;

/* Sets the error, and returns its status. */
clv_status refusal_raise(const Refusal *refusal);

/* `value`, unless any of the bools `faults` is true. A fault that the host knows is an error now.
 * Any other fails the statement that computes the result, which waits to find out. `value` is
 * copied, so it should be small. `refusal` is static. */
Node *node_guarded(Node *value, Node *faults, const Refusal *refusal);

#endif
