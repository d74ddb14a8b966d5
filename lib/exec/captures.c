#include "exec/captures.h"

#include "graph/walk.h"
#include "view/movement.h"

enum { MAX_CAPTURES = 16 };

typedef struct Entry {
    Capture capture; /* its table is retained, and NULL in a free entry */
    clv_dtype dtype;
    const Map *map; /* of a stored source, flattened; retained */
    Watch watch;
    uint64_t last_use;
} Entry;

typedef struct Captures {
    Object object;
    uint64_t clock;
    Entry entries[MAX_CAPTURES];
} Captures;

/* Where a source's captures are kept. `captures` is NULL if they may not be. */
typedef struct Home {
    Object **captures;
    const Map *map;
} Home;

/* The watches are not stopped: their list went with the storage, which is freed first. */
static void captures_finish(void *self) {
    Captures *captures = self;
    for (int k = 0; k < MAX_CAPTURES; k++) {
        object_release(captures->entries[k].capture.table);
        object_release(captures->entries[k].map);
    }
}

static void entry_clear(Entry *entry) {
    watch_stop(&entry->watch);
    object_release(entry->capture.table);
    object_release(entry->map);
    *entry = (Entry){0};
}

static bool may_have_changed(const Node *node) {
    return (node->kind == NODE_STORED || node->kind == NODE_LOAD) &&
           (node->watch.stale || node->storage->foreign);
}

static clv_status find_home(Node *source, IndexMode mode, Home *home) {
    *home = (Home){0};
    Order order;
    TRY(graph_walk(1, &source, NULL, &order));
    for (size_t k = 0; k < order.count; k++)
        if (may_have_changed(order.nodes[k]))
            return CLV_OK;
    if (source->kind != NODE_STORED && source->kind != NODE_LOAD) {
        home->captures = &source->captures;
        return CLV_OK;
    }
    /* The library's own indices may be tables seen through tables, which would form a cycle. */
    if (mode >= INDEX_VALID && source->dtype != CLV_BOOL && !map_is_affine(source->map))
        return CLV_OK;
    const Map *flatten = move_reshape(&(Shape){1, {shape_count(&source->shape)}});
    home->map = flatten ? map_compose(flatten, source->map) : NULL;
    if (!home->map)
        return error_status();
    home->captures = &source->storage->captures;
    return CLV_OK;
}

static bool capture_suits(const Capture *held, const Capture *wanted) {
    if (held->verbatim)
        return held->table->high < wanted->length;
    return held->mode == wanted->mode && held->length == wanted->length;
}

clv_status captures_find(Node *source, Capture *capture) {
    Home home;
    capture->table = NULL;
    TRY(find_home(source, capture->mode, &home));
    Captures *captures = home.captures ? (Captures *)*home.captures : NULL;
    for (int k = 0; captures && k < MAX_CAPTURES; k++) {
        Entry *entry = &captures->entries[k];
        if (entry->watch.stale)
            entry_clear(entry);
        if (entry->capture.table && entry->dtype == source->dtype &&
            capture_suits(&entry->capture, capture) &&
            (!home.map || map_equal(entry->map, home.map))) {
            entry->last_use = ++captures->clock;
            /* The entry may be evicted while the caller still builds with its table. */
            capture->table = pool_hold(entry->capture.table);
            return capture->table ? CLV_OK : error_status();
        }
    }
    return CLV_OK;
}

clv_status captures_add(Node *source, const Capture *capture) {
    Home home;
    TRY(find_home(source, capture->mode, &home));
    if (!home.captures)
        return CLV_OK;
    if (!*home.captures)
        *home.captures = object_retain(object_new(sizeof(Captures), captures_finish));
    Captures *captures = (Captures *)*home.captures;
    if (!captures)
        return error_status();
    Entry *entry = captures->entries;
    for (int k = 1; k < MAX_CAPTURES; k++)
        if (captures->entries[k].last_use < entry->last_use)
            entry = &captures->entries[k];
    entry_clear(entry);
    *entry = (Entry){.capture = *capture,
                     .dtype = source->dtype,
                     .map = object_retain(home.map),
                     .last_use = ++captures->clock};
    object_retain(capture->table);
    if (home.map)
        watch_start(&entry->watch, source->storage, home.map, node_item_size(source));
    return CLV_OK;
}
