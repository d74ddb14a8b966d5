/* A few random views that span many blocks and groups, against a plain C model. */
#include "support/model_trials.h"
#include "support/support.h"

enum { SIZE = 150000 };

START_TEST(reads) {
    trials_run(trial_read, 4, SIZE);
}
END_TEST

START_TEST(reductions) {
    trials_run(trial_reduce, 4, SIZE);
}
END_TEST

START_TEST(assignments) {
    trials_run(trial_assign, 4, SIZE);
}
END_TEST

START_TEST(several_outputs) {
    trials_run(trial_assign_many, 2, SIZE);
}
END_TEST

START_TEST(accumulations) {
    trials_run(trial_accumulate, 4, SIZE);
}
END_TEST

DEVICE_TESTS(reads, reductions, assignments, several_outputs, accumulations)
