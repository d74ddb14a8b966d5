/* The proofs work on a layer's box. Each axis and each term of the layer is one side of the box,
 * with a stride and a number of steps, and the box is every sum of steps along its sides. The box
 * of the bottom layer holds every offset of a map, and perhaps more. */
#include "view/overlap.h"

#include "base/integer.h"
#include "view/layer.h"

/* The search for a shared byte gives up, and assumes one, after this many tries. */
enum { SEARCH_TRIES = 256 };

typedef struct Side {
    int64_t stride; /* positive */
    int64_t steps;
    int axis; /* terms follow the layer's own axes */
} Side;

/* A box may hold the sides of two layers. */
enum { MAX_SIDES = 2 * (MAX_AXES + MAX_TERMS) };

/* Once sorted, its sides go from the longest stride to the shortest. */
typedef struct Box {
    int count;
    Side sides[MAX_SIDES];
} Box;

static void box_add(Box *box, int64_t stride, int64_t steps, int axis) {
    if (stride != 0 && steps != 0)
        box->sides[box->count++] = (Side){int_abs(stride), steps, axis};
}

static void box_sort(Box *box) {
    int64_t strides[MAX_SIDES];
    int order[MAX_SIDES];
    Side sides[MAX_SIDES];
    for (int k = 0; k < box->count; k++) {
        sides[k] = box->sides[k];
        strides[k] = sides[k].stride;
    }
    if (box->count > 1) {
        order_by_stride(box->count, strides, order);
        for (int k = 0; k < box->count; k++)
            box->sides[k] = sides[order[k]];
    }
}

/* Leaves the box sorted. With `whole_terms`, terms span their extents, and not only the values that
 * they hold. */
static void box_add_layer(Box *box, const Map *layer, bool whole_terms) {
    int rank = layer->shape.rank;
    for (int axis = 0; axis < rank; axis++)
        box_add(box, layer->offset.strides[axis], layer->shape.dims[axis] - 1, axis);
    for (int t = 0; t < layer->term_count; t++) {
        const Term *term = &layer->terms[t];
        IntRange value =
            whole_terms ? (IntRange){0, term->extent - 1} : term_range(term, &layer->shape);
        box_add(box, term->scale, value.high - value.low, rank + t);
    }
    box_sort(box);
}

/* Holds if each side's stride is at least the whole span of the sides with shorter strides. */
static bool box_is_one_to_one(const Box *box, int64_t size) {
    int64_t span = size;
    for (int k = box->count - 1; k >= 0; k--) {
        if (box->sides[k].stride < span)
            return false;
        span += box->sides[k].stride * box->sides[k].steps;
    }
    return true;
}

static void box_join_equal_strides(Box *box) {
    int count = 0;
    for (int k = 0; k < box->count; k++)
        if (count > 0 && box->sides[count - 1].stride == box->sides[k].stride)
            box->sides[count - 1].steps += box->sides[k].steps;
        else
            box->sides[count++] = box->sides[k];
    box->count = count;
}

/* Whether steps along the sides from `first` on can add up to a number in `target`. */
static bool box_may_reach(const Box *box, int first, IntRange target, int *tries) {
    int64_t reach = 0;
    int64_t granule = 0;
    for (int k = first; k < box->count; k++) {
        reach += box->sides[k].stride * box->sides[k].steps;
        granule = int_gcd(box->sides[k].stride, granule);
    }
    target = (IntRange){int_max(target.low, 0), int_min(target.high, reach)};
    if (target.low > target.high || (granule && int_round_up(target.low, granule) > target.high))
        return false;
    if (first >= box->count - 1)
        return true;
    Side side = box->sides[first];
    int64_t rest = reach - side.stride * side.steps;
    int64_t last = int_min(target.high / side.stride, side.steps);
    for (int64_t n = int_divide_up(int_max(target.low - rest, 0), side.stride); n <= last; n++) {
        IntRange left = {target.low - n * side.stride, target.high - n * side.stride};
        if (--*tries < 0 || box_may_reach(box, first + 1, left, tries))
            return true;
    }
    return false;
}

bool maps_may_ever_overlap(const Map *a, int64_t a_size, const Map *b, int64_t b_size) {
    if (a->high + a_size <= b->low || b->high + b_size <= a->low || shape_count(&a->shape) == 0 ||
        shape_count(&b->shape) == 0)
        return false;
    if (a == b)
        return true;
    /* Walk up from a's least offset and down from b's greatest, and ask whether they can meet. */
    Box box;
    box.count = 0;
    box_add_layer(&box, map_bottom(a), false);
    box_add_layer(&box, map_bottom(b), false);
    box_join_equal_strides(&box);
    int64_t gap = b->high - a->low;
    int tries = SEARCH_TRIES;
    return box_may_reach(&box, 0, (IntRange){gap - (a_size - 1), gap + (b_size - 1)}, &tries);
}

/* A map that moves by a fixed number of bytes with each trip of one loop, as that of a[i] does. Two
 * that move alike overlap in any trip just as they do in the first, which `start` shows. */
typedef struct Drift {
    Map start;
    const Counter *counter;
    int64_t step; /* for each trip */
} Drift;

static bool find_drift(const Map *map, Drift *drift) {
    if (map->below || !map->term_count || !map->terms->table || !map->terms->table->varying.counter)
        return false;
    *drift = (Drift){*map, map->terms->table->varying.counter, 0};
    for (const Term *term = map->terms; term < map->terms + map->term_count; term++) {
        const Varying *varying = term->table ? &term->table->varying : NULL;
        if (!varying || varying->counter != drift->counter || varying->column != NO_COLUMN ||
            int_abs(varying->step) > term->extent)
            return false;
        int64_t reach = term->scale * term_range(term, &map->shape).high;
        drift->start.low += term->scale * varying->first - int_min(reach, 0);
        drift->start.high += term->scale * varying->first - int_max(reach, 0);
        drift->step += term->scale * varying->step;
    }
    drift->start.term_count = 0;
    return true;
}

bool maps_may_overlap(const Map *a, int64_t a_size, const Map *b, int64_t b_size) {
    Drift x, y;
    if (find_drift(a, &x) && find_drift(b, &y) && x.counter == y.counter && x.step == y.step)
        return maps_may_ever_overlap(&x.start, a_size, &y.start, b_size);
    return maps_may_ever_overlap(a, a_size, b, b_size);
}

int64_t map_width(const Map *map, int64_t size, int64_t period) {
    if (period == 0)
        return map->high - map->low + size;
    Box box;
    box.count = 0;
    box_add_layer(&box, map_bottom(map), false);
    int64_t width = size;
    for (int k = 0; k < box.count; k++)
        width += box.sides[k].stride % period * box.sides[k].steps;
    return int_min(width, period);
}

int64_t map_best_period(const Map *map, int64_t size, int64_t bytes) {
    Box box;
    box.count = 0;
    box_add_layer(&box, map_bottom(map), false);
    int64_t best = 0;
    double least = (double)map_width(map, size, 0) / (double)int_max(bytes, 1);
    int64_t period = 0;
    for (int k = 0; k < box.count; k++) {
        period = int_gcd(period, box.sides[k].stride);
        double share = (double)map_width(map, size, period) / (double)period;
        if (share < least) {
            least = share;
            best = period;
        }
    }
    return best;
}

/* At most this many of a term's indices give one value. */
static int64_t term_repeats(const Term *term, const Shape *shape) {
    if (term->kind == TERM_TABLE && term->table->distinct)
        return 1;
    if (term->kind == TERM_TABLE && term->table->repeats)
        return term->table->repeats;
    IntRange index = affine_range(&term->index, shape);
    return term->kind == TERM_WRAP && index.high - index.low < term->extent ? 1 : INT64_MAX;
}

/* The `unknown` axes whose coordinates can be worked out from the term's index. That is all of
 * those that the index uses, if no two combinations of them give the same index; otherwise none. */
static AxisSet axes_determined_by(const Term *term, const Shape *shape, AxisSet unknown) {
    Box box;
    box.count = 0;
    AxisSet determined = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        if (axes_have(unknown, axis) && term->index.strides[axis] != 0) {
            box_add(&box, term->index.strides[axis], shape->dims[axis] - 1, axis);
            determined |= 1U << axis;
        }
    box_sort(&box);
    return box_is_one_to_one(&box, 1) ? determined : 0;
}

/* Whether the layer's result determines the coordinate along each axis that has a stride, and the
 * value of each term. */
static bool result_determines_sides(const Map *layer, int64_t size) {
    Box box;
    box.count = 0;
    box_add_layer(&box, layer, true);
    return box_is_one_to_one(&box, size);
}

static int64_t layer_most_repeats(const Map *layer, int64_t size) {
    const Shape *shape = &layer->shape;
    if (!result_determines_sides(layer, size))
        return int_max(shape_count(shape), 2);
    /* Positions with the same result can now differ only along the axes that have no stride. */
    AxisSet unknown = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->dims[axis] > 1 && layer->offset.strides[axis] == 0)
            unknown |= 1U << axis;
    /* A term's value limits the coordinates that its index uses to as many choices as the value has
     * repeats. Terms without repeats go first, since they leave just one. */
    int64_t choices = 1;
    for (int pass = 0; pass < 2; pass++)
        for (int t = 0; unknown && t < layer->term_count; t++) {
            int64_t repeats = term_repeats(&layer->terms[t], shape);
            if (repeats == INT64_MAX || (repeats == 1) != (pass == 0))
                continue;
            AxisSet determined = axes_determined_by(&layer->terms[t], shape, unknown);
            choices *= int_min(repeats, shape_count_over(shape, determined));
            unknown &= ~determined;
        }
    return choices * shape_count_over(shape, unknown);
}

int64_t map_most_repeats(const Map *map, int64_t size) {
    int64_t count = shape_count(&map->shape), repeats = 1;
    for (; map && repeats < count; map = map->below)
        if (__builtin_mul_overflow(repeats, layer_most_repeats(map, map->below ? 1 : size),
                                   &repeats))
            return count;
    return int_min(repeats, count);
}

bool map_is_one_to_one(const Map *map, int64_t size) {
    return map_most_repeats(map, size) <= 1;
}

AxisSet map_row_axes(const Map *map, int64_t size) {
    if (map->below || !result_determines_sides(map, size))
        return 0;
    AxisSet rows = 0;
    for (int axis = 0; axis < map->shape.rank; axis++) {
        bool indexed = false;
        for (int t = 0; t < map->term_count; t++)
            indexed = indexed || map->terms[t].index.strides[axis] != 0;
        if (!indexed && map->offset.strides[axis] != 0)
            rows |= 1U << axis;
    }
    return rows;
}

bool map_split_box(const Map *map, int64_t size, const Map **positions, const Map **box) {
    LayerDraft bottom;
    draft_copy(&bottom, map_bottom(map));
    Box sides;
    sides.count = 0;
    box_add_layer(&sides, &bottom.map, true);
    if (sides.count > CLV_MAX_RANK || !box_is_one_to_one(&sides, size))
        return false;
    Map grid = {.shape.rank = sides.count, .offset.base = bottom.map.offset.base};
    int64_t position_stride = 1;
    for (int k = sides.count - 1; k >= 0; k--) {
        int term = sides.sides[k].axis - bottom.map.shape.rank;
        int64_t *stride =
            term < 0 ? &bottom.map.offset.strides[sides.sides[k].axis] : &bottom.terms[term].scale;
        grid.shape.dims[k] = sides.sides[k].steps + 1;
        grid.offset.strides[k] = *stride;
        *stride = position_stride;
        position_stride *= grid.shape.dims[k];
    }
    bottom.map.offset.base = 0;
    *positions = map_with_bottom(map, map_finish(&bottom.map));
    *box = map_finish(&grid);
    return true;
}

bool map_locate(const Map *part, const Map *whole, const Map **positions) {
    if (shape_count(&part->shape) == 0) {
        *positions = part;
        return true;
    }
    LayerDraft grid;
    LayerDraft bottom;
    LayerTrace trace;
    draft_copy(&grid, whole);
    draft_collapse(&grid);
    draft_copy(&bottom, map_bottom(part));
    if (shape_count(&whole->shape) == 0 || !layer_trace(&bottom.map, &grid.map, &trace))
        return false;
    Affine dense = {0};
    shape_strides(&grid.map.shape, dense.strides);
    int rank = bottom.map.shape.rank;
    bottom.map.offset = trace_affine(&trace, rank, &dense);
    for (int t = 0; t < bottom.map.term_count; t++)
        bottom.terms[t].scale = trace_stride(&trace, rank + t, &dense);
    *positions = map_with_bottom(part, map_finish(&bottom.map));
    return true;
}
