/* Finishing a map: simplifying its top layer, and merging it into the layers below.
 *
 * Every view is a new layer on top of its parent's map, so this is the only place that knows when
 * a stack of views is still one set of strides. */
#include "view/layer.h"

#include "base/integer.h"

static void clear_unit_strides(Affine *affine, const Shape *shape) {
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->dims[axis] == 1)
            affine->strides[axis] = 0;
}

/* Whether the layer can do without a table term. A value that the host knows joins the offset. */
static bool absorb_table(Map *layer, const Term *term, IntRange index) {
    if (term->table->known && index.low == index.high) {
        layer->offset.base += term->scale * term->table->known_values[index.low];
        return true;
    }
    /* A scale of 0 usually means that the term has no effect. But an index array into an axis of
     * length 1 is kept, or its repeats would be taken for a broadcast, which can't be assigned
     * to. */
    return term->scale == 0 && term->extent > 1;
}

/* Moves a term into the layer's offset if it is affine over this shape, as a wrap or a clamp is
 * when it does not take effect part way along. Returns whether it did. */
static bool absorb_term(Map *layer, const Term *term) {
    IntRange index = affine_range(&term->index, &layer->shape);
    if (term->kind == TERM_TABLE)
        return absorb_table(layer, term, index);
    IntRange value = term_range(term, &layer->shape);
    if (term->scale == 0 || value.low == value.high) {
        layer->offset.base += term->scale * value.low;
        return true;
    }
    int64_t laps = term->kind == TERM_WRAP && index.low >= term->extent ? term->extent : 0;
    if (index.low < laps || index.high >= laps + term->extent)
        return false;
    layer->offset.base += term->scale * (term->index.base - laps);
    for (int axis = 0; axis < layer->shape.rank; axis++)
        layer->offset.strides[axis] += term->scale * term->index.strides[axis];
    return true;
}

static void simplify(Map *layer) {
    clear_unit_strides(&layer->offset, &layer->shape);
    int kept = 0;
    for (int t = 0; t < layer->term_count; t++) {
        Term *term = &layer->terms[t];
        clear_unit_strides(&term->index, &layer->shape);
        if (term->extent == 1)
            term->scale = 0;
        if (!absorb_term(layer, term))
            layer->terms[kept++] = *term;
    }
    layer->term_count = kept;
}

/* Makes one layer of two, in `upper`. `lower` has been through draft_collapse. Returns false, and
 * changes nothing, if no single layer can do the work of both. */
static bool merge(Map *upper, const Map *lower) {
    int rank = upper->shape.rank;
    if (upper->term_count + lower->term_count > MAX_TERMS)
        return false;
    Map positions = {.shape = lower->shape};
    shape_strides(&lower->shape, positions.offset.strides);
    LayerTrace trace;
    if (!layer_trace(upper, &positions, &trace))
        return false;
    /* A term can't be the index of another term. */
    for (int t = 0; t < upper->term_count; t++)
        for (int u = 0; u < lower->term_count; u++)
            if (trace_stride(&trace, rank + t, &lower->terms[u].index) != 0)
                return false;
    upper->offset = trace_affine(&trace, rank, &lower->offset);
    for (int t = 0; t < upper->term_count; t++)
        upper->terms[t].scale = trace_stride(&trace, rank + t, &lower->offset);
    for (int u = 0; u < lower->term_count; u++) {
        Term *term = &upper->terms[upper->term_count++];
        *term = lower->terms[u];
        term->index = trace_affine(&trace, rank, &lower->terms[u].index);
    }
    upper->below = lower->below;
    return true;
}

static void release_parts(void *self) {
    const Map *map = self;
    object_release(map->below);
    for (int t = 0; t < map->term_count; t++)
        object_release(map->terms[t].table);
}

static IntRange layer_range(const Map *layer) {
    IntRange range = affine_range(&layer->offset, &layer->shape);
    for (int t = 0; t < layer->term_count; t++) {
        int64_t scale = layer->terms[t].scale;
        IntRange value = term_range(&layer->terms[t], &layer->shape);
        range.low += scale * (scale < 0 ? value.high : value.low);
        range.high += scale * (scale < 0 ? value.low : value.high);
    }
    return range;
}

/* Copies a drafted layer into a counted map, and works out its bounds and weight. */
static const Map *freeze(const Map *layer) {
    Map *map = object_new(sizeof *map + (size_t)layer->term_count * sizeof(Term), release_parts);
    if (!map)
        return NULL;
    map->below = object_retain(layer->below);
    map->shape = layer->shape;
    map->offset = layer->offset;
    map->term_count = layer->term_count;
    map->terms = (Term *)(map + 1);
    for (int t = 0; t < layer->term_count; t++) {
        map->terms[t] = layer->terms[t];
        object_retain(map->terms[t].table);
    }
    map->weight = 1 + map->term_count + (map->below ? map->below->weight : 0);
    if (shape_count(&map->shape) > 0) {
        IntRange range =
            map->below ? (IntRange){map->below->low, map->below->high} : layer_range(map);
        map->low = range.low;
        map->high = range.high;
    }
    return map;
}

const Map *map_finish(const Map *layer) {
    if (shape_count(&layer->shape) == 0)
        return freeze(&(Map){.shape = layer->shape});
    LayerDraft top;
    draft_copy(&top, layer);
    simplify(&top.map);
    while (top.map.below) {
        LayerDraft lower;
        draft_copy(&lower, top.map.below);
        draft_collapse(&lower);
        if (merge(&top.map, &lower.map)) {
            simplify(&top.map);
            continue;
        }
        /* The layers stay apart. Each axis of the lower one costs kernels a division, so keep the
         * form with fewer axes. */
        if (lower.map.shape.rank < top.map.below->shape.rank) {
            top.map.below = freeze(&lower.map);
            if (!top.map.below)
                return NULL;
        }
        break;
    }
    return freeze(&top.map);
}

const Map *map_compose(const Map *upper, const Map *lower) {
    if (!upper || !lower)
        return NULL;
    Map top = *upper;
    top.below = upper->below ? map_compose(upper->below, lower) : lower;
    return top.below ? map_finish(&top) : NULL;
}

const Map *map_with_bottom(const Map *map, const Map *bottom) {
    if (!map->below)
        return bottom;
    Map top = *map;
    top.below = map_with_bottom(map->below, bottom);
    return top.below ? map_finish(&top) : NULL;
}

const Map *map_collapse(const Map *map) {
    if (!map)
        return NULL;
    LayerDraft draft;
    draft_copy(&draft, map);
    draft_collapse(&draft);
    return freeze(&draft.map);
}
