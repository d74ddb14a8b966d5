#include "exec/destination.h"

#include "base/integer.h"
#include "exec/indices.h"
#include "exec/repeats.h"
#include "exec/routine.h"
#include "view/movement.h"
#include "view/overlap.h"

/* A stack of layers and terms past this weight costs more than reading a table. */
enum { HEAVIEST_STACK = 8 };

clv_status destination_check_writable(const Node *destination) {
    if (destination->storage->read_only)
        return error_set(CLV_ERR_READ_ONLY, "the destination is a read-only buffer");
    return CLV_OK;
}

clv_status destination_check_assignable(const Node *destination) {
    AxisSet broadcast = map_broadcast_axes(destination->map);
    if (broadcast)
        return error_set(CLV_ERR_REPEATED,
                         "axis %d of the destination, of shape %s, is broadcast, so it shows one "
                         "element many times; use accumulate to add to it",
                         __builtin_ctz(broadcast), shape_text(&destination->shape).text);
    return destination_check_writable(destination);
}

clv_status destination_split(const Node *view, Split *split) {
    const Map *map = view->map;
    if (!map_split_box(map, node_item_size(view), &split->positions, &split->box)) {
        int64_t granule = int_max(map_granule(map), 1);
        split->positions = map_rebase(map, -map->low, granule);
        split->box =
            map_dense(&(Shape){1, {(map->high - map->low) / granule + 1}}, map->low, granule);
    }
    return split->positions && split->box ? CLV_OK : error_status();
}

/* For each position of the view, a number that tells its element. */
static Node *element_keys(const Executor *executor, const Split *split) {
    return node_position(split->positions,
                         routine_index_type(executor, shape_count(&split->box->shape)));
}

clv_status destination_guard(Executor *executor, const Node *destination, Node **guard) {
    *guard = NULL;
    if (map_is_one_to_one(destination->map, node_item_size(destination)))
        return CLV_OK;
    Split split;
    TRY(destination_split(destination, &split));
    *guard = exec_last_occurrences(executor, element_keys(executor, &split),
                                   shape_count(&split.box->shape));
    return *guard ? CLV_OK : error_status();
}

clv_status exec_require_distinct(Executor *executor, Node *destination) {
    TRY(destination_check_assignable(destination));
    if (map_is_one_to_one(destination->map, node_item_size(destination)))
        return CLV_OK;
    Split split;
    TRY(destination_split(destination, &split));
    int64_t extent = shape_count(&split.box->shape);
    bool absent = false;
    if (shape_count(&destination->shape) <= extent) {
        Executor runner = exec_for_real(executor);
        Node *keys = exec_copy(&runner, element_keys(executor, &split));
        TRY(keys ? repeats_are_absent(&runner, keys, 0, extent - 1, &absent) : error_status());
    }
    return absent ? CLV_OK
                  : error_set(CLV_ERR_REPEATED,
                              "the destination shows an element more than once, so an update in "
                              "place would lose all but one change to it; use accumulate");
}

Node *exec_limit_depth(Executor *executor, Node *node) {
    if (!node || node->kind != NODE_STORED || !node->map->below ||
        node->map->weight <= HEAVIEST_STACK)
        return node;
    Split split;
    if (destination_split(node, &split))
        return NULL;
    /* The table leaves broadcast axes out, and they stay broadcast. */
    AxisSet broadcast = map_broadcast_axes(node->map);
    Shape varying = shape_with_unit_axes(&node->shape, broadcast);
    const Map *part = move_first_along(&node->shape, broadcast);
    split.positions = map_compose(part, split.positions);
    const Map *offsets = map_compose(part, node->map);
    Executor runner = exec_for_real(executor);
    Node *keys = offsets ? exec_copy(&runner, element_keys(executor, &split)) : NULL;
    Shape flat = {1, {shape_count(&split.box->shape)}};
    Table *table =
        keys ? table_new(keys->storage, keys->dtype, shape_count(&varying), flat.dims[0]) : NULL;
    if (!table)
        return NULL;
    table->distinct = map_is_one_to_one(offsets, node_item_size(node));
    const Map *gather = move_gather(&flat, 1, &(AxisIndex){0, table, varying}, &node->shape, 0);
    return node_stored(node->storage, map_compose(gather, split.box), node->dtype);
}
