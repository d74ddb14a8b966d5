/* The shape of a statement's kernels, read from its explanation. Nothing here is launched. */
#include "base/object.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

/* X and Y are float32 matrices of `side` by `side`. The test's pool owns the result. */
static const char *explain(const char *text, int64_t side) {
    clv_array *X = clv_empty(ctx, CLV_F32, CLV_DIMS(side, side)), *Y = clv_empty_like(X);
    clv_array *a = clv_num(ctx, (double)side);
    char *written = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&written, &bytes);
    EXPECT_OK(clv_explain_formula(ctx, text, CLV_ARGS(X, Y, a), stream));
    fclose(stream);
    char *kept = memcpy(pool_array(bytes + 1, 1), written, bytes);
    free(written);
    return kept;
}

static void expect_words(const char *text, const char *words) {
    const char *explanation = explain(text, 256);
    ck_assert_msg(strstr(explanation, words), "no '%s' in: %.400s", words, explanation);
}

START_TEST(axes_are_ordered_and_joined) {
    expect_words("Y = a * X", "as loops (65536,)");
    expect_words("Y.T[...] = X.T", "as loops (65536,)");
    expect_words("Y[:, :100] = X[:, 1:101]", "as loops (256, 100)");
    expect_words("Y[:, :100].T[...] = X[:, 1:101].T", "as loops (256, 100)");
    expect_words("Y = a * X", "32-bit indices");
}
END_TEST

START_TEST(a_loop_is_split_where_a_reshape_wraps) {
    expect_words("Y = X.reshape(32, 32, 64).transpose(1, 0, 2).reshape(256, 256)",
                 "as loops (32, 32, 64)");
}
END_TEST

START_TEST(only_a_real_overlap_costs_a_temporary) {
    expect_words("X += X * a", "1 kernel, 0 temporaries");
    expect_words("X[::2] = X[1::2]", "1 kernel, 0 temporaries");
    expect_words("X[:100] = X[100:200]", "1 kernel, 0 temporaries");
    expect_words("X[1:] = X[:-1]", "2 kernels, 1 temporary");
}
END_TEST

static void expect_one_source(const char *first, int64_t side, const char *second, int64_t other) {
    const char *a = strstr(explain(first, side), "#pragma");
    const char *b = strstr(explain(second, other), "#pragma");
    size_t length = (size_t)(strstr(a, "total:") - a);
    ck_assert_msg(strncmp(a, b, length) == 0, "%s and %s have two kernels", first, second);
}

START_TEST(sizes_and_scalars_are_not_in_the_source) {
    expect_one_source("Y = a * X + 1", 3, "Y = a * X + 7", 500);
    expect_one_source("Y[1:] = X[:-1] * X[0]", 16, "Y[3:] = X[:-3] * X[2]", 400);
    expect_one_source("Y[:, :8] = X[:, 2:18:2]", 20, "Y[:, :8] = X[:, 1:][:, 1:][:, ::2][:, :8]",
                      20);
}
END_TEST

DEVICE_TESTS(axes_are_ordered_and_joined, a_loop_is_split_where_a_reshape_wraps,
             only_a_real_overlap_costs_a_temporary, sizes_and_scalars_are_not_in_the_source)
