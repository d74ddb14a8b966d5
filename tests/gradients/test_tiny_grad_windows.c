/* Gradients of contractions and of windows: their values, and that no windows are stored. */
#include "base/integer.h"
#include "base/text.h"
#include "support/differences.h"
#include "support/formulas.h"

#include <stdlib.h>
#include <string.h>

static clv_array *squares_of(clv_array *x, const void *text) {
    return clv_sum(clv_square(clv_formula(ctx, text, CLV_ARGS(x))));
}

START_TEST(derivatives_match_differences) {
    static const char *const texts[] = {
        "einsum('ii,i,i', x[:9].reshape(3, 3), x[9:], x[:3])",
        "correlate(x, x[:3])",
    };
    uint64_t state = 1;
    clv_array *x = random_vector(&state, 12, 0.5, 1.5);
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        expect_derivatives(squares_of, texts[k], x, k, texts[k]);
}
END_TEST

START_TEST(each_element_counts_its_windows) {
#define COUNTS(windows, answer) \
    GIVES("x = zeros(12); grad(sum(" windows "), x).astype(int8)", "int8 " answer)
    COUNTS("sliding_window_view(x, 3)[::-2]", "[0, 1, 1, 2, 1, 2, 1, 2, 1, 2, 1, 1]");
    COUNTS("sliding_window_view(sliding_window_view(x, 3), 2, 0)",
           "[1, 3, 5, 6, 6, 6, 6, 6, 6, 5, 3, 1]");
    COUNTS("sliding_window_view(pad(x, 1, 'edge'), 3)", "[3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]");
    /* Both the step and the spacing are above 1, and the windows overlap. */
    GIVES("x = zeros(14); grad(sum(sliding_window_view(x, 7)[::2, ::3]), x).astype(int8)",
          "int8 [1, 0, 1, 1, 1, 1, 2, 1, 1, 1, 1, 0, 1, 0]");
}
END_TEST

START_TEST(unused_windows_hide_their_nans) {
    GIVES("x = array([-1., 1, 1, 1, 1]); y = sum(sliding_window_view(sqrt(x), 2) * [2, 4], 1)\n"
          "grad(sum(where(arange(4) > 0, y, 0)), x)",
          "float64 [0.0, 1.0, 3.0, 3.0, 2.0]");
}
END_TEST

/* The plan for the gradient by `x` has no scatter, and no temporary of three times its size. */
static void expect_gather(clv_dtype dtype, const char *layer) {
    clv_array *x = clv_zeros(ctx, dtype, CLV_DIMS(4, 4, 64, 64)), *out = clv_zeros_like(x);
    clv_array *K = clv_zeros(ctx, dtype, CLV_DIMS(4, 4, 7, 7));
    Text text = {0};
    text_format(&text, "out = grad(sum(square(%s)), x)", layer);
    char *plan = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&plan, &size);
    EXPECT_OK(clv_explain_formula(ctx, text_string(&text), CLV_ARGS(x, K, out), stream));
    fclose(stream);
    ck_assert_msg(!strstr(plan, "scatter"), "%s scatters", layer);
    for (const char *line = plan; (line = strstr(line, "\ntemporary ")); line++)
        ck_assert_msg(strtol(strstr(line, "), ") + 3, NULL, 10) < 3L * 4 * 4 * 4 * 64 * 64,
                      "%s stores%.99s", layer, line);
    free(plan);
}

#define WINDOWS "sliding_window_view(x, (7, 7), (2, 3))"
#define LAYER(windows) "einsum('nchwij,ocij->nohw', " windows ", K)"

START_TEST(no_windows_are_stored) {
    expect_gather(CLV_F32, LAYER(WINDOWS));
    expect_gather(CLV_F32, "maximum(" LAYER(WINDOWS "[:, :, ::2, ::2]") ", 0)");
    expect_gather(CLV_F32, LAYER(WINDOWS) ".reshape(4, 4, 29, 2, 29, 2).max((3, 5))");
    expect_gather(CLV_F16, "maximum(" LAYER(WINDOWS) ", 0)");
    expect_gather(CLV_F32, "tensordot(" WINDOWS ", K, ([1, 4, 5], [1, 2, 3]))");
    expect_gather(CLV_F32, LAYER("sliding_window_view(x * x, (7, 7), (2, 3))"));
    expect_gather(CLV_F32, "mean(" WINDOWS ", (4, 5))");
    expect_gather(CLV_F32, "max(" WINDOWS "[:, :, ::2, ::2], (4, 5))");
}
END_TEST

DEVICE_TESTS(derivatives_match_differences, each_element_counts_its_windows,
             unused_windows_hide_their_nans, no_windows_are_stored)
