/* numpy.linalg: solves, determinants, factors and norms. */
#include "api/check.h"
#include "api/linalg.h"
#include "formula/functions.h"

#include <math.h>

static Datum tuple_unless(clv_status status, size_t count, clv_array *const *arrays) {
    return status ? FAILED_DATUM : datum_tuple_of(count, arrays);
}

static Datum solve_triangular(const Invocation *call, const Argument *a) {
    (void)call;
    static const char *const letters[] = {"N", "T", "C", NULL};
    const Datum *trans = a[2].datum;
    bool numbered = trans && datum_is_integer(trans) && trans->integer >= 0 && trans->integer <= 2;
    int way = numbered ? (int)trans->integer : choose_word(&a[2], "trans", letters);
    if (way < 0)
        return FAILED_DATUM;
    unsigned flags =
        (way > 0 ? CLV_TRIANGULAR_TRANSPOSED : 0U) | (way > 1 ? CLV_TRIANGULAR_CONJUGATED : 0U) |
        (a[3].flag ? CLV_TRIANGULAR_LOWER : 0U) | (a[4].flag ? CLV_TRIANGULAR_UNIT : 0U);
    return datum_of(clv_solve_triangular(a[0].array, a[1].array, flags));
}

static Datum slogdet(const Invocation *call, const Argument *a) {
    (void)call;
    clv_array *results[2];
    return tuple_unless(clv_slogdet(a[0].array, &results[0], &results[1]), 2, results);
}

static Datum cholesky(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_cholesky(a[0].array, a[1].flag));
}

static Datum qr(const Invocation *call, const Argument *a) {
    (void)call;
    enum { R_ALONE = CLV_QR_COMPLETE + 1 };
    static const char *const modes[] = {
        [CLV_QR_REDUCED] = "reduced", [CLV_QR_COMPLETE] = "complete", [R_ALONE] = "r", NULL};
    int mode = choose_word(&a[1], "mode", modes);
    clv_array *results[2];
    if (mode < 0)
        return FAILED_DATUM;
    if (mode == R_ALONE)
        return datum_of(clv_qr(a[0].array, CLV_QR_REDUCED, NULL, results) ? NULL : results[0]);
    return tuple_unless(clv_qr(a[0].array, (clv_qr_mode)mode, &results[0], &results[1]), 2,
                        results);
}

/* In NumPy a negative rcond means the machine's precision. The rank is always tested against that,
 * so 0 has the same effect. */
static Datum lstsq(const Invocation *call, const Argument *a) {
    (void)call;
    double rcond = a[2].datum && a[2].real < 0 ? 0 : a[2].real;
    clv_array *results[FIT_RESULTS];
    return tuple_unless(handles_lstsq(a[0].array, a[1].array, rcond, FIT_RESULTS, results),
                        FIT_RESULTS, results);
}

static Datum matrix_power(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_matrix_power(a[0].array, a[1].integer));
}

static clv_status choose_norm(const Argument *ord, clv_matrix_norm_kind *kind) {
    static const char *const words[] = {"fro", "f", "nuc", NULL};
    double order = 0;
    *kind = CLV_NORM_FROBENIUS;
    bool spelt = !ord->datum || ord->datum->kind == DATUM_STRING;
    int word = spelt ? choose_word(ord, "ord", words) : -1;
    if (word == 0 || word == 1)
        return CLV_OK;
    if (!spelt)
        TRY(datum_to_double(ord->datum, "ord", &order));
    if (fabs(order) != 1 && !isinf(order))
        return error_set(
            CLV_ERR_ARGUMENT, "%sthe ord of a matrix norm is 'fro', 1, -1, inf or -inf",
            word == 2 || fabs(order) == 2 ? "this norm would take an SVD, which is not supported; "
                                          : "");
    if (isinf(order))
        *kind = order > 0 ? CLV_NORM_MAX_ROW : CLV_NORM_MIN_ROW;
    else
        *kind = order > 0 ? CLV_NORM_MAX_COLUMN : CLV_NORM_MIN_COLUMN;
    return CLV_OK;
}

static Datum norm_along(clv_array *x, const Argument *ord, const int64_t *axes, bool keepdims) {
    clv_matrix_norm_kind kind;
    int row_axis, column_axis;
    if (choose_norm(ord, &kind) || check_axis(axes[0], clv_rank(x), &row_axis) ||
        check_axis(axes[1], clv_rank(x), &column_axis))
        return FAILED_DATUM;
    return datum_of(clv_matrix_norm(x, row_axis, column_axis, keepdims, kind));
}

static const int64_t LAST_TWO[] = {-2, -1};

static Datum matrix_norm(const Invocation *call, const Argument *a) {
    (void)call;
    return norm_along(a[0].array, &a[2], LAST_TWO, a[1].flag);
}

static Datum norm(const Invocation *call, const Argument *a) {
    (void)call;
    if (!a[1].datum)
        return datum_of(clv_norm_axes(a[0].array, a[2].count, a[2].integers, a[3].flag));
    int count = a[2].datum ? a[2].count : clv_rank(a[0].array);
    if (count == 2)
        return norm_along(a[0].array, &a[1], a[2].datum ? a[2].integers : LAST_TWO, a[3].flag);
    if (count != 1)
        return error_datum(CLV_ERR_ARGUMENT, "with ord, norm takes one axis, or two for a matrix "
                                             "norm; see vector_norm");
    double order;
    if (datum_to_double(a[1].datum, "ord", &order))
        return FAILED_DATUM;
    return datum_of(clv_vector_norm(a[0].array, a[2].count, a[2].integers, a[3].flag, order));
}

#define A REQUIRED(a, ARRAY)
#define B REQUIRED(b, ARRAY)

/* clang-format off */
const Function linalg_functions[] = {
    {"solve", apply_binary, {A, B}, {.binary = clv_solve}},
    {"inv", apply_unary, {A}, {.unary = clv_inv}},
    {"solve_triangular", solve_triangular,
     {A, B, OPTIONAL(trans, DATUM, 0), OPTIONAL(lower, FLAG, false),
      OPTIONAL(unit_diagonal, FLAG, false), KEYWORD(check_finite, FLAG, true)}, {0}},
    {"det", apply_unary, {A}, {.unary = clv_det}},
    {"slogdet", slogdet, {A}, {0}},
    {"cholesky", cholesky, {A, KEYWORD(upper, FLAG, false)}, {0}},
    {"qr", qr, {A, OPTIONAL(mode, DATUM, 0)}, {0}},
    {"lstsq", lstsq, {A, B, OPTIONAL(rcond, REAL, -1)}, {0}},
    {"matrix_power", matrix_power, {A, REQUIRED(n, INTEGER)}, {0}},
    {"matrix_norm", matrix_norm,
     {REQUIRED(x, ARRAY), KEYWORD(keepdims, FLAG, false), KEYWORD(ord, DATUM, 0)}, {0}},
    {"norm", norm,
     {A, OPTIONAL(ord, DATUM, 0), OPTIONAL(axis, INTEGERS, 0), OPTIONAL(keepdims, FLAG, false)}, {0}},
    {0},
};
/* clang-format on */
