/* Finding where each local is read for the last time, so that nothing is stored or kept for a name
 * that nobody reads. */
#ifndef CLVIEW_FORMULA_LIVENESS_H
#define CLVIEW_FORMULA_LIVENESS_H

#include "syntax/script.h"

/* Fills in the releases of a script whose names are resolved. */
clv_status find_releases(Script *script);

#endif
