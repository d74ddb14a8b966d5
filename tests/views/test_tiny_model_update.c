/* Adding to many small random views, against a plain C model. */
#include "support/model_trials.h"
#include "support/support.h"

enum { SIZE = 240 };

START_TEST(updates) {
    trials_run(trial_update, 28, SIZE);
}
END_TEST

START_TEST(accumulations) {
    trials_run(trial_accumulate, 56, SIZE);
}
END_TEST

START_TEST(stale_expressions) {
    trials_run(trial_stale, 28, SIZE);
}
END_TEST

DEVICE_TESTS(updates, accumulations, stale_expressions)
