/* Running sums and products of dense arrays. */
#ifndef CLVIEW_COMMAND_SCAN_H
#define CLVIEW_COMMAND_SCAN_H

#include "command/routine.h"

/* `in` and `out` are dense, of one type, not empty, and share no memory. */
clv_status scan_lines(Recorder *recorder, Reduction reduction, Lines lines, const Node *in,
                      const Node *out);

#endif
