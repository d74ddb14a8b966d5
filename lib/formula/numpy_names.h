/* The names that NumPy has, so that one which formulas lack is not taken for a misspelling. */
#ifndef CLVIEW_FORMULA_NUMPY_NAMES_H
#define CLVIEW_FORMULA_NUMPY_NAMES_H

#include "base/error.h"

/* A name of numpy, numpy.linalg or numpy.fft, or an attribute of an array. */
bool is_numpy_name(const char *name);

/* Sets the error for one that formulas lack, with what to write instead where that is known. */
clv_status refuse_numpy_name(const char *name);

#endif
