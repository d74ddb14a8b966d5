/* Array elements in host memory, which need not be aligned. */
#ifndef CLVIEW_BASE_ELEMENT_H
#define CLVIEW_BASE_ELEMENT_H

#include "base/number.h"

Number element_load(clv_dtype dtype, const void *element);

/* Converts as number_to_scalar does. */
void element_store(clv_dtype dtype, void *element, Number number);

void elements_convert(size_t count, clv_dtype from, const void *source, clv_dtype to, void *target);

#endif
