/* Computing the parts of a statement that go to memory, so that what is left fuses. */
#ifndef CLVIEW_EXEC_EVALUATION_H
#define CLVIEW_EXEC_EVALUATION_H

#include "exec/exec.h"
#include "plan/fusion.h"

typedef struct Evaluation {
    Executor *executor;
    Order order; /* down to the nodes that were in memory at the start */
    Steps steps;
    size_t done;    /* of the steps */
    bool delivered; /* the roots are already in their destinations */
} Evaluation;

/* Checks the roots, and lists the steps that compute their stored parts. Call evaluation_end
 * afterwards, even on failure. */
clv_status evaluation_begin(Evaluation *evaluation, Executor *executor, size_t count,
                            Node *const *roots);

/* Runs the steps before number `end`. */
clv_status evaluation_run(Evaluation *evaluation, size_t end);

/* Runs all that are left. If the statement is just `pair`, and its source is computed into memory
 * anyway, that may be its destination. `pair` may be NULL. */
clv_status evaluation_finish(Evaluation *evaluation, const Assignment *pair);

/* evaluation_begin and evaluation_finish, for one root. */
clv_status evaluation_prepare(Evaluation *evaluation, Executor *executor, Node *root);

/* Frees the temporaries. */
void evaluation_end(Evaluation *evaluation);

/* The nodes that generated kernels compute into memory: `out` is as for algorithms.h. */
clv_status compute_reduction(Executor *executor, const Node *node, Node *out);
clv_status compute_join(Executor *executor, const Node *node, Node *out);
clv_status compute_scatter(Executor *executor, const Node *node, Node *out);
clv_status compute_reinterpretation(Executor *executor, const Node *node, Node *out);

#endif
