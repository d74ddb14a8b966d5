#include "exec/distinct.h"

#include "command/destination.h"
#include "command/repeats.h"
#include "exec/recording.h"
#include "view/overlap.h"

clv_status exec_are_distinct(Executor *executor, const Node *keys, int64_t low, int64_t high,
                             bool *distinct) {
    Recorder recorder;
    Node *flag;
    *distinct = false;
    TRY(exec_start_recording(executor, &recorder));
    TRY(record_search_for_repeats(&recorder, keys, low, high, &flag));
    if (!temporary_keep(flag))
        return CLV_OK;
    TRY(exec_run_recording(executor, &recorder));
    uint32_t repeated = 0;
    TRY(device_read(executor->device, flag->storage, 0, &repeated, sizeof repeated));
    *distinct = !repeated;
    return CLV_OK;
}

clv_status exec_require_distinct(Executor *executor, Node *destination) {
    TRY(destination_check_assignable(destination));
    if (map_is_one_to_one(destination->map, node_item_size(destination)))
        return CLV_OK;
    Split split;
    TRY(destination_split(destination, &split));
    int64_t extent = shape_count(&split.box->shape);
    bool distinct = false;
    if (shape_count(&destination->shape) <= extent) {
        Node *keys = exec_dense(executor, split_keys(executor->capabilities, &split));
        TRY(keys ? exec_are_distinct(executor, keys, 0, extent - 1, &distinct) : error_status());
    }
    return distinct ? CLV_OK
                    : error_set(CLV_ERR_REPEATED,
                                "the destination shows an element more than once, so an update in "
                                "place would lose all but one change to it; use accumulate");
}
