/* The common ones are reductions and scans by other names. The rest are compositions: about
 * log2(n) elementwise steps if the function is associative, and n if it is not. */
#include "formula/ufuncs.h"

#include "api/call.h"
#include "api/check.h"
#include "base/integer.h"
#include "formula/builtins.h"
#include "formula/reduce_where.h"
#include "graph/sequence.h"

#include <math.h>
#include <string.h>

typedef struct Associative {
    const char *name;
    const char *reduction, *scan; /* the functions that do the same, or NULL */
    double identity;              /* NaN if it has none */
} Associative;

static const Associative associatives[] = {
    {"add", "sum", "cumsum", 0},
    {"multiply", "prod", "cumprod", 1},
    {"maximum", "max", NULL, NAN},
    {"minimum", "min", NULL, NAN},
    {"logical_and", "all", NULL, 1},
    {"logical_or", "any", NULL, 0},
    {"logical_xor", NULL, NULL, 0},
    {"bitwise_and", NULL, NULL, -1},
    {"bitwise_or", NULL, NULL, 0},
    {"bitwise_xor", NULL, NULL, 0},
    {"fmax", NULL, NULL, NAN},
    {"fmin", NULL, NULL, NAN},
    {"hypot", NULL, NULL, 0},
    {"gcd", NULL, NULL, 0},
    {"lcm", NULL, NULL, NAN},
    {"logaddexp", NULL, NULL, -INFINITY},
    {"logaddexp2", NULL, NULL, -INFINITY},
};

static const Associative *find_associative(Op op) {
    for (size_t k = 0; k < COUNT_OF(associatives); k++)
        if (op_find(associatives[k].name, strlen(associatives[k].name)) == op)
            return &associatives[k];
    return NULL;
}

/* A row of the table, extended with what its `apply` needs. That gets a pointer to `function`, and
 * casts it back. */
typedef struct MethodRow {
    Function function;
    Op op;
    Keywords *keywords;
} MethodRow;

static clv_array *combine(Op op, clv_array *a, clv_array *b) {
    return handles_apply_op(op, (clv_array *[]){a, b});
}

/* Keeps a step from being computed again by each of the steps after it. */
static clv_array *computed_once(clv_array *a) {
    CALL(call);
    return call_begin_on(&call, a)
               ? call_return_node(&call, node_store(node_strong(handle_node(a))))
               : NULL;
}

static clv_array *rows(clv_array *a, int64_t start, int64_t stop) {
    return clv_slice(a, 0, start, stop, 1);
}

static clv_array *join_rows(clv_array *a, clv_array *b) {
    return clv_concatenate(2, (clv_array *[]){a, b}, 0);
}

/* `a` in the type that the function gives for two of its elements. */
static clv_array *in_result_type(Op op, clv_array *a, const Argument *dtype) {
    a = converted(a, dtype);
    clv_array *result = combine(op, a, a);
    if (result && ops[op].operands == OPERANDS_COMPARED && clv_dtype_of(a) != CLV_BOOL)
        return error_null(CLV_ERR_TYPE, "%s gives bools, so it can only run along bools",
                          ops[op].name);
    return result ? clv_astype(a, clv_dtype_of(result)) : NULL;
}

/* The running results along axis 0, which is not empty; or the last of them alone. */
static clv_array *run_in_order(Op op, clv_array *a, bool all) {
    int64_t length = clv_dim(a, 0);
    if (length > MAX_UNROLLED_LENGTH)
        return error_null(CLV_ERR_LIMIT,
                          "%s depends on the order, so it is unrolled, and the axis is "
                          "longer than the limit of %d; write a loop",
                          ops[op].name, MAX_UNROLLED_LENGTH);
    clv_array **results = pool_array((size_t)length, sizeof *results);
    if (!results)
        return NULL;
    results[0] = clv_at(a, 0, 0);
    for (int64_t k = 1; k < length; k++)
        results[k] = combine(op, results[k - 1], clv_at(a, 0, k));
    return all ? clv_stack((size_t)length, results, 0) : results[length - 1];
}

static clv_array *reduce_by_halves(Op op, clv_array *a) {
    for (int64_t length = clv_dim(a, 0); a && length > 1; length -= length / 2) {
        int64_t half = length / 2;
        clv_array *pairs = combine(op, rows(a, 0, half), rows(a, half, 2 * half));
        a = length % 2 ? join_rows(pairs, rows(a, -1, length)) : computed_once(pairs);
    }
    return clv_at(a, 0, 0);
}

static clv_array *scan_by_doubling(Op op, clv_array *a) {
    for (int64_t reach = 1, length = clv_dim(a, 0); a && reach < length; reach *= 2)
        a = computed_once(
            join_rows(rows(a, 0, reach), combine(op, rows(a, 0, -reach), rows(a, reach, length))));
    return a;
}

/* `start` is NULL, or goes before the first element. */
static clv_array *reduce_axis(Op op, clv_array *a, int axis, clv_array *start) {
    a = clv_moveaxis(a, axis, 0);
    if (a && start) {
        Shape row = *handle_shape(a);
        row.dims[0] = 1;
        a = join_rows(clv_broadcast_to(start, row.rank, row.dims), a);
    }
    if (a && clv_dim(a, 0) == 0)
        return error_null(CLV_ERR_SHAPE, "%s has no identity, so an empty axis needs initial",
                          ops[op].name);
    return !a ? NULL : find_associative(op) ? reduce_by_halves(op, a) : run_in_order(op, a, false);
}

static clv_array *reduce_composed(clv_context *ctx, Op op, clv_array *a, const Argument *axis,
                                  bool keepdims, const Keywords *keywords) {
    const Associative *associative = find_associative(op);
    AxisSet axes = 0;
    if (!a || check_axes(axis->count, axis->integers, clv_rank(a), &axes))
        return NULL;
    if (!associative && (axes & (axes - 1)))
        return error_null(CLV_ERR_ARGUMENT, "%s depends on the order, so it takes one axis",
                          ops[op].name);
    clv_dtype type = clv_dtype_of(a);
    clv_array *identity = NULL;
    clv_array *initial = NULL;
    if (associative && !isnan(associative->identity) &&
        !(identity =
              clv_astype(isinf(associative->identity)
                             ? clv_num(ctx, associative->identity)
                             : clv_astype(clv_int(ctx, (int64_t)associative->identity), CLV_I8),
                         type)))
        return NULL;
    if (keywords->initial && !(initial = clv_astype(datum_to_array(ctx, keywords->initial), type)))
        return NULL;
    if (keywords->where && !identity && !(associative && initial))
        return error_null(CLV_ERR_ARGUMENT, "%s has no identity to stand for what where leaves out",
                          ops[op].name);
    if (keywords->where)
        a = clv_where(
            clv_broadcast_to(keywords_mask(ctx, keywords->where), clv_rank(a), clv_shape(a)), a,
            identity ? identity : initial);
    for (int k = clv_rank(a) - 1; a && k >= 0; k--) {
        if (!axes_have(axes, k))
            continue;
        bool last = (axes & ((1U << k) - 1)) == 0;
        a = reduce_axis(op, a, k, initial && (last || !identity) ? initial : identity);
        a = keepdims ? clv_expand_dims(a, k) : a;
    }
    return a;
}

static Datum reduce(const Invocation *call, const Argument *a) {
    const MethodRow *method = (const MethodRow *)call->function;
    const Associative *associative = find_associative(method->op);
    Keywords *keywords = method->keywords;
    Datum axis = a[1].datum ? *a[1].datum : datum_integer(0);
    bool logical = ops[method->op].operands == OPERANDS_BOOLS;
    if (associative && associative->reduction && !(logical && keywords->initial)) {
        bool takes_dtype = associative->scan && a[2].datum;
        Datum arguments[] = {datum_of(converted(a[0].array, &a[2])),
                             axis,
                             datum_bool(a[3].flag),
                             {.kind = DATUM_TYPE, .keyword = "dtype", .dtype = a[2].dtype}};
        arguments[1].keyword = "axis";
        arguments[2].keyword = "keepdims";
        if (arguments[0].kind == DATUM_FAILED)
            return FAILED_DATUM;
        return reduce_with_keywords(call->ctx, builtin_find(associative->reduction),
                                    3U + takes_dtype, arguments, keywords);
    }
    Argument axes = {.count = -1};
    if (axis.kind != DATUM_NONE && convert_integers(&axis, "axis", &axes))
        return FAILED_DATUM;
    clv_array *result =
        reduce_composed(call->ctx, method->op, in_result_type(method->op, a[0].array, &a[2]), &axes,
                        a[3].flag, keywords);
    keywords->where = keywords->initial = NULL;
    return datum_of(result);
}

static Datum accumulate(const Invocation *call, const Argument *a) {
    Op op = ((const MethodRow *)call->function)->op;
    const Associative *associative = find_associative(op);
    if (!has_axis(&a[1]))
        return FAILED_DATUM;
    if (associative && associative->scan) {
        Datum arguments[] = {datum_of(a[0].array),
                             datum_integer(a[1].axis),
                             {.kind = DATUM_TYPE, .dtype = a[2].dtype}};
        return builtin_call(call->ctx, builtin_find(associative->scan), NULL, a[2].datum ? 3 : 2,
                            arguments);
    }
    if (op == OP_MINIMUM || op == OP_MAXIMUM)
        return datum_of(
            (op == OP_MINIMUM ? clv_cummin : clv_cummax)(converted(a[0].array, &a[2]), a[1].axis));
    clv_array *lines = clv_moveaxis(in_result_type(op, a[0].array, &a[2]), a[1].axis, 0);
    if (lines && clv_dim(lines, 0) > 0)
        lines = associative ? scan_by_doubling(op, lines) : run_in_order(op, lines, true);
    return datum_of(clv_moveaxis(lines, 0, a[1].axis));
}

/* NumPy makes arrays of both first, so a number is not weak here. */
static clv_array *strong(clv_array *a) {
    return clv_is_host_scalar(a) ? clv_astype(a, clv_dtype_of(a)) : a;
}

static Datum outer(const Invocation *call, const Argument *a) {
    clv_array *left = strong(a[0].array);
    for (int k = 0; k < clv_rank(a[1].array); k++)
        left = clv_expand_dims(left, -1);
    return datum_of(combine(((const MethodRow *)call->function)->op, left, strong(a[1].array)));
}

/* clang-format off */
static const Function methods[] = {
    [UFUNC_REDUCE] = {"reduce", reduce,
     {REQUIRED(array, ARRAY), OPTIONAL(axis, ANYTHING, 0), OPTIONAL(dtype, DTYPE, 0), KEYWORD(keepdims, FLAG, false)}, {0}},
    [UFUNC_ACCUMULATE] = {"accumulate", accumulate,
     {REQUIRED(array, ARRAY), OPTIONAL(axis, AXIS, 0), OPTIONAL(dtype, DTYPE, 0)}, {0}},
    [UFUNC_OUTER] = {"outer", outer, {REQUIRED(A, ARRAY), REQUIRED(B, ARRAY)}, {0}},
};
/* clang-format on */

Datum ufunc_call(clv_context *ctx, Op op, UfuncMethod method, size_t count, const Datum *arguments,
                 Keywords *keywords) {
    if (keywords->where && method == UFUNC_ACCUMULATE)
        return error_datum(CLV_ERR_NAME, "accumulate has no argument 'where'");
    MethodRow row = {methods[method], op, keywords};
    return builtin_call(ctx, &row.function, NULL, count, arguments);
}
