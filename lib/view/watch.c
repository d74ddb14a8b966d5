#include "view/watch.h"

#include "view/overlap.h"

void watch_start(Watch *watch, Storage *storage, const Map *map, int size) {
    *watch = (Watch){.next = storage->watches, .link = &storage->watches, .map = map, .size = size};
    if (watch->next)
        watch->next->link = &watch->next;
    storage->watches = watch;
}

void watch_stop(Watch *watch) {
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
}

void watch_report_write(Storage *storage, const Map *map, int64_t size) {
    Watch *next;
    for (Watch *watch = storage->watches; watch; watch = next) {
        next = watch->next;
        if (maps_may_overlap(watch->map, watch->size, map, size))
            watch_expire(watch);
    }
}
