#include "formula/machine.h"

#include "api/handle.h"
#include "api/strict.h"
#include "exec/profile.h"
#include "formula/assignments.h"
#include "formula/blame.h"
#include "formula/calls.h"
#include "formula/constants.h"
#include "formula/definitions.h"
#include "formula/gradients.h"
#include "formula/locals.h"
#include "formula/loops.h"
#include "formula/masked.h"
#include "formula/operators.h"
#include "formula/strict.h"
#include "formula/trace.h"
#include "formula/varying.h"
#include "formula/views.h"
#include "syntax/location.h"

#include <string.h>

static clv_status run_from(Machine *machine, size_t next, Datum *stack, uint32_t *failed_at);

static Local *last_line(const Machine *machine) {
    return &machine->locals[machine->script->symbols.count];
}

static Local *returned(const Machine *machine) {
    return last_line(machine) + 1;
}

static Datum number_datum(clv_context *ctx, const Numeral *number) {
    if (number->kind == NUMERAL_INTEGER)
        return datum_integer(number->integer);
    return datum_of(number->kind == NUMERAL_REAL ? clv_num(ctx, number->real)
                                                 : clv_complex(ctx, 0, number->real));
}

/* A statement that is running. */
typedef struct Evaluation {
    Datum *bottom, *top; /* of its operands on the stack */
    uint32_t failed_at;  /* the byte of the text that its error points to */
} Evaluation;

/* Closes loops until `count` are left. This is done after a failure too: a trace may hold commands
 * of earlier statements, which must still run. The first error stands. */
static clv_status close_loops(Machine *machine, size_t count, clv_status status) {
    ErrorState failure;
    if (machine->loop_count > count && status)
        error_save(&failure);
    for (bool failed = status; machine->loop_count > count;) {
        clv_status closed = loop_close(machine);
        if (failed)
            error_restore(&failure);
        status = status ? status : closed;
    }
    return status;
}

static Datum call_definition(Machine *machine, const Datum *function, size_t count,
                             Evaluation *evaluation) {
    if (definition_enter(machine, function, count, evaluation->top))
        return FAILED_DATUM;
    const ScriptStep *statement = machine->statement;
    size_t loop_count = machine->loop_count;
    clv_status status = run_from(machine, definition_of(machine, function)->step + 1,
                                 evaluation->top + count, &evaluation->failed_at);
    machine->statement = statement;
    status = close_loops(machine, loop_count, status);
    Sequence *box = status ? NULL : pool_hold(returned(machine)->box);
    local_bind(machine, returned(machine), NULL);
    definition_leave(machine, function);
    Datum result = box ? box->items[0] : FAILED_DATUM;
    result.passed = false;
    return result;
}

/* The user's own function of that name, or NULL. */
static const Datum *defined_callee(const Machine *machine, const ScriptStep *step) {
    const Sequence *box = machine->locals[step->symbol].box;
    bool defined =
        step->opcode == DO_CALL && !step->prefixed && box && box->items[0].kind == DATUM_FUNCTION;
    return defined ? box->items : NULL;
}

/* A call that writes could make stale the operands that wait below its own on the stack, as the
 * first in `(x + 1) + f(x)`. Holding them has them stored before the write. */
static clv_status hold_waiting(Machine *machine, Evaluation *evaluation, Local *holder) {
    size_t count = (size_t)(evaluation->top - evaluation->bottom);
    if (count == 0 || !machine->script->writes)
        return CLV_OK;
    Sequence *waiting = datum_sequence(DATUM_TUPLE, count, evaluation->bottom).sequence;
    if (!waiting)
        return error_status();
    memcpy(evaluation->bottom, waiting->items, count * sizeof *evaluation->bottom);
    local_bind(machine, holder, waiting);
    return CLV_OK;
}

static Datum call(Machine *machine, const ScriptStep *step, Evaluation *evaluation) {
    const Datum *function = defined_callee(machine, step);
    trace_note_read(machine, step->symbol);
    if (!function && !call_writes(machine->script, step)) {
        Op op = step_is_elementwise(machine, step) ? machine->script->symbols.items[step->symbol].op
                                                   : OP_COUNT;
        return varying_result(machine, op, step, step->count, evaluation->top,
                              call_builtin(machine, step, evaluation->top));
    }
    if (!function)
        recipes_pin(machine_recipes(machine), step->count, evaluation->top);
    Local holder = {0};
    if (hold_waiting(machine, evaluation, &holder))
        return FAILED_DATUM;
    if (!function && step + 1 == machine->statement)
        machine_unhold_spent(machine);
    Datum result = function ? call_definition(machine, function, step->count, evaluation)
                            : call_builtin(machine, step, evaluation->top);
    local_bind(machine, &holder, NULL);
    return result;
}

static Datum access(Machine *machine, const ScriptStep *step, const Datum *operands) {
    if (step->written && datum_is_sequence(&operands[0]))
        return error_datum(CLV_ERR_READ_ONLY, "%s can't be changed; make it an array([...])",
                           datum_description(&operands[0]));
    if (step->opcode == DO_SUBSCRIPT)
        return view_subscript(machine, &operands[0], &operands[1], step->in_destination);
    recipes_pin(machine_recipes(machine), 1, operands);
    Datum view = view_attribute(machine, operands, script_name(machine->script, step));
    if (step->written && view.kind != DATUM_FAILED && view.kind != DATUM_ARRAY)
        return error_datum(CLV_ERR_READ_ONLY, "this attribute can't be changed; reshape(...) and "
                                              "astype(...) give an array of another shape or type");
    return view;
}

/* The steps that may skip others. */
static Datum choose(const Machine *machine, const ScriptStep *step, const Datum *operands,
                    bool *skips) {
    *skips = step->opcode == DO_THEN;
    if (*skips)
        return operands[1];
    Datum tested = step->opcode == DO_CHAIN ? apply_operator(machine->ctx, step->op, 2, operands)
                                            : operands[0];
    if (step->opcode == DO_CHAIN && tested.kind)
        tested = varying_result(machine, step->op, NULL, 2, operands, tested);
    bool holds = false;
    if (varying_truth(machine, &tested, &holds))
        return FAILED_DATUM;
    *skips = holds == (step->opcode == DO_OR);
    return step->opcode == DO_CHAIN && holds ? operands[1] : tested;
}

/* Whether a step looks at the elements of its operands, and does not just pass them on. */
static bool reads_elements(const Machine *machine, const ScriptStep *step, const Datum *operands) {
    if (step->opcode == DO_SUBSCRIPT || step->opcode == DO_OPERATOR)
        return !datum_is_sequence(operands) ||
               (step->opcode == DO_OPERATOR && operands[step->count - 1].kind == DATUM_ARRAY);
    if (step->opcode != DO_CALL && step->opcode != DO_METHOD && step->opcode != DO_ATTRIBUTE)
        return step->opcode == DO_NOT || (step->opcode >= DO_AND && step->opcode <= DO_CHAIN);
    static const char *const queries[] = {"len", "shape", "size", "ndim", "dtype", NULL};
    const char *const *query = queries;
    while (*query && strcmp(*query, script_name(machine->script, step)) != 0)
        query++;
    return !*query;
}

static Datum evaluate(Machine *machine, const ScriptStep *step, Evaluation *evaluation,
                      bool *skips) {
    const Script *script = machine->script;
    const Datum *operands = evaluation->top;
    bool holds = false;
    if (machine->holdings.pick_count > 0 && reads_elements(machine, step, operands) &&
        strict_check_read(machine, step->count, operands))
        return FAILED_DATUM;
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
        trace_note_read(machine, step->symbol);
        if (!step->prefixed && store_variable(machine, step->symbol))
            return FAILED_DATUM;
        return step->prefixed ? builtin_value(machine->ctx, &script->symbols.items[step->symbol])
                              : machine_load(machine, step->symbol);
    case DO_TARGET:
        if (machine->statement->opcode == DO_UPDATE)
            trace_note_read(machine, step->symbol);
        return (Datum){.kind = DATUM_TARGET, .symbol = step->symbol};
    case DO_TUPLE:
        return datum_sequence(DATUM_TUPLE, step->count, operands);
    case DO_LIST:
        return datum_sequence(DATUM_LIST, step->count, operands);
    case DO_SLICE:
        recipes_pin(machine_recipes(machine), step->count, operands);
        return datum_sequence(DATUM_SLICE, step->count, operands);
    case DO_SUBSCRIPT:
    case DO_ATTRIBUTE:
        return access(machine, step, operands);
    case DO_CALL:
    case DO_METHOD:
        return call(machine, step, evaluation);
    case DO_OPERATOR:
        return varying_result(machine, step->op, NULL, step->count, operands,
                              apply_operator(machine->ctx, step->op, step->count, operands));
    case DO_NOT:
        return varying_truth(machine, operands, &holds) ? FAILED_DATUM : datum_bool(!holds);
    case DO_IS_NONE:
        return datum_bool(operands->kind == DATUM_NONE);
    case DO_ITEM:
        return loop_item(machine);
    case DO_AND:
    case DO_OR:
    case DO_CHAIN:
    case DO_THEN:
        return choose(machine, step, operands, skips);
    default:
        return operands[step->count - 1];
    }
}

static void point_at(const Machine *machine, Evaluation *evaluation, const ScriptStep *step) {
    evaluation->failed_at = step->at;
    machine->ctx->place = (TextPlace){machine->script->text, step->at};
}

/* Evaluates one step for masked.c, which passes none that skips or writes. */
static Datum evaluate_alone(Machine *machine, const ScriptStep *step, const Datum *operands) {
    Evaluation evaluation = {(Datum *)operands, (Datum *)operands, step->at};
    return evaluate(machine, step, &evaluation, &(bool){false});
}

/* Sets `chosen` if a write through a mask has become an assignment to the whole array. */
static clv_status evaluate_operands(Machine *machine, Evaluation *evaluation, bool *chosen) {
    const ScriptStep *statement = machine->statement;
    for (const ScriptStep *step = machine->script->steps.items + statement->first; step < statement;
         step++) {
        bool skips = false;
        point_at(machine, evaluation, step);
        evaluation->top -= step->count;
        if (step->opcode == DO_SUBSCRIPT && step->written && evaluation->top == evaluation->bottom)
            TRY(masked_write_as_choice(machine, step, evaluation->bottom, evaluate_alone, chosen));
        if (*chosen)
            break;
        Datum result = evaluate(machine, step, evaluation, &skips);
        /* A failure inside a function of the text points there, and has been described there. */
        if (result.kind == DATUM_FAILED)
            return evaluation->failed_at == step->at
                       ? blame_operands(machine, step, evaluation->top)
                       : error_status();
        if (machine->ctx->executor.profile && result.kind == DATUM_ARRAY)
            TRY(profile_note_value(&machine->ctx->executor, handle_value(result.array)));
        for (uint32_t k = 0; k < step->count; k++)
            result.from_variable |= evaluation->top[k].from_variable;
        result.keyword = step->opcode == DO_KEYWORD ? script_name(machine->script, step) : NULL;
        *evaluation->top++ = result;
        if (skips)
            step += step->skip;
    }
    point_at(machine, evaluation, statement);
    return CLV_OK;
}

static clv_status keep_value(Machine *machine, Local *local, const Datum *value) {
    Sequence *box = box_datum(value);
    if (!box)
        return error_status();
    local_bind(machine, local, box);
    return CLV_OK;
}

static clv_status finish_expression(Machine *machine, const Datum *value, bool had_effect) {
    const Script *script = machine->script;
    const ScriptStep *root = machine->statement - 1;
    bool dropped = !machine->wants_last || machine->statement < list_last(&script->steps);
    bool sorts = root->opcode == DO_METHOD && strcmp(script_name(script, root), "sort") == 0;
    if (sorts && (dropped || script->output_count > 0))
        return error_set(CLV_ERR_SYNTAX, ".sort() does not sort in place; write x[...] = sort(x)");
    if (dropped)
        return had_effect ? CLV_OK : strict_check_dropped(machine, value);
    TRY(strict_check_read(machine, 1, value));
    return keep_value(machine, last_line(machine), value);
}

/* Does what the statement says with its operands. Sets `jumps` if the one at its `jump` comes next.
 * `had_effect` says that evaluating them wrote or printed something. */
static clv_status carry_out(Machine *machine, const Datum *operands, bool had_effect, bool *jumps) {
    const ScriptStep *statement = machine->statement;
    bool holds = false;
    switch (statement->opcode) {
    case DO_EXPRESSION:
        return finish_expression(machine, operands, had_effect);
    case DO_ASSIGN:
        return run_assignment(machine, statement->count - 1, operands);
    case DO_UPDATE:
        return run_update(machine, statement->op, operands);
    case DO_BRANCH:
        TRY(strict_check_read(machine, 1, operands));
        TRY(varying_truth(machine, operands, &holds));
        *jumps = !holds;
        return CLV_OK;
    case DO_FOR:
    case DO_WHILE:
        TRY(strict_check_read(machine, statement->count, operands));
        return loop_open(machine, statement, statement->count ? operands : NULL);
    case DO_NEXT:
        *jumps = !loop_has_item(machine);
        return CLV_OK;
    case DO_REPEAT:
        /* An explanation writes nothing, so a loop might never end. It shows the first trip. */
        *jumps = !machine->explanation;
        return loop_end_trip(machine);
    case DO_LEAVE:
    case DO_BREAK:
        *jumps = statement->opcode == DO_BREAK;
        return loop_close(machine);
    case DO_DEFINE:
        *jumps = true;
        return definition_bind(machine, statement, operands);
    case DO_RETURN:
        return keep_value(machine, returned(machine), operands);
    default:
        *jumps = statement->opcode == DO_JUMP;
        return CLV_OK;
    }
}

static clv_status run_statement(Machine *machine, Evaluation *evaluation, bool *jumps) {
    const Datum *operands = evaluation->bottom;
    uint64_t effects = machine->effects;
    bool chosen = false;
    gradients_look_ahead(machine, false);
    /* In a loop, tiny new arrays stay expressions, to save launches. Not if the loop asks for
     * gradients, since only a stored array can be the variable of one. */
    machine->ctx->defers_tiny_arrays = machine->loop_count > 0 && !loops_ask_for_gradients(machine);
    TRY(evaluate_operands(machine, evaluation, &chosen));
    gradients_look_ahead(machine, true);
    if (chosen)
        return run_assignment(machine, 1, operands);
    return carry_out(machine, operands, machine->effects != effects, jumps)
               ? blame_operands(machine, machine->statement, operands)
               : CLV_OK;
}

static void explain_heading(const Machine *machine) {
    const ScriptStep *statement = machine->statement;
    bool takes_item = statement->opcode == DO_ASSIGN && statement[-1].opcode == DO_ITEM;
    if (statement->opcode == DO_REPEAT)
        fputs(">>> # the end of the first trip; the others are not shown\n", machine->explanation);
    else if ((statement->count > 0 && !takes_item) && statement->end > statement->begin)
        fprintf(machine->explanation, ">>> %.*s\n", (int)(statement->end - statement->begin),
                machine->script->text + statement->begin);
}

/* Runs statements until one returns or the text ends. */
static clv_status run_from(Machine *machine, size_t next, Datum *stack, uint32_t *failed_at) {
    const Script *script = machine->script;
    while (next < script->steps.count) {
        while (script->steps.items[next].opcode < DO_EXPRESSION)
            next++;
        const ScriptStep *statement = machine->statement = &script->steps.items[next];
        if (machine->explanation)
            explain_heading(machine);
        machine_free_dead(machine);
        Evaluation evaluation = {stack, stack, statement->at};
        bool jumps = false;
        PoolMark mark = pool_mark();
        clv_scope scope = clv_scope_begin(machine->ctx);
        clv_status status = scope.context ? report_progress(machine) : error_status();
        if (status == CLV_OK)
            status = trace_review(machine);
        if (status == CLV_OK)
            status = run_statement(machine, &evaluation, &jumps);
        clv_scope_end(scope);
        pool_drain(mark);
        if (status != CLV_OK)
            *failed_at = evaluation.failed_at;
        if (status != CLV_OK || statement->opcode == DO_RETURN)
            return status;
        next = jumps ? statement->jump : next + 1;
    }
    return CLV_OK;
}

/* Gives each passed-in expression a cell, so that it is stored before a write makes it stale, as a
 * computed local is. The caller's handle stays as it is. */
static clv_status adopt_expressions(Machine *machine) {
    for (uint32_t k = 0; machine->script->writes && k < machine->script->argument_count; k++) {
        Datum value = machine_load(machine, k);
        if (!datum_is_computed(&value))
            continue;
        TRY(keep_value(machine, &machine->locals[k], &value));
        machine->locals[k].box->items[0].cell->read_only = true;
    }
    return CLV_OK;
}

clv_status machine_run(Machine *machine) {
    const Script *script = machine->script;
    machine->locals = pool_array(script->symbols.count + 2, sizeof(Local));
    Datum *stack =
        machine->locals ? pool_array(script->max_depth + script->call_depth, sizeof *stack) : NULL;
    if (!stack ||
        (script->loop_count && !(machine->loops = pool_array(script->loop_count, sizeof(Loop)))) ||
        (script->definitions.count &&
         !(machine->running = pool_array(script->definitions.count, sizeof(bool)))))
        return error_status();
    TRY(adopt_expressions(machine));
    uint32_t failed_at = 0;
    TRY(gradients_begin_text(machine));
    clv_status status = close_loops(machine, 0, run_from(machine, 0, stack, &failed_at));
    gradients_end_text(machine, !status);
    if (status == CLV_OK)
        return CLV_OK;
    blame_stale_arguments(machine);
    return locate_error(script->text, failed_at);
}

void machine_finish(Machine *machine) {
    for (size_t k = 0; machine->locals && k < machine->script->symbols.count + 2; k++)
        local_bind(machine, &machine->locals[k], NULL);
    machine->locals = NULL;
}
