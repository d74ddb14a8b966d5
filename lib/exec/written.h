/* What a statement of several kernels has written so far. Its destinations are sorted by offset, so
 * that a read is compared only with those whose range it meets. */
#ifndef CLVIEW_EXEC_WRITTEN_H
#define CLVIEW_EXEC_WRITTEN_H

#include "exec/exec.h"
#include "plan/plan.h"

/* Zeroed, it stands for nothing written. It lives in the pool. */
typedef struct Written {
    struct Target *targets;
    size_t count;
} Written;

/* Lists the destinations of these pairs, with none written yet. */
clv_status written_start(Written *written, size_t count, const Assignment *pairs);

void written_mark(Written *written, const Node *destination);

bool written_is_read(const Written *written, const Plan *plan);

/* watch_report_write, for all that is marked. */
void written_report(const Written *written);

#endif
