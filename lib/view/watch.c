/* Most watches end before the next write, so new ones go in a plain list. Those that outlast a
 * write move to a set of footprints, so that later writes need not test each of them. */
#include "view/watch.h"

#include "base/epoch.h"
#include "view/overlap.h"

void watch_start(Watch *watch, Storage *storage, const Map *map, int size) {
    *watch = (Watch){.footprint = {.map = map, .size = size},
                     .next = storage->new_watches,
                     .link = &storage->new_watches,
                     .epoch = epoch_now()};
    if (watch->next)
        watch->next->link = &watch->next;
    storage->new_watches = watch;
}

void watch_stop(Watch *watch) {
    if (watch->set)
        intervals_remove(watch->set, &watch->footprint.interval);
    watch->set = NULL;
    if (!watch->link)
        return;
    *watch->link = watch->next;
    if (watch->next)
        watch->next->link = watch->link;
    watch->link = NULL;
}

void watch_expire(Watch *watch) {
    watch->stale = true;
    watch_stop(watch);
    if (watch->notify)
        watch->notify(watch);
}

void watch_report_export(Storage *storage) {
    Map whole = {.shape = {1, {storage->bytes}}, .offset.strides = {1}, .high = storage->bytes - 1};
    for (Footprint *found = NULL;
         storage->old_watches && (found = footprints_next(storage->old_watches, &whole, 1, found));)
        if (((Watch *)found)->notify)
            ((Watch *)found)->notify((Watch *)found);
    for (Watch *watch = storage->new_watches; watch; watch = watch->next)
        if (watch->notify)
            watch->notify(watch);
}

clv_status watch_find(const Storage *storage, const Map *map, int64_t size,
                      clv_status (*visit)(Watch *watch, void *data), void *data) {
    for (Footprint *found = NULL;
         storage->old_watches && (found = footprints_next(storage->old_watches, map, size, found));)
        TRY(visit((Watch *)found, data));
    for (Watch *watch = storage->new_watches; watch; watch = watch->next)
        if (maps_may_overlap(watch->footprint.map, watch->footprint.size, map, size))
            TRY(visit(watch, data));
    return CLV_OK;
}

void watch_report_write(Storage *storage, const Map *map, int64_t size) {
    watch_report_write_since(storage, map, size, 0);
}

void watch_report_write_since(Storage *storage, const Map *map, int64_t size, uint64_t epoch) {
    storage->version++;
    for (Footprint *found = NULL;
         storage->old_watches && (found = footprints_next(storage->old_watches, map, size, found));)
        if (((Watch *)found)->epoch >= epoch)
            watch_expire((Watch *)found);
    while (storage->new_watches) {
        Watch *watch = storage->new_watches;
        if (watch->epoch >= epoch &&
            maps_may_overlap(watch->footprint.map, watch->footprint.size, map, size)) {
            watch_expire(watch);
            continue;
        }
        watch_stop(watch);
        watch->set = &storage->old_watches;
        footprints_add(watch->set, &watch->footprint, storage);
    }
}
