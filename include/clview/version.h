/** @file
 * The version of these headers, and of the library that a program has loaded.
 */
#ifndef CLVIEW_VERSION_H
#define CLVIEW_VERSION_H

#include <clview/types.h>

#define CLVIEW_VERSION_MAJOR 0 /**< The first number of the headers' version. */
#define CLVIEW_VERSION_MINOR 1 /**< The second. */
#define CLVIEW_VERSION_PATCH 0 /**< The third. */

/** One number that grows with the version, for `#if`: 1.2.3 gives 1002003. */
#define CLVIEW_VERSION_NUMBER \
    (CLVIEW_VERSION_MAJOR * 1000000 + CLVIEW_VERSION_MINOR * 1000 + CLVIEW_VERSION_PATCH)

/** @cond */
#define CLVIEW_QUOTED_(a, b, c) #a "." #b "." #c
#define CLVIEW_DOTTED_(a, b, c) CLVIEW_QUOTED_(a, b, c)
/** @endcond */

/** The headers' version as text, such as "1.2.3". */
#define CLVIEW_VERSION_STRING \
    CLVIEW_DOTTED_(CLVIEW_VERSION_MAJOR, CLVIEW_VERSION_MINOR, CLVIEW_VERSION_PATCH)

/** The library's own CLVIEW_VERSION_STRING. A shared library may be newer than the headers. */
CLV_API const char *clv_version(void);

#endif
