/* Applying a function of nodes to values that may have fields. */
#ifndef CLVIEW_GRAPH_FIELDWISE_H
#define CLVIEW_GRAPH_FIELDWISE_H

#include "graph/record.h"

typedef Node *(*NodeFunction)(Node *const *operands, const void *argument);

/* An elementwise `function` of at most MAX_OPERANDS values. Components keep their names, and two
 * different layouts are an error. Structs and columns are matched by name and give columns; a
 * plain operand then broadcasts against the record's own axes. */
Value value_apply(NodeFunction function, const void *argument, size_t count, const Value *operands);

/* value_apply for a function whose every result is an element of one of its last `moved` operands,
 * as a choice is. Text and dates keep their types; value_apply refuses text, and dates become
 * integers. */
Value value_choose(NodeFunction function, const void *argument, size_t count, const Value *operands,
                   size_t moved);

/* The present value, as an expression. Structs become columns. */
Value value_snapshot(Value value);

/* Fails unless both are NULL or equal, or just one is NULL. */
clv_status components_agree(const Layout *a, const Layout *b);

/* What in `value` goes with field number `index` of `names`: its field of that name, or all of it
 * if it has none. Fails if it has other names. */
Value value_counterpart(Value value, const Layout *names, size_t index);

/* A field, and the record that it came from; or a plain value twice. */
typedef struct OwnedField {
    Value field, owner;
} OwnedField;

/* owned.field with axes of length 1 inserted, so that when it broadcasts against lead.field the
 * records' axes meet each other, and so do the fields' own. */
Value align_field(OwnedField owned, OwnedField lead);

/* Adds the name of a field to the standing error, and returns its status. */
clv_status error_in_field(const Layout *names, size_t index);

#endif
