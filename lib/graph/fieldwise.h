/* Applying a function of nodes to values that may have fields. */
#ifndef CLVIEW_GRAPH_FIELDWISE_H
#define CLVIEW_GRAPH_FIELDWISE_H

#include "graph/record.h"

typedef Node *(*NodeFunction)(Node *const *operands, const void *argument);

/* An elementwise `function` of at most MAX_OPERANDS values. Components keep their names, and two
 * different layouts are an error. Structs and columns are matched by name and give columns; a
 * plain operand then broadcasts against the record's own axes. */
Value value_apply(NodeFunction function, const void *argument, size_t count, const Value *operands);

#endif
