#include "view/layer.h"

#include "base/integer.h"

#include <string.h>

void draft_copy(LayerDraft *draft, const Map *layer) {
    draft->map = *layer;
    draft->map.terms = draft->terms;
    for (int t = 0; t < layer->term_count; t++)
        draft->terms[t] = layer->terms[t];
}

/* The strides of one affine part of a layer: part 0 is the offset, and part t + 1 is the index of
 * term t. */
static int64_t *part_strides(Map *layer, int part) {
    return part == 0 ? layer->offset.strides : layer->terms[part - 1].index.strides;
}

static bool continues_into(Map *layer, int outer, int inner) {
    for (int part = 0; part <= layer->term_count; part++) {
        const int64_t *strides = part_strides(layer, part);
        if (strides[outer] != strides[inner] * layer->shape.dims[inner])
            return false;
    }
    return true;
}

void draft_collapse(LayerDraft *draft) {
    Map *layer = &draft->map;
    int64_t *dims = layer->shape.dims;
    int rank = 0;
    for (int axis = 0; axis < layer->shape.rank; axis++) {
        if (dims[axis] == 1)
            continue;
        if (rank > 0 && continues_into(layer, rank - 1, axis))
            dims[rank - 1] *= dims[axis];
        else
            dims[rank++] = dims[axis];
        for (int part = 0; part <= layer->term_count; part++)
            part_strides(layer, part)[rank - 1] = part_strides(layer, part)[axis];
    }
    layer->shape.rank = rank;
}

IntRange affine_range(const Affine *affine, const Shape *shape) {
    IntRange range = {affine->base, affine->base};
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t reach = affine->strides[axis] * (shape->dims[axis] - 1);
        *(reach < 0 ? &range.low : &range.high) += reach;
    }
    return range;
}

IntRange term_range(const Term *term, const Shape *shape) {
    int64_t last = term->extent - 1;
    if (term->kind == TERM_TABLE)
        return (IntRange){int_min(term->table->low, last), int_min(term->table->high, last)};
    if (term->kind == TERM_WRAP)
        return (IntRange){0, last};
    IntRange index = affine_range(&term->index, shape);
    return (IntRange){int_min(int_max(index.low, 0), last), int_min(int_max(index.high, 0), last)};
}

/* A grid's axes from the longest stride to the shortest, and its least result. */
typedef struct Grid {
    const Map *layer;
    int order[MAX_AXES];
    int64_t low;
} Grid;

void order_by_stride(int count, const int64_t *strides, int *order) {
    for (int axis = 0; axis < count; axis++) {
        int at = axis;
        for (; at > 0 && int_abs(strides[order[at - 1]]) < int_abs(strides[axis]); at--)
            order[at] = order[at - 1];
        order[at] = axis;
    }
}

static Grid grid_of(const Map *layer) {
    Grid grid = {.layer = layer, .low = affine_range(&layer->offset, &layer->shape).low};
    order_by_stride(layer->shape.rank, layer->offset.strides, grid.order);
    return grid;
}

/* Finds the coordinates at which the grid gives `result`, if there are any. */
static bool grid_find(const Grid *grid, int64_t result, int64_t *coordinates) {
    int64_t rest = result - grid->low;
    if (rest < 0)
        return false;
    for (int k = 0; k < grid->layer->shape.rank; k++) {
        int axis = grid->order[k];
        int64_t stride = grid->layer->offset.strides[axis];
        int64_t length = grid->layer->shape.dims[axis];
        int64_t steps = stride == 1 ? rest : stride ? rest / int_abs(stride) : 0;
        if (steps >= length)
            return false;
        rest -= steps * int_abs(stride);
        coordinates[axis] = stride < 0 ? length - 1 - steps : steps;
    }
    return rest == 0;
}

/* The first step along each axis gives that axis's direction in the grid. If following all the
 * directions to their ends stays inside the grid, no coordinate ever carries into the next, so the
 * directions hold for every step. */
bool layer_trace(const Map *layer, const Map *grid_layer, LayerTrace *trace) {
    Grid grid = grid_of(grid_layer);
    int rank = layer->shape.rank;
    trace->rank = grid_layer->shape.rank;
    if (!grid_find(&grid, layer->offset.base, trace->origin))
        return false;
    IntRange reach[MAX_AXES];
    for (int k = 0; k < trace->rank; k++)
        reach[k] = (IntRange){trace->origin[k], trace->origin[k]};
    for (int axis = 0; axis < rank + layer->term_count; axis++) {
        int64_t length = axis < rank ? layer->shape.dims[axis] : layer->terms[axis - rank].extent;
        int64_t stride =
            axis < rank ? layer->offset.strides[axis] : layer->terms[axis - rank].scale;
        int64_t *step = trace->steps[axis];
        memset(step, 0, sizeof *step * (size_t)trace->rank);
        if (length == 1 || stride == 0)
            continue;
        if (!grid_find(&grid, layer->offset.base + stride, step))
            return false;
        for (int k = 0; k < trace->rank; k++) {
            step[k] -= trace->origin[k];
            int64_t travel;
            if (__builtin_mul_overflow(step[k], length - 1, &travel) || travel > MAX_ELEMENTS ||
                travel < -MAX_ELEMENTS)
                return false;
            *(travel < 0 ? &reach[k].low : &reach[k].high) += travel;
            if (reach[k].low < 0 || reach[k].high >= grid_layer->shape.dims[k])
                return false;
        }
    }
    return true;
}

int64_t trace_stride(const LayerTrace *trace, int axis, const Affine *affine) {
    int64_t stride = 0;
    for (int k = 0; k < trace->rank; k++)
        stride += trace->steps[axis][k] * affine->strides[k];
    return stride;
}

Affine trace_affine(const LayerTrace *trace, int rank, const Affine *affine) {
    Affine traced = {.base = affine->base};
    for (int k = 0; k < trace->rank; k++)
        traced.base += trace->origin[k] * affine->strides[k];
    for (int axis = 0; axis < rank; axis++)
        traced.strides[axis] = trace_stride(trace, axis, affine);
    return traced;
}
