#include "formula/operators.h"

#include "api/call.h"
#include "base/host_integers.h"
#include "formula/literal.h"

static Datum apply_to_integers(clv_context *ctx, Op op, size_t count, const Datum *operands) {
    if (ops[op].result == RESULT_BOOL)
        return apply_elementwise(ctx, op, operands);
    Wide a = operands[0].integer;
    Wide b = operands[count - 1].integer;
    bool bools = operands[0].kind == DATUM_BOOL && operands[count - 1].kind == DATUM_BOOL;
    clv_dtype type = host_integers_type(op, SPELT_AS_OPERATOR, bools, b);
    if (type == CLV_F64)
        return datum_of(
            clv_num(ctx, op_evaluate(op, number_real((double)a), number_real((double)b)).real));
    Wide value;
    if (host_integers_apply(op, SPELT_AS_OPERATOR, a, b, &value))
        return FAILED_DATUM;
    return type == CLV_BOOL ? datum_bool(value != 0) : datum_integer(value);
}

/* An integer that has a handle may be the variable of a gradient, so a result computed from it must
 * be a node of the graph too. */
static Datum apply_to_integer_data(clv_context *ctx, Op op, size_t count, const Datum *operands) {
    Datum result = apply_to_integers(ctx, op, count, operands);
    const Datum *a = &operands[0];
    const Datum *b = &operands[count - 1];
    bool traceable = (a->array || b->array) && datum_is_int64(a) && datum_is_int64(b) &&
                     (datum_is_int64(&result) || result.kind == DATUM_ARRAY);
    return traceable ? apply_elementwise(ctx, op, operands) : result;
}

static Datum repeat(const Datum *sequence, Wide times) {
    size_t length = sequence->sequence->count;
    if (length > 0 && times > MAX_SEQUENCE_ITEMS / length)
        return error_datum(CLV_ERR_LIMIT, "the repeated list is too long; use tile or full");
    size_t count = times > 0 ? length * (size_t)times : 0;
    Datum *items = pool_array(count, sizeof *items);
    for (size_t k = 0; items && k < count; k++)
        items[k] = sequence->sequence->items[k % length];
    return items ? datum_sequence(sequence->kind, count, items) : FAILED_DATUM;
}

static bool holds_floats(const Datum *datum) {
    return datum->kind == DATUM_ARRAY && clv_dtype_of(datum->array) != CLV_RECORD &&
           dtypes[clv_dtype_of(datum->array)].kind >= KIND_FLOAT;
}

Datum apply_elementwise(clv_context *ctx, Op op, const Datum *operands) {
    clv_array *arrays[MAX_OPERANDS];
    int last = ops[op].arity - 1;
    for (int k = 0; k <= last; k++) {
        /* An integer beyond int64 may not fit a handle. Next to floats it would be converted to a
         * float anyway, so that is done here. */
        bool as_float = last == 1 && operands[k].kind == DATUM_INTEGER &&
                        !datum_is_int64(&operands[k]) && holds_floats(&operands[last - k]);
        arrays[k] = as_float ? clv_num(ctx, (double)operands[k].integer)
                             : datum_to_array(ctx, &operands[k]);
        if (!arrays[k])
            return FAILED_DATUM;
    }
    return datum_of(handles_apply_op(op, arrays));
}

Datum apply_operator(clv_context *ctx, Op op, size_t count, const Datum *operands) {
    const Datum *a = &operands[0];
    const Datum *b = &operands[count - 1];
    if (op == OP_MATRIX_PRODUCT) {
        clv_array *left = datum_to_array(ctx, a);
        return datum_of(left ? clv_matmul(left, datum_to_array(ctx, b)) : NULL);
    }
    if (datum_is_integer(a) && datum_is_integer(b))
        return apply_to_integer_data(ctx, op, count, operands);
    if (op == OP_ADD && datum_is_sequence(a) && a->kind == b->kind)
        return datum_concatenate(a, b);
    if (op == OP_MULTIPLY && datum_is_sequence(a) && datum_is_integer(b))
        return repeat(a, b->integer);
    if (op == OP_MULTIPLY && datum_is_integer(a) && datum_is_sequence(b))
        return repeat(b, a->integer);
    /* Python would refuse, or compare the list as a whole. */
    if ((datum_is_sequence(a) && (datum_is_sequence(b) || datum_is_host_number(b))) ||
        (datum_is_sequence(b) && datum_is_host_number(a)))
        return error_datum(CLV_ERR_TYPE, "lists and tuples have no elementwise arithmetic of their "
                                         "own; write array([...])");
    return apply_elementwise(ctx, op, operands);
}
