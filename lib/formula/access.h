/* What `x[...]` and `x.name` give, for arrays, records, lists and tuples. These functions only take
 * the view; formula/views.h also keeps track of what it shares with its base. */
#ifndef CLVIEW_FORMULA_ACCESS_H
#define CLVIEW_FORMULA_ACCESS_H

#include "formula/datum.h"

/* A view of an array, or items of a list or tuple. */
Datum access_subscript(clv_context *ctx, const Datum *base, const Datum *index);

/* A field, or where there is none of that name, one of NumPy's attributes. */
Datum access_attribute(clv_context *ctx, const Datum *base, const char *name);

#endif
