/* Editing one layer of a map, and finding its results in another layer. Private to lib/view. */
#ifndef CLVIEW_VIEW_LAYER_H
#define CLVIEW_VIEW_LAYER_H

#include "view/map.h"

/* A layer that can be edited, with room for its terms. */
typedef struct LayerDraft {
    Map map;
    Term terms[MAX_TERMS];
} LayerDraft;

typedef struct IntRange {
    int64_t low, high;
} IntRange;

void draft_copy(LayerDraft *draft, const Map *layer);

/* Drops axes of length 1, and joins neighbouring axes wherever the offset and each term's index
 * step evenly across both. */
void draft_collapse(LayerDraft *draft);

IntRange affine_range(const Affine *affine, const Shape *shape);

/* The values that a term can take in a layer of that shape. */
IntRange term_range(const Term *term, const Shape *shape);

/* `map` with its bottom layer exchanged for one of the same shape. */
const Map *map_with_bottom(const Map *map, const Map *bottom);

/* Where the results of one layer lie in another, called the grid. The layer's first result is at
 * the grid's coordinates `origin`, and a step along its axis k moves those by steps[k]. The layer's
 * terms count as more axes, after its own. */
typedef struct LayerTrace {
    int rank; /* of the grid */
    int64_t origin[MAX_AXES];
    int64_t steps[MAX_AXES + MAX_TERMS][MAX_AXES];
} LayerTrace;

/* Succeeds if every result of `layer` is a result of the affine one-to-one layer `grid`, at
 * coordinates that are affine in the layer's own. */
bool layer_trace(const Map *layer, const Map *grid, LayerTrace *trace);

/* `affine`, a function of the grid's coordinates, as a function of the `rank` traced axes. */
Affine trace_affine(const LayerTrace *trace, int rank, const Affine *affine);

/* How much `affine` grows with one step along a traced axis or term. */
int64_t trace_stride(const LayerTrace *trace, int axis, const Affine *affine);

#endif
