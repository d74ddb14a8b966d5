/* Joining launches into one, in a list that will be run many times.
 *
 * Groups can't wait for one another within a kernel. So launches are joined where one group can do
 * all their work in about the time of a launch, or where no group needs what another wrote. */
#ifndef CLVIEW_COMMAND_SEQUENCE_H
#define CLVIEW_COMMAND_SEQUENCE_H

#include "codegen/sequence.h"
#include "command/loop.h"

/* The `detail` of a COMMAND_SEQUENCE. The command's last buffer is a temporary for the words, which
 * has no memory yet. */
typedef struct JoinedLaunches {
    Object object;
    KernelSequence kernel;
    Commands *launches;   /* retained */
    int64_t most_trips;   /* in one launch, which a display's watchdog must not stop */
    uint32_t *words;      /* as the kernel takes them, on the heap */
    size_t words_present; /* how many of them the device has */
    bool loses_words;     /* their buffer may be another at each launch */
    KernelStep steps[];
} JoinedLaunches;

/* The temporaries of the commands must have their memory. */
clv_status join_small_launches(const Capabilities *capabilities, Commands *commands);

/* Joins the whole body if that can be done, and else its small launches. */
clv_status join_body(const Capabilities *capabilities, Repeat *repeat);

#endif
