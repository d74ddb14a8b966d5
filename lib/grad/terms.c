#include "grad/terms.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "view/movement.h"

/* How many elementwise nodes are looked through for the axes along which a node varies. */
enum { MOST_INSPECTED = 16 };

static bool is_operation(const Node *node, Op op) {
    return node->kind == NODE_ELEMENTWISE && node->op == op && !node->constant;
}

/* It may name too many, but never too few. */
static AxisSet varying_axes(const Node *node) {
    const Node *pending[MOST_INSPECTED] = {node};
    AxisSet axes = 0;
    for (size_t next = 0, end = 1; next < end; next++) {
        node = pending[next];
        bool mapped =
            node->kind == NODE_VIEW || node->kind == NODE_LOAD || node->kind == NODE_POSITION;
        if (node->kind == NODE_ELEMENTWISE && node->shape.rank &&
            end + node->input_count <= MOST_INSPECTED)
            for (size_t k = 0; k < node->input_count; k++)
                pending[end++] = node->inputs[k];
        else
            axes |= shape_long_axes(&node->shape) & ~(mapped ? map_broadcast_axes(node->map) : 0);
    }
    return axes;
}

bool is_large_product(const Node *node) {
    enum { FEWEST_TERMS = 32 * 32 * 32 };
    if (!is_operation(node, OP_MULTIPLY) || shape_count(&node->shape) <= FEWEST_TERMS)
        return false;
    AxisSet first = varying_axes(node->inputs[0]), second = varying_axes(node->inputs[1]);
    return (first & ~second) && (second & ~first);
}

bool is_large_contraction(const Node *sum) {
    enum { SHORT_SUM = 4 };
    const Node *terms = sum->inputs[0];
    if (sum->reduction != REDUCE_SUM || !is_large_product(terms) ||
        shape_count_over(&terms->shape, sum->axes) <= SHORT_SUM)
        return false;
    AxisSet first = varying_axes(terms->inputs[0]), second = varying_axes(terms->inputs[1]);
    return (sum->axes & first & second) && (first & ~second & ~sum->axes) &&
           (second & ~first & ~sum->axes);
}

static Node *compact(Node *node, const Shape *shape) {
    if (!node)
        return NULL;
    AxisSet constant = ~varying_axes(node);
    return node_view(node_broadcast(node, shape), move_first_along(shape, constant));
}

/* Finds the sum that the cotangent shows each element of once, if there is one. It becomes the
 * cotangent's terms, to be seen through `*movement`, and the map gains the summed axes. */
static clv_status open_sum(const Map **map, Cotangent *cotangent, const Map **movement) {
    Node *shown = cotangent->value;
    if (is_operation(shown, OP_CAST) && dtypes[shown->inputs[0]->dtype].kind == KIND_FLOAT)
        shown = shown->inputs[0];
    const Node *sum = shown->kind == NODE_VIEW ? shown->inputs[0] : shown;
    if (sum->kind != NODE_REDUCE || sum->reduction != REDUCE_SUM || !shown->shape.rank ||
        shape_count(&sum->shape) != shape_count(&shown->shape) ||
        shape_count(&sum->inputs[0]->shape) == 0 ||
        shown->shape.rank + __builtin_popcount(sum->axes) > CLV_MAX_RANK)
        return CLV_OK;
    Node *terms = sum->inputs[0];
    Cotangent opened = cotangent_of(terms);
    if (cotangent->condition) {
        /* Only a condition that cotangent_sum made can be traced to the terms. */
        const Node *any = cotangent->condition;
        any = any->kind == NODE_VIEW ? any->inputs[0] : any;
        if (!cotangent->masked || any->kind != NODE_REDUCE || !is_operation(terms, OP_WHERE) ||
            terms->inputs[0] != any->inputs[0])
            return CLV_OK;
        opened = (Cotangent){terms->inputs[1], terms->inputs[0], false};
    }
    int64_t strides[MAX_AXES];
    shape_strides(&terms->shape, strides);
    const Map *firsts = move_first_along(&terms->shape, sum->axes);
    if (shown != sum)
        firsts = map_compose(shown->map, firsts);
    if (!firsts || !map_is_affine(firsts))
        return firsts ? CLV_OK : error_status();
    Map draft = {.shape = firsts->shape, .offset = firsts->offset};
    int64_t places[MAX_AXES] = {0};
    shape_strides(&draft.shape, places);
    for (int axis = 0; axis < terms->shape.rank; axis++)
        if (axes_have(sum->axes, axis)) {
            draft.offset.strides[draft.shape.rank] = strides[axis];
            draft.shape.dims[draft.shape.rank++] = terms->shape.dims[axis];
        }
    *cotangent = opened;
    *movement = map_finish(&draft);
    *map = map_compose(map_strided(&draft.shape, 0, places), *map);
    return *movement && *map ? CLV_OK : error_status();
}

static Node *moved(Node *node, const Map *movement) {
    return node && movement && node->shape.rank ? node_view(node, movement) : node;
}

/* Applies the condition to the factor that it leaves smaller. False if either factor is then as
 * large as the product, so that nothing is gained by keeping them apart. */
static bool mask_one_factor(Terms *terms) {
    const Shape *shape = &terms->map->shape;
    AxisSet masked = terms->condition ? shape_long_axes(&terms->condition->shape) : 0;
    AxisSet axes[] = {shape_long_axes(&terms->factors[0]->shape),
                      shape_long_axes(&terms->factors[1]->shape)};
    int chosen =
        shape_count_over(shape, axes[1] | masked) < shape_count_over(shape, axes[0] | masked);
    if ((axes[chosen] | masked) == shape_long_axes(shape) ||
        axes[!chosen] == shape_long_axes(shape))
        return false;
    terms->factors[chosen] =
        cotangent_resolve((Cotangent){terms->factors[chosen], terms->condition, false});
    return true;
}

clv_status terms_find(const Map *map, Cotangent cotangent, Terms *terms) {
    const Map *movement = NULL;
    TRY(open_sum(&map, &cotangent, &movement));
    *terms = (Terms){.map = map, .count = 2};
    if (cotangent.condition &&
        !(terms->condition = compact(moved(cotangent.condition, movement), &map->shape)))
        return error_status();
    if (is_operation(cotangent.value, OP_MULTIPLY)) {
        for (int k = 0; k < terms->count; k++) {
            Node *factor = moved(cotangent.value->inputs[k], movement);
            if (!(terms->factors[k] = compact(factor, &map->shape)))
                return error_status();
        }
        if (mask_one_factor(terms))
            return terms->factors[0] && terms->factors[1] ? CLV_OK : error_status();
    }
    terms->count = 1;
    terms->factors[0] = compact(moved(cotangent_resolve(cotangent), movement), &map->shape);
    return terms->factors[0] ? CLV_OK : error_status();
}
