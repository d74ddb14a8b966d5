/* The checks of `clview selftest`: a formula, and the same in plain C. */
#ifndef CLVIEW_TOOL_CHECKS_H
#define CLVIEW_TOOL_CHECKS_H

#include <clview/clview.h>

/* The inputs that a check's formula gets. */
typedef enum Scale {
    SCALE_SMALL,    /* x and bins, short enough for the general kernels */
    SCALE_LARGE,    /* the same, long enough for the kernels that are kept for large work */
    SCALE_MATRICES, /* A and B, for generated products */
    SCALE_CLBLAST,  /* the same, large enough for CLBlast's tiled kernel on any device */
} Scale;

typedef struct Check {
    const char *name, *formula;
    double (*expected)(int k); /* element k of the result; it is asked for each in order */
    int count;
    Scale scale;
    bool needs_fp64;
    double tolerance; /* relative to the greater of 1 and the value */
} Check;

extern const Check checks[];
extern const int check_count;

/* The value of the check's formula. Call `expected` only after this. */
clv_array *check_evaluate(clv_context *ctx, const Check *check);

#endif
