/* Questions about types. */
#include "api/call.h"
#include "api/check.h"
#include "base/float_format.h"
#include "base/integer.h"
#include "graph/elementwise.h"

clv_dtype clv_result_type(size_t count, clv_array *const *arrays) {
    CALL(call);
    Node **nodes = call_begin(&call, count, arrays) ? pool_array(count, sizeof(Node *)) : NULL;
    size_t found = 0;
    while (nodes && found < count && (nodes[found] = handle_node(arrays[found])))
        found++;
    if (nodes && found == count)
        return node_result_type(count, nodes);
    error_mark_query();
    return CLV_RECORD;
}

bool clv_can_cast(clv_dtype from, clv_dtype to) {
    return dtype_is_numeric(from) && dtype_is_numeric(to) && dtype_promote(from, to) == to;
}

bool clv_isdtype(clv_dtype dtype, unsigned kinds) {
    static const unsigned bits[KIND_COUNT] = {[KIND_BOOL] = CLV_KIND_BOOL,
                                              [KIND_SIGNED] = CLV_KIND_SIGNED,
                                              [KIND_UNSIGNED] = CLV_KIND_UNSIGNED,
                                              [KIND_FLOAT] = CLV_KIND_REAL,
                                              [KIND_COMPLEX] = CLV_KIND_COMPLEX};
    return dtype_is_numeric(dtype) && (kinds & bits[dtypes[dtype].kind]);
}

static bool check_kind(clv_dtype dtype, unsigned kinds, const char *function, const char *wanted) {
    if (check_dtype(dtype))
        return false;
    if (!clv_isdtype(dtype, kinds))
        error_set(CLV_ERR_TYPE, "%s describes %s type, not %s", function, wanted,
                  dtypes[dtype].name);
    return clv_isdtype(dtype, kinds);
}

clv_array *clv_finfo(clv_context *ctx, clv_dtype dtype) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) ||
        !check_kind(dtype, CLV_KIND_REAL | CLV_KIND_COMPLEX, "finfo", "a floating"))
        return NULL;
    static const char *const names[] = {
        "bits", "nmant", "minexp",          "maxexp", "eps",
        "max",  "min",   "smallest_normal", "tiny",   "smallest_subnormal"};
    clv_dtype real = dtypes[dtype].real;
    FloatFormat format = float_format(dtype);
    int least = 2 - format.overflow_exponent;
    const int integers[] = {8 * dtypes[real].size, format.fraction_bits, least,
                            format.overflow_exponent};
    const double reals[] = {ldexp(1, -format.fraction_bits),
                            float_greatest(format),
                            -float_greatest(format),
                            ldexp(1, least),
                            ldexp(1, least),
                            ldexp(1, least - format.fraction_bits)};
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *fields[COUNT_OF(names)];
    for (size_t k = 0; k < COUNT_OF(names); k++)
        fields[k] = k < COUNT_OF(integers)
                        ? clv_int(ctx, integers[k])
                        : clv_astype(clv_num(ctx, reals[k - COUNT_OF(integers)]), real);
    return clv_scope_return(scope, clv_columns_named(names, COUNT_OF(names), fields));
}

clv_array *clv_iinfo(clv_context *ctx, clv_dtype dtype) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) ||
        !check_kind(dtype, CLV_KIND_SIGNED | CLV_KIND_UNSIGNED, "iinfo", "an integer"))
        return NULL;
    static const char *const names[] = {"bits", "max", "min"};
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *fields[] = {clv_int(ctx, (int64_t)8 * dtypes[dtype].size),
                           clv_uint(ctx, (uint64_t)integer_greatest(dtype)),
                           clv_int(ctx, (int64_t)integer_least(dtype))};
    return clv_scope_return(scope, clv_columns_named(names, COUNT_OF(names), fields));
}
