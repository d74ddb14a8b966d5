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
    WAY_RECORDED = 1, /* it flows, through writes in the journal of a formula */
    WAY_CAPTURED = 2, /* it flows through the writes of a capture, until that ends */
    WAY_CUT = 4,      /* it stops at a copy, or at a write to the caller's array */
    WAY_CREATED = 8,  /* an error: a C call made an array, and nothing recorded how */
    WAY_LOST = 16,    /* an error: the graph that led there is no longer known */
} WayKind;

typedef struct Ways {
    /* The WayKind of each way, as bits. */
    unsigned kinds;
    uint64_t first, last; /* the epochs of the first and last writes that they flow through */
    uint64_t capture;     /* for WAY_CAPTURED: the epoch at which the capture began */
    const char *call;     /* for WAY_CREATED: the name of such a call; a string literal */
} Ways;

/* Drops the ways through captures that began before the epoch `capture`. To a later capture, what
 * those wrote is merely its starting state. */
Ways ways_in_capture(Ways ways, uint64_t capture);

/* The ways of `a` together with those of `b`. */
Ways ways_either(Ways a, Ways b);

/* What those ways become when they go on through one more write. */
Ways ways_then(Ways ways, Ways write);

#endif
