/* What a derivation knows about each ghost of a program, and about each host scalar that is a
 * variable.
 *
 * A ghost's shadow is a second ghost with the same layout, which holds its cotangents or tangents.
 * So the shadow of any view or field is that same view of the shadow. Positions count the steps of
 * the program that are in no loop. */
#ifndef CLVIEW_JOURNAL_FACTS_H
#define CLVIEW_JOURNAL_FACTS_H

#include "base/hash.h"
#include "journal/steps.h"

#define NEVER SIZE_MAX

typedef struct Facts {
    Ghost *ghost;         /* NULL for a host scalar */
    size_t first_use;     /* or NEVER */
    size_t settled_from;  /* no step writes it from this position on */
    size_t active_from;   /* it may depend on a variable from this position on; or NEVER */
    Node *shadow;         /* its cotangents or tangents: see shadow_of; retained */
    bool doubled;         /* float16 has its shadow in float32 */
    bool held;            /* the backward pass reads its own memory */
    bool filled, is_zero; /* of the shadow, at the step being derived */
} Facts;

typedef struct FactTable {
    Object object;
    Numbering *numbers;    /* retained */
    LIST_OF(Facts *) list; /* on the heap, as each item is */
} FactTable;

FactTable *fact_table_new(void);

/* A node here is stored, a load or a host scalar. The first two give NULL if nothing is known of
 * it, and the other two then add new facts. */
Facts *facts_find(const FactTable *fact_table, const Node *node);
Facts *facts_find_storage(const FactTable *fact_table, const Storage *storage);
Facts *facts_of(FactTable *fact_table, const Node *node);
Facts *facts_of_storage(FactTable *fact_table, Storage *storage);

static inline bool is_active(const FactTable *fact_table, const Node *node, size_t position) {
    const Facts *facts = facts_find(fact_table, node);
    return facts && facts->active_from <= position && node_varies_smoothly(node);
}

/* These make a ghost's shadow at its first use. shadow_of gives the view of it that matches `node`.
 * The shadow of a host scalar must have been set beforehand. */
Storage *shadow_storage(Facts *facts);
Node *shadow_of(Facts *facts, const Node *node);

/* The step that gives a whole shadow zeros. */
Step *shadow_fill(Facts *facts);

#endif
