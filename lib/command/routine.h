/* Recording routines: the hand-written kernels of cl_kernels. A file there has several, and a macro
 * called the stage selects one. routine.cl lists the other macros that they get. */
#ifndef CLVIEW_COMMAND_ROUTINE_H
#define CLVIEW_COMMAND_ROUTINE_H

#include "command/commands.h"

enum { ROUTINE_MAX_ARRAYS = 5 };

/* Sorting, searching for or moving one element counts as this many elements of light work. */
enum { ORDER_COST = 4 };

/* One launch. `stage`, `option`, `dtype` and `index` together name its program. */
typedef struct Routine {
    const char *stage;        /* the macro that selects a kernel; no two files share one */
    const char *option;       /* another macro to define, or NULL */
    const char *libraries[2]; /* texts that `source` builds on, or NULLs */
    const char *source;
    const char *summary; /* for explanations */
    clv_dtype dtype, index;
    const Node *arrays[ROUTINE_MAX_ARRAYS]; /* dense stored nodes, up to the first NULL */
    int64_t groups;
} Routine;

/* A dense array seen as (outer, length, inner), with one axis in the middle. */
typedef struct Lines {
    int64_t outer, length, inner;
} Lines;

clv_status record_routine(Recorder *recorder, const Routine *routine, const void *parameters,
                          size_t parameter_bytes);

/* Waits for a small temporary, and fails the statement if `verdict` refuses it. Nothing after the
 * check runs then, so one that comes before the final writes leaves their destinations alone. */
clv_status record_check(Recorder *recorder, const Node *found, const char *summary,
                        Verdict *verdict, const void *details, size_t detail_bytes);

/* How many groups should share light work on `count` elements. At least 1. */
int64_t routine_groups(const Recorder *recorder, int64_t count);

/* The most elements that a group or an item holds at once: a power of two. */
int routine_tile(const Capabilities *capabilities);

/* int32 if that holds every position below `length`, else int64. */
clv_dtype routine_index_type(const Capabilities *capabilities, int64_t length);

/* For order.cl: an unsigned type that holds each word of a key, and any position below `length`. */
clv_dtype routine_word_type(const Recorder *recorder, clv_dtype dtype, int64_t length);

/* A new temporary of one axis, for a routine to work in. */
Node *routine_vector(clv_dtype dtype, int64_t count);

Lines lines_along(const Shape *shape, int axis);

static inline bool routine_on_gpu(const Recorder *recorder) {
    return recorder->capabilities->schedule == SCHEDULE_GPU;
}

/* Where a dense, aligned node starts in its storage, in elements. */
static inline int64_t first_element(const Node *node) {
    return node->map->offset.base / node_item_size(node);
}

#endif
