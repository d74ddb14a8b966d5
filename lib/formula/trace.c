#include "formula/trace.h"

#include "api/handle.h"
#include "base/integer.h"
#include "exec/replay.h"
#include "formula/carried.h"
#include "formula/forecast.h"
#include "formula/gradients.h"
#include "formula/locals.h"
#include "journal/trips.h"

#include <string.h>

enum {
    FEWEST_TRIPS = 3,
    /* The first trips often differ from later ones, until every array that the loop carries is one
     * that it made. So only after this many failures does tracing pause, for longer each time. */
    PATIENT_ATTEMPTS = 4,
    LONGEST_PAUSE_BITS = 12,
    /* In a loop that asks for gradients, the first trips are not traced. A gradient's path through
     * an earlier trip only shows from the second on, and may need an error. */
    TRIPS_BEFORE_GRADIENTS = 2,
    MOST_COMMANDS = 1024,
    SPARE_BYTES = 64 << 20,
    TRIPS_AT_ONCE = 4096,
};

typedef struct Trace {
    Object object;
    size_t depth; /* how many loops are running, counting the traced one */
    size_t most_commands;
    int64_t most_bytes; /* the limit on device memory, since a tape frees nothing until it ends */
    size_t entry_count;
    Recipes recipes;
    LocalAtStart entries[];
} Trace;

static void trace_finish(void *self) {
    Trace *trace = self;
    object_release(trace->recipes.tape);
    for (size_t k = 0; k < trace->entry_count; k++)
        object_release(trace->entries[k].box);
}

static clv_status bind_number(Machine *machine, Local *local, const Datum *number) {
    Sequence *box = box_named(machine->ctx, number);
    if (box)
        local_bind(machine, local, box);
    return box ? CLV_OK : error_status();
}

/* Gives a recipe to each host number that the loop's body assigns, since it may differ in the next
 * trip. */
static clv_status mark_carried_numbers(Machine *machine, const ScriptStep *opening) {
    for (const ScriptStep *step = opening; step < machine->script->steps.items + opening->jump;
         step++) {
        Local *local = step->opcode == DO_TARGET ? &machine->locals[step->symbol] : NULL;
        Datum number = local && local->held ? local->box->items[0] : FAILED_DATUM;
        if (!datum_is_host_number(&number) || recipe_of(machine->recipes, &number) >= 0)
            continue;
        Recipe carried = {.kind = RECIPE_CARRIED, .operands = {machine->recipes->count}};
        recipes_add(machine->recipes, carried, &number);
        TRY(bind_number(machine, local, &number));
    }
    return CLV_OK;
}

static bool is_worth_tracing(const Machine *machine, const Loop *loop) {
    return !machine->trace && !machine->explanation && loop->trip >= loop->next_attempt &&
           (loop->trip_count < 0 || loop->trip_count - loop->trip >= FEWEST_TRIPS) &&
           (!loop->opening->differentiates || loop->trip >= TRIPS_BEFORE_GRADIENTS);
}

clv_status trace_start(Machine *machine) {
    const Loop *loop = &machine->loops[machine->loop_count - 1];
    if (!is_worth_tracing(machine, loop))
        return CLV_OK;
    size_t count = machine->script->symbols.count;
    Trace *trace = object_new(sizeof *trace + count * sizeof(LocalAtStart), trace_finish);
    Tape *tape = trace ? tape_begin(&machine->ctx->executor, TAPE_TRACE, counter_new(-1)) : NULL;
    if (!tape)
        return error_status();
    trace->depth = machine->loop_count;
    trace->most_commands = tape->command_count + MOST_COMMANDS;
    trace->most_bytes = 3 * device_counters(machine->ctx->device)->device_bytes + SPARE_BYTES;
    trace->recipes.tape = object_retain(tape);
    trace->recipes.first_name = ++machine->trace_count * MAX_RECIPES;
    machine->trace = object_retain(trace);
    machine->recipes = &trace->recipes;
    machine->traced_serial = machine->holdings.last_serial;
    TRY(mark_carried_numbers(machine, loop->opening));
    for (; trace->entry_count < count; trace->entry_count++)
        if (machine->locals[trace->entry_count].held)
            trace->entries[trace->entry_count].box =
                object_retain(machine->locals[trace->entry_count].box);
    return CLV_OK;
}

static void leave_trace(Machine *machine, bool repeated) {
    Loop *loop = &machine->loops[machine->trace->depth - 1];
    loop->failures = repeated ? 0 : loop->failures + 1;
    if (loop->failures >= PATIENT_ATTEMPTS)
        loop->next_attempt = loop->trip + (INT64_C(2) << int_min(loop->failures - PATIENT_ATTEMPTS,
                                                                 LONGEST_PAUSE_BITS));
    object_release(machine->trace);
    machine->trace = NULL;
    machine->recipes = NULL;
}

bool trace_is_of_innermost(const Machine *machine) {
    return machine->trace && machine->trace->depth == machine->loop_count;
}

clv_status trace_stop(Machine *machine) {
    if (!machine->trace)
        return CLV_OK;
    clv_status status = machine_recipes(machine) ? tape_cut_short(&machine->ctx->executor) : CLV_OK;
    leave_trace(machine, false);
    return status;
}

clv_status trace_review(Machine *machine) {
    const Trace *trace = machine->trace;
    if (!trace)
        return CLV_OK;
    bool useful = machine_recipes(machine) && !trace->recipes.unrepeatable &&
                  trace->recipes.tape->command_count <= trace->most_commands &&
                  device_counters(machine->ctx->device)->device_bytes <= trace->most_bytes;
    return useful ? CLV_OK : trace_stop(machine);
}

/* Planning may have relied on the contents of an array, as for the range of an index array. The
 * trip is unrepeatable if it writes such an array, or swaps its memory. */
static clv_status check_assumptions(Recipes *recipes, Swaps swaps) {
    const Tape *tape = recipes->tape;
    Node **swapped = pool_array(2 * swaps.count + 1, sizeof(Node *));
    if (!swapped)
        return error_status();
    for (size_t k = 0; k < 2 * swaps.count; k++)
        if (!(swapped[k] = storage_as_bytes(k % 2 ? swaps.items[k / 2].b : swaps.items[k / 2].a)))
            return error_status();
    recipes->unrepeatable = recipes->unrepeatable || !tape->commands->all.first ||
                            tape_find_broken(tape, 2 * swaps.count, swapped) ||
                            tape_find_broken(tape, tape->written.count, tape->written.items);
    return CLV_OK;
}

/* The trip is unrepeatable if a gradient could pass from one trip to another, or through a host
 * number that has a recipe. */
static clv_status check_gradients(const Machine *machine, Recipes *recipes, Swaps swaps) {
    const Chapter *chapter = machine->loops[machine->loop_count - 1].chapter;
    bool differs = false;
    if (chapter && !recipes->unrepeatable)
        TRY(gradients_span_trips(chapter, swaps.count, swaps.items, &differs));
    for (size_t k = 0; !differs && k < machine->script->symbols.count; k++)
        if (machine->locals[k].held && recipe_of(recipes, machine->locals[k].box->items) >= 0)
            TRY(follows_a_variable(machine, machine->locals[k].box->items, &differs));
    recipes->unrepeatable = recipes->unrepeatable || differs;
    return CLV_OK;
}

/* Runs the traced trip and each later one that the forecast allows, TRIPS_AT_ONCE at a time. `rows`
 * holds their varying numbers, and starts with those of the first two. */
static clv_status replay(Machine *machine, Repeat *repeat, Forecast *forecast, Scalar *rows) {
    Loop *loop = &machine->loops[machine->loop_count - 1];
    int64_t most = loop->trip_count < 0 ? INT64_MAX : loop->trip_count - loop->trip;
    int64_t columns = forecast->recipes->tape->counter->column_count;
    for (int64_t first = 0, count = 2;; first += count, count = 0) {
        while (count < TRIPS_AT_ONCE && first + count < most &&
               forecast_advance(forecast, rows + count * columns))
            count++;
        if (count > 0)
            TRY(replay_trips(&machine->ctx->executor, repeat,
                             (TripRange){.first = first, .count = count, .swaps_first = first > 0},
                             rows, machine->loop_count == 1));
        if (count < TRIPS_AT_ONCE)
            break;
    }
    loop->trip += forecast->trip;
    return forecast->failure;
}

static clv_status bind_final_numbers(Machine *machine, const Forecast *forecast) {
    for (size_t k = 0; k < machine->script->symbols.count; k++) {
        Local *local = &machine->locals[k];
        int place = local->held ? recipe_of(forecast->recipes, local->box->items) : -1;
        if (place < 0)
            continue;
        const Datum *traced = local->box->items;
        Datum number = host_number_datum(machine->ctx, &forecast->numbers[place]);
        TRY(datum_status(number));
        number.from_variable = traced->from_variable;
        if (number.array)
            TRY(history_note_stand_in(handle_value(number.array).node,
                                      handle_value(traced->array).node));
        TRY(bind_number(machine, local, &number));
    }
    return CLV_OK;
}

static clv_status repeat_trip(Machine *machine, Trace *trace, bool *repeated) {
    Executor *executor = &machine->ctx->executor;
    Recipes *recipes = &trace->recipes;
    const Counter *counter = recipes->tape->counter;
    Swaps swaps = {0};
    Forecast forecast;
    TRY(carry_over(machine, trace->entries, machine->loops[trace->depth - 1].epoch, &swaps));
    TRY(check_assumptions(recipes, swaps));
    TRY(check_gradients(machine, recipes, swaps));
    TRY(forecast_start(&forecast, machine, recipes));
    Scalar *rows = pool_array(TRIPS_AT_ONCE * (size_t)counter->column_count + 1, sizeof *rows);
    if (!rows)
        return error_status();
    memcpy(rows, counter->row, (size_t)counter->column_count * sizeof *rows);
    if (recipes->unrepeatable || !forecast_advance(&forecast, rows + counter->column_count))
        return forecast.failure;
    gradients_end_trip(machine);
    *repeated = true;
    clv_status status =
        replay(machine, replay_end_loop(executor, swaps.count, swaps.items), &forecast, rows);
    if (status)
        tape_forget_results(recipes->tape);
    return status ? status : bind_final_numbers(machine, &forecast);
}

clv_status trace_end_trip(Machine *machine) {
    TRY(trace_review(machine));
    if (!trace_is_of_innermost(machine))
        return CLV_OK;
    bool repeated = false;
    TRY(repeat_trip(machine, machine->trace, &repeated));
    if (!repeated)
        return trace_stop(machine);
    leave_trace(machine, true);
    return CLV_OK;
}

void trace_note_read(Machine *machine, uint32_t symbol) {
    LocalAtStart *entry = machine->trace ? &machine->trace->entries[symbol] : NULL;
    if (entry && entry->box == machine->locals[symbol].box)
        entry->read = true;
}
