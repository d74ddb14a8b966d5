/* Derivatives, and the two functions that decide where they flow: `store` and `stop_gradient`. */
#include "formula/functions.h"

static clv_array *variable(const Datum *datum) {
    if (datum->array)
        return datum->array;
    return error_null(CLV_ERR_GRADIENT, "can't differentiate by %s%s", datum_description(datum),
                      datum_is_integer(datum) ? " that has no name" : "");
}

/* The one variable, or those of a tuple. The list has room for as many handles again after them. */
static clv_array **variables_of(const Datum *wrt, size_t *count) {
    *count = datum_is_sequence(wrt) ? wrt->sequence->count : 1;
    clv_array **variables = pool_array(2 * *count + 1, sizeof *variables);
    for (size_t k = 0; variables && k < *count; k++)
        if (!(variables[k] = variable(datum_is_sequence(wrt) ? &wrt->sequence->items[k] : wrt)))
            return NULL;
    return variables;
}

/* A tuple of the arrays if `wrt` is a tuple or a list, and otherwise the one array. */
static Datum grouped_like(const Datum *wrt, size_t count, clv_array *const *arrays) {
    return datum_is_sequence(wrt) ? datum_tuple_of(count, arrays) : datum_of(arrays[0]);
}

static Datum grad(const Invocation *call, const Argument *a) {
    (void)call;
    size_t count;
    clv_array **variables = variables_of(a[1].datum, &count);
    if (!variables || clv_grad_many(a[0].array, count, variables, variables + count))
        return FAILED_DATUM;
    return grouped_like(a[1].datum, count, variables + count);
}

static Datum value_and_grad(const Invocation *call, const Argument *a) {
    (void)call;
    size_t count;
    clv_array **variables = variables_of(a[1].datum, &count), *value;
    if (!variables || clv_value_and_grad(a[0].array, count, variables, &value, variables + count))
        return FAILED_DATUM;
    Datum both[] = {datum_of(value), grouped_like(a[1].datum, count, variables + count)};
    return both[1].kind ? datum_sequence(DATUM_TUPLE, 2, both) : FAILED_DATUM;
}

static Datum vjp(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_vjp(a[0].array, a[1].array, variable(a[2].datum)));
}

static Datum jvp(const Invocation *call, const Argument *a) {
    const Datum *given = a[2].datum;
    bool several = datum_is_sequence(a[1].datum);
    size_t count;
    clv_array **variables = variables_of(a[1].datum, &count);
    if (variables && several && (!datum_is_sequence(given) || given->sequence->count != count))
        return error_datum(CLV_ERR_ARGUMENT, "%zu variables need a tuple of as many tangents",
                           count);
    for (size_t k = 0; variables && k < count; k++)
        variables[count + k] =
            datum_to_array(call->ctx, several ? &given->sequence->items[k] : given);
    return variables ? datum_of(clv_jvp_many(a[0].array, count, variables, variables + count))
                     : FAILED_DATUM;
}

static Datum hvp(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_hvp(a[0].array, variable(a[1].datum), a[2].array));
}

static Datum jacobian(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_jacobian(a[0].array, variable(a[1].datum)));
}

#define LOSS REQUIRED(loss, ARRAY)
#define OUTPUT REQUIRED(output, ARRAY)
#define WRT REQUIRED(wrt, DATUM)

/* clang-format off */
const Function gradient_functions[] = {
    {"grad", grad, {LOSS, WRT}, {0}},
    {"value_and_grad", value_and_grad, {LOSS, WRT}, {0}},
    {"vjp", vjp, {OUTPUT, REQUIRED(cotangent, ARRAY), WRT}, {0}},
    {"jvp", jvp, {OUTPUT, WRT, REQUIRED(tangent, DATUM)}, {0}},
    {"hvp", hvp, {LOSS, WRT, REQUIRED(vector, ARRAY)}, {0}},
    {"jacobian", jacobian, {OUTPUT, WRT}, {0}},
    {"store", apply_unary, {REQUIRED(a, ARRAY)}, {.unary = clv_store}},
    {"stop_gradient", apply_unary, {REQUIRED(a, ARRAY)}, {.unary = clv_stop_gradient}},
    {0},
};
/* clang-format on */
