/* Index arrays and masks: capturing them as tables, and finding repeats. */
#ifndef CLVIEW_EXEC_INDICES_H
#define CLVIEW_EXEC_INDICES_H

#include "exec/exec.h"

typedef enum IndexMode {
    INDEX_CHECK, /* negative values count from the end, and others outside the axis are errors */
    INDEX_WRAP,
    INDEX_CLIP,
    INDEX_VALID,       /* known to lie in [0, length) */
    INDEX_PERMUTATION, /* and to be distinct */
} IndexMode;

/* The present values of an integer node, for an axis of `length`. Only INDEX_CHECK waits. An
 * unchanged index array gives the same table again. */
Table *exec_capture_indices(Executor *executor, Node *indices, int64_t length, IndexMode mode);

/* The row-major positions where a bool node is true, in order. Waits for their count. */
Table *exec_capture_mask(Executor *executor, Node *mask);

/* A stored bool node of the shape of `keys`, an int32 or int64 node with values in [0, extent):
 * true where no later position has the same key. Does not wait. */
Node *exec_last_occurrences(Executor *executor, Node *keys, int64_t extent);

#endif
