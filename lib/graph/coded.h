/* Fields with a type code, such as text and dates, when records meet. */
#ifndef CLVIEW_GRAPH_CODED_H
#define CLVIEW_GRAPH_CODED_H

#include "graph/record.h"

/* The code of the field of `owner` called `name`. NO_CODE if there is no such field. */
TypeCode code_in(Value owner, const char *name);

/* The code that holds the field called `name` of every one of `owners`, for a join or a choice
 * among them: text takes the greatest length, and a time that meets a number becomes one. */
clv_status codes_unite(const char *name, size_t count, const Value *owners, TypeCode *united);

/* `field`, which is what `owner` has for `name`, ready to go where the type is `to`. Text is
 * lengthened. An owner without fields suits an opaque type only if it is 0, which means empty. */
Value field_as(const TypeCode *to, const char *name, Value owner, Value field);

#endif
