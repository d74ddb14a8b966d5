/* The passes that derive.h lists, and the state that they share. Private to lib/journal.
 *
 * A position is the number of a step in the program, where a whole loop is one step. A ghost is
 * active from the first position at which it may depend on a variable, and settled after the last
 * step that writes it. */
#ifndef CLVIEW_JOURNAL_DERIVATION_H
#define CLVIEW_JOURNAL_DERIVATION_H

#include "journal/derive.h"
#include "journal/facts.h"

/* One variable of the question. */
typedef struct Unknown {
    Node *variable; /* on its ghost; NULL if it holds no floats */
    size_t entry;   /* the position from which it holds the values to differentiate by */
    Node *value;    /* forwards, its tangent; backwards, the stored node that gets its gradient */
    bool reached;
} Unknown;

typedef struct Derivation {
    const Chapter *chapter;
    Steps *program; /* it starts by filling its inputs, and ends by computing the output */
    FactTable *fact_table;
    size_t count;
    Unknown *unknowns;
} Derivation;

/* Appends `step`, or statements with the same effect that have derivatives. */
clv_status append_without_extremes(Steps *steps, Step *step);

/* If the variable was written after the epoch `first_read`, rewrites the program to read a stand-in
 * for it. See entries.c. */
clv_status stage_entries(Derivation *derivation, Unknown *unknown, uint64_t first_read);

/* Sets each unknown's entry and `reached`, and where each ghost is used, settled and active. */
clv_status find_activity(Derivation *derivation);

/* Appends the active loads and host scalars of `source`, unless they are listed already. */
clv_status list_active_leaves(const FactTable *fact_table, Node *source, size_t position,
                              Numbering *listed, Nodes *leaves);

/* A copy of a step, whose loads of settled ghosts read the real storages, where those are left. */
Step *step_settled(const Derivation *derivation, const Step *step, size_t position);

/* The real storage for such a load, or NULL. */
Storage *settled_storage(const Derivation *derivation, const Node *load, size_t position);

/* The program for forward mode. `tangent` is set to the stored node that gets the output's tangent,
 * and is left alone if nothing flows there. */
Steps *derive_tangents(const Derivation *derivation, Node **tangent);

/* The backward pass while it is being written. */
typedef struct Reversal {
    FactTable *fact_table;
    size_t position;
    Steps *steps;       /* that are appended to */
    const Step *mirror; /* the step that is being reversed */
} Reversal;

clv_status reversal_append(Reversal *reversal, Step *step);

/* Appends a step that fills a shadow with zeros, unless one has already. */
clv_status reversal_prepare(Reversal *reversal, Facts *facts);

/* Appends the steps that move the cotangents of a statement's destinations to what it read. */
clv_status append_adjoint(Reversal *reversal);

/* The backward pass alone. It can't run yet: where a step loads one of the program's ghosts, it
 * means what that held before the step's mirror ran. plan_saves mends those loads. */
Steps *derive_reverse(const Derivation *derivation, Node *seed);

/* A stretch is one step of the program, with the steps that the gradient adds for it. */
typedef struct Stretch {
    size_t position;
    size_t first, count; /* of its steps in the backward pass */
    Steps *saving;       /* the step, with the saves that come before it or in its body */
    Steps *back;         /* those of the backward pass, reading what was saved */
    double bytes;        /* that are saved */
} Stretch;

/* Sets the stretch's `saving`, `back` and `bytes`. If its step is a loop, there is room for the
 * saves of `period` trips. */
clv_status plan_saves(const Derivation *derivation, const Steps *reverse, int64_t period,
                      Stretch *stretch);

/* The whole gradient: the forward pass that saves, and the backward pass. Saved values and
 * checkpoints keep within `budget` bytes if they can. */
Steps *schedule_passes(const Derivation *derivation, const Steps *reverse, int64_t budget);

#endif
