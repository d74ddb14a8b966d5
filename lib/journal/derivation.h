/* The state that the passes of derive.h share, and the passes. */
#ifndef CLVIEW_JOURNAL_DERIVATION_H
#define CLVIEW_JOURNAL_DERIVATION_H

#include "journal/derive.h"
#include "journal/facts.h"

typedef struct Unknown {
    Node *variable; /* on its ghost; NULL if it holds no floats */
    size_t entry;   /* the position from which it has its present contents */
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

/* Rewrites the program and the unknown, if that was written after the epoch of its first use. */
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

/* Gives the stored node of the output's tangent, or NULL if it has none. */
Steps *derive_tangents(const Derivation *derivation, Node **tangent);

typedef struct Reversal {
    FactTable *fact_table;
    size_t position;
    Steps *steps;       /* that are appended to */
    const Step *mirror; /* the step that is being reversed */
} Reversal;

clv_status reversal_append(Reversal *reversal, Step *step);

/* Appends a shadow's zeros, before its first use. */
clv_status reversal_prepare(Reversal *reversal, Facts *facts);

/* Appends the steps that move the cotangents of a statement's destinations to what it read. */
clv_status append_adjoint(Reversal *reversal);

/* The backward pass alone. Its loads of the program's ghosts mean what they held before `mirror`.
 */
Steps *derive_reverse(const Derivation *derivation, Node *seed);

/* One step of the program, with all that the gradient does for it. */
typedef struct Stretch {
    size_t position;
    size_t first, count; /* of its steps in the backward pass */
    Steps *saving;       /* the step, with the saves that come before it or in its body */
    Steps *back;         /* those of the backward pass, reading what was saved */
    double bytes;        /* that are saved */
} Stretch;

/* Sets the last three. If the step is a loop, there is room for the saves of `period` trips. */
clv_status plan_saves(const Derivation *derivation, const Steps *reverse, int64_t period,
                      Stretch *stretch);

/* Both passes, whose saved values and checkpoints keep within `budget` bytes if they can. */
Steps *schedule_passes(const Derivation *derivation, const Steps *reverse, int64_t budget);

#endif
