/* Laying out the fields of a value afresh, as structs or as components. */
#ifndef CLVIEW_GRAPH_PACKING_H
#define CLVIEW_GRAPH_PACKING_H

#include "graph/record.h"

/* The struct that a C compiler would make for the fields of `value`, which has names. */
const Layout *pack_as_struct(Value value);

/* The same with no padding, which is how NumPy lays out the fields that it joins. */
const Layout *pack_tightly(Value value);

/* Components that hold the fields of `value` one after another, in the order of its leaves. */
const Layout *pack_as_components(Value value);

/* Whether a struct is one run of numbers, in the order of its members. Gives their type. */
bool struct_is_vector(const Layout *layout, clv_dtype *dtype);

/* Components for the members of such a struct, whose numbers have the type `dtype`. */
const Layout *struct_as_components(const Layout *layout, clv_dtype dtype);

#endif
