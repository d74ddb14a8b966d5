#include "grad/variable.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "view/overlap.h"

bool variable_meets(const Variable *variable, const Node *node) {
    const Node *own = variable->node;
    if (node->kind != NODE_LOAD || own->storage != node->storage)
        return own == node;
    /* A mask that selects nothing gives a gradient of zeros, and no error. */
    if (shape_count(&own->shape) == 0 || shape_count(&node->shape) == 0)
        return own->dtype == node->dtype;
    return maps_may_overlap(own->map, node_item_size(own), node->map, node_item_size(node));
}

clv_status variable_receive(Variable *variable, const Node *node, Cotangent cotangent) {
    const Node *own = variable->node;
    if (own == node)
        return parts_add_whole(&variable->inside, cotangent);
    if (shape_count(&own->shape) == 0)
        return CLV_OK;
    if (map_is_one_to_one(own->map, node_item_size(own))) {
        const Map *positions = NULL;
        if (map_equal(own->map, node->map))
            return parts_add_whole(&variable->inside, cotangent);
        if (map_is_affine(own->map) && map_locate(node->map, own->map, &positions))
            return parts_add(&variable->inside, positions, cotangent);
    }
    return parts_add(&variable->beside, node->map, cotangent);
}

/* Adds up the parts in the coarsest flat array that has a place for each offset in play. */
static Cotangent read_from_image(Parts *parts, const Map *own) {
    int64_t low = own->low;
    int64_t high = own->high;
    int64_t unit = map_granule(own);
    for (size_t k = 0; k < parts->count; k++) {
        const Map *map = parts->items[k].map;
        unit = int_gcd(int_gcd(unit, map_granule(map)), map->low - own->low);
        low = int_min(low, map->low);
        high = int_max(high, map->high);
    }
    unit = int_max(unit, 1);
    for (size_t k = 0; k < parts->count; k++) {
        parts->items[k].map = map_rebase(parts->items[k].map, -low, unit);
        if (!parts->items[k].map)
            return NO_COTANGENT;
    }
    Shape image = {1, {(high - low) / unit + 1}};
    return cotangent_view(parts_total(parts, &image), map_rebase(own, -low, unit));
}

Node *variable_gradient(Variable *variable, const Node *loss) {
    const Node *own = variable->node;
    if (variable->beside.count &&
        parts_add_whole(&variable->inside, read_from_image(&variable->beside, own->map)) != CLV_OK)
        return NULL;
    Node *gradient = parts_are_empty(&variable->inside)
                         ? node_real(0)
                         : cotangent_resolve(parts_total(&variable->inside, &own->shape));
    if (own->weak)
        return loss->weak && !loss->shape.rank ? gradient : node_cast(gradient, loss->dtype);
    return node_broadcast(node_cast(gradient, own->dtype), &own->shape);
}
