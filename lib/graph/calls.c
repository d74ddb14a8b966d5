#include "graph/calls.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "graph/fieldwise.h"

typedef struct Callee {
    UserFunction *function;
    int number;                 /* of the parameter or the result at hand */
    Node *arrays[MAX_OPERANDS]; /* NULL for each scalar parameter */
} Callee;

static Node *convert(Node *const *operands, const void *argument) {
    const Callee *callee = argument;
    return node_argument(callee->function, callee->number, operands[0]);
}

static Node *whole_array(const Callee *callee, Node *array) {
    const Signature *signature = &callee->function->signature;
    int rank = signature->ranks[callee->number];
    if (array->shape.rank != rank)
        return error_null(CLV_ERR_SHAPE, "the parameter %s of %s is %d-d, but was given shape %s",
                          signature->parameter_names[callee->number], callee->function->name, rank,
                          shape_text(&array->shape).text);
    array = convert(&array, callee);
    return array ? node_new(NODE_WHOLE, array->dtype, &(Shape){0}, 1, &array) : NULL;
}

static Node *call_on_scalars(Node *const *scalars, const void *argument) {
    const Callee *callee = argument;
    Node *operands[MAX_OPERANDS];
    for (int k = 0; k < callee->function->signature.arity; k++)
        operands[k] = callee->arrays[k] ? callee->arrays[k] : *scalars++;
    return node_call(callee->function, callee->number, operands);
}

clv_status values_call(UserFunction *function, const Value *operands, Value *results) {
    const Signature *signature = &function->signature;
    Callee callee = {.function = function};
    Value scalars[MAX_OPERANDS];
    size_t count = 0;
    for (int k = 0; k < signature->arity; k++) {
        callee.number = k;
        if (signature->ranks[k]) {
            if (!(callee.arrays[k] = whole_array(&callee, operands[k].node)))
                return error_status();
            continue;
        }
        /* Convert once here, so that all the results share their input nodes. A kernel then calls
         * the function once for all of them. */
        scalars[count] = signature->result_count > 1
                             ? value_apply(convert, &callee, 1, &operands[k])
                             : operands[k];
        if (value_failed(scalars[count++]))
            return error_status();
    }
    for (int k = 0; k < signature->result_count; k++) {
        callee.number = k;
        Node *none[MAX_OPERANDS] = {NULL};
        results[k] = count ? value_apply(call_on_scalars, &callee, count, scalars)
                           : value_plain(call_on_scalars(none, &callee));
        if (value_failed(results[k]))
            return error_status();
    }
    return CLV_OK;
}
