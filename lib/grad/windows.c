/* Element j of window p lies at step * p + spacing * j. So with a step of 1, position x receives
 *
 *     the sum over j of cotangent(x - spacing * j, j),
 *
 * which is a strided view of the cotangent, once that is padded with zeros along p. With a longer
 * step and a spacing of 1, only every step-th j reaches x. Write x as step * row + phase:
 *
 *     the sum over taps t of cotangent(row - t, step * t + phase).
 *
 * If step and spacing are both above 1, zeros between the elements bring the spacing down to 1. */
#include "grad/windows.h"

#include "base/error.h"
#include "base/integer.h"
#include "grad/terms.h"
#include "graph/elementwise.h"
#include "graph/join.h"
#include "view/movement.h"

/* Two axes that reach the same positions. */
typedef struct Overlap {
    int across, within;    /* the axes of p and of j */
    bool opposed;          /* they run in opposite directions */
    int64_t step, spacing; /* without a common divisor */
    int64_t taps, rows;
    int64_t shift;  /* in rows, from one tap to the next */
    int64_t extent; /* of the positions */
} Overlap;

typedef struct Fold {
    int count;
    Overlap overlaps[MAX_AXES / 2];
} Fold;

/* The affine parts of a layer are its offset, and then the index of each term. */
static const Affine *affine_part(const Map *layer, int part) {
    return part == 0 ? &layer->offset : &layer->terms[part - 1].index;
}

/* Whether the strides of the two axes have one ratio in all the affine parts. */
static bool find_ratio(const Map *layer, Overlap *overlap) {
    for (int part = 0; part <= layer->term_count; part++) {
        int64_t across = affine_part(layer, part)->strides[overlap->across];
        int64_t within = affine_part(layer, part)->strides[overlap->within];
        if (!across && !within)
            continue;
        int64_t unit = int_gcd(across, within);
        int64_t step = int_abs(across) / unit, spacing = int_abs(within) / unit;
        bool opposed = (across < 0) != (within < 0);
        if (!across || !within ||
            (overlap->step &&
             (step != overlap->step || spacing != overlap->spacing || opposed != overlap->opposed)))
            return false;
        overlap->step = step;
        overlap->spacing = spacing;
        overlap->opposed = opposed;
    }
    return overlap->step > 0;
}

static bool needs_gaps(const Overlap *overlap) {
    return overlap->step > 1 && overlap->spacing > 1;
}

static bool find_overlap(const Map *layer, int across, int within, Overlap *overlap) {
    *overlap = (Overlap){.across = across, .within = within};
    int64_t windows = layer->shape.dims[across], width = layer->shape.dims[within];
    if (!find_ratio(layer, overlap) || width <= overlap->step || windows <= overlap->spacing)
        return false;
    int64_t span = overlap->spacing * (width - 1) + 1;
    overlap->taps = int_divide_up(needs_gaps(overlap) ? span : width, overlap->step);
    overlap->shift = needs_gaps(overlap) ? 1 : overlap->spacing;
    overlap->rows = windows + overlap->shift * (overlap->taps - 1);
    overlap->extent = overlap->step * (windows - 1) + span;
    return true;
}

static double work_of(const Overlap *overlap) {
    return (double)overlap->rows * (double)overlap->step * (double)overlap->taps;
}

/* Pairs up the axes that overlap, each axis at most once. It stops while there is still room for
 * the extra axis of phases that each pair may need. */
static Fold find_fold(const Map *layer) {
    Fold fold = {0};
    AxisSet taken = 0;
    int rank = layer->shape.rank;
    for (int a = 0; a < rank; a++)
        for (int b = a + 1; b < rank && rank + fold.count <= CLV_MAX_RANK; b++) {
            Overlap one, other;
            if (axes_have(taken, a) || axes_have(taken, b) || !find_overlap(layer, a, b, &one) ||
                !find_overlap(layer, b, a, &other))
                continue;
            fold.overlaps[fold.count++] = work_of(&one) <= work_of(&other) ? one : other;
            taken |= 1U << a | 1U << b;
        }
    return fold;
}

static const Overlap *overlap_at(const Fold *fold, int axis) {
    for (const Overlap *overlap = fold->overlaps; overlap < fold->overlaps + fold->count; overlap++)
        if (overlap->across == axis || overlap->within == axis)
            return overlap;
    return NULL;
}

static Node *zero_padded(Node *node, const int64_t *before, const Shape *shape) {
    if (!node || shape_equal(&node->shape, shape))
        return node;
    if (shape_check(shape))
        return NULL;
    return value_pad_filled(value_plain(node), before, shape, node_integer(0)).node;
}

/* Reverses the elements of each window if they run against the order of the windows, and puts zeros
 * between them if needs_gaps. */
static Node *straightened(Node *node, const Overlap *overlap) {
    int axis = overlap->within;
    if (!node || node->shape.dims[axis] == 1)
        return node;
    Shape shape = node->shape;
    int64_t width = shape.dims[axis];
    if (overlap->opposed)
        node = node_view(node, move_slice(&shape, axis, width - 1, width, -1));
    if (!needs_gaps(overlap))
        return node;
    Shape single = shape_with_axis(&shape, axis + 1, 1);
    Shape spaced = shape_with_axis(&shape, axis + 1, overlap->spacing);
    node = zero_padded(node_reshape(node, &single), (const int64_t[MAX_AXES]){0}, &spaced);
    if (!node)
        return NULL;
    shape.dims[axis] *= overlap->spacing;
    return node_view(node_reshape(node, &shape),
                     move_slice(&shape, axis, 0, overlap->spacing * (width - 1) + 1, 1));
}

/* A layer over rows, phases and taps, into a padded array of `shape`. Rows and phases stand in
 * place of `across`, and taps in place of `within`. */
static Map shifting_layer(const Fold *fold, const Shape *shape) {
    int64_t strides[MAX_AXES];
    shape_strides(shape, strides);
    for (int axis = 0; axis < shape->rank; axis++)
        strides[axis] *= shape->dims[axis] > 1;
    Map draft = {0};
    for (int axis = 0; axis < shape->rank; axis++) {
        const Overlap *overlap = overlap_at(fold, axis);
        if (!overlap) {
            layer_append_axis(&draft, shape->dims[axis], strides[axis]);
        } else if (axis == overlap->within) {
            layer_append_axis(&draft, overlap->taps,
                              overlap->step * strides[axis] -
                                  overlap->shift * strides[overlap->across]);
        } else {
            draft.offset.base += overlap->shift * (overlap->taps - 1) * strides[axis];
            layer_append_axis(&draft, overlap->rows, strides[axis]);
            if (overlap->step > 1)
                layer_append_axis(&draft, overlap->step, strides[overlap->within]);
        }
    }
    return draft;
}

/* One of the nodes of the terms, over rows, phases and taps. A padded factor of a product is
 * stored: it is small, and each of its elements is in many terms. */
static Node *shifted(const Fold *fold, Node *node, bool is_factor) {
    for (int k = 0; k < fold->count; k++)
        node = straightened(node, &fold->overlaps[k]);
    if (!node)
        return NULL;
    Shape shape = node->shape;
    int64_t before[MAX_AXES] = {0};
    for (const Overlap *overlap = fold->overlaps; overlap < fold->overlaps + fold->count;
         overlap++) {
        if (shape.dims[overlap->across] > 1)
            before[overlap->across] = overlap->shift * (overlap->taps - 1);
        shape.dims[overlap->across] += 2 * before[overlap->across];
        if (shape.dims[overlap->within] > 1)
            shape.dims[overlap->within] = overlap->taps * overlap->step;
    }
    bool stores = is_factor && !shape_equal(&node->shape, &shape);
    node = zero_padded(node, before, &shape);
    if (!(node = stores ? node_store(node) : node))
        return NULL;
    Map draft = shifting_layer(fold, &shape);
    return shape_check(&draft.shape) ? NULL : node_view(node, map_finish(&draft));
}

/* The padding along an axis supplies the zeros at its ends, but a node of length 1 there is not
 * padded. If all the nodes are so, this broadcasts the smallest along that axis. */
static clv_status give_axis(int count, Node **nodes, const Shape *shape, int axis) {
    int smallest = 0;
    for (int k = 0; k < count; k++) {
        if (nodes[k]->shape.dims[axis] > 1)
            return CLV_OK;
        if (shape_count(&nodes[k]->shape) < shape_count(&nodes[smallest]->shape))
            smallest = k;
    }
    Shape wider = nodes[smallest]->shape;
    wider.dims[axis] = shape->dims[axis];
    nodes[smallest] = node_broadcast(nodes[smallest], &wider);
    return nodes[smallest] ? CLV_OK : error_status();
}

static clv_status shift_all(const Fold *fold, const Shape *shape, int count, Node **nodes) {
    for (const Overlap *overlap = fold->overlaps; overlap < fold->overlaps + fold->count;
         overlap++) {
        TRY(give_axis(count, nodes, shape, overlap->across));
        if (needs_gaps(overlap) || shape->dims[overlap->within] % overlap->step != 0)
            TRY(give_axis(count, nodes, shape, overlap->within));
    }
    for (int k = 0; k < count; k++)
        if (!(nodes[k] = shifted(fold, nodes[k], count > 1)))
            return error_status();
    return CLV_OK;
}

/* The map with each overlap's positions along `across`, and length 1 along the summed axes. */
static const Map *folded_map(const Fold *fold, const Map *layer) {
    Term terms[MAX_TERMS];
    Map draft = *layer;
    draft.shape = shape_with_unit_axes(&layer->shape, map_broadcast_axes(layer));
    draft.terms = terms;
    for (int t = 0; t < layer->term_count; t++)
        terms[t] = layer->terms[t];
    for (const Overlap *overlap = fold->overlaps; overlap < fold->overlaps + fold->count;
         overlap++) {
        for (int part = 0; part <= layer->term_count; part++) {
            Affine *affine = part == 0 ? &draft.offset : &terms[part - 1].index;
            if (overlap->opposed)
                affine->base +=
                    affine->strides[overlap->within] * (layer->shape.dims[overlap->within] - 1);
            affine->strides[overlap->across] /= overlap->step;
        }
        draft.shape.dims[overlap->across] = overlap->extent;
        draft.shape.dims[overlap->within] = 1;
    }
    return map_finish(&draft);
}

/* The sum over rows, phases and taps, and how its results lie in the folded shape. */
typedef struct Gather {
    Shape terms, sums;
    AxisSet summed;
    const Map *crop; /* joins rows and phases, and drops what lies past the last position */
} Gather;

static clv_status plan_gather(const Fold *fold, const Map *layer, const Shape *folded,
                              Gather *gather) {
    *gather = (Gather){.terms = shifting_layer(fold, &layer->shape).shape};
    TRY(shape_check(&gather->terms));
    AxisSet broadcast = map_broadcast_axes(layer);
    Shape joined = *folded;
    for (int axis = 0, place = 0; axis < folded->rank; axis++, place++) {
        const Overlap *overlap = overlap_at(fold, axis);
        if (overlap && axis == overlap->across) {
            joined.dims[axis] = overlap->rows * overlap->step;
            place += overlap->step > 1;
        } else if (overlap || axes_have(broadcast, axis)) {
            gather->summed |= 1U << place;
        }
    }
    gather->sums = shape_with_unit_axes(&gather->terms, gather->summed);
    gather->crop = move_block(&joined, (const int64_t[MAX_AXES]){0}, folded);
    return gather->crop ? CLV_OK : error_status();
}

static Node *gather_value(const Fold *fold, const Gather *gather, Terms *terms) {
    if (shift_all(fold, &terms->map->shape, terms->count, terms->factors))
        return NULL;
    Node *product = NULL;
    for (int k = 0; k < terms->count; k++) {
        Node *factor = node_cast(terms->factors[k], summing_type(terms->factors[k]->dtype));
        factor = node_broadcast(factor, &gather->terms);
        product = k == 0 ? factor : node_binary(OP_MULTIPLY, product, factor);
    }
    return node_view(node_reduce(product, REDUCE_SUM, gather->summed), gather->crop);
}

/* Whether any term that counts reaches each position. It keeps the condition's axes of length 1,
 * so it costs far less than the sums. */
static Node *gather_condition(const Fold *fold, const Gather *gather, const Terms *terms) {
    const Shape *shape = &terms->map->shape;
    Node *used = terms->condition;
    if (!used) {
        Shape single = shape_with_unit_axes(shape, ~0U);
        used = node_reshape(node_literal(CLV_BOOL, 1), &single);
    }
    AxisSet broadcast = map_broadcast_axes(terms->map);
    if (used && shape_count_over(&used->shape, broadcast) > 1)
        used = node_reduce(used, REDUCE_MAX, broadcast);
    if (!used || shift_all(fold, shape, 1, &used))
        return NULL;
    used = node_broadcast(node_reduce(used, REDUCE_MAX, gather->summed), &gather->sums);
    return node_view(used, gather->crop);
}

static bool leaves_gaps(const Fold *fold) {
    for (int k = 0; k < fold->count; k++)
        if (needs_gaps(&fold->overlaps[k]))
            return true;
    return false;
}

clv_status windows_fold(const Map **map, Cotangent *cotangent) {
    /* Windows of windows take a round each. */
    while (cotangent->value && find_fold(*map).count > 0) {
        Terms terms;
        TRY(terms_find(*map, *cotangent, &terms));
        Fold fold = find_fold(terms.map);
        const Map *folded = folded_map(&fold, terms.map);
        Gather gather;
        TRY(folded ? plan_gather(&fold, terms.map, &folded->shape, &gather) : error_status());
        *map = folded;
        *cotangent = cotangent_of(gather_value(&fold, &gather, &terms));
        if (cotangent->value && (terms.condition || leaves_gaps(&fold))) {
            cotangent->masked = true;
            if (!(cotangent->condition = gather_condition(&fold, &gather, &terms)))
                return error_status();
        }
    }
    return cotangent->value ? CLV_OK : error_status();
}
