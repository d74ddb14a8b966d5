#include "formula/masked.h"

#include "api/call.h"
#include "formula/calls.h"
#include "formula/literal.h"
#include "formula/operators.h"
#include "formula/strict.h"
#include "view/overlap.h"

/* The steps of the mask, and its value. */
typedef struct Mask {
    const ScriptStep *steps;
    size_t count;
    clv_array *array;
} Mask;

static bool is_plain_array(const Datum *datum, const Shape *shape) {
    if (datum->kind != DATUM_ARRAY)
        return false;
    Value value = handle_value(datum->array);
    return !value.layout && !value.columns && shape_equal(&value.node->shape, shape);
}

/* Whether writing back the elements outside the mask is harmless. It is not if two of them share
 * memory, or for float16, whose NaNs may change on the way through float32. */
static bool can_rewrite(const Node *destination) {
    return destination->kind == NODE_STORED && destination->dtype != CLV_F16 &&
           map_is_one_to_one(destination->map, node_item_size(destination));
}

/* Whether both steps give the same value from the same operands. */
static bool steps_agree(const Machine *machine, const ScriptStep *a, const ScriptStep *b) {
    if (a->opcode != b->opcode || a->count != b->count || a->prefixed != b->prefixed)
        return false;
    if (a->opcode == DO_NUMBER)
        return a->number.kind == b->number.kind &&
               (a->number.kind == NUMERAL_INTEGER ? a->number.integer == b->number.integer
                                                  : a->number.real == b->number.real);
    if (a->opcode == DO_LOAD || a->opcode == DO_ATTRIBUTE)
        return a->symbol == b->symbol;
    return step_is_elementwise(machine, a) &&
           (a->opcode == DO_CALL ? a->symbol == b->symbol : a->op == b->op);
}

/* Whether the steps from `step` compute the mask again, and then subscript with it. */
static bool applies_mask(const Machine *machine, const Mask *mask, const ScriptStep *step) {
    for (size_t k = 0; k < mask->count; k++)
        if (!steps_agree(machine, &step[k], &mask->steps[k]))
            return false;
    return step[mask->count].opcode == DO_SUBSCRIPT;
}

/* Evaluates the right side for all positions, and not only those under the mask. It moves `next` to
 * the step that ends the statement. It fails unless each name there is a scalar, or an array or a
 * field that is subscripted with the same mask. */
static Datum value_everywhere(Machine *machine, const Mask *mask, const ScriptStep **next,
                              Datum *stack, Evaluator *evaluate) {
    const ScriptStep *step = *next;
    Datum *top = stack;
    for (; step->opcode < DO_EXPRESSION; step++) {
        bool named = step->opcode == DO_LOAD || step->opcode == DO_ATTRIBUTE;
        if (!named && step->opcode != DO_NUMBER && !step_is_elementwise(machine, step))
            return FAILED_DATUM;
        /* An attribute such as `size` must not see a whole array in place of its masked part. */
        if (step->opcode == DO_ATTRIBUTE && step[-1].opcode != DO_LOAD &&
            step[-1].opcode != DO_ATTRIBUTE)
            return FAILED_DATUM;
        top -= step->count;
        Datum value = *top = evaluate(machine, step, top);
        top++;
        if (value.kind == DATUM_FAILED || strict_check_read(machine, 1, &value))
            return FAILED_DATUM;
        if (!named || step[1].opcode == DO_ATTRIBUTE || datum_is_integer(&value) ||
            is_plain_array(&value, &(Shape){0}))
            continue;
        if (!is_plain_array(&value, handle_shape(mask->array)) ||
            !applies_mask(machine, mask, step + 1))
            return FAILED_DATUM;
        step += mask->count + 1;
    }
    *next = step;
    return top == stack + 1 ? *stack : FAILED_DATUM;
}

static const ScriptStep *try_as_choice(Machine *machine, const ScriptStep *target, Datum *stack,
                                       Evaluator *evaluate) {
    const ScriptStep *root = target - 1, *first = machine->script->steps.items + root->first;
    /* A mask with a name keeps its list of positions, so a masked view is cheap. On a tape the mask
     * may differ from run to run, so there it becomes a choice too. */
    bool computed = root->opcode == DO_OPERATOR || root->opcode == DO_CALL;
    if ((!computed && !machine->ctx->executor.tape) || stack[1].kind != DATUM_ARRAY)
        return NULL;
    Mask mask = {first, (size_t)(target - first), stack[1].array};
    clv_array *destination = stack[0].array;
    if (clv_dtype_of(mask.array) != CLV_BOOL || clv_rank(mask.array) == 0 ||
        !is_plain_array(&stack[0], handle_shape(mask.array)) ||
        !can_rewrite(handle_node(destination)))
        return NULL;
    Datum *room = pool_array(machine->script->max_depth, sizeof *room);
    const ScriptStep *last = target + 1;
    Datum value = room ? value_everywhere(machine, &mask, &last, room, evaluate) : FAILED_DATUM;
    if (value.kind == DATUM_FAILED || last->count != 2)
        return NULL;
    clv_dtype dtype = clv_dtype_of(destination);
    recipes_pin(machine_recipes(machine), 1, &value);
    if (last->opcode == DO_UPDATE) {
        if (last->op == OP_MATRIX_PRODUCT)
            return NULL;
        value = apply_operator(machine->ctx, last->op, 2, (Datum[]){stack[0], value});
        if (value.kind != DATUM_ARRAY || clv_dtype_of(value.array) != dtype)
            return NULL;
    }
    clv_array *source = clv_astype(datum_to_array_as(machine->ctx, &value, dtype), dtype);
    clv_array *choice = clv_where(mask.array, source, destination);
    if (!choice)
        return NULL;
    stack[1] = datum_of(choice);
    return last;
}

clv_status masked_write_as_choice(Machine *machine, const ScriptStep *target, Datum *stack,
                                  Evaluator *evaluate, bool *chosen) {
    ErrorState before;
    error_save(&before);
    *chosen = try_as_choice(machine, target, stack, evaluate);
    return error_end_try(&before);
}
