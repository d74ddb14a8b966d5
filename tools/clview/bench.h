/* What the parts of `clview bench` share. */
#ifndef CLVIEW_TOOL_BENCH_H
#define CLVIEW_TOOL_BENCH_H

#include "baseline.h"
#include "tool.h"
#include "workloads.h"

typedef struct Report {
    bool json;
    Baseline baseline;
    int cases, failures;
    char remarks[4096]; /* the library's, each ending in a newline */
} Report;

/* A report is printed as the work goes on, so that a crash or a hang leaves the part before it. In
 * each of these, an empty note means success. */
void report_begin(Report *report, const clv_device_info *info, int size);
void report_baseline(Report *report, const Note *note);
void report_case_begin(Report *report, const Workload *workload);
void report_case_end(Report *report, const Workload *workload, const Trial *trial, double seconds,
                     const Note *note);
void report_end(const Report *report);

/* A clv_log_callback, whose data is the report. */
void report_remark(void *data, clv_log_level level, const char *message);

/* Opens the device with a pool that can hold a case's largest temporaries. */
clv_context *bench_open(const clv_options *options, clv_device_info *info);

/* Tries each tuning on those of the workloads that it can change, and saves the winners. */
Exit tune(const char *device, const clv_device_info *info, const Workloads *workloads);

#endif
