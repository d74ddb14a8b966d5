/* Reductions over segments, sparse products, and the extremes of repeated elements. */
#include "api/assign.h"
#include "api/call.h"
#include "formula/functions.h"

typedef clv_array *ReduceAt(clv_array *a, int axis, clv_array *indices);

/* A sum or product of narrow integers comes out wider. Converting it afterwards wraps to the same
 * value as computing in `dtype` would. */
static Datum reduce_at(ReduceAt *function, const Argument *a) {
    if (!has_axis(&a[2]))
        return FAILED_DATUM;
    return datum_of(
        converted(function(converted(a[0].array, &a[3]), a[2].axis, a[1].array), &a[3]));
}

static Datum add_reduceat(const Invocation *call, const Argument *a) {
    (void)call;
    return reduce_at(clv_add_reduceat, a);
}

static Datum multiply_reduceat(const Invocation *call, const Argument *a) {
    (void)call;
    return reduce_at(clv_multiply_reduceat, a);
}

static Datum minimum_reduceat(const Invocation *call, const Argument *a) {
    (void)call;
    return reduce_at(clv_minimum_reduceat, a);
}

static Datum maximum_reduceat(const Invocation *call, const Argument *a) {
    (void)call;
    return reduce_at(clv_maximum_reduceat, a);
}

static Datum csr_matmul(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_csr_matmul(a[0].array, a[1].array, a[2].array, a[3].array));
}

static Datum csr_transposed_matmul(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(
        clv_csr_transposed_matmul(a[0].array, a[1].array, a[2].array, a[3].integer, a[4].array));
}

static Datum sparse_matmul(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_sparse_matmul(a[0].array, a[1].array, a[2].flag));
}

static Datum extreme_at(const Invocation *call, const Argument *a) {
    if (datum_is_sequence(a[0].datum) || !clv_is_stored(a[0].array))
        return error_datum(CLV_ERR_READ_ONLY,
                           "%s needs a stored array or a view of one; make one with copy(...)",
                           call->function->name);
    Reduction reduction = call->function == &minimum_at_function ? REDUCE_MIN : REDUCE_MAX;
    return keep_extremes(reduction, a[0].array, a[1].array, call->explanation)
               ? FAILED_DATUM
               : (Datum){.kind = DATUM_NONE};
}

#define REDUCEAT                                                                 \
    REQUIRED(array, ARRAY), REQUIRED(indices, INDICES), OPTIONAL(axis, AXIS, 0), \
        OPTIONAL(dtype, DTYPE, 0)
#define CSR REQUIRED(data, ARRAY), REQUIRED(indices, INDICES), REQUIRED(indptr, INDICES)

/* clang-format off */
const Function segment_functions[] = {
    {"add.reduceat", add_reduceat, {REDUCEAT}, {0}},
    {"multiply.reduceat", multiply_reduceat, {REDUCEAT}, {0}},
    {"minimum.reduceat", minimum_reduceat, {REDUCEAT}, {0}},
    {"maximum.reduceat", maximum_reduceat, {REDUCEAT}, {0}},
    {"csr_matmul", csr_matmul, {CSR, REQUIRED(x, ARRAY)}, {0}},
    {"csr_transposed_matmul", csr_transposed_matmul, {CSR, REQUIRED(columns, INTEGER), REQUIRED(x, ARRAY)}, {0}},
    {"sparse_matmul", sparse_matmul,
     {REQUIRED(matrix, ARRAY), REQUIRED(x, ARRAY), OPTIONAL(transposed, FLAG, false)}, {0}},
    {0},
};

const Function minimum_at_function = {"minimum.at", extreme_at, {REQUIRED(a, ARRAY), REQUIRED(b, ARRAY)}, {0}};
const Function maximum_at_function = {"maximum.at", extreme_at, {REQUIRED(a, ARRAY), REQUIRED(b, ARRAY)}, {0}};
/* clang-format on */
