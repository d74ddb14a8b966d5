#include "exec/written.h"

#include "base/integer.h"
#include "view/overlap.h"

#include <stdlib.h>

typedef struct Target {
    const Node *node;
    int64_t reach; /* the furthest end of it and of those before it in its storage */
    bool marked;
} Target;

static int compare_place(const Node *node, const Storage *storage, int64_t offset) {
    if (node->storage != storage)
        return (uintptr_t)node->storage < (uintptr_t)storage ? -1 : 1;
    return (node->map->low > offset) - (node->map->low < offset);
}

static int compare_targets(const void *a, const void *b) {
    const Node *second = ((const Target *)b)->node;
    return compare_place(((const Target *)a)->node, second->storage, second->map->low);
}

/* How many targets come before that place. */
static size_t count_before(const Written *written, const Storage *storage, int64_t offset) {
    size_t low = 0, high = written->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_place(written->targets[middle].node, storage, offset) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool starts_a_storage(const Target *targets, size_t k) {
    return k == 0 || targets[k].node->storage != targets[k - 1].node->storage;
}

clv_status written_start(Written *written, size_t count, const Assignment *pairs) {
    Target *targets = pool_array(count, sizeof *targets);
    if (!targets)
        return error_status();
    for (size_t k = 0; k < count; k++)
        targets[k].node = pairs[k].destination;
    qsort(targets, count, sizeof *targets, compare_targets);
    for (size_t k = 0; k < count; k++) {
        int64_t end = targets[k].node->map->high + node_item_size(targets[k].node);
        targets[k].reach = starts_a_storage(targets, k) ? end : int_max(end, targets[k - 1].reach);
    }
    *written = (Written){targets, count};
    return CLV_OK;
}

void written_mark(Written *written, const Node *destination) {
    size_t k = count_before(written, destination->storage, destination->map->low);
    while (written->targets[k].node != destination)
        k++;
    written->targets[k].marked = true;
}

static bool meets(const Written *written, const Storage *storage, const Map *map, int size) {
    for (size_t k = count_before(written, storage, map->high + size); k > 0; k--) {
        const Target *target = &written->targets[k - 1];
        if (target->node->storage != storage || target->reach <= map->low)
            return false;
        if (target->marked &&
            maps_may_overlap(map, size, target->node->map, node_item_size(target->node)))
            return true;
    }
    return false;
}

bool written_is_read(const Written *written, const Plan *plan) {
    for (int k = 0; k < plan->access_count; k++) {
        const Access *read = &plan->accesses[k];
        if (!read->written && meets(written, read->storage, read->map, dtypes[read->dtype].size))
            return true;
    }
    return false;
}

void written_report(const Written *written) {
    for (size_t k = 0; k < written->count; k++) {
        const Node *node = written->targets[k].node;
        if (written->targets[k].marked)
            watch_report_write(node->storage, node->map, node_item_size(node));
    }
}
