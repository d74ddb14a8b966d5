/* From a statement about values to pairs of nodes: matching fields, converting and broadcasting. */
#ifndef CLVIEW_GRAPH_PAIRING_H
#define CLVIEW_GRAPH_PAIRING_H

#include "graph/record.h"

typedef enum PairRule {
    PAIR_ASSIGN,     /* any conversion, and any source that broadcasts */
    PAIR_ACCUMULATE, /* no conversion to a lower kind; all integers are one kind */
    PAIR_UPDATE,     /* NumPy's same_kind conversions, and a source of the very shape */
} PairRule;

/* pair_values calls `add` for each pair of nodes. The destination is stored. The source has its
 * type, and its shape or rank 0. */
typedef struct Pairing {
    PairRule rule;
    clv_status (*add)(struct Pairing *pairing, Node *destination, Node *source);
    /* Structs that were made at this epoch or later are copied field by field. Older ones may be
     * copied as whole words, which is faster but has no gradient. */
    uint64_t by_fields_since;
} Pairing;

clv_status pair_values(Pairing *pairing, Value destination, Value source);

#endif
