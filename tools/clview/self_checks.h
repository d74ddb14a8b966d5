/* The checks of `clview selftest`. */
#ifndef CLVIEW_TOOL_SELF_CHECKS_H
#define CLVIEW_TOOL_SELF_CHECKS_H

#include "checks.h"

typedef enum Scale {
    SCALE_SMALL,   /* short enough for the general kernels */
    SCALE_LARGE,   /* long enough for the kernels that are kept for large work */
    SCALE_CLBLAST, /* the same, on a context that leaves products to CLBlast */
} Scale;

typedef struct SelfCheck {
    Scale scale;
    Check check;
} SelfCheck;

extern const SelfCheck self_checks[];
extern const int self_check_count;

Problem self_check_problem(Scale scale);

/* Defines the function that one of the formulas calls. */
clv_status self_checks_prepare(clv_context *ctx);

#endif
