/* Programs as data. A program is a list of steps, and a step is a statement, an upload from the
 * host, or a loop. The journal records one program, and its derivative is another.
 *
 * Every destination is on a ghost. Sources may load real storages too. */
#ifndef CLVIEW_JOURNAL_STEPS_H
#define CLVIEW_JOURNAL_STEPS_H

#include "graph/rewrite.h"
#include "graph/writes.h"
#include "journal/ghost.h"

typedef struct Step Step;

typedef struct Steps {
    Object object;
    LIST_OF(Step *) list; /* retained */
} Steps;

/* One trip of a loop, and the swaps of memory that hand its results to the next. Several steps may
 * share a body, each for some of the trips. All that it holds is retained. */
typedef struct Body {
    Object object;
    Steps *steps;
    Counter *counter;
    LIST_OF(Swap) swaps;
} Body;

/* The bytes of an upload, or the counter's rows for the trips from `first` on. */
typedef struct HostData {
    Object object;
    int64_t first;
    LIST_OF(char) bytes;
} HostData;

struct Step {
    Object object;
    uint64_t epoch;     /* at which it was recorded; for a loop, its end */
    const Step *mirror; /* in a reversed program: the step that it passes cotangents back through */
    Body *body;         /* NULL unless it is a loop; retained */
    TripRange trips;
    HostData *data; /* retained. A statement with data uploads it, and has no source. */
    Writes writes;  /* its nodes are retained */
    bool *needed;   /* while it is pruned: for each pair, or for the swaps of a loop */
    Assignment pairs[];
};

Steps *steps_new(void);

/* Each fails for a NULL. */
clv_status steps_append(Steps *steps, Step *step);
clv_status steps_extend(Steps *steps, const Steps *more);

void steps_truncate(Steps *steps, size_t count);
void steps_reverse(Steps *steps);

/* NOLINTBEGIN(bugprone-macro-parentheses): `step` is declared. */
#define FOR_EACH_STEP(step, steps)                                                      \
    for (Step *const *step##_at = (steps)->list.items, *step = NULL;                    \
         step##_at != (steps)->list.items + (steps)->list.count && (step = *step##_at); \
         step##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

HostData *host_data_new(int64_t first);
clv_status host_data_append(HostData *data, const void *bytes, size_t count);

/* body_new makes a body with no swaps. body_like takes the counter and the swaps of `like`. */
Body *body_new(Steps *steps, Counter *counter);
Body *body_like(const Body *like, Steps *steps);
clv_status body_add_swap(Body *body, Storage *a, Storage *b);

/* Adds swaps of real storages, as swaps of their ghosts. */
clv_status body_add_real_swaps(Body *body, size_t count, const Swap *swaps);

/* The same trips in the opposite order. */
static inline TripRange trips_reversed(TripRange trips) {
    return (TripRange){trips.first, trips.count, !trips.backwards, trips.swaps_last,
                       trips.swaps_first};
}

/* Stored sources become loads. */
Step *step_new(Writes writes);
Step *step_assign(Node *destination, Node *source);
Step *step_add(Node *destination, Node *source);
Step *step_upload(Node *destination, HostData *data);
Step *step_loop(Body *body, TripRange trips, HostData *rows);

/* Copies of a statement with other pairs, and of a loop with another body. */
Step *step_with_pairs(const Step *step, size_t count, const Assignment *pairs);
Step *step_with_body(const Step *step, Body *body);

/* A copy of a statement. The rewrite gets its sources, and if asked, its destinations. */
Step *step_rewritten(const Step *step, const Rewrite *rewrite, bool destinations_too);

/* Append the loads of some graphs, and those of a statement. */
clv_status list_loads(size_t count, Node *const *roots, Nodes *loads);
clv_status step_list_loads(const Step *step, Nodes *loads);

/* Appends the loads and the host scalars from which a gradient can reach `source`. */
clv_status list_smooth_leaves(Node *source, Nodes *leaves);

bool step_may_write(const Step *step, const Node *node);

/* Whether the statement assigns every byte of the storage of its pair k. */
bool step_replaces_storage(const Step *step, size_t k);

/* Calls `visit` for each ghost that a step reads or writes, in its loops too. */
typedef clv_status VisitGhost(Ghost *ghost, bool written, void *data);
clv_status step_visit_ghosts(const Step *step, VisitGhost *visit, void *data);

#endif
