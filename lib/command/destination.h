/* What a stored view may show twice, and what that means for writing to it. */
#ifndef CLVIEW_COMMAND_DESTINATION_H
#define CLVIEW_COMMAND_DESTINATION_H

#include "command/commands.h"

clv_status destination_check_writable(const Node *destination);

/* The same, and refuses a broadcast axis. */
clv_status destination_check_assignable(const Node *destination);

/* Sets `guard` to the positions that no later one overwrites, or to NULL if that is all of them. */
clv_status destination_guard(Recorder *recorder, const Node *destination, Node **guard);

/* A view as box(positions(i)): `box` is affine and holds each element of the view once. */
typedef struct Split {
    const Map *positions, *box;
} Split;

/* The view must not be empty. */
clv_status destination_split(const Node *view, Split *split);

/* For each position of the view, the number of its element in the box. */
Node *split_keys(const Capabilities *capabilities, const Split *split);

#endif
