#include "grad/inverse.h"

#include "base/integer.h"
#include "view/movement.h"

/* The axes longer than 1, from the longest stride to the shortest. Returns their number. */
static int order_long_axes(const Map *layer, int *order) {
    order_by_stride(layer->shape.rank, layer->offset.strides, order);
    int count = 0;
    for (int k = 0; k < layer->shape.rank; k++)
        if (layer->shape.dims[order[k]] != 1)
            order[count++] = order[k];
    return count;
}

static void add_axis(Inverse *inverse, int64_t length, int64_t size, int64_t source_stride) {
    int axis = inverse->grid.rank++;
    inverse->grid.dims[axis] = length;
    inverse->size[axis] = size;
    inverse->source.strides[axis] = source_stride;
}

static bool place_block(Inverse *inverse, int64_t first) {
    for (int axis = inverse->grid.rank - 1; axis >= 0; axis--) {
        inverse->corner[axis] = first % inverse->grid.dims[axis];
        first /= inverse->grid.dims[axis];
        if (inverse->corner[axis] + inverse->size[axis] > inverse->grid.dims[axis])
            return false;
    }
    return true;
}

bool inverse_find(const Map *layer, int64_t count, Inverse *inverse) {
    int order[MAX_AXES];
    int rank = order_long_axes(layer, order);
    if (layer->term_count || rank >= MAX_TERMS)
        return false;
    int64_t positions[MAX_AXES];
    shape_strides(&layer->shape, positions);
    *inverse = (Inverse){0};
    int64_t first = layer->offset.base;
    int64_t outer = count;
    for (int k = 0; k < rank; k++) {
        int64_t stride = layer->offset.strides[order[k]];
        int64_t size = layer->shape.dims[order[k]];
        /* The outermost axis may run past `count`, since only the start of the grid is shown. */
        if (stride == 0 || (k > 0 && outer % stride != 0))
            return false;
        if (stride < 0) {
            first += stride * (size - 1);
            inverse->source.base += positions[order[k]] * (size - 1);
        }
        add_axis(inverse, int_divide_up(outer, int_abs(stride)), size,
                 stride < 0 ? -positions[order[k]] : positions[order[k]]);
        outer = int_abs(stride);
    }
    if (outer > 1)
        add_axis(inverse, outer, 1, 0);
    return place_block(inverse, first);
}

static const Map *clamping_map(const Inverse *inverse) {
    Term terms[MAX_TERMS];
    Map draft = {.shape = inverse->grid, .offset = inverse->source, .terms = terms};
    for (int axis = 0; axis < draft.shape.rank; axis++) {
        if (inverse->size[axis] == draft.shape.dims[axis])
            continue;
        if (inverse->size[axis] > 1) {
            Term *term = &terms[draft.term_count++];
            *term = (Term){.kind = TERM_CLAMP,
                           .scale = draft.offset.strides[axis],
                           .extent = inverse->size[axis],
                           .index.base = -inverse->corner[axis]};
            term->index.strides[axis] = 1;
        }
        draft.offset.strides[axis] = 0;
    }
    return map_finish(&draft);
}

Cotangent inverse_apply(const Inverse *inverse, Cotangent cotangent, const Shape *shape) {
    const Map *onto_grid = map_dense(shape, 0, 1);
    cotangent = cotangent_view(cotangent, map_compose(onto_grid, clamping_map(inverse)));
    for (int axis = 0; axis < inverse->grid.rank; axis++) {
        if (inverse->size[axis] == inverse->grid.dims[axis])
            continue;
        int64_t start = inverse->corner[axis];
        Node *inside = coordinate_within(&inverse->grid, axis, start, start + inverse->size[axis]);
        cotangent = cotangent_where(cotangent, node_view(inside, onto_grid));
    }
    return cotangent;
}

/* The one axis that `term` walks once round, or -1. No other part of the layer may use it. */
static int rolled_axis(const Map *layer, const Term *term) {
    int found = -1;
    for (int axis = 0; axis < layer->shape.rank; axis++) {
        if (term->index.strides[axis] == 0)
            continue;
        if (found >= 0 || term->index.strides[axis] != 1)
            return -1;
        found = axis;
    }
    if (term->kind != TERM_WRAP || found < 0 || layer->shape.dims[found] != term->extent ||
        layer->offset.strides[found] != 0)
        return -1;
    for (int t = 0; t < layer->term_count; t++)
        if (&layer->terms[t] != term && layer->terms[t].index.strides[found] != 0)
            return -1;
    return found;
}

Cotangent inverse_unroll(Cotangent cotangent, const Map **map) {
    const Map *layer = *map;
    Term kept[MAX_TERMS];
    Map draft = {
        .below = layer->below, .shape = layer->shape, .offset = layer->offset, .terms = kept};
    for (int t = 0; t < layer->term_count; t++) {
        const Term *term = &layer->terms[t];
        int axis = rolled_axis(layer, term);
        if (axis < 0) {
            kept[draft.term_count++] = *term;
            continue;
        }
        draft.offset.strides[axis] = term->scale;
        cotangent = cotangent_view(cotangent, move_roll(&layer->shape, axis, term->index.base));
    }
    if (draft.term_count < layer->term_count)
        *map = map_finish(&draft);
    return *map ? cotangent : NO_COTANGENT;
}
