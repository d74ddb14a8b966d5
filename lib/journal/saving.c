/* Saving the values that the backward pass reads, and that later steps overwrite.
 *
 * Before a statement, each such view of a ghost is copied. If several views overlap, as a stencil's
 * do, one range that covers them is copied instead. In loops the copy goes to a row of a stack, and
 * the loops' counters choose the row. */
#include "base/integer.h"
#include "journal/derivation.h"
#include "view/movement.h"

#include <math.h>

/* Long rows start on a multiple of this many bytes, so that kernels can take them in vectors. */
enum { ROW_ALIGNMENT = STORAGE_ALIGNMENT, LONG_ROW_BYTES = 8 * ROW_ALIGNMENT };

typedef struct Saved {
    const Node *view; /* what was copied: a load, or else a range */
    bool is_range;
    Node *row;
} Saved;

typedef struct Saver {
    const Derivation *derivation;
    size_t position;
    LIST_OF(Table *) rows; /* that choose the row, for each loop from the outermost */
    LIST_OF(Saved) saved;  /* earlier in the same trip, of ghosts that were not written since */
    LIST_OF(Assignment) copies;
    double bytes;
} Saver;

static bool must_be_saved(const Saver *saver, const Node *node) {
    const Facts *facts = node->storage ? facts_find(saver->derivation->fact_table, node) : NULL;
    return facts && facts->settled_from > saver->position && shape_count(&node->shape) > 0;
}

static const Saved *find_saved(const Saver *saver, const Node *load) {
    for (const Saved *at = saver->saved.items; at < saver->saved.items + saver->saved.count; at++) {
        const Map *map = at->view->map;
        if (at->view->storage == load->storage && at->view->dtype == load->dtype &&
            (at->is_range ? map->low <= load->map->low && load->map->high <= map->high &&
                                map_is_aligned(load->map, node_item_size(load))
                          : map_equal(map, load->map)))
            return at;
    }
    return NULL;
}

static Node *new_row(Saver *saver, clv_dtype dtype, const Shape *shape) {
    int size = dtypes[dtype].size;
    int64_t count = shape_count(shape), room = count;
    if (saver->rows.count > 0 && count * size >= LONG_ROW_BYTES)
        room = int_round_up(count, ROW_ALIGNMENT / size);
    double all = (double)room;
    for (size_t k = 0; k < saver->rows.count; k++)
        all *= (double)(saver->rows.items[k]->high + 1);
    saver->bytes += all * size;
    Node *row = ghost_array(dtype, &(Shape){1, {(int64_t)fmin(all, 0x1p62)}});
    for (size_t k = 0; row && k < saver->rows.count; k++) {
        Table *table = saver->rows.items[k];
        Shape stack = {2, {table->high + 1, row->shape.dims[0] / (table->high + 1)}};
        row = node_view(node_reshape(row, &stack),
                        move_gather(&stack, 1, &(AxisIndex){0, table, {0}}, &(Shape){0}, 0));
    }
    return node_view(row, map_dense(shape, 0, 1));
}

static Node *without_broadcast(const Node *load) {
    Node *stored = node_stored(load->storage, load->map, load->dtype);
    return node_view(stored, move_first_along(&load->shape, map_broadcast_axes(load->map)));
}

static clv_status save(Saver *saver, const Node *view, bool is_range) {
    Node *source = view ? without_broadcast(view) : NULL;
    Node *row = source ? new_row(saver, source->dtype, &source->shape) : NULL;
    TRY(row ? list_append(&saver->copies, (Assignment){row, source}) : error_status());
    return list_append(&saver->saved, (Saved){view, is_range, row});
}

static double bytes_without_broadcast(const Node *load) {
    Shape shape = shape_with_unit_axes(&load->shape, map_broadcast_axes(load->map));
    return (double)shape_count(&shape) * node_item_size(load);
}

/* Saves load k, and if it does so as a range, the later ones of the same ghost and type. */
static clv_status save_load(Saver *saver, const Nodes *loads, size_t k) {
    const Node *load = loads->items[k];
    int size = node_item_size(load);
    int64_t low = load->map->low, high = load->map->high;
    double apart = 0;
    for (size_t n = k; n < loads->count; n++) {
        const Node *other = loads->items[n];
        bool counts = other->storage == load->storage && other->dtype == load->dtype &&
                      map_is_aligned(other->map, size) && !find_saved(saver, other);
        for (size_t earlier = k; counts && earlier < n; earlier++)
            counts = loads->items[earlier]->storage != other->storage ||
                     !map_equal(loads->items[earlier]->map, other->map);
        if (!counts)
            continue;
        low = int_min(low, other->map->low);
        high = int_max(high, other->map->high);
        apart += bytes_without_broadcast(other);
    }
    if (apart <= (double)(high - low + size) || !map_is_aligned(load->map, size))
        return save(saver, load, false);
    const Map *range = map_dense(&(Shape){1, {(high - low) / size + 1}}, low, size);
    return save(saver, node_stored(load->storage, range, load->dtype), true);
}

static Node *read_saved(Node *node, void *data) {
    const Saver *saver = data;
    Storage *real = settled_storage(saver->derivation, node, saver->position);
    if (real)
        return node_moved(node, real, node->map);
    const Saved *saved = must_be_saved(saver, node) ? find_saved(saver, node) : NULL;
    if (!saved)
        return node;
    if (!saved->is_range)
        return node_snapshot(node_broadcast(saved->row, &node->shape));
    const Map *positions = map_rebase(node->map, -saved->view->map->low, node_item_size(node));
    return node_snapshot(node_view(saved->row, positions));
}

static void forget_written(Saver *saver, const Step *step) {
    size_t kept = 0;
    for (size_t k = 0; k < saver->saved.count; k++) {
        bool written = step->body;
        for (size_t n = 0; n < step->writes.count; n++)
            written = written ||
                      step->pairs[n].destination->storage == saver->saved.items[k].view->storage;
        if (!written)
            saver->saved.items[kept++] = saver->saved.items[k];
    }
    saver->saved.count = kept;
}

/* A step of the forward pass, and its steps in the backward one. */
typedef struct Match {
    const Step *forward;
    Step *const *back;
    size_t count;
} Match;

/* These append to `back` in the order of the forward pass. */
static clv_status plan_statement(Saver *saver, Match match, Steps *saving, Steps *back) {
    Nodes loads = {0};
    saver->copies.count = 0;
    for (size_t k = 0; k < match.count; k++)
        TRY(step_list_loads(match.back[k], &loads));
    for (size_t k = 0; k < loads.count; k++)
        if (must_be_saved(saver, loads.items[k]) && !find_saved(saver, loads.items[k]))
            TRY(save_load(saver, &loads, k));
    if (saver->copies.count > 0)
        TRY(steps_append(saving, step_new((Writes){.pairs = saver->copies.items,
                                                   .count = saver->copies.count})));
    for (size_t k = match.count; k-- > 0;)
        TRY(steps_append(
            back, step_rewritten(match.back[k], &(Rewrite){read_saved, saver, NULL}, false)));
    return steps_append(saving, step_settled(saver->derivation, match.forward, saver->position));
}

/* NOLINTBEGIN(misc-no-recursion): loops nest to a limited depth. */
static clv_status plan_step(Saver *saver, Match match, int64_t period, Steps *saving, Steps *back);

static clv_status plan_body(Saver *saver, const Steps *forward, const Steps *reverse, Steps *saving,
                            Steps *back) {
    size_t end = reverse->list.count;
    saver->saved.count = 0;
    FOR_EACH_STEP (step, forward) {
        size_t first = end;
        while (first > 0 && reverse->list.items[first - 1]->mirror == step)
            first--;
        TRY(plan_step(saver, (Match){step, reverse->list.items + first, end - first},
                      step->trips.count, saving, back));
        end = first;
    }
    steps_reverse(back);
    return CLV_OK;
}

static Step *plan_loop(Saver *saver, const Step *forward, const Step *reverse, int64_t period,
                       Steps *saving) {
    Varying row = {forward->body->counter, -forward->trips.first, 1, NO_COLUMN};
    if (period < forward->trips.count) {
        row.step = period;
        row.column = CYCLE;
    }
    Table *table = table_of_varying(row, period);
    Body *ahead = body_like(forward->body, steps_new()),
         *behind = body_like(reverse->body, steps_new());
    if (!table || !ahead || !behind || list_append(&saver->rows, table) ||
        plan_body(saver, forward->body->steps, reverse->body->steps, ahead->steps, behind->steps) ||
        steps_append(saving, step_with_body(forward, ahead)))
        return NULL;
    saver->rows.count--;
    return step_with_body(reverse, behind);
}

static clv_status plan_step(Saver *saver, Match match, int64_t period, Steps *saving, Steps *back) {
    size_t count = saving->list.count;
    if (!match.forward->body)
        TRY(plan_statement(saver, match, saving, back));
    /* The statements beside a backward loop only read shadows. */
    for (size_t k = match.count; match.forward->body && k-- > 0;)
        TRY(steps_append(back, match.back[k]->body
                                   ? plan_loop(saver, match.forward, match.back[k], period, saving)
                                   : match.back[k]));
    forget_written(saver, match.forward);
    return saving->list.count > count
               ? CLV_OK
               : steps_append(saving,
                              step_settled(saver->derivation, match.forward, saver->position));
}
/* NOLINTEND(misc-no-recursion) */

clv_status plan_saves(const Derivation *derivation, const Steps *reverse, int64_t period,
                      Stretch *stretch) {
    Saver saver = {.derivation = derivation, .position = stretch->position};
    Match match = {derivation->program->list.items[stretch->position],
                   reverse->list.items + stretch->first, stretch->count};
    if (!(stretch->saving = steps_new()) || !(stretch->back = steps_new()))
        return error_status();
    TRY(plan_step(&saver, match, period, stretch->saving, stretch->back));
    steps_reverse(stretch->back);
    stretch->bytes = saver.bytes;
    return CLV_OK;
}
