/* Planning and launching generated kernels. Private to lib/exec. */
#ifndef CLVIEW_EXEC_WORKSPACE_H
#define CLVIEW_EXEC_WORKSPACE_H

#include "exec/exec.h"
#include "plan/plan.h"

/* There is one plan, so nothing may run between planning a kernel and launching it. */
typedef struct Workspace {
    Plan plan;
    int budget; /* for fusion; lowered while work that was too big is redone in parts */
    int depth;  /* of the statements that are running within one another */
} Workspace;

/* Plans work whose sources have been prepared. The plan may be `too_big`. */
clv_status work_plan(Executor *executor, const Work *work);

/* Plans work with one source, at `source`, and stores that first if the plan would be too big. */
clv_status work_fit(Executor *executor, const Work *work, Node **source);

/* Launches the kernel that was planned last, or describes it. */
clv_status work_launch(Executor *executor);

#endif
