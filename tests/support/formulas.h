/* A formula and its answer, one to a line:
 *
 *     GIVES("arange(3) / 2", "float64 [0.0, 0.5, 1.0]");
 *     REFUSES("arange(3)[3]", CLV_ERR_INDEX, "length 3");
 *
 * Floats are written to 8 digits, and an empty array as its type and shape: "int64 (0, 3)". Each
 * check also fails if the formula leaves a handle behind. */
#ifndef CLVIEW_TESTS_FORMULAS_H
#define CLVIEW_TESTS_FORMULAS_H

#include "support.h"

void expect_answer(const char *file, int line, const char *text, const char *answer);
#define GIVES(text, answer) expect_answer(__FILE__, __LINE__, text, answer)

void expect_refusal(const char *file, int line, const char *text, clv_status status,
                    const char *words);
#define REFUSES(text, status, words) expect_refusal(__FILE__, __LINE__, text, status, words)

/* The formula is accepted, and computing its value fails. */
#define FAILS_ON_DEVICE(text, status, words) \
    EXPECT_ERROR(clv_copy(clv_formula(ctx, text, NULL, 0, NULL)), status, words)

#endif
