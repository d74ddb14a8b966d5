/* Growable arrays.
 *
 *     LIST_OF(Node *) nodes = {0};
 *     TRY(list_append(&nodes, node));
 *
 * A list's memory lasts until the pool is drained to a mark taken before it last grew. One that
 * starts with `on_heap` set lasts until list_free. Any other may start with a buffer of its
 * caller's as `items` and `capacity`. Growing moves the items; a failure leaves them as they were.
 * The macros evaluate `list` more than once. */
#ifndef CLVIEW_BASE_LIST_H
#define CLVIEW_BASE_LIST_H

#include "base/error.h"

#include <stdlib.h>

#define LIST_OF(Item)            \
    struct {                     \
        __typeof__(Item) *items; \
        size_t count, capacity;  \
        bool on_heap;            \
    }

/* Makes room for `more` items after the last, and gives a status. */
#define list_reserve(list, more)                                                   \
    ((more) <= (list)->capacity - (list)->count                                    \
         ? (clv_status)CLV_OK                                                      \
         : list_grow(&(list)->items, sizeof *(list)->items, (list)->count, (more), \
                     &(list)->capacity, (list)->on_heap))

/* Gives a status. The item is evaluated after the list has grown, and only if that succeeded. */
#define list_append(list, ...) \
    (list_reserve(list, 1)     \
         ? error_status()      \
         : ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, (clv_status)CLV_OK))

#define list_last(list) (&(list)->items[(list)->count - 1])

/* For a list on the heap. */
#define list_free(list) free((list)->items)

/* What the macros call. `items` is the address of the pointer to the first item. */
clv_status list_grow(void *items, size_t item_bytes, size_t count, size_t more, size_t *capacity,
                     bool on_heap);

#endif
