#include "command/destination.h"

#include "base/integer.h"
#include "command/repeats.h"
#include "command/routine.h"
#include "view/overlap.h"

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
                         "element many times; use clv_accumulate(...) to add to it",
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

Node *split_keys(const Capabilities *capabilities, const Split *split) {
    return node_position(split->positions,
                         routine_index_type(capabilities, shape_count(&split->box->shape)));
}

clv_status destination_guard(Recorder *recorder, const Node *destination, Node **guard) {
    *guard = NULL;
    if (map_is_one_to_one(destination->map, node_item_size(destination)))
        return CLV_OK;
    Split split;
    TRY(destination_split(destination, &split));
    *guard = record_last_occurrences(recorder, split_keys(recorder->capabilities, &split),
                                     shape_count(&split.box->shape));
    return *guard ? CLV_OK : error_status();
}
