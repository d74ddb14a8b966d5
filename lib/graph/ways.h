/* Ways: the chains of writes by which a value depends on a variable.
 *
 * If `b` was assigned from `a`, and the loss reads `b`, there is a way through memory from `a` to
 * the loss. Each write on a way lets a gradient flow, or cuts it, or makes it an error. A Ways sums
 * up any number of ways in a fixed size, and is all zeros if there are none. */
#ifndef CLVIEW_GRAPH_WAYS_H
#define CLVIEW_GRAPH_WAYS_H

#include <stdint.h>

/* What a way through memory does to a gradient. */
typedef enum WayKind {
    WAY_RECORDED = 1, /* it flows, through the journal of a text */
    WAY_CAPTURED = 2, /* the same for a capture; once that has ended, it is cut */
    WAY_CUT = 4,      /* by a copy or a write that the user asked for */
    WAY_CREATED = 8,  /* refused: a C call made an array */
    WAY_LOST = 16,    /* refused: nothing says how it went */
} WayKind;

typedef struct Ways {
    unsigned kinds;
    uint64_t first, last; /* the epochs of the writes through which they flow */
    uint64_t capture;     /* the epoch at which that of WAY_CAPTURED began */
    const char *call;     /* one that created an array; a literal */
} Ways;

/* Leaves out the ways of captures before that one. What they wrote is merely the state that it
 * starts from, as it is for the second run of one program. */
Ways ways_in_capture(Ways ways, uint64_t capture);

/* The ways of `a` together with those of `b`. */
Ways ways_either(Ways a, Ways b);

/* What those ways become when they go on through one more write. */
Ways ways_then(Ways ways, Ways write);

#endif
