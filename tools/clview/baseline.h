/* What the device can do, measured with OpenCL itself, so that a fault in clview's kernels can't
 * lower the mark that they are held to. */
#ifndef CLVIEW_TOOL_BASELINE_H
#define CLVIEW_TOOL_BASELINE_H

#include "problem.h"

/* A figure is 0 if it could not be measured. */
typedef struct Baseline {
    double driver_copy, kernel_copy; /* bytes read and written in a second */
    double launch, launch_and_wait;  /* seconds, for a kernel that does nothing */
    double upload, download;         /* bytes in a second, through clv_write and clv_read */
} Baseline;

/* Measures all that it can, and notes a failure if there was one. */
bool baseline_measure(clv_context *ctx, const Problem *problem, Baseline *baseline, Note *note);

#endif
