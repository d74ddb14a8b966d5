/* Assigning to many small random views, against a plain C model. */
#include "support/model_trials.h"
#include "support/support.h"

enum { SIZE = 240 };

START_TEST(assignments) {
    trials_run(trial_assign, 84, SIZE);
}
END_TEST

START_TEST(several_outputs) {
    trials_run(trial_assign_many, 28, SIZE);
}
END_TEST

DEVICE_TESTS(assignments, several_outputs)
