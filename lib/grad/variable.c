#include "grad/variable.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "view/overlap.h"

/* The variables that have one source. */
typedef struct Relatives {
    Interval *footprints;
    VariableList all, placeless; /* the second are constant or empty, and have no footprint */
} Relatives;

static const void *source_of(const Node *node) {
    return node->constant ? (const void *)node : node->storage;
}

static bool has_footprint(const Node *node) {
    return !node->constant && shape_count(&node->shape) > 0;
}

static clv_status add_variable(Variables *variables, Variable *variable) {
    const Node *node = variable->node;
    const void *source = source_of(node);
    size_t number;
    TRY(numbering_add(variables->sources, &source, sizeof source, &number));
    Relatives *group = &variables->groups[number];
    TRY(list_append(&group->all, variable));
    if (!has_footprint(node))
        return list_append(&group->placeless, variable);
    variable->footprint = (Footprint){.map = node->map, .size = node_item_size(node)};
    footprints_add(&group->footprints, &variable->footprint, node->storage);
    return CLV_OK;
}

clv_status variables_start(Variables *variables, size_t count, const Gradient *gradients) {
    if (!(variables->items = pool_array(count, sizeof(Variable))) ||
        !(variables->groups = pool_array(count, sizeof(Relatives))) ||
        !(variables->sources = numbering_new()))
        return error_status();
    for (size_t k = 0; k < count; k++) {
        variables->items[k].node = gradients[k].variable;
        TRY(add_variable(variables, &variables->items[k]));
    }
    return CLV_OK;
}

clv_status variables_find(const Variables *variables, const Node *node, VariableList *found) {
    const void *source = source_of(node);
    int64_t number = numbering_find(variables->sources, &source, sizeof source);
    if (number < 0)
        return CLV_OK;
    const Relatives *group = &variables->groups[number];
    /* Where either side is empty, sharing a source and a type is enough: a mask that selects
     * nothing gives a gradient of zeros, and no error. */
    const VariableList *untested = has_footprint(node) ? &group->placeless : &group->all;
    for (size_t k = 0; k < untested->count; k++)
        if (untested->items[k]->node->dtype == node->dtype)
            TRY(list_append(found, untested->items[k]));
    if (!has_footprint(node))
        return CLV_OK;
    for (Footprint *met = NULL;
         (met = footprints_next(group->footprints, node->map, node_item_size(node), met));)
        TRY(list_append(found, (Variable *)met));
    return CLV_OK;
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
    for (size_t k = 0; k < parts->placed.count; k++) {
        const Map *map = parts->placed.items[k].map;
        unit = int_gcd(int_gcd(unit, map_granule(map)), map->low - own->low);
        low = int_min(low, map->low);
        high = int_max(high, map->high);
    }
    unit = int_max(unit, 1);
    for (size_t k = 0; k < parts->placed.count; k++) {
        parts->placed.items[k].map = map_rebase(parts->placed.items[k].map, -low, unit);
        if (!parts->placed.items[k].map)
            return NO_COTANGENT;
    }
    Shape image = {1, {(high - low) / unit + 1}};
    return cotangent_view(parts_total(parts, &image), map_rebase(own, -low, unit));
}

Node *variable_gradient(Variable *variable, const Node *loss) {
    const Node *own = variable->node;
    if (variable->beside.placed.count &&
        parts_add_whole(&variable->inside, read_from_image(&variable->beside, own->map)) != CLV_OK)
        return NULL;
    Node *gradient = parts_are_empty(&variable->inside)
                         ? node_real(0)
                         : cotangent_resolve(parts_total(&variable->inside, &own->shape));
    if (own->weak)
        return loss->weak && !loss->shape.rank ? gradient : node_cast(gradient, loss->dtype);
    return node_broadcast(node_cast(gradient, own->dtype), &own->shape);
}
