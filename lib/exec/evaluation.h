/* Computing the parts of a statement that go to memory, so that what is left fuses. */
#ifndef CLVIEW_EXEC_EVALUATION_H
#define CLVIEW_EXEC_EVALUATION_H

#include "exec/exec.h"
#include "plan/fusion.h"

typedef struct Evaluation {
    Executor *executor;
    Order order; /* down to the nodes that were in memory at the start */
    Steps steps;
    bool delivered; /* the one root is already in the destination that was offered */
} Evaluation;

/* Checks the roots and computes their stored parts. If a `destination` is offered for the one root,
 * and that root is computed into memory anyway, it may be computed there. Call evaluation_end
 * afterwards, even on failure. */
clv_status evaluation_begin(Evaluation *evaluation, Executor *executor, size_t count,
                            Node *const *roots, Node *destination);

/* Frees the temporaries. */
void evaluation_end(Evaluation *evaluation);

bool evaluation_reads(const Evaluation *evaluation, const Storage *storage);

/* The nodes that generated kernels compute into memory: `out` is as for algorithms.h. */
clv_status compute_reduction(Executor *executor, const Node *node, Node *out);
clv_status compute_join(Executor *executor, const Node *node, Node *out);
clv_status compute_scatter(Executor *executor, const Node *node, Node *out);

#endif
