/* Which of a statement's stored values outlast it. */
#ifndef CLVIEW_EXEC_RESULTS_H
#define CLVIEW_EXEC_RESULTS_H

#include "exec/stages.h"

/* Lists the stored values, such as reductions and products, that a later statement could ask for
 * through some handle, and keeps their memory. One that is only an input of another is left out. */
clv_status results_choose(const Simplified *statement, const Groups *groups, Results *results);

/* Once the commands have run: tells the statement's nodes what was computed, and where it is. */
void results_remember(Executor *executor, const Compiled *compiled);

#endif
