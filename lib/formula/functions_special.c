/* Elementwise functions that are composed of those in the table of operations. */
#include "api/call.h"
#include "formula/functions.h"
#include "graph/special.h"

#include <math.h>

static Datum angle(const Invocation *call, const Argument *a) {
    clv_array *radians = clv_angle(a[0].array);
    return datum_of(a[1].flag ? clv_mul(radians, clv_num(call->ctx, 180 / M_PI)) : radians);
}

/* A limit that is left out depends on the type, which can differ between a record's fields. */
static Node *replace_specials(Node *const *operands, const void *arguments) {
    const Argument *a = arguments;
    return node_without_specials(operands[0], operands[1],
                                 a[2].datum ? operands[2] : node_finite_limit(operands[0], 1),
                                 a[3].datum ? operands[3] : node_finite_limit(operands[0], -1));
}

static Datum nan_to_num(const Invocation *call, const Argument *a) {
    clv_array *operands[4];
    for (int k = 0; k < 4; k++)
        operands[k] = a[k].datum ? a[k].array : clv_num(call->ctx, 0);
    return datum_of(handles_apply(replace_specials, a, 4, operands));
}

static Datum select_first(const Invocation *call, const Argument *a) {
    size_t count = 0;
    size_t choice_count = 0;
    clv_array **conditions = arrays_of(call->ctx, a[0].datum, &count);
    clv_array **choices = conditions ? arrays_of(call->ctx, a[1].datum, &choice_count) : NULL;
    if (!choices)
        return FAILED_DATUM;
    if (count != choice_count)
        return error_datum(CLV_ERR_ARGUMENT, "%zu conditions don't match %zu choices", count,
                           choice_count);
    return datum_of(
        clv_select(count, conditions, choices, a[2].datum ? a[2].array : clv_int(call->ctx, 0)));
}

/* clang-format off */
const Function special_functions[] = {
    {"angle", angle, {REQUIRED(z, ARRAY), OPTIONAL(deg, FLAG, false)}, {0}},
    {"sinc", apply_unary, {REQUIRED(x, ARRAY)}, {.unary = clv_sinc}},
    {"nan_to_num", nan_to_num,
     {REQUIRED(x, ARRAY), KEYWORD(nan, ARRAY, 0), KEYWORD(posinf, ARRAY, 0),
      KEYWORD(neginf, ARRAY, 0)}, {0}},
    {"select", select_first,
     {REQUIRED(condlist, DATUM), REQUIRED(choicelist, DATUM), OPTIONAL(default, ARRAY, 0)}, {0}},
    {0},
};
/* clang-format on */
