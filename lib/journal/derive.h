/* From a recorded program to one that computes a derivative of its result. The passes are:
 *
 *   extremes.c     minimum.at and maximum.at become plain statements
 *   entries.c      a variable that was partly overwritten gets a stand-in
 *   activity.c     finds which ghosts depend on the variables
 *   tangents.c     forward mode: each statement computes its tangent too
 *   reverse.c      reverse mode: the steps from last to first, each statement by adjoint.c
 *   saving.c       a second forward run saves the values that the backward one reads
 *   checkpoints.c  past a budget of memory, it does so for one segment at a time
 *   liveness.c     drops whatever no result needs, and finds where memory can be freed
 *
 * Values that the first run left in place are read from there (settled.c), so a second run may not
 * be needed. */
#ifndef CLVIEW_JOURNAL_DERIVE_H
#define CLVIEW_JOURNAL_DERIVE_H

#include "grad/grad.h"
#include "journal/journal.h"

/* A request for derivatives, with room for the answers. */
typedef struct Question {
    Node *output;
    Node *seed;    /* its cotangent; or NULL, for forward mode */
    Node *tangent; /* what forward mode finds for the output, or NULL if nothing flows there */
    size_t count;
    Gradient *gradients;     /* as for grad_backward or grad_forward; no variable is a load */
    const uint64_t *entered; /* for each, the epoch of its earliest way through memory, or 0 */
    int64_t budget;          /* the most bytes to spend on saved values */
} Question;

/* The question's nodes are on real storages. Its answers are loads of ghosts, which the returned
 * program writes. */
Steps *derive_program(const Chapter *chapter, Question *question);

#endif
