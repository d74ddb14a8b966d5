/* Adding to a view that may show an element many times. */
#ifndef CLVIEW_COMMAND_ACCUMULATE_H
#define CLVIEW_COMMAND_ACCUMULATE_H

#include "command/commands.h"

/* Several pairs whose destinations are one-to-one, or one pair with any destination. */
clv_status record_additions(Recorder *recorder, size_t count, const Assignment *pairs);

/* Leaves in each element the sum, the least or the greatest of it and all the terms that it is
 * shown for. The destination is not empty. */
clv_status record_scatter(Recorder *recorder, Reduction reduction, Assignment pair);

#endif
