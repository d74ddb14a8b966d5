#include "graph/readers.h"

#include <string.h>

static clv_status add(Numbering *readers, const Node *node) {
    return !node || node->memo.stale ? CLV_OK
                                     : numbering_add(readers, &node, sizeof node, &(size_t){0});
}

static clv_status add_load(Watch *watch, void *readers) {
    return add(readers, node_of_watch(watch));
}

clv_status readers_add(Numbering *readers, const Node *written) {
    size_t next = numbering_count(readers);
    TRY(watch_find(written->storage, written->map, node_item_size(written), add_load, readers));
    for (; next < numbering_count(readers); next++) {
        const Node *node = NULL;
        memcpy(&node, numbering_key(readers, next), sizeof node);
        for (const NodeUse *use = node->memo.users; use; use = use->next)
            TRY(add(readers, use->user));
    }
    return CLV_OK;
}
