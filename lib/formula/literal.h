/* Turning a datum into an array: a number becomes a host scalar, and nested lists become what
 * numpy.array would make of them. */
#ifndef CLVIEW_FORMULA_LITERAL_H
#define CLVIEW_FORMULA_LITERAL_H

#include "formula/datum.h"

/* In place of a type: whichever NumPy would choose. */
#define ANY_DTYPE DTYPE_NONE

/* An array is returned as it is. Only a list takes the type `dtype`, and is built in it. */
clv_array *datum_to_array_as(clv_context *ctx, const Datum *datum, clv_dtype dtype);

static inline clv_array *datum_to_array(clv_context *ctx, const Datum *datum) {
    return datum->array ? datum->array : datum_to_array_as(ctx, datum, ANY_DTYPE);
}

/* For indices and counts, where an empty list holds integers. */
clv_array *datum_to_indices(clv_context *ctx, const Datum *datum);

/* numpy.array: a new stored array. */
clv_array *datum_to_new_array(clv_context *ctx, const Datum *datum, clv_dtype dtype);

#endif
