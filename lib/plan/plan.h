/* From a piece of the graph to one kernel, in these passes:
 *
 *   lower.c     the values that it computes, and the memory that it touches
 *   loops.c     which axis is innermost, and which axes join or split
 *   address.c   the index arithmetic of each access
 *   patterns.c  faster ways to make some of those accesses
 *   lanes.c     vectors and their alignment
 *   folds.c     what each pass along a row computes
 *   tiles.c     tiles and groups
 *
 * Nodes that can't be fused must already have results; fusion.h says which those are. */
#ifndef CLVIEW_PLAN_PLAN_H
#define CLVIEW_PLAN_PLAN_H

#include "graph/node.h"
#include "plan/kernel.h"

enum { MAX_ACCESSES = 80, MAX_LOWERED = 640 };

/* An axis shorter than this leaves most of a vector, or of a group, idle. */
enum { SHORT_AXIS = 8 };

typedef struct Output {
    Node *destination; /* stored, of the work's shape */
    Node *source;      /* of that shape or rank 0 */
    Node *guard;       /* optional: the positions to write */
} Output;

/* A reduction has one output, or for the ARG reductions a second whose source is the positions.
 * Its destinations are dense results broadcast along `axes`; that of the values may be NULL. */
typedef struct Work {
    Action action;
    const Shape *shape; /* not empty */
    size_t count;
    const Output *outputs;
    Reduction reduction;
    AxisSet axes;
    /* ACTION_STORE: the reductions over `axes` in the sources that have no results yet. They have
     * one type, inputs of the work's shape, and destinations as those of a reduction are. */
    size_t fold_count;
    const Output *folds;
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
} Access;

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

typedef struct Lowered {
    const Node *node;
    const Map *at;
    int value;
} Lowered;

/* Work with one short axis taken out of its loops. The kernel has a body for each slice. */
typedef struct Unrolled {
    int count; /* 0 if there is no such axis */
    const Map *slices[SHORT_AXIS];
    Shape shape;
    Work work;
} Unrolled;

/* Large, and meant to be reused. */
typedef struct Plan {
    Kernel kernel;
    const Capabilities *capabilities;
    const Work *work;
    bool too_big; /* the work passes a limit of one kernel, and the plan is void */
    int access_count;
    Access accesses[MAX_ACCESSES];
    Loops loops;
    Unrolled unrolled;
    int lowered_count;
    Lowered lowered[MAX_LOWERED];
} Plan;

/* The plan borrows from the work and from the pool. */
clv_status plan_kernel(Plan *plan, const Capabilities *capabilities, const Work *work);

/* Plans the same work again with its short axis unrolled, if that is faster. Ask about hazards
 * before this: the answers stand. */
clv_status plan_unroll(Plan *plan);

/* Whether the planned kernel reads something that writing `destination` changes. With
 * `same_kernel`, each item reading just the element that it then writes is no hazard. */
bool plan_reads(const Plan *plan, const Node *destination, bool same_kernel);

/* Whether any of these outputs is such a hazard, if the planned kernel is the one to write it. */
bool plan_reads_outputs(const Plan *plan, size_t count, const Output *outputs);

/* Counts each element once for each access to it. */
int64_t plan_bytes_moved(const Plan *plan);

#endif
