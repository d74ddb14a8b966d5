#include "grad/variable.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/elementwise.h"
#include "view/overlap.h"

/* The variables that have one source. */
typedef struct Relatives {
    Interval *footprints;
    /* the second have no footprint: host scalars, loads and empty arrays */
    VariableList all, placeless;
} Relatives;

static bool has_footprint(const Node *node) {
    return !node->constant && shape_count(&node->shape) > 0;
}

static clv_status add_variable(Variables *variables, Variable *variable) {
    const Node *node = variable->node;
    const void *source = node->kind == NODE_STORED ? (const void *)node->storage : node;
    size_t number;
    TRY(numbering_add(variables->sources, &source, sizeof source, &number));
    Relatives *group = &variables->groups[number];
    TRY(list_append(&group->all, variable));
    if (node->kind != NODE_STORED || !has_footprint(node))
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
    int64_t number = numbering_find(variables->sources, &node, sizeof node);
    if (number < 0 && node->storage)
        number = numbering_find(variables->sources, &node->storage, sizeof(Storage *));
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

/* The image is real, so it has the parts of complex numbers side by side. */
static const Map *imaginary_parts(const Node *node) {
    return map_rebase(node->map, node_item_size(node) / 2, 1);
}

static clv_status add_to_image(Parts *image, const Node *node, Cotangent cotangent) {
    if (!node_is_complex(node))
        return parts_add(image, node->map, cotangent);
    Cotangent real = cotangent, imaginary = cotangent;
    real.value = node_unary(OP_REAL, cotangent.value);
    imaginary.value = node_unary(OP_IMAG, cotangent.value);
    TRY(parts_add(image, node->map, real));
    return parts_add(image, imaginary_parts(node), imaginary);
}

clv_status variable_receive(Variable *variable, const Node *node, Cotangent cotangent) {
    const Node *own = variable->node;
    if (own == node)
        return parts_add_whole(&variable->inside, cotangent);
    if (shape_count(&own->shape) == 0 || !node_varies_smoothly(own))
        return CLV_OK;
    if (own->dtype == node->dtype && node_is_one_to_one(own)) {
        const Map *positions = NULL;
        if (map_equal(own->map, node->map))
            return parts_add_whole(&variable->inside, cotangent);
        if (map_is_affine(own->map) && map_locate(node->map, own->map, &positions))
            return parts_add(&variable->inside, positions, cotangent);
    }
    return add_to_image(&variable->beside, node, cotangent);
}

/* Adds up the parts in the coarsest flat array that has a place for each offset in play. */
static Cotangent read_from_image(Parts *parts, const Node *variable) {
    const Map *own = variable->map;
    int64_t second = node_is_complex(variable) ? node_item_size(variable) / 2 : 0;
    int64_t low = own->low;
    int64_t high = own->high + second;
    int64_t unit = int_gcd(map_granule(own), second);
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
    Cotangent total = parts_total(parts, &image);
    Cotangent real = cotangent_view(total, map_rebase(own, -low, unit));
    if (!second)
        return real;
    Cotangent imaginary = cotangent_view(total, map_rebase(own, second - low, unit));
    return cotangent_of(node_binary(OP_FROM_PARTS,
                                    node_cast(cotangent_resolve(real), variable->dtype),
                                    node_cast(cotangent_resolve(imaginary), variable->dtype)));
}

clv_dtype host_gradient_type(const Node *scalar, const Node *loss) {
    clv_dtype real = dtypes[loss->dtype].real;
    return node_is_complex(scalar) ? dtype_promote(real, CLV_C64) : real;
}

Node *variable_gradient(Variable *variable, const Node *loss) {
    const Node *own = variable->node;
    if (variable->beside.placed.count &&
        parts_add_whole(&variable->inside, read_from_image(&variable->beside, own)) != CLV_OK)
        return NULL;
    Node *gradient = parts_are_empty(&variable->inside)
                         ? node_real(0)
                         : cotangent_resolve(parts_total(&variable->inside, &own->shape));
    if (own->weak)
        return loss->weak && !loss->shape.rank ? gradient
                                               : node_cast(gradient, host_gradient_type(own, loss));
    if (node_varies_smoothly(own))
        return node_broadcast(node_cast(gradient, own->dtype), &own->shape);
    /* An integer variable gets zeros, marked no_step. They are no literal, since the cast of one
     * would lose that mark. */
    Node *zero = node_constant(own->dtype, (Scalar){.integer = 0});
    if (zero)
        zero->no_step = true;
    return node_broadcast(zero, &own->shape);
}
