/* Timing work on a device, and telling a gain from noise. */
#ifndef CLVIEW_TOOL_TIMING_H
#define CLVIEW_TOOL_TIMING_H

#include "problem.h"

/* It starts with its first three members set. */
typedef struct Timer {
    clv_context *ctx;
    bool (*step)(const void *data, Note *note); /* enqueues the work once */
    const void *data;
    int repeats; /* of the step in one sample */
} Timer;

/* Makes one step, to find how many a sample needs. */
bool timer_start(Timer *timer, Note *note);

/* Each gives the seconds of one step: in one sample, and in the median of several. */
bool timer_sample(const Timer *timer, double *seconds, Note *note);
bool timer_median(const Timer *timer, double *seconds, Note *note);

void sort_numbers(double *numbers, int count);

enum { ROUNDS = 9 };

/* How many times as fast as the default a candidate was on one case, in each round. */
typedef struct Speedups {
    double rounds[ROUNDS];
} Speedups;

typedef struct Outcome {
    double speedup; /* over all the cases, in the median round */
    int rounds_won;
    bool wins;
} Outcome;

Outcome judge_speedups(const Speedups *cases, int count);

#endif
