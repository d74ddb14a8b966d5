/* One number on the host. */
#ifndef CLVIEW_BASE_SCALAR_H
#define CLVIEW_BASE_SCALAR_H

#include <stdint.h>

/* Which member holds the value follows from the kind of its type. A value of a narrow type is
 * already rounded or wrapped to that type. */
typedef union Scalar {
    struct {
        double real, imag; /* floats, with imag 0, and complex numbers */
    };
    int64_t integer; /* bool and all integers; a uint64 keeps its bits */
} Scalar;

#endif
