/* Index arrays and masks as tables. */
#ifndef CLVIEW_EXEC_INDICES_H
#define CLVIEW_EXEC_INDICES_H

#include "exec/exec.h"

typedef enum IndexMode {
    INDEX_CHECK,    /* negative values count from the end, and others outside the axis are errors */
    INDEX_POSITION, /* checked, and negative values are errors too */
    INDEX_OFFSETS,  /* the same, and they must go from 0 to length - 1 and never fall */
    INDEX_WRAP,
    INDEX_CLIP,
    INDEX_VALID,       /* known to lie in [0, length) */
    INDEX_PERMUTATION, /* and to be distinct */
} IndexMode;

static inline bool index_mode_checks(IndexMode mode) {
    return mode < INDEX_WRAP;
}

/* The present values of an integer node, for an axis of `length`. Only a check waits. An
 * unchanged index array gives the same table again. */
Table *exec_capture_indices(Executor *executor, Node *indices, int64_t length, IndexMode mode);

/* The row-major positions where a bool node is true, in order. Waits for their count. */
Table *exec_capture_mask(Executor *executor, Node *mask);

/* The same positions as a new array of int32 or int64, which is the caller's to write. */
Node *exec_list_mask(Executor *executor, Node *mask, clv_dtype dtype);

/* The same stored view, with its map folded into one table if the stack has grown too deep. Call
 * it on each view that a user will hold. Other nodes are returned as they are. */
Node *exec_limit_depth(Executor *executor, Node *node);

#endif
