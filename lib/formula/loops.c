#include "formula/loops.h"

#include "api/handle.h"
#include "base/epoch.h"
#include "formula/gradients.h"
#include "formula/iterables.h"
#include "formula/locals.h"
#include "formula/storing.h"
#include "formula/trace.h"
#include "graph/history.h"

enum {
    TRIPS_PER_SHORTENING = 32,
    MAX_CARRIED_ITEMS = 256, /* the most items to look at in one tuple or list */
    /* An inner loop that is longer ends the outer loop's trace, and is traced itself. */
    MAX_TRIPS_WITHIN_TRACE = 16,
};

static Loop *innermost(const Machine *machine) {
    return &machine->loops[machine->loop_count - 1];
}

typedef clv_status Visit(const Machine *machine, const Datum *datum, Cells *cells);

static clv_status visit_items(const Machine *machine, const Datum *datum, Visit *visit,
                              Cells *cells, int *budget) {
    for (size_t k = 0; datum_is_sequence(datum) && k < datum->sequence->count && --*budget > 0; k++)
        TRY(visit_items(machine, &datum->sequence->items[k], visit, cells, budget));
    return datum->array ? visit(machine, datum, cells) : CLV_OK;
}

/* Visits the carried values: those of the locals that the loop's body assigns, and that may be read
 * again before it does. */
static clv_status visit_carried(const Machine *machine, Visit *visit, Cells *cells) {
    const ScriptStep *opening = innermost(machine)->opening;
    for (const ScriptStep *step = opening; step < machine->script->steps.items + opening->jump;
         step++) {
        if (step->opcode == DO_TARGET && machine->locals[step->symbol].held)
            TRY(visit_items(machine, machine->locals[step->symbol].box->items, visit, cells,
                            &(int){MAX_CARRIED_ITEMS}));
    }
    return CLV_OK;
}

static clv_status list_if_lazy(const Machine *machine, const Datum *datum, Cells *cells) {
    (void)machine;
    return cells_add_unstored(cells, datum);
}

/* A host scalar keeps the graph that computed it, for gradients, so that of `t += dt` would grow
 * with every trip. This drops the graph, unless a gradient may need it. */
static clv_status shorten_if_host_scalar(const Machine *machine, const Datum *datum, Cells *cells) {
    (void)cells;
    if (!clv_is_host_scalar(datum->array))
        return CLV_OK;
    Node *node = handle_value(datum->array).node;
    for (size_t k = 0; k < machine->script->argument_count; k++)
        if (handle_value(machine->arguments[k]).node == node)
            return CLV_OK;
    bool follows = false;
    TRY(follows_a_variable(machine, datum, &follows));
    return follows ? CLV_OK : history_shorten(node);
}

static clv_status start_trip(Machine *machine) {
    TRY(trace_start(machine));
    return gradients_begin_trip(machine);
}

clv_status loop_open(Machine *machine, const ScriptStep *opening, const Datum *iterable) {
    Loop loop = {.opening = opening, .trip_count = -1};
    if (iterable) {
        TRY(iterable_length(iterable, &loop.trip_count));
        Sequence *box = box_datum(iterable);
        if (!box)
            return error_status();
        local_bind(machine, &loop.iterable, box);
    }
    if (loop.trip_count > MAX_TRIPS_WITHIN_TRACE && machine->recipes)
        machine->recipes->unrepeatable = true;
    loop.last_serial = machine->holdings.last_serial;
    machine->loops[machine->loop_count++] = loop;
    /* Store the carried values now. The first trip then uses the same kernels as the others, and
     * can take a gradient with respect to them. */
    Cells cells = {0};
    TRY(trace_review(machine));
    TRY(visit_carried(machine, list_if_lazy, &cells));
    TRY(store_cells(machine, cells));
    innermost(machine)->epoch = epoch_advance();
    return start_trip(machine);
}

bool loop_has_item(const Machine *machine) {
    return innermost(machine)->trip < innermost(machine)->trip_count;
}

Datum loop_item(const Machine *machine) {
    bool traced = trace_is_of_innermost(machine);
    return iterable_item(machine, innermost(machine)->iterable.box->items, innermost(machine)->trip,
                         traced);
}

clv_status loop_end_trip(Machine *machine) {
    Loop *loop = innermost(machine);
    machine->calls = 0;
    TRY(store_newer(machine, loop->last_serial));
    TRY(trace_end_trip(machine));
    gradients_end_trip(machine);
    loop->trip++;
    if (loop->trip % TRIPS_PER_SHORTENING == 1 && loop->trip > 1)
        TRY(visit_carried(machine, shorten_if_host_scalar, NULL));
    TRY(progress_keep_pace(&machine->ctx->progress, machine->ctx->device));
    return start_trip(machine);
}

clv_status loop_close(Machine *machine) {
    gradients_end_trip(machine);
    clv_status status = trace_is_of_innermost(machine) ? trace_stop(machine) : CLV_OK;
    local_bind(machine, &innermost(machine)->iterable, NULL);
    machine->loop_count--;
    return status;
}

clv_status report_progress(Machine *machine) {
    machine->ctx->progress.now = (clv_progress){0};
    if (machine->loop_count > 0)
        machine->ctx->progress.now =
            (clv_progress){machine->loops->trip, machine->loops->trip_count};
    return progress_report(&machine->ctx->progress);
}
