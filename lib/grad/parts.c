/* Each part is first made as plain as it can be: overlapping windows and broadcast axes are summed,
 * and rolls and upper layers are undone. Parts that then tile the array are joined. Of the others,
 * a few large blocks are inverted, which keeps a stencil's gradient one fused stencil, and the rest
 * share a scatter. */
#include "grad/parts.h"

#include "base/error.h"
#include "grad/inverse.h"
#include "grad/terms.h"
#include "grad/windows.h"
#include "graph/elementwise.h"
#include "view/movement.h"
#include "view/overlap.h"

#include <stdlib.h>

/* An inverse costs a pass over the whole array, and room in the kernel. */
enum { SMALLEST_INVERTED_SHARE = 8, MAX_INVERTED = 32 };

static Cotangent accumulated(Cotangent total, Cotangent more) {
    return total.value ? cotangent_add(total, more) : more;
}

clv_status parts_add_whole(Parts *parts, Cotangent cotangent) {
    parts->whole = accumulated(parts->whole, cotangent);
    return parts->whole.value ? CLV_OK : error_status();
}

clv_status parts_add(Parts *parts, const Map *map, Cotangent cotangent) {
    if (!map || !cotangent.value)
        return error_status();
    return list_append(&parts->placed, (Part){map, cotangent, parts->placed.count});
}

static int compare_parts(const void *first, const void *second) {
    const Part *a = first;
    const Part *b = second;
    if (a->map->low != b->map->low)
        return a->map->low < b->map->low ? -1 : 1;
    if (a->map->high != b->map->high)
        return a->map->high < b->map->high ? -1 : 1;
    return a->serial < b->serial ? -1 : 1;
}

/* Sorts by position, and adds neighbours that have the same map. */
static clv_status merge_equal(Parts *parts) {
    qsort(parts->placed.items, parts->placed.count, sizeof(Part), compare_parts);
    size_t kept = 1;
    for (size_t k = 1; k < parts->placed.count; k++) {
        Part *last = &parts->placed.items[kept - 1];
        if (!map_equal(last->map, parts->placed.items[k].map)) {
            parts->placed.items[kept++] = parts->placed.items[k];
            continue;
        }
        last->cotangent = cotangent_add(last->cotangent, parts->placed.items[k].cotangent);
        if (!last->cotangent.value)
            return error_status();
    }
    parts->placed.count = kept;
    return CLV_OK;
}

static clv_status sum_broadcast_axes(Part *part) {
    AxisSet axes = map_broadcast_axes(part->map);
    if (!axes)
        return CLV_OK;
    const Shape *shape = &part->map->shape;
    part->cotangent = cotangent_sum(part->cotangent, shape, axes);
    part->map = map_compose(move_first_along(shape, axes), part->map);
    return part->map && part->cotangent.value ? CLV_OK : error_status();
}

static bool worth_inverting(const Map *layer, int64_t count, Inverse *inverse) {
    return shape_count(&layer->shape) >= count / SMALLEST_INVERTED_SHARE &&
           inverse_find(layer, count, inverse);
}

static clv_status simplify(Part *part) {
    for (;;) {
        TRY(windows_fold(&part->map, &part->cotangent));
        TRY(sum_broadcast_axes(part));
        part->cotangent = inverse_unroll(part->cotangent, &part->map);
        if (!part->cotangent.value)
            return error_status();
        const Map *below = part->map->below;
        Inverse inverse;
        if (!below || !worth_inverting(part->map, shape_count(&below->shape), &inverse))
            return CLV_OK;
        part->cotangent = inverse_apply(&inverse, part->cotangent, &below->shape);
        part->map = below;
    }
}

/* Whether the sorted parts are runs that follow one another from the first element to the last. */
static bool parts_tile(const Parts *parts, int64_t count) {
    int64_t next = 0;
    for (size_t k = 0; k < parts->placed.count; k++) {
        const Map *map = parts->placed.items[k].map;
        if (!map_is_affine(map) || map->low != next || !map_is_one_to_one(map, 1))
            return false;
        next += shape_count(&map->shape);
        if (map->high != next - 1)
            return false;
    }
    return next == count;
}

bool parts_find_grid(const Parts *parts, int64_t count, Shape *grid) {
    int64_t largest = 0;
    for (const Part *part = parts->placed.items; part < parts->placed.items + parts->placed.count;
         part++) {
        Inverse inverse;
        if (part->map->below || shape_count(&part->map->shape) <= largest ||
            !worth_inverting(part->map, count, &inverse))
            continue;
        largest = shape_count(&part->map->shape);
        *grid = shape_count(&inverse.grid) == count ? inverse.grid : (Shape){1, {count}};
    }
    return largest > 0;
}

clv_status parts_invert_large(Parts *parts, const Shape *shape) {
    size_t kept = 0;
    for (size_t k = 0; k < parts->placed.count; k++) {
        Part part = parts->placed.items[k];
        Inverse inverse;
        if (k - kept < MAX_INVERTED && !part.map->below &&
            worth_inverting(part.map, shape_count(shape), &inverse))
            TRY(parts_add_whole(parts, inverse_apply(&inverse, part.cotangent, shape)));
        else
            parts->placed.items[kept++] = part;
    }
    parts->placed.count = kept;
    return CLV_OK;
}

static Node *part_condition(Cotangent cotangent) {
    return cotangent.condition ? cotangent.condition : node_integer(1);
}

/* One node from `member` of each part. */
static Node *assemble(const Parts *parts, NodeKind kind, const Shape *shape, clv_dtype dtype,
                      Node *(*member)(Cotangent cotangent)) {
    Node **nodes = pool_array(parts->placed.count, sizeof(Node *));
    const Map **maps = nodes ? pool_array(parts->placed.count, sizeof(const Map *)) : NULL;
    if (!maps)
        return NULL;
    for (size_t k = 0; k < parts->placed.count; k++) {
        maps[k] = parts->placed.items[k].map;
        nodes[k] = node_broadcast(node_cast(member(parts->placed.items[k].cotangent), dtype),
                                  &maps[k]->shape);
    }
    return node_from_parts(kind, dtype, shape, parts->placed.count, nodes, maps);
}

static Cotangent place_parts(const Parts *parts, NodeKind kind, const Shape *shape) {
    clv_dtype dtype = CLV_F32;
    bool conditional = kind == NODE_SCATTER;
    for (size_t k = 0; k < parts->placed.count; k++) {
        dtype = dtype_promote(dtype, parts->placed.items[k].cotangent.value->dtype);
        conditional = conditional || parts->placed.items[k].cotangent.condition;
    }
    Node *value = assemble(parts, kind, shape, dtype, cotangent_resolve);
    if (!value || !conditional)
        return cotangent_of(value);
    /* Which elements received anything. This is computed only if a later product could turn the
     * zeros elsewhere into NaN. */
    Node *used = node_cast(assemble(parts, kind, shape, CLV_I32, part_condition), CLV_BOOL);
    return used ? (Cotangent){value, used, true} : NO_COTANGENT;
}

clv_status parts_simplify(Parts *parts) {
    if (parts->placed.count == 0)
        return CLV_OK;
    /* Large products are reduced before equal parts are added, since a sum of two products would no
     * longer be recognised as a product of matrices. */
    for (size_t k = 0; k < parts->placed.count; k++)
        if (is_large_product(parts->placed.items[k].cotangent.value))
            TRY(simplify(&parts->placed.items[k]));
    TRY(merge_equal(parts));
    for (size_t k = 0; k < parts->placed.count; k++)
        TRY(simplify(&parts->placed.items[k]));
    return merge_equal(parts);
}

static clv_status add_up(Parts *parts, const Shape *shape) {
    TRY(parts_simplify(parts));
    if (parts->placed.count > 1 && parts_tile(parts, shape_count(shape)))
        return parts_add_whole(parts, place_parts(parts, NODE_JOIN, shape));
    TRY(parts_invert_large(parts, shape));
    return parts->placed.count ? parts_add_whole(parts, place_parts(parts, NODE_SCATTER, shape))
                               : CLV_OK;
}

Cotangent parts_total(Parts *parts, const Shape *shape) {
    return !parts->placed.count || add_up(parts, shape) == CLV_OK ? parts->whole : NO_COTANGENT;
}
