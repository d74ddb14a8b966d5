/* The memory of which tables were made from which index arrays and masks.
 *
 * A stored array's captures hang on its storage, so that any equal view finds them, and each has a
 * watch that retires it on a write. An expression's hang on its node. Both keep only the most
 * recent few, and nothing that reads foreign storage is remembered. */
#ifndef CLVIEW_EXEC_CAPTURES_H
#define CLVIEW_EXEC_CAPTURES_H

#include "exec/indices.h"

typedef struct Capture {
    IndexMode mode; /* a mask counts as a permutation of its true positions */
    int64_t length;
    Table *table;
    bool verbatim; /* the table holds the array's own values, and knows their bounds */
} Capture;

/* Sets capture->table to a remembered table that suits its mode and length, or to NULL. */
clv_status captures_find(Node *source, Capture *capture);

/* Remembers the capture, if its source allows that. */
clv_status captures_add(Node *source, const Capture *capture);

#endif
