/* The nodes that hand-written kernels and CLBlast compute.
 *
 * Each function fills `out`, a stored node of the node's shape and type that is one-to-one and
 * shares no memory with the inputs. `out` is dense and aligned, except for compute_matmul. */
#ifndef CLVIEW_EXEC_ALGORITHMS_H
#define CLVIEW_EXEC_ALGORITHMS_H

#include "exec/exec.h"

clv_status compute_scan(Executor *executor, const Node *node, Node *out);
clv_status compute_argsort(Executor *executor, const Node *node, Node *out);
clv_status compute_search(Executor *executor, const Node *node, Node *out);
clv_status compute_matmul(Executor *executor, const Node *node, Node *out);

#endif
