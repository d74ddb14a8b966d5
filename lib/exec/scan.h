/* Running sums and products of dense arrays. */
#ifndef CLVIEW_EXEC_SCAN_H
#define CLVIEW_EXEC_SCAN_H

#include "exec/routine.h"

/* `in` and `out` are dense, of one type, not empty, and share no memory. */
clv_status scan_lines(Executor *executor, Reduction reduction, Lines lines, const Node *in,
                      const Node *out);

#endif
