/* From a program that has run to a program that computes a derivative of its result.
 *
 *   extremes.c     minimum.at and maximum.at become plain statements
 *   entries.c      a variable that was written in part gets a stand-in
 *   activity.c     finds which ghosts depend on the variables
 *   tangents.c     forward mode: each statement computes its tangent too
 *   reverse.c      reverse mode: each statement and loop, backwards, from adjoint.c
 *   saving.c       a second forward run saves what the backward one reads
 *   checkpoints.c  past a budget, it does so for one segment at a time
 *   liveness.c     drops whatever no result needs, and finds where memory can be freed
 *
 * What still has its final contents is read where it lies, so a second run may not be needed. */
#ifndef CLVIEW_JOURNAL_DERIVE_H
#define CLVIEW_JOURNAL_DERIVE_H

#include "grad/grad.h"
#include "journal/journal.h"

typedef struct Question {
    Node *output;
    Node *seed;    /* its cotangent; or NULL, for forward mode */
    Node *tangent; /* what forward mode finds for the output, or NULL if nothing flows there */
    size_t count;
    Gradient *gradients;     /* as for grad_backward or grad_forward; no variable is a load */
    const uint64_t *entered; /* for each, the epoch of its earliest way through memory, or 0 */
    int64_t budget;          /* of bytes, for what is saved */
} Question;

/* The nodes that it is given are on real storages. Its answers are loads of the ghosts that the
 * program writes. */
Steps *derive_program(const Chapter *chapter, Question *question);

#endif
