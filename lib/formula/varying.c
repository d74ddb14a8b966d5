#include "formula/varying.h"

#include "api/handle.h"
#include "formula/gradients.h"
#include "formula/literal.h"
#include "formula/operators.h"
#include "graph/promotion.h"

Datum varying_operand(const Machine *machine, const Datum *value, clv_dtype dtype) {
    Recipes *recipes = machine_recipes(machine);
    bool follows = false;
    if (recipe_of(recipes, value) >= 0 && follows_a_variable(machine, value, &follows))
        return FAILED_DATUM;
    if (follows)
        recipes->unrepeatable = true;
    return recipes && !follows ? recipes_operand(recipes, machine->ctx, value, dtype) : *value;
}

/* The type that an operation converts its host numbers to. DTYPE_NONE if that type, or the way that
 * the operation is computed, may depend on their values, as for a power. */
static clv_dtype type_for_numbers(const Machine *machine, Op op, size_t count,
                                  const Datum *operands) {
    Node *nodes[MAX_OPERANDS];
    bool strong = false;
    if (op == OP_COUNT || op == OP_POWER || count != (size_t)ops[op].arity)
        return DTYPE_NONE;
    for (size_t k = 0; k < count; k++) {
        bool number = operands[k].kind == DATUM_BOOL || datum_is_int64(&operands[k]);
        clv_array *array = number || operands[k].kind == DATUM_ARRAY
                               ? datum_to_array(machine->ctx, &operands[k])
                               : NULL;
        if (!array || operands[k].keyword || value_is_record(handle_value(array)))
            return DTYPE_NONE;
        nodes[k] = handle_value(array).node;
        strong = strong || (!nodes[k]->weak && !nodes[k]->constant && (op != OP_WHERE || k > 0));
    }
    clv_dtype dtype = strong ? operand_type(op, nodes) : DTYPE_NONE;
    bool mixed = false, floats = false;
    for (size_t k = op == OP_WHERE; k < count; k++) {
        bool whole = dtypes[nodes[k]->dtype].kind < KIND_FLOAT;
        mixed = mixed || (whole && !nodes[k]->constant && nodes[k]->dtype != dtype);
        floats = floats || !whole;
    }
    /* Integers of two types are compared and shifted in ways of their own. */
    return mixed && !floats ? DTYPE_NONE : dtype;
}

static bool any_varies(const Recipes *recipes, size_t count, const Datum *operands) {
    for (size_t k = 0; k < count; k++)
        if (recipe_of(recipes, &operands[k]) >= 0)
            return true;
    return false;
}

static Datum stand_in(const Machine *machine, const Datum *value, clv_dtype dtype) {
    /* A host scalar can be the variable of a gradient, but a varying node can't. So in a loop that
     * asks for gradients, floats are pinned. */
    bool smooth = dtype != DTYPE_NONE && dtypes[dtype].kind >= KIND_FLOAT;
    return varying_operand(machine, value,
                           smooth && loops_ask_for_gradients(machine) ? DTYPE_NONE : dtype);
}

Datum varying_result(const Machine *machine, Op op, const ScriptStep *call, size_t count,
                     const Datum *operands, Datum result) {
    Recipes *recipes = machine_recipes(machine);
    if (!recipes || result.kind == DATUM_FAILED)
        return result;
    bool varies = any_varies(recipes, count, operands);
    clv_dtype dtype = varies ? type_for_numbers(machine, op, count, operands) : DTYPE_NONE;
    if (dtype == DTYPE_NONE) {
        /* Joining or repeating lists does not depend on their items, so those are not pinned. */
        if (varies)
            recipes_note(recipes, op, call, count, operands, &result);
        else if (call || !datum_is_sequence(&result))
            recipes_pin(recipes, count, operands);
        return result;
    }
    Datum replaced[MAX_OPERANDS];
    for (size_t k = 0; k < count; k++) {
        replaced[k] = stand_in(machine, &operands[k], op == OP_WHERE && k == 0 ? CLV_BOOL : dtype);
        if (replaced[k].kind == DATUM_FAILED)
            return FAILED_DATUM;
    }
    Datum again = apply_elementwise(machine->ctx, op, replaced);
    if (again.kind == DATUM_FAILED || clv_dtype_of(again.array) == clv_dtype_of(result.array))
        return again;
    recipes_pin(recipes, count, operands);
    return result;
}

Datum varying_addend(const Machine *machine, Op op, clv_array *destination, const Datum *value) {
    if (!machine_recipes(machine))
        return *value;
    Datum operands[] = {datum_of(destination), *value};
    bool varies = recipe_of(machine->recipes, value) >= 0;
    return varying_operand(machine, value,
                           varies ? type_for_numbers(machine, op, 2, operands) : DTYPE_NONE);
}

clv_status varying_truth(const Machine *machine, const Datum *datum, bool *truth) {
    TRY(datum_truth(datum, truth));
    Recipes *recipes = machine_recipes(machine);
    if (recipe_of(recipes, datum) < 0)
        return CLV_OK;
    Datum test = datum_bool(*truth);
    recipes_note(recipes, OP_NOT_EQUAL, NULL, 2, (Datum[]){*datum, datum_integer(0)}, &test);
    recipes_pin(recipes, 1, &test);
    return CLV_OK;
}
