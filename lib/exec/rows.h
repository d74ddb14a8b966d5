/* One kernel for the reductions along each row and the elementwise work that uses them. */
#ifndef CLVIEW_EXEC_ROWS_H
#define CLVIEW_EXEC_ROWS_H

#include "exec/evaluation.h"

/* Runs the whole statement and marks it delivered, if its last steps are such reductions and it
 * fits one kernel. Otherwise it may have run some steps, and has written no destination. */
clv_status rows_try_to_assign(Evaluation *evaluation, size_t count, const Assignment *pairs);

#endif
