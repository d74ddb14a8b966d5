/* From a piece of the graph to one kernel, in these passes:
 *
 *   lower.c     the values that it computes, and the memory that it touches
 *   loops.c     which axis is innermost, and which axes join or split
 *   address.c   the index arithmetic of each access
 *   patterns.c  faster ways to make some of those accesses
 *   lanes.c     vectors and their alignment
 *   folds.c     what each pass along a row, or down a depth, computes
 *   tiles.c     tiles and groups
 *
 * A matrix product has its own loops and tiles, in product.c, and a reduction over segments its own
 * lanes and tiles, in segments.c.
 *
 * A node that is in memory is loaded. Any other is computed: lib/group has seen to it that they
 * all can be. */
#ifndef CLVIEW_PLAN_PLAN_H
#define CLVIEW_PLAN_PLAN_H

#include "graph/node.h"
#include "plan/kernel.h"

enum { MAX_ACCESSES = 2048 };

/* An axis shorter than this leaves most of a vector, or of a group, idle. */
enum { SHORT_AXIS = 8 };

/* A value that a kernel writes, and where. */
typedef struct Output {
    Node *destination; /* stored, of the work's shape */
    Node *source;
    Node *guard; /* optional: the positions to write */
    const Map
        *at; /* where `source` and `guard` are read; NULL if they have the work's shape or rank 0 */
    /* ACTION_REDUCE: the streams of one reduction are outputs in a row. Where elements may repeat,
     * a minimum or a maximum can take the place of the sum. */
    Reduction reduction;
    int stream;
} Output;

/* A reduction that has a result for each segment of its one reduced axis. Its destination shows
 * the results of the first segment. */
typedef struct SegmentWork {
    SegmentStage stage;
    const Node *bounds;   /* dense and stored; see graph/segments.h */
    int64_t count;        /* of segments */
    int64_t stride;       /* in elements, from the results of one segment to those of the next */
    int piece_bits;       /* log2 of the terms in a piece */
    Node *pieces, *marks; /* memory for the totals of the pieces, and a byte for each */
} SegmentWork;

/* What one kernel is to do. The destinations of a reduction are broadcast along `axes`, and a
 * stream that is not wanted has none. */
typedef struct Work {
    Action action;
    const Shape *shape; /* not empty */
    int64_t slices;     /* if an axis was unrolled: how many outputs each array has; else 0 */
    size_t count;
    const Output *outputs;
    AxisSet axes;
    const SegmentWork *segments; /* ACTION_REDUCE, with one plain output; optional */
    /* ACTION_STORE: plain reductions over `axes` that are not in memory yet. Their inputs have the
     * work's shape, and their destinations are as those of a reduction. */
    size_t fold_count;
    const Output *folds;
    const Node
        *product;     /* ACTION_STORE: a NODE_PRODUCT of the work's shape, to compute on the way */
    int64_t bins;     /* ACTION_ADD_PRIVATE, ACTION_ADD_LOCAL */
    int64_t groups;   /* ACTION_ADD_PRIVATE, ACTION_ADD_OWNED */
    bool compensated; /* each destination element is a sum, and the next one its rounding error */
} Work;

/* One use of a map, which has the work's shape or rank 0. */
typedef struct Access {
    Storage *storage; /* NULL when the offset itself is the value */
    const Map *map;
    clv_dtype dtype;
    bool written;
    int instruction;
    int phase; /* in a product's kernel; else 0 */
    /* If set, a user's function may read any element of this map, and `map` is only the first. */
    const Map *whole;
} Access;

/* All that an access may touch. */
static inline const Map *access_reach(const Access *access) {
    return access->whole ? access->whole : access->map;
}

/* A step along a loop axis is `factor` steps along the work's axis `source`. */
typedef struct LoopAxis {
    int64_t length, factor;
    int source;
    bool reduced;
} LoopAxis;

/* Outermost first; the last axis is the columns. */
typedef struct Loops {
    int count;
    LoopAxis axes[MAX_AXES];
    bool blocked;   /* some access runs along the rows, so tiles should be narrow and tall */
    int short_axis; /* an axis of the work that is better unrolled, or -1 */
} Loops;

/* Work with one short axis taken out of its loops. The kernel has a body for each slice. */
typedef struct Unrolled {
    Shape shape;
    Output outputs[MAX_OUTPUTS];
    Work work;
} Unrolled;

/* Room to plan one kernel in. It is large, and meant to be reused: commands copy what they need. */
typedef struct Plan {
    Kernel kernel;
    const Capabilities *capabilities;
    const Work *work;
    /* The plan can't be used: it passes a limit of one kernel, or its folds don't suit its loops.
     */
    bool too_big;
    int fold_stages[MAX_FOLDS]; /* set even if it is too big; a fold reads only earlier stages */
    int phase;                  /* that is being lowered */
    Node *faults;               /* the temporary that notes a bad index, or NULL */
    int access_count;
    Access accesses[MAX_ACCESSES];
    Loops loops;
    Unrolled unrolled;
} Plan;

/* Free it with free(). */
Plan *plan_new(void);

/* The plan borrows from the work and from the pool. */
clv_status plan_kernel(Plan *plan, const Capabilities *capabilities, const Work *work);

/* Plans the same work again with its short axis unrolled, if that is faster. Call plan_reads before
 * this; its answers hold for the new plan too. */
clv_status plan_unroll(Plan *plan);

/* Whether the planned kernel reads something that writing `destination` changes. With
 * `same_kernel`, each item reading just the element that it then writes is no hazard. */
bool plan_reads(const Plan *plan, const Node *destination, bool same_kernel);

/* Counts each element once for each access to it. */
int64_t plan_bytes_moved(const Plan *plan);

#endif
