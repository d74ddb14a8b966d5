/* The properties that random views must have. Each function is one case for trials_run. */
#ifndef CLVIEW_TESTS_MODEL_TRIALS_H
#define CLVIEW_TESTS_MODEL_TRIALS_H

#include "support/model.h"

/* A view of an array or of an expression shows the model's elements. */
void trial_read(Trial *trial);

/* An assignment reads first, lets the last repeat win, and changes nothing else. */
void trial_assign(Trial *trial);
void trial_assign_many(Trial *trial);

/* `+=` is right, or is refused exactly when the view repeats an element. */
void trial_update(Trial *trial);

/* Accumulation adds every repeat. */
void trial_accumulate(Trial *trial);

/* An expression is refused once an element that it reads has been written. */
void trial_stale(Trial *trial);

/* A reduction over random axes of a view equals a loop over the model. */
void trial_reduce(Trial *trial);

#endif
