/* Where NumPy cuts an axis. */
#ifndef CLVIEW_API_SPLIT_H
#define CLVIEW_API_SPLIT_H

#include <clview/types.h>

/* The `count - 1` places between `count` parts of an axis, in pool memory. Unless `uneven`, the
 * parts must be equal. */
const int64_t *cuts_into_parts(int64_t length, size_t count, bool uneven);

#endif
