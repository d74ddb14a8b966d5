/* Products of matrices, checked against plain loops. */
#ifndef CLVIEW_TESTS_PRODUCTS_H
#define CLVIEW_TESTS_PRODUCTS_H

#include <clview/clview.h>
#include <complex.h>

/* Small ones, so that every product is exact. */
clv_array *whole_numbers(clv_dtype dtype, int rank, const int64_t *dims);
#define FILLED(...) whole_numbers(CLV_F32, CLV_DIMS(__VA_ARGS__))

clv_array *formula_of(clv_array *a, const char *text);

/* They last until the end of the test. */
const double complex *values_on_host(clv_array *a);

/* Assigns a @ b to `c` and compares with plain loops. Returns the bytes of temporaries. */
int64_t check_product(clv_array *c, clv_array *a, clv_array *b);

#endif
