#include "formula/machine.h"

#include "formula/access.h"
#include "formula/functions.h"
#include "formula/masked.h"
#include "formula/names.h"
#include "formula/operators.h"
#include "formula/statements.h"
#include "syntax/location.h"

#include <string.h>

static Datum number_datum(clv_context *ctx, const Numeral *number) {
    if (number->kind == NUMERAL_INTEGER)
        return datum_integer(number->integer);
    return datum_of(number->kind == NUMERAL_REAL ? clv_num(ctx, number->real)
                                                 : clv_complex(ctx, 0, number->real));
}

static clv_status require_positional(const char *name, size_t count, const Datum *arguments) {
    if (count > 0 && arguments[count - 1].keyword)
        return error_set(CLV_ERR_ARGUMENT, "%s takes no keywords, such as '%s'", name,
                         arguments[count - 1].keyword);
    return CLV_OK;
}

static Datum call_user_function(clv_context *ctx, const char *name, size_t count,
                                const Datum *arguments) {
    clv_array **operands = pool_array(count, sizeof *operands);
    if (!operands || require_positional(name, count, arguments) != CLV_OK)
        return FAILED_DATUM;
    for (size_t k = 0; k < count; k++)
        if (!(operands[k] = datum_to_array(ctx, &arguments[k])))
            return FAILED_DATUM;
    return datum_of(clv_call(ctx, name, count, operands));
}

static Datum call(Machine *machine, const Symbol *callee, size_t count, const Datum *arguments) {
    clv_context *ctx = machine->ctx;
    if (is_user_function(ctx, callee->name))
        return call_user_function(ctx, callee->name, count, arguments);
    if (callee->function) {
        Datum result = builtin_call(ctx, callee->function, machine->explanation, count, arguments);
        machine->wrote |= result.kind == DATUM_NONE;
        return result;
    }
    size_t arity = callee->op == OP_COUNT ? 1 : (size_t)ops[callee->op].arity;
    if (require_positional(callee->name, count, arguments) != CLV_OK)
        return FAILED_DATUM;
    if (count != arity)
        return error_datum(CLV_ERR_ARGUMENT, "%s takes %zu argument%s, not %zu", callee->name,
                           arity, arity == 1 ? "" : "s", count);
    if (callee->op != OP_COUNT)
        return apply_elementwise(ctx, callee->op, arguments);
    return datum_of(clv_astype(datum_to_array_as(ctx, arguments, callee->dtype), callee->dtype));
}

static Datum access(Machine *machine, const ScriptStep *step, const Datum *operands) {
    if (step->written && datum_is_sequence(&operands[0]))
        return error_datum(CLV_ERR_READ_ONLY, "%s can't be changed; make it an array([...])",
                           datum_description(&operands[0]));
    if (step->opcode == DO_SUBSCRIPT)
        return access_subscript(machine->ctx, &operands[0], &operands[1]);
    Datum view = access_attribute(machine->ctx, operands, script_name(machine->script, step));
    if (step->written && view.kind != DATUM_FAILED && view.kind != DATUM_ARRAY)
        return error_datum(CLV_ERR_READ_ONLY, "this attribute can't be changed");
    return view;
}

static Datum evaluate(Machine *machine, const ScriptStep *step, const Datum *operands) {
    const Script *script = machine->script;
    switch (step->opcode) {
    case DO_NUMBER:
        return number_datum(machine->ctx, &step->number);
    case DO_STRING:
        return (Datum){.kind = DATUM_STRING, .string = script_name(script, step)};
    case DO_NONE:
        return (Datum){.kind = DATUM_NONE};
    case DO_ELLIPSIS:
        return (Datum){.kind = DATUM_ELLIPSIS};
    case DO_LOAD:
        return machine_load(machine, step->symbol);
    case DO_TARGET:
        return (Datum){.kind = DATUM_TARGET, .symbol = step->symbol};
    case DO_TUPLE:
        return datum_sequence(DATUM_TUPLE, step->count, operands);
    case DO_LIST:
        return datum_sequence(DATUM_LIST, step->count, operands);
    case DO_SLICE:
        return datum_sequence(DATUM_SLICE, step->count, operands);
    case DO_SUBSCRIPT:
    case DO_ATTRIBUTE:
        return access(machine, step, operands);
    case DO_CALL:
    case DO_METHOD:
        return call(machine, &script->symbols.items[step->symbol], step->count, operands);
    case DO_OPERATOR:
        return apply_operator(machine->ctx, step->op, step->count, operands);
    default:
        return operands[0];
    }
}

static clv_status finish_expression(Machine *machine, const ScriptStep *statement,
                                    const Datum *value) {
    const Script *script = machine->script;
    const ScriptStep *root = statement - 1;
    bool dropped =
        !machine->wants_last || statement + 1 < script->steps.items + script->steps.count;
    bool sorts = root->opcode == DO_METHOD && strcmp(script_name(script, root), "sort") == 0;
    if (sorts && (dropped || script->output_count > 0))
        return error_set(CLV_ERR_SYNTAX, ".sort() does not sort in place; write x[...] = sort(x)");
    if (dropped)
        return CLV_OK;
    Datum box = datum_sequence(DATUM_TUPLE, 1, value);
    TRY(datum_status(box));
    machine_bind(machine, script->symbols.count, box.sequence);
    return CLV_OK;
}

static clv_status located(const Machine *machine, const ScriptStep *step, clv_status status) {
    return status == CLV_OK ? CLV_OK : locate_error(machine->script->text, step->at);
}

/* Runs from `*next` to the end of its statement, and moves past that. */
static clv_status run_statement(Machine *machine, Datum *stack, const ScriptStep **next) {
    const ScriptStep *step = *next;
    for (Datum *top = stack; step->opcode < DO_EXPRESSION; step++) {
        top -= step->count;
        const ScriptStep *last = step->opcode == DO_SUBSCRIPT && step->written && top == stack
                                     ? masked_write_as_choice(machine, step, stack, evaluate)
                                     : NULL;
        if (last) {
            *next = last + 1;
            return located(machine, last, run_assignment(machine, 1, stack));
        }
        Datum result = evaluate(machine, step, top);
        if (result.kind == DATUM_FAILED)
            return locate_error(machine->script->text, step->at);
        for (uint32_t k = 0; k < step->count; k++)
            result.from_variable |= top[k].from_variable;
        result.keyword = step->opcode == DO_KEYWORD ? script_name(machine->script, step) : NULL;
        *top++ = result;
    }
    *next = step + 1;
    clv_status status = step->opcode == DO_EXPRESSION ? finish_expression(machine, step, stack)
                        : step->opcode == DO_ASSIGN
                            ? run_assignment(machine, step->count - 1, stack)
                            : run_update(machine, step->op, stack);
    return located(machine, step, status);
}

static void explain_heading(const Machine *machine, const ScriptStep *statement) {
    while (statement->opcode < DO_EXPRESSION)
        statement++;
    fprintf(machine->explanation, ">>> %.*s\n", (int)(statement->end - statement->begin),
            machine->script->text + statement->begin);
}

clv_status machine_run(Machine *machine) {
    const Script *script = machine->script;
    machine->locals = pool_array(script->symbols.count + 1, sizeof(Sequence *));
    Datum *stack = machine->locals ? pool_array(script->max_depth, sizeof *stack) : NULL;
    if (!stack)
        return error_status();
    clv_status status = CLV_OK;
    const ScriptStep *next = script->steps.items;
    for (size_t done = 0; status == CLV_OK && done < script->steps.count;) {
        if (machine->explanation)
            explain_heading(machine, next);
        PoolMark mark = pool_mark();
        clv_scope scope = clv_scope_begin(machine->ctx);
        status = scope.context ? run_statement(machine, stack, &next) : error_status();
        clv_scope_end(scope);
        pool_drain(mark);
        done = (size_t)(next - script->steps.items);
    }
    return status;
}

void machine_finish(Machine *machine) {
    for (size_t k = 0; machine->locals && k <= machine->script->symbols.count; k++)
        object_release(machine->locals[k]);
    machine->locals = NULL;
}
