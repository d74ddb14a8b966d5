/* A watch is how an expression, or a table made from an index array, learns that the elements that
 * it read have been written.
 *
 * Every write to a storage is reported here. Each watch that the write may overlap becomes stale,
 * and stays so. Storage is foreign once the application can reach its buffer, and so can write it
 * without a report. */
#ifndef CLVIEW_VIEW_WATCH_H
#define CLVIEW_VIEW_WATCH_H

#include "view/footprint.h"

/* Embedded in its owner, who keeps `map` alive and stops the watch before the storage goes. */
typedef struct Watch {
    Footprint footprint;
    struct Watch *next, **link; /* while it is among its storage's new watches */
    Interval **set;             /* while it is among the old ones */
    uint64_t epoch;             /* when it started */
    bool stale;
    /* If set after watch_start: hears when it expires, and when its storage becomes foreign. */
    void (*notify)(struct Watch *watch);
} Watch;

void watch_start(Watch *watch, Storage *storage, const Map *map, int size);

/* Harmless on a watch that is zeroed, stale or stopped. */
void watch_stop(Watch *watch);

/* Marks it stale, and stops it. */
void watch_expire(Watch *watch);

/* Makes stale, and stops, each watch that a write through `map` may touch. */
void watch_report_write(Storage *storage, const Map *map, int64_t size);

/* The same, but only for watches that started at `epoch` or later. It is for a write that is being
 * captured, and has not run: expressions from before the capture still hold. */
void watch_report_write_since(Storage *storage, const Map *map, int64_t size, uint64_t epoch);

/* Visits each watch that such a write would make stale. */
clv_status watch_find(const Storage *storage, const Map *map, int64_t size,
                      clv_status (*visit)(Watch *watch, void *data), void *data);

/* Notifies each watch on storage that has just become foreign. */
void watch_report_export(Storage *storage);

#endif
