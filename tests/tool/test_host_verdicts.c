/* How the tool tells a wrong result from a right one, and a gain from noise. */
#include "checks.h"
#include "support/support.h"
#include "timing.h"

#include <math.h>
#include <string.h>

static double hundreds(const Problem *p, int k) {
    (void)p;
    return 100 * k;
}

/* What the check of three values against 0, 100 and 200 has to say. */
static const char *verdict(clv_context *context, int count, const float *values) {
    static Note note;
    note.text[0] = '\0';
    const Check check = {.count = 3, .tolerance = 0.01, .element = hundreds};
    bool right =
        check_result(&check, NULL, clv_from_host(context, CLV_F32, CLV_DIMS(count), values), &note);
    ck_assert(right == !note.text[0]);
    return note.text;
}

START_TEST(a_result_must_be_whole_and_within_its_tolerance) {
    clv_context *context = clv_open(NULL);
    ck_assert_str_eq(verdict(context, 3, (float[]){0.005F, 100, 201}), "");
    ck_assert_str_eq(verdict(context, 3, (float[]){0, 100, 203}), "element 2 is 203, not 200");
    ck_assert(strstr(verdict(context, 3, (float[]){0, NAN, 200}), "element 1 is"));
    ck_assert(strstr(verdict(context, 2, (float[]){0, 100}), "has 2 elements"));
    ck_assert(strstr(verdict(context, 3, NULL), "NULL"));
    clv_close(context);
}
END_TEST

static Speedups steady(double speedup) {
    Speedups speedups;
    for (int round = 0; round < ROUNDS; round++)
        speedups.rounds[round] = speedup;
    return speedups;
}

START_TEST(a_winner_must_beat_noise_and_harm_no_case) {
    Outcome clear = judge_speedups((Speedups[]){steady(1.44), steady(1)}, 2);
    ck_assert(clear.wins && clear.rounds_won == ROUNDS && fabs(clear.speedup - 1.2) < 1e-9);
    ck_assert(!judge_speedups((Speedups[]){steady(1.02)}, 1).wins);
    ck_assert(!judge_speedups((Speedups[]){steady(2), steady(0.8)}, 2).wins);
    Speedups noisy = steady(1.5);
    noisy.rounds[4] = 0.99;
    Outcome lucky = judge_speedups(&noisy, 1);
    ck_assert(!lucky.wins && lucky.rounds_won == ROUNDS - 1);
}
END_TEST

HOST_TESTS(a_result_must_be_whole_and_within_its_tolerance,
           a_winner_must_beat_noise_and_harm_no_case)
