#include "formula/machine.h"

#include "formula/access.h"
#include "formula/functions.h"
#include "formula/location.h"
#include "formula/names.h"
#include "formula/operators.h"
#include "formula/statements.h"

#include <string.h>

Datum machine_load(const Machine *machine, uint32_t symbol) {
    const Symbol *name = &machine->program->symbols[symbol];
    Datum datum;
    if (name->argument >= 0)
        datum = datum_of(machine->arguments[name->argument]);
    else if (machine->locals[symbol])
        datum = machine->locals[symbol]->items[0];
    else
        return builtin_value(machine->ctx, name);
    datum.passed = name->argument >= 0;
    datum.from_variable = true;
    return datum;
}

void machine_bind(Machine *machine, size_t symbol, Sequence *box) {
    object_release(machine->locals[symbol]);
    machine->locals[symbol] = object_retain(box);
}

const Datum *machine_result(const Machine *machine) {
    const Sequence *box = machine->locals[machine->program->symbol_count];
    return box && box->items[0].kind != DATUM_NONE ? box->items : NULL;
}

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

static Datum access(Machine *machine, const Instruction *instruction, const Datum *operands) {
    if (instruction->written && datum_is_sequence(&operands[0]))
        return error_datum(CLV_ERR_READ_ONLY, "%s can't be changed; make it an array([...])",
                           datum_description(&operands[0]));
    if (instruction->opcode == DO_SUBSCRIPT)
        return access_subscript(machine->ctx, &operands[0], &operands[1]);
    Datum view =
        access_attribute(machine->ctx, operands, program_name(machine->program, instruction));
    if (instruction->written && view.kind != DATUM_FAILED && view.kind != DATUM_ARRAY)
        return error_datum(CLV_ERR_READ_ONLY, "this attribute can't be changed");
    return view;
}

static Datum evaluate(Machine *machine, const Instruction *instruction, const Datum *operands) {
    const Program *program = machine->program;
    switch (instruction->opcode) {
    case DO_NUMBER:
        return number_datum(machine->ctx, &instruction->number);
    case DO_STRING:
        return (Datum){.kind = DATUM_STRING, .string = program_name(program, instruction)};
    case DO_NONE:
        return (Datum){.kind = DATUM_NONE};
    case DO_ELLIPSIS:
        return (Datum){.kind = DATUM_ELLIPSIS};
    case DO_LOAD:
        return machine_load(machine, instruction->symbol);
    case DO_TARGET:
        return (Datum){.kind = DATUM_TARGET, .symbol = instruction->symbol};
    case DO_TUPLE:
        return datum_sequence(DATUM_TUPLE, instruction->count, operands);
    case DO_LIST:
        return datum_sequence(DATUM_LIST, instruction->count, operands);
    case DO_SLICE:
        return datum_sequence(DATUM_SLICE, instruction->count, operands);
    case DO_SUBSCRIPT:
    case DO_ATTRIBUTE:
        return access(machine, instruction, operands);
    case DO_CALL:
    case DO_METHOD:
        return call(machine, &program->symbols[instruction->symbol], instruction->count, operands);
    case DO_OPERATOR:
        return apply_operator(machine->ctx, instruction->op, instruction->count, operands);
    default:
        return operands[0];
    }
}

static clv_status finish_expression(Machine *machine, const Instruction *statement,
                                    const Datum *value) {
    const Program *program = machine->program;
    const Instruction *root = statement - 1;
    bool dropped = !machine->wants_last || statement + 1 < program->code + program->length;
    bool sorts = root->opcode == DO_METHOD && strcmp(program_name(program, root), "sort") == 0;
    if (sorts && (dropped || program->output_count > 0))
        return error_set(CLV_ERR_SYNTAX, ".sort() does not sort in place; write x[...] = sort(x)");
    if (dropped)
        return CLV_OK;
    Datum box = datum_sequence(DATUM_TUPLE, 1, value);
    TRY(datum_status(box));
    machine_bind(machine, program->symbol_count, box.sequence);
    return CLV_OK;
}

/* Runs from `*next` to the end of its statement, and moves past that. */
static clv_status run_statement(Machine *machine, Datum *stack, const Instruction **next) {
    const Instruction *instruction = *next;
    for (Datum *top = stack; instruction->opcode < DO_EXPRESSION; instruction++) {
        top -= instruction->count;
        Datum result = evaluate(machine, instruction, top);
        if (result.kind == DATUM_FAILED)
            return locate_error(machine->program->text, instruction->at);
        for (uint32_t k = 0; k < instruction->count; k++)
            result.from_variable |= top[k].from_variable;
        result.keyword =
            instruction->opcode == DO_KEYWORD ? program_name(machine->program, instruction) : NULL;
        *top++ = result;
    }
    *next = instruction + 1;
    clv_status status =
        instruction->opcode == DO_EXPRESSION ? finish_expression(machine, instruction, stack)
        : instruction->opcode == DO_ASSIGN ? run_assignment(machine, instruction->count - 1, stack)
                                           : run_update(machine, instruction->op, stack);
    return status == CLV_OK ? CLV_OK : locate_error(machine->program->text, instruction->at);
}

static void explain_heading(const Machine *machine, const Instruction *statement) {
    while (statement->opcode < DO_EXPRESSION)
        statement++;
    fprintf(machine->explanation, ">>> %.*s\n", (int)(statement->end - statement->begin),
            machine->program->text + statement->begin);
}

clv_status machine_run(Machine *machine) {
    const Program *program = machine->program;
    machine->locals = pool_array(program->symbol_count + 1, sizeof(Sequence *));
    Datum *stack = machine->locals ? pool_array(program->max_depth, sizeof *stack) : NULL;
    if (!stack)
        return error_status();
    clv_status status = CLV_OK;
    const Instruction *next = program->code;
    for (size_t done = 0; status == CLV_OK && done < program->length;) {
        if (machine->explanation)
            explain_heading(machine, next);
        PoolMark mark = pool_mark();
        clv_scope scope = clv_scope_begin(machine->ctx);
        status = scope.context ? run_statement(machine, stack, &next) : error_status();
        clv_scope_end(scope);
        pool_drain(mark);
        done = (size_t)(next - program->code);
    }
    return status;
}

void machine_finish(Machine *machine) {
    for (size_t k = 0; machine->locals && k <= machine->program->symbol_count; k++)
        object_release(machine->locals[k]);
    machine->locals = NULL;
}
