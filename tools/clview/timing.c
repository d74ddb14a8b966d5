#include "timing.h"

#include "os/os.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 9, MOST_REPEATS = 1000 };

#define SAMPLE_SECONDS 0.01 /* far longer than a wait for the device takes */
#define CASE_SECONDS 0.5    /* after which the fewest samples will do */
#define LEAST_GAIN 1.03
#define WORST_LOSS 0.9

bool timer_sample(const Timer *timer, double *seconds, Note *note) {
    double start = os_seconds();
    for (int k = 0; k < timer->repeats; k++)
        if (!timer->step(timer->data, note))
            return false;
    if (clv_sync(timer->ctx) != CLV_OK)
        return note_library(note);
    *seconds = fmax(os_seconds() - start, 1e-9) / timer->repeats;
    return true;
}

bool timer_start(Timer *timer, Note *note) {
    double seconds = 0;
    timer->repeats = 1;
    if (!timer_sample(timer, &seconds, note))
        return false;
    timer->repeats = (int)fmin(ceil(SAMPLE_SECONDS / seconds), MOST_REPEATS);
    return true;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void sort_numbers(double *numbers, int count) {
    qsort(numbers, (size_t)count, sizeof *numbers, compare_numbers);
}

/* Reorders them. */
static double median(double *numbers, int count) {
    sort_numbers(numbers, count);
    return numbers[count / 2];
}

bool timer_median(const Timer *timer, double *seconds, Note *note) {
    double samples[MOST_SAMPLES], end = os_seconds() + CASE_SECONDS;
    int count = 0;
    while (count < FEWEST_SAMPLES || (count < MOST_SAMPLES && os_seconds() < end))
        if (!timer_sample(timer, &samples[count++], note))
            return false;
    *seconds = median(samples, count);
    return true;
}

/* A candidate must be faster in every round, which luck manages once in 512 tries. Its gain must
 * also be worth having, and must not come at a high cost to any one case. */
Outcome judge_speedups(const Speedups *cases, int count) {
    Outcome outcome = {.wins = true};
    double overall[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        overall[round] = 1;
        for (int k = 0; k < count; k++)
            overall[round] *= pow(cases[k].rounds[round], 1.0 / count);
        outcome.rounds_won += overall[round] > 1;
    }
    for (int k = 0; k < count; k++) {
        Speedups one = cases[k];
        outcome.wins = outcome.wins && median(one.rounds, ROUNDS) >= WORST_LOSS;
    }
    outcome.speedup = median(overall, ROUNDS);
    outcome.wins = outcome.wins && outcome.rounds_won == ROUNDS && outcome.speedup >= LEAST_GAIN;
    return outcome;
}
