/* What a launch reads and writes, and whether its groups can make a loop's trips on their own. */
#ifndef CLVIEW_COMMAND_REACH_H
#define CLVIEW_COMMAND_REACH_H

#include "command/loop.h"

/* The `detail` of a generated launch, if it was recorded to be run again. */
typedef struct Reach {
    Object object;
    Shape shape;
    Loops loops;
    int count;
    Access accesses[]; /* their maps are retained, and the command retains their storages */
} Reach;

Reach *reach_of_plan(const Plan *plan);

/* Whether all the launches walk the same positions in the same loops, and no position ever
 * reads or writes an element that another position writes, whatever the trips. */
bool positions_are_independent(const Repeat *repeat, int count, const Command *const *launches);

#endif
