/* Remembering the table that was made from an index array or a mask, so that it is checked once.
 *
 * A stored array's tables hang on its storage, so that any equal view finds them, and each has a
 * watch that retires it on a write. An expression's hang on its node. Both keep only the most
 * recent few, and nothing that reads foreign storage is remembered. */
#ifndef CLVIEW_EXEC_TABLE_CACHE_H
#define CLVIEW_EXEC_TABLE_CACHE_H

#include "exec/indices.h"

/* A table, and what it was made for. */
typedef struct Indexing {
    IndexMode mode; /* a mask counts as a permutation of its true positions */
    int64_t length;
    uint64_t scope; /* the epoch of the tape that fills it, or 0 */
    Table *table;
    bool verbatim; /* the table holds the array's own values, and knows their bounds */
} Indexing;

/* Sets indexing->table to a remembered table that suits its mode and length, or to NULL. */
clv_status table_cache_find(Node *source, Indexing *indexing);

/* Remembers the table, if its source allows that. */
clv_status table_cache_add(Node *source, const Indexing *indexing);

#endif
