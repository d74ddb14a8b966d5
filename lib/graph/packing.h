/* Laying out the fields of a value afresh, as structs or as components. */
#ifndef CLVIEW_GRAPH_PACKING_H
#define CLVIEW_GRAPH_PACKING_H

#include "graph/record.h"

/* The struct that a C compiler would make for the fields of `value`, which has names. */
const Layout *pack_as_struct(Value value);

/* Components that hold the fields of `value` one after another, in the order of its leaves. */
const Layout *pack_as_components(Value value);

#endif
