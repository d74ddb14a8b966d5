/* The journal records the writes and loops of one formula or capture, so that a gradient can pass
 * back through them. Its graphs are on ghosts (journal/ghost.h), so it keeps no intermediate array
 * alive.
 *
 * A chapter is the journal from some point on: from its start, or from the start of a loop's trip.
 * A gradient differentiates the innermost chapter that holds all the writes that it passes through.
 * The inputs of a chapter are the storages whose earlier contents it uses. To run again it needs
 * those contents, so while a gradient is expected, each input is copied before it is first written.
 *
 * A chapter that outgrows its room is abandoned, and no gradient can pass through it. */
#ifndef CLVIEW_JOURNAL_JOURNAL_H
#define CLVIEW_JOURNAL_JOURNAL_H

#include "base/hash.h"
#include "journal/steps.h"

/* What a chapter knows of a ghost. */
typedef struct Acquaintance {
    Ghost *ghost;   /* retained */
    Storage *held;  /* an input's real storage, while a gradient is expected; retained */
    Storage *start; /* a copy of an input's first contents; retained, or NULL */
    bool is_input, written;
    uint64_t version; /* of its real storage, when the journal ended */
} Acquaintance;

/* A gradient that was asked for in a trip whose commands will run again. Its nodes are retained. */
typedef struct AskedGradient {
    Node *output, *variable;
    size_t step_count; /* the chapter's steps before the gradient was asked for */
} AskedGradient;

typedef struct Chapter {
    Object object;
    struct Journal *journal;
    size_t first;      /* where it starts among the journal's steps */
    size_t loop_depth; /* the loops that were open at its start */
    uint64_t epoch;
    Object *tape; /* that was collecting commands at its start, or NULL; retained */
    /* A gradient may still be asked of it in this call. */
    bool expects;
    /* Its commands have not run yet, so the copy of an input can be put before them when a gradient
     * turns out to need it. */
    bool copies_late;
    bool abandoned;     /* it grew too long, or is of no more use */
    int64_t room;       /* the bytes that it may still record */
    Numbering *numbers; /* retained, or NULL */
    LIST_OF(Acquaintance) acquaintances;
    LIST_OF(AskedGradient) gradients;
} Chapter;

typedef struct Journal {
    Object object;
    uint64_t flowing_since; /* writes into storages of this epoch or later pass gradients on */
    bool is_capture;
    bool is_straight;            /* its formula has no write and no loop */
    uint64_t ended;              /* the epoch at which it ended, or 0 */
    Steps *steps;                /* retained */
    LIST_OF(Chapter *) chapters; /* from the outermost; retained */
    LIST_OF(size_t) loop_starts; /* of the loops that are open, in the steps */
    Chapter *copying;            /* if set, the statement being noted copies one of its inputs */
} Journal;

/* It has no chapter yet. */
Journal *journal_new(bool is_capture);

/* Hands the journal to the arrays that it wrote, so that a later call can still differentiate
 * through it. */
void journal_end(Journal *journal);

/* The journal retains a chapter until it is closed. Only the innermost one can be closed. */
Chapter *chapter_open(Journal *journal, Object *tape, bool copies_late);
void chapter_close(Journal *journal);

/* Says that this call will ask for no more gradients. The chapter stops copying inputs, and gets
 * less room. */
void chapter_expect_none(Chapter *chapter);

/* Whether a gradient may have to pass back through the innermost open loop. Accepts NULL. */
bool journal_expects_loop(const Journal *journal);

/* Whether to record a statement. Writes into a formula's arguments pass no gradient, so until
 * something else has been recorded they only change the state that the journal starts from. */
bool journal_wants(const Journal *journal, Writes writes);

/* A threat is an input that is about to be written, and that has no copy yet. */
typedef struct Threat {
    Chapter *chapter;
    Ghost *ghost;
} Threat;

typedef LIST_OF(Threat) Threats;

/* A statement is recorded in three steps. One of the first two functions makes its step, or NULL if
 * it is not wanted, and lists the threats. The caller copies those, and then calls journal_append.
 * `cut` says for each pair whether gradients stop there. */
clv_status journal_meet_writes(Journal *journal, Writes writes, const bool *cut, Step **step,
                               Threats *threats);
clv_status journal_meet_upload(Journal *journal, Node *destination, const void *bytes, Step **step,
                               Threats *threats);
clv_status journal_append(Journal *journal, Step *step, uint64_t epoch);

/* A loop opens before its first trip is recorded. If that trip's commands will be repeated,
 * journal_take_body moves its steps into a body, and journal_append_trips records each run of that.
 * Otherwise they stay as plain steps. `body` comes back retained, or NULL if nothing is being
 * recorded. */
clv_status journal_open_loop(Journal *journal);
clv_status journal_take_body(Journal *journal, Counter *counter, size_t swap_count,
                             const Swap *swaps, Object **body);
void journal_close_loop(Journal *journal);
clv_status journal_append_trips(Journal *journal, Object *body, TripRange trips,
                                const Scalar *rows);

/* Notes a gradient in the chapter of an open loop's trip, if there is one. */
clv_status journal_note_gradient(Journal *journal, Node *output, Node *variable);

/* Moves a graph, or a stored node, from real storages to their ghosts. It fails if any of those was
 * written after the journal ended. */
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
