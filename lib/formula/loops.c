#include "formula/loops.h"

#include "api/handle.h"
#include "base/integer.h"
#include "formula/iterables.h"
#include "formula/locals.h"
#include "formula/storing.h"
#include "graph/history.h"

#include <time.h>

enum {
    TRIPS_PER_SHORTENING = 32,
    MAX_CARRIED_ITEMS = 256, /* that are looked at in one tuple or list */
    MAX_TRIPS_PER_WAIT = 4096,
};

#define SECONDS_PER_WAIT 0.05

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

/* Visits the values that the loop's body assigns, and that may be read before it does. */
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
    Cell *root = datum->cell ? cell_root(datum->cell) : NULL;
    if (!root || !root->listed || root->read_only)
        return CLV_OK;
    for (size_t k = 0; k < cells->count; k++)
        if (cells->items[k] == root)
            return CLV_OK;
    return list_append(cells, root);
}

/* A host scalar keeps its graph for gradients, so `t += dt` would grow with every trip. */
static clv_status shorten_if_host_scalar(const Machine *machine, const Datum *datum, Cells *cells) {
    (void)cells;
    if (!clv_is_host_scalar(datum->array))
        return CLV_OK;
    Node *node = handle_value(datum->array).node;
    for (size_t k = 0; k < machine->script->argument_count; k++)
        if (handle_value(machine->arguments[k]).node == node)
            return CLV_OK;
    return history_shorten(node);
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
    loop.last_serial = machine->holdings.last_serial;
    loop.unrolled = iterable && machine->script->differentiates && !opening->differentiates &&
                    loop.trip_count <= MAX_UNROLLED_TRIPS &&
                    machine->unrolled_trips + loop.trip_count <= MAX_UNROLLED_IN_ALL;
    machine->loops[machine->loop_count++] = loop;
    if (loop.unrolled) {
        machine->unrolled_trips += loop.trip_count;
        return CLV_OK;
    }
    /* So the first trip needs no kernels of its own, and can differentiate by what it carries. */
    Cells cells = {0};
    TRY(visit_carried(machine, list_if_lazy, &cells));
    return store_cells(machine, cells);
}

bool loop_has_item(const Machine *machine) {
    return innermost(machine)->trip < innermost(machine)->trip_count;
}

Datum loop_item(const Machine *machine) {
    return iterable_item(machine, innermost(machine)->iterable.box->items,
                         innermost(machine)->trip);
}

/* Waits for the device now and then. Otherwise its queue would grow with the trips, progress would
 * be the host's alone, and a cancelled text would go on running. */
static clv_status keep_pace(Machine *machine) {
    Pace *pace = &machine->pace;
    if (++pace->trips < pace->trips_per_wait)
        return CLV_OK;
    TRY(clv_sync(machine->ctx));
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
    bool quick = pace->last_wait == 0 || now - pace->last_wait < SECONDS_PER_WAIT;
    int64_t trips = quick ? 2 * pace->trips : pace->trips / 2;
    *pace = (Pace){0, int_min(int_max(trips, 4), MAX_TRIPS_PER_WAIT), now};
    return CLV_OK;
}

clv_status loop_end_trip(Machine *machine) {
    Loop *loop = innermost(machine);
    loop->trip++;
    if (loop->unrolled)
        return CLV_OK;
    machine->calls = 0;
    TRY(store_newer(machine, loop->last_serial));
    if (loop->trip % TRIPS_PER_SHORTENING == 1 && loop->trip > 1)
        TRY(visit_carried(machine, shorten_if_host_scalar, NULL));
    return keep_pace(machine);
}

void loop_close(Machine *machine) {
    local_bind(machine, &innermost(machine)->iterable, NULL);
    machine->loop_count--;
}

clv_status report_progress(const Machine *machine) {
    const clv_context *ctx = machine->ctx;
    if (!ctx->progress)
        return CLV_OK;
    clv_progress progress = {0};
    if (machine->loop_count > 0)
        progress = (clv_progress){.trips_done = machine->loops->trip,
                                  .trip_count = machine->loops->trip_count};
    return ctx->progress(ctx->progress_data, &progress) == 0
               ? CLV_OK
               : error_set(CLV_ERR_CANCELLED, "the application cancelled the run");
}
