#include "formula/assignments.h"

#include "api/assign.h"
#include "api/call.h"
#include "formula/keywords.h"
#include "formula/locals.h"
#include "formula/operators.h"
#include "formula/storing.h"
#include "formula/strict.h"
#include "formula/varying.h"
#include "formula/views.h"

typedef struct Binding {
    uint32_t symbol;
    Sequence *box;
} Binding;

/* All that a statement will do, gathered before any of it is done. */
typedef struct Effects {
    clv_array **destinations, **sources;
    Binding *bindings;
    size_t write_count, binding_count;
} Effects;

static size_t count_targets(const Datum *target) {
    size_t count = datum_is_sequence(target) ? 0 : 1;
    for (size_t k = 0; datum_is_sequence(target) && k < target->sequence->count; k++)
        count += count_targets(&target->sequence->items[k]);
    return count;
}

static const Symbol *target_symbol(const Machine *machine, const Datum *target) {
    return target->kind == DATUM_TARGET ? &machine->script->symbols.items[target->symbol] : NULL;
}

/* The stored array that a target stands for. */
static clv_array *destination_of(Machine *machine, const Datum *target) {
    const Symbol *symbol = target_symbol(machine, target);
    Datum value = symbol ? machine_load(machine, target->symbol) : *target;
    if (value.kind == DATUM_FAILED || store_for_writing(machine, &value))
        return NULL;
    if (value.kind == DATUM_ARRAY && clv_is_stored(value.array))
        return value.array;
    if (symbol && symbol->argument >= 0)
        return error_null(CLV_ERR_READ_ONLY,
                          "'%s' was passed in as %s, which can't be written; "
                          "pass a stored array, as from clv_copy, or assign to a new name",
                          symbol->name,
                          datum_is_host_number(&value) ? "a host scalar" : "an expression");
    if (symbol)
        return error_null(CLV_ERR_READ_ONLY,
                          "'%s' is %s that can't be written; "
                          "make it with %s = copy(...), or rebind it, as in %s = %s + ...",
                          symbol->name, datum_description(&value), symbol->name, symbol->name,
                          symbol->name);
    return error_null(CLV_ERR_READ_ONLY,
                      "this is part of a value that has no name or was passed in as an "
                      "expression, so it can't be written; store it first, as in t = copy(...)");
}

static clv_status plan_binding(const Machine *machine, const Datum *target, const Datum *value,
                               Effects *effects) {
    if (value->passed && !machine->statement->definition &&
        machine->statement[-1].opcode != DO_ITEM && value->kind == DATUM_ARRAY &&
        !clv_is_host_scalar(value->array)) {
        const char *name = target_symbol(machine, target)->name;
        return error_set(CLV_ERR_NAME,
                         "'%s' would be another name for the passed-in array, not a copy; "
                         "write %s = copy(...) to keep its values, or add [...] for a view",
                         name, name);
    }
    Sequence *box = box_named(machine->ctx, value);
    if (!box)
        return error_status();
    effects->bindings[effects->binding_count++] = (Binding){target->symbol, box};
    return CLV_OK;
}

static clv_status plan_write(Machine *machine, const Datum *target, const Datum *value,
                             Effects *effects) {
    clv_array *destination = destination_of(machine, target);
    if (!destination)
        return error_status();
    /* NumPy would spread a tuple over the fields, where an array goes to each of them. */
    if (datum_is_sequence(value) && clv_dtype_of(destination) == CLV_RECORD)
        return error_set(CLV_ERR_TYPE, "can't assign %s to a record; write columns(a=..., b=...)",
                         datum_description(value));
    TRY(strict_check_read(machine, 1, value));
    if (target->kind == DATUM_TARGET)
        TRY(strict_check_rebinding(machine, target_symbol(machine, target)->name, destination,
                                   value));
    clv_dtype dtype = clv_dtype_of(destination);
    Datum given = varying_operand(machine, value, dtype);
    clv_array *source = given.kind ? datum_to_array_as(machine->ctx, &given, dtype) : NULL;
    if (!source)
        return error_status();
    effects->destinations[effects->write_count] = destination;
    effects->sources[effects->write_count++] = source;
    return CLV_OK;
}

static clv_status plan(Machine *machine, const Datum *target, const Datum *value,
                       Effects *effects) {
    const Symbol *symbol = target_symbol(machine, target);
    if (symbol && symbol->argument < 0)
        return plan_binding(machine, target, value, effects);
    if (!datum_is_sequence(target))
        return plan_write(machine, target, value, effects);
    if (!datum_is_sequence(value))
        TRY(strict_check_read(machine, 1, value));
    Datum values = view_rows(machine, value);
    TRY(datum_status(values));
    size_t count = target->sequence->count;
    if (values.sequence->count != count)
        return error_set(CLV_ERR_SHAPE, "there are %zu targets on the left, and %zu values", count,
                         values.sequence->count);
    for (size_t k = 0; k < count; k++)
        TRY(plan(machine, &target->sequence->items[k], &values.sequence->items[k], effects));
    return CLV_OK;
}

static clv_status write_all(Machine *machine, const Effects *effects) {
    size_t count = effects->write_count;
    TRY(store_before_writing(machine, count, effects->destinations));
    return machine->explanation ? clv_explain_many(count, effects->destinations, effects->sources,
                                                   machine->explanation)
                                : clv_assign_many(count, effects->destinations, effects->sources);
}

/* Does the writes, and then binds the names. Meanwhile the values to be bound are held, so that
 * they are stored if a write would make them stale. The values that they replace are not. */
static clv_status perform(Machine *machine, const Effects *effects) {
    const Binding *end = effects->bindings + effects->binding_count;
    clv_status status = CLV_OK;
    if (effects->write_count > 0) {
        for (const Binding *binding = effects->bindings; binding < end; binding++)
            sequence_hold(binding->box, &machine->holdings);
        machine_unhold_spent(machine);
        status = write_all(machine, effects);
        for (const Binding *binding = effects->bindings; binding < end; binding++)
            sequence_unhold(binding->box, &machine->holdings);
    }
    for (const Binding *binding = effects->bindings; status == CLV_OK && binding < end; binding++)
        local_bind(machine, &machine->locals[binding->symbol], binding->box);
    return status;
}

clv_status write_fill(Machine *machine, const Datum *destination, const Datum *value) {
    clv_array *pair[2];
    Effects effects = {.destinations = pair, .sources = pair + 1};
    TRY(plan_write(machine, destination, value, &effects));
    return write_all(machine, &effects);
}

clv_status run_assignment(Machine *machine, size_t target_count, const Datum *data) {
    size_t count = 0;
    for (size_t k = 0; k < target_count; k++)
        count += count_targets(&data[k]);
    Effects effects = {.destinations = pool_array(2 * count, sizeof(clv_array *))};
    if (!effects.destinations || !(effects.bindings = pool_array(count, sizeof(Binding))))
        return error_status();
    effects.sources = effects.destinations + count;
    Datum value = data[target_count];
    if (target_count > 1) /* the targets share one array */
        TRY(datum_adopt(&value));
    for (size_t k = 0; k < target_count; k++)
        TRY(plan(machine, &data[k], &value, &effects));
    return perform(machine, &effects);
}

typedef clv_array *Operation(clv_array *, clv_array *);

static Operation *const updates[OP_MATRIX_PRODUCT + 1] = {
    [OP_ADD] = clv_add,
    [OP_SUBTRACT] = clv_sub,
    [OP_MULTIPLY] = clv_mul,
    [OP_DIVIDE] = clv_div,
    [OP_FLOOR_DIVIDE] = clv_floor_divide,
    [OP_REMAINDER] = clv_remainder,
    [OP_POWER] = clv_pow,
    [OP_BITWISE_AND] = clv_bitwise_and,
    [OP_BITWISE_OR] = clv_bitwise_or,
    [OP_BITWISE_XOR] = clv_bitwise_xor,
    [OP_LEFT_SHIFT] = clv_bitwise_left_shift,
    [OP_RIGHT_SHIFT] = clv_bitwise_right_shift,
    [OP_MATRIX_PRODUCT] = clv_matmul,
};

static clv_status update(Machine *machine, clv_array *destination, Operation *operation,
                         clv_array *source) {
    TRY(source ? store_before_writing(machine, 1, &destination) : error_status());
    if (machine->explanation)
        return explain_update(destination, operation(destination, source), machine->explanation);
    return clv_update(destination, operation, source);
}

clv_status run_update(Machine *machine, Op op, const Datum *data) {
    TRY(strict_check_read(machine, 1, &data[1]));
    const Symbol *symbol = target_symbol(machine, &data[0]);
    if (symbol && symbol->argument < 0) {
        /* As in Python, a number or a tuple is not changed: its name gets a new value. */
        Datum operands[] = {machine_load(machine, data[0].symbol), data[1]};
        TRY(datum_status(operands[0]));
        if (operands[0].kind == DATUM_TUPLE || datum_is_host_number(&operands[0]) ||
            (operands[0].cell && operands[0].cell->scalar)) {
            Datum assignment[] = {data[0], apply_operator(machine->ctx, op, 2, operands)};
            TRY(datum_status(assignment[1]));
            assignment[1] = varying_result(machine, op, NULL, 2, operands, assignment[1]);
            TRY(datum_status(assignment[1]));
            return run_assignment(machine, 1, assignment);
        }
    }
    clv_array *destination = destination_of(machine, &data[0]);
    Datum given = destination ? varying_addend(machine, op, destination, &data[1]) : FAILED_DATUM;
    clv_array *source = given.kind ? datum_to_array(machine->ctx, &given) : NULL;
    machine_unhold_spent(machine);
    return update(machine, destination, updates[op], source);
}

static clv_array *replace(clv_array *destination, clv_array *source) {
    (void)destination;
    return source;
}

/* This is an update and not an assignment, since NumPy converts into `out` by the same rule as for
 * `+=`. */
clv_status write_out(Machine *machine, const Datum *out, const Datum *value, const Datum *where,
                     bool elementwise) {
    if (out->kind != DATUM_ARRAY)
        return error_set(CLV_ERR_TYPE, "out must be an array, not %s", datum_description(out));
    clv_array *destination = destination_of(machine, out);
    clv_array *source = destination ? datum_to_array(machine->ctx, value) : NULL;
    if (!source)
        return error_status();
    const Shape *shape = handle_shape(destination);
    if (!elementwise && !shape_equal(handle_shape(source), shape))
        return error_set(CLV_ERR_SHAPE, "out has the shape %s, and the result %s",
                         shape_text(shape).text, shape_text(handle_shape(source)).text);
    if (where)
        source = clv_where(keywords_mask(machine->ctx, where), source, destination);
    return update(machine, destination, replace,
                  clv_broadcast_to(source, shape->rank, shape->dims));
}

clv_status prepare_write(Machine *machine, const Datum *destination) {
    TRY(store_for_writing(machine, destination));
    bool writable = destination->kind == DATUM_ARRAY && clv_is_stored(destination->array);
    return writable ? store_before_writing(machine, 1, &destination->array) : CLV_OK;
}
