/* Commands that are run more than once. */
#ifndef CLVIEW_COMMAND_LOOP_H
#define CLVIEW_COMMAND_LOOP_H

#include "command/commands.h"

/* Two storages of one size that exchange their memory. */
typedef struct Swap {
    Storage *a, *b;
} Swap;

/* The `detail` of a COMMAND_REPEAT. Several may share one, each for some of the trips. */
typedef struct Repeat {
    Object object;
    Commands *body;   /* retained */
    Counter *counter; /* retained */
    bool in_kernel;   /* the body is one COMMAND_SEQUENCE, which can make many trips in a launch */
    size_t swap_count;
    Swap swaps[]; /* made in order before each trip but the first; retained */
} Repeat;

/* The parameters of a COMMAND_REPEAT. */
typedef struct Trips {
    int64_t first, count;
    Scalar rows[]; /* the counter's, for each trip */
} Trips;

Repeat *repeat_new(Commands *body, Counter *counter, size_t swap_count, const Swap *swaps);

#endif
