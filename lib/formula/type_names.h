/* The names that formulas accept for types. */
#ifndef CLVIEW_FORMULA_TYPE_NAMES_H
#define CLVIEW_FORMULA_TYPE_NAMES_H

#include "base/dtype.h"

/* The type that has this name in NumPy, such as "float32" or "double"; or DTYPE_NONE. */
clv_dtype dtype_named(const char *name);

/* The same for a string, which may also be a code such as "f4". */
clv_dtype dtype_spelt(const char *string);

#endif
