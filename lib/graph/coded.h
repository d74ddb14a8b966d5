/* Combining records whose fields have type codes. A code (base/typecode.h) marks a NumPy type that
 * clview only moves around, such as text or dates. Dates are stored as int64. The others are
 * opaque: mere bytes, with no arithmetic. */
#ifndef CLVIEW_GRAPH_CODED_H
#define CLVIEW_GRAPH_CODED_H

#include "graph/record.h"

/* The code of the field of `owner` called `name`. NO_CODE if there is no such field. */
TypeCode code_in(Value owner, const char *name);

/* The code for the field `name` in a join of `owners`, or a choice among them. Text takes the
 * greatest length. Times that are mixed with numbers become numbers. */
clv_status codes_unite(const char *name, size_t count, const Value *owners, TypeCode *united);

/* Converts `field`, the part of `owner` that goes with `name`, to the code `to`. Short text is
 * padded. An owner without fields can fill an opaque field only if it is 0, which means empty. */
Value field_as(const TypeCode *to, const char *name, Value owner, Value field);

#endif
