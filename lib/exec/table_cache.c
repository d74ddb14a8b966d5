#include "exec/table_cache.h"

#include "base/cache.h"
#include "view/movement.h"

enum { MAX_TABLES = 16 };

typedef struct CachedTable {
    Object object;
    Indexing indexing; /* its table is retained */
    clv_dtype dtype;
    const Map *map; /* of a stored source, flattened; retained */
    Watch watch;
} CachedTable;

/* Where a source's tables are kept. `cache` is NULL if they may not be. */
typedef struct Home {
    Object **cache;
    const Map *map;
} Home;

/* The watch is not stopped here: when a whole cache ends, its storage has gone first. */
static void entry_finish(void *self) {
    CachedTable *entry = self;
    object_release(entry->indexing.table);
    object_release(entry->map);
}

static void forget(Cache *cache, CacheEntry *held) {
    watch_stop(&((CachedTable *)held->object)->watch);
    cache_remove(cache, held);
}

static clv_status find_home(Node *source, IndexMode mode, Home *home) {
    *home = (Home){0};
    if (source->memo.stale || source->memo.foreign || (source->storage && source->storage->foreign))
        return CLV_OK;
    if (!source->storage) {
        home->cache = &source->memo.tables;
        return CLV_OK;
    }
    /* The library's own indices may be tables seen through tables, which would form a cycle. */
    if (mode >= INDEX_VALID && source->dtype != CLV_BOOL && !map_is_affine(source->map))
        return CLV_OK;
    const Map *flatten = move_reshape(&(Shape){1, {shape_count(&source->shape)}});
    home->map = flatten ? map_compose(flatten, source->map) : NULL;
    if (!home->map)
        return error_status();
    home->cache = &source->storage->tables;
    return CLV_OK;
}

static bool suits(const Indexing *held, const Indexing *wanted) {
    if (held->scope != wanted->scope)
        return false;
    if (held->verbatim && wanted->mode != INDEX_OFFSETS)
        return held->table->high < wanted->length;
    return held->mode == wanted->mode && held->length == wanted->length;
}

clv_status table_cache_find(Node *source, Indexing *indexing) {
    Home home;
    indexing->table = NULL;
    TRY(find_home(source, indexing->mode, &home));
    Cache *cache = home.cache ? (Cache *)*home.cache : NULL;
    for (CacheEntry *held = cache ? cache->newest : NULL, *next; held; held = next) {
        const CachedTable *entry = held->object;
        next = held->next;
        if (entry->watch.stale) {
            forget(cache, held);
        } else if (entry->dtype == source->dtype && suits(&entry->indexing, indexing) &&
                   map_equal(entry->map, home.map)) {
            cache_touch(cache, held);
            /* The entry may be evicted while the caller still builds with its table. */
            indexing->table = pool_hold(entry->indexing.table);
            return indexing->table ? CLV_OK : error_status();
        }
    }
    return CLV_OK;
}

clv_status table_cache_add(Node *source, const Indexing *indexing) {
    Home home;
    TRY(find_home(source, indexing->mode, &home));
    if (!home.cache)
        return CLV_OK;
    if (!*home.cache)
        *home.cache = object_retain(cache_new(MAX_TABLES, 0));
    Cache *cache = (Cache *)*home.cache;
    CachedTable *entry = cache ? object_new(sizeof *entry, entry_finish) : NULL;
    if (!entry)
        return error_status();
    entry->indexing = *indexing;
    entry->dtype = source->dtype;
    entry->map = object_retain(home.map);
    object_retain(indexing->table);
    if (cache->count == MAX_TABLES)
        forget(cache, cache->newest->prev);
    TRY(cache_add(cache, "", 0, entry, 0));
    if (home.map)
        watch_start(&entry->watch, source->storage, home.map, node_item_size(source));
    return CLV_OK;
}
