/* Which of a statement's stored values outlast it. */
#ifndef CLVIEW_EXEC_RESULTS_H
#define CLVIEW_EXEC_RESULTS_H

#include "exec/stages.h"

/* Lists the reductions, products and their kin that a handle will still lead to, other than by way
 * of another result, and keeps their memory. */
clv_status results_choose(const Simplified *statement, const Groups *groups, Results *results);

/* Once the commands have run: tells the statement's nodes what was computed, and where it is. */
void results_remember(Executor *executor, const Compiled *compiled);

#endif
