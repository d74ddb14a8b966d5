/* The journal of a text or a capture: its writes and loops, so that a gradient can pass back
 * through them. It holds graphs on ghosts, and so no array that the program has dropped.
 *
 * A chapter is the journal from some point on: its start, or that of a trip. It knows which ghosts
 * it found already filled. While a gradient is expected, those are copied before they are written.
 */
#ifndef CLVIEW_JOURNAL_JOURNAL_H
#define CLVIEW_JOURNAL_JOURNAL_H

#include "base/hash.h"
#include "journal/steps.h"

/* What a chapter knows of a ghost. */
typedef struct Acquaintance {
    Ghost *ghost;   /* retained */
    Storage *held;  /* an input's real storage, while a gradient is expected; retained */
    Storage *start; /* a copy of what that held; retained, or NULL */
    bool is_input, written;
    uint64_t version; /* of its real storage, when the journal ended */
} Acquaintance;

/* A gradient that was asked for in a trip whose commands will run again. Its nodes are retained. */
typedef struct AskedGradient {
    Node *output, *variable;
    size_t step_count; /* of the chapter, by then */
} AskedGradient;

typedef struct Chapter {
    Object object;
    struct Journal *journal;
    size_t first;      /* of the journal's steps */
    size_t loop_depth; /* the loops that were open at its start */
    uint64_t epoch;
    Object *tape; /* that collected commands then, or NULL; retained */
    bool expects;
    bool copies_late;   /* it starts with its tape, and can add a copy there once that is wanted */
    bool abandoned;     /* it grew too long, or is of no more use */
    int64_t room;       /* bytes */
    Numbering *numbers; /* retained, or NULL */
    LIST_OF(Acquaintance) acquaintances;
    LIST_OF(AskedGradient) gradients;
} Chapter;

typedef struct Journal {
    Object object;
    uint64_t flowing_since; /* writes into storages of this epoch or later pass gradients on */
    bool is_capture;
    bool is_straight;            /* its text has no write and no loop */
    uint64_t ended;              /* the epoch of that, or 0 */
    Steps *steps;                /* retained */
    LIST_OF(Chapter *) chapters; /* from the outermost; retained */
    LIST_OF(size_t) loop_starts; /* of the loops that are open, in the steps */
    Chapter *copying;            /* if set, the statement being noted copies one of its inputs */
} Journal;

/* It has no chapter yet. */
Journal *journal_new(bool is_capture);

/* Leaves it with the arrays that it wrote, for a later gradient. */
void journal_end(Journal *journal);

/* The journal retains it, until it is closed. Only the innermost can be. */
Chapter *chapter_open(Journal *journal, Object *tape, bool copies_late);
void chapter_close(Journal *journal);

/* No gradient will be asked of it, unless in a later call. */
void chapter_expect_none(Chapter *chapter);

/* Whether a gradient may have to pass back through the innermost open loop. Accepts NULL. */
bool journal_expects_loop(const Journal *journal);

/* Until something flows, what a text writes into its arguments is merely their start. */
bool journal_wants(const Journal *journal, Writes writes);

/* An input that is about to be written, and that has no copy. */
typedef struct Threat {
    Chapter *chapter;
    Ghost *ghost;
} Threat;

typedef LIST_OF(Threat) Threats;

/* A statement is noted in two parts, and between them the threats are copied. The first gives its
 * step, or NULL if it is not wanted. `cut` says for each pair whether gradients stop there. */
clv_status journal_meet_writes(Journal *journal, Writes writes, const bool *cut, Step **step,
                               Threats *threats);
clv_status journal_meet_upload(Journal *journal, Node *destination, const void *bytes, Step **step,
                               Threats *threats);
clv_status journal_append(Journal *journal, Step *step, uint64_t epoch);

/* A loop opens before its first trip. Closing it leaves that trip as plain steps, unless they were
 * taken for its body. `body` is then retained, or NULL if it was not wanted. */
clv_status journal_open_loop(Journal *journal);
clv_status journal_take_body(Journal *journal, Counter *counter, size_t swap_count,
                             const Swap *swaps, Object **body);
void journal_close_loop(Journal *journal);
clv_status journal_append_trips(Journal *journal, Object *body, TripRange trips,
                                const Scalar *rows);

/* Notes a gradient in the chapter of an open loop's trip, if there is one. */
clv_status journal_note_gradient(Journal *journal, Node *output, Node *variable);

/* Moves a graph, or a stored node, to ghosts. Refuses one that the chapter did not leave as it is.
 */
clv_status chapter_import(const Chapter *chapter, Node **node);

/* NULL if it has not met the ghost. */
Acquaintance *chapter_find(const Chapter *chapter, const Ghost *ghost);

static inline bool chapter_has_input(const Chapter *chapter, const Ghost *ghost) {
    const Acquaintance *known = chapter_find(chapter, ghost);
    return known ? known->is_input : ghost->real != NULL;
}

/* The real storage, if it still holds what the chapter's steps left in the ghost. Else NULL. */
Storage *chapter_final_storage(const Chapter *chapter, const Ghost *ghost);

#endif
