/* Applying a function of nodes to values that may have fields. */
#ifndef CLVIEW_GRAPH_FIELDWISE_H
#define CLVIEW_GRAPH_FIELDWISE_H

#include "graph/record.h"

typedef Node *(*NodeFunction)(Node *const *operands, const void *argument);

/* An elementwise `function` of at most MAX_OPERANDS values. Components keep their names, and two
 * different layouts are an error. Structs and columns are matched by name and give columns; a
 * plain operand then broadcasts against the record's own axes. */
Value value_apply(NodeFunction function, const void *argument, size_t count, const Value *operands);

/* value_apply for a function that computes nothing from its last `moved` operands, but only picks
 * among their elements, as `where` does. Text and dates then keep their types. value_apply refuses
 * text, and turns dates into integers. */
Value value_choose(NodeFunction function, const void *argument, size_t count, const Value *operands,
                   size_t moved);

/* The present value, as an expression. Structs become columns. */
Value value_snapshot(Value value);

/* Fails if there are two layouts, and they differ. */
clv_status components_agree(const Layout *a, const Layout *b);

/* What in `value` goes with field number `index` of `names`: its field of that name, or all of it
 * if it has none. Fails if it has other names. */
Value value_counterpart(Value value, const Layout *names, size_t index);

/* A field, and the record that it came from; or a plain value twice. */
typedef struct OwnedField {
    Value field, owner;
} OwnedField;

/* owned.field with axes of length 1 inserted between the record's axes and its own. When it then
 * broadcasts against lead.field, the records' axes line up, and so do the fields' own. */
Value align_field(OwnedField owned, OwnedField lead);

/* Puts the name of a field before the message of the last error, and returns its status. */
clv_status error_in_field(const Layout *names, size_t index);

#endif
