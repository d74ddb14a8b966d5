/* Cases: choosing one by name, checking it and timing it. */
#ifndef CLVIEW_BENCH_CASES_H
#define CLVIEW_BENCH_CASES_H

#include "bench.h"

typedef struct Case {
    char name[48]; /* "triad", or with a variant "triad/f64" */
    const Workload *workload;
    const struct Variant *variant;
    Bench bench;
    int64_t launches;        /* in one step */
    int64_t temporary_bytes; /* allocated in one step after the first */
} Case;

/* Every case, none of them open, followed by one with no workload. */
Case *all_cases(void);
Case *find_case(Case *cases, const char *name);

/* Makes the operands, for arrays of about `side` by `side`. They go in `ctx`. */
void case_prepare(Case *c, clv_context *ctx, int64_t side);

/* Runs the first step, and fails unless it agrees with plain C and keeps only index tables. */
void case_verify(Case *c);

/* The median time of one step. */
double case_milliseconds(Case *c, int runs);

void case_explain(const Case *c);
void case_release(Case *c); /* all but the context */

double now_milliseconds(void);

#endif
