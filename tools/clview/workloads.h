/* The cases of `clview bench`. */
#ifndef CLVIEW_TOOL_WORKLOADS_H
#define CLVIEW_TOOL_WORKLOADS_H

#include "checks.h"
#include "timing.h"

enum { MAX_WORKLOADS = 32 };

/* One with neither `bytes` nor `operations` is small, and is judged by the cost of a launch. */
typedef struct Workload {
    const char *family;
    Check check;
    double bytes;      /* the least that it must read and write */
    double operations; /* of a matrix product */
} Workload;

typedef struct Workloads {
    Problem problem;
    int count;
    Workload items[MAX_WORKLOADS];
} Workloads;

/* For arrays of `size` by `size`, which is a power of two. */
Workloads workloads_of(int size);

/* A workload that has been checked, and is ready to be timed. It must stay where it is. */
typedef struct Trial {
    Binding binding;
    Timer timer;
    double first_seconds; /* of the run that built its kernels */
    int64_t launches;     /* of a later run */
} Trial;

bool trial_start(Trial *trial, const Workload *workload, Inputs *inputs, Note *note);

#endif
