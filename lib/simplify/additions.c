/* Terms that are added along a broadcast axis of their destination all go to the same element.
 * Summing them first turns a contended scatter into a reduction. */
#include "graph/elementwise.h"
#include "simplify/rewrites.h"
#include "view/movement.h"

/* Sums of float16 stay in float32, so that each element is rounded once. */
static Node *sum_over(Node *terms, const Shape *shape, AxisSet axes) {
    terms = node_broadcast(node_cast(terms, summing_type(terms->dtype)), shape);
    return node_reduce(terms, REDUCE_SUM, axes);
}

Assignment sum_broadcast_terms(Assignment pair) {
    const Shape *shape = &pair.destination->shape;
    AxisSet axes = map_broadcast_axes(pair.destination->map);
    if (!axes)
        return pair;
    return (Assignment){node_view(pair.destination, move_first_along(shape, axes)),
                        sum_over(pair.source, shape, axes)};
}

Node *sum_broadcast_parts(Node *scatter) {
    bool any = false;
    for (size_t k = 0; scatter->kind == NODE_SCATTER && k < scatter->input_count; k++)
        any = any || map_broadcast_axes(scatter->part_maps[k]);
    if (!any)
        return scatter;
    Node **parts = pool_array(scatter->input_count, sizeof(Node *));
    const Map **maps = parts ? pool_array(scatter->input_count, sizeof(Map *)) : NULL;
    if (!maps)
        return NULL;
    for (size_t k = 0; k < scatter->input_count; k++) {
        const Map *map = scatter->part_maps[k];
        AxisSet axes = map_broadcast_axes(map);
        parts[k] = axes ? sum_over(scatter->inputs[k], &map->shape, axes) : scatter->inputs[k];
        maps[k] = map_compose(move_first_along(&map->shape, axes), map);
    }
    return node_from_parts(NODE_SCATTER, scatter->dtype, &scatter->shape, scatter->input_count,
                           parts, maps);
}
