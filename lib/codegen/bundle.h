/* Several kernels as one program, since most of a small kernel's build is the same for all. */
#ifndef CLVIEW_CODEGEN_BUNDLE_H
#define CLVIEW_CODEGEN_BUNDLE_H

#include "base/text.h"

/* Appends a source that would compile alone. Each name that it declares, `run` included, gets the
 * suffix __NUMBER_, and each macro that it defines is undefined after it. */
clv_status bundle_add(Text *program, const char *source, int number);

#endif
