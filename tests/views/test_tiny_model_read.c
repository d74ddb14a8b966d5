/* Reading and reducing many small random views, against a plain C model. */
#include "support/model_trials.h"
#include "support/support.h"

enum { SIZE = 240 };

START_TEST(reads) {
    trials_run(trial_read, 84, SIZE);
}
END_TEST

START_TEST(reductions) {
    trials_run(trial_reduce, 84, SIZE);
}
END_TEST

DEVICE_TESTS(reads, reductions)
