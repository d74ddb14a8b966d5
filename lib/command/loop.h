/* Commands that are run more than once. */
#ifndef CLVIEW_COMMAND_LOOP_H
#define CLVIEW_COMMAND_LOOP_H

#include "command/commands.h"

/* The `detail` of a COMMAND_REPEAT. Several may share one, each for some of the trips. */
typedef struct Repeat {
    Object object;
    Commands *body;   /* retained */
    Counter *counter; /* retained */
    bool in_kernel;   /* the body is one COMMAND_SEQUENCE, which can make many trips in a launch */
    Object *record;   /* the body as a journal has it, or NULL; retained */
    size_t swap_count;
    Swap swaps[]; /* made in order; retained */
} Repeat;

/* The parameters of a COMMAND_REPEAT. */
typedef struct Trips {
    TripRange range;
    Scalar rows[]; /* the counter's, for each trip from the lowest up */
} Trips;

Repeat *repeat_new(Commands *body, Counter *counter, size_t swap_count, const Swap *swaps);

#endif
