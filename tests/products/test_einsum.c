/* Contractions with too many terms for Oclgrind. */
#include "support/formulas.h"

START_TEST(a_pair_may_have_more_indices_than_an_array_has_axes) {
    GIVES("u = arange(2048).reshape((2,) * 11)\n"
          "einsum('abcdefghijk,kjihlmnopqr->rabcdefglmnopq', u, u).ravel()[8192 + 129]",
          "int64 625000");
}
END_TEST

DEVICE_TESTS(a_pair_may_have_more_indices_than_an_array_has_axes)
