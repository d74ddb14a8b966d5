/* Which ghosts of a program are live at each step: they hold something that its results will
 * need. */
#ifndef CLVIEW_JOURNAL_LIVENESS_H
#define CLVIEW_JOURNAL_LIVENESS_H

#include "journal/steps.h"

/* A copy without the writes that nothing reads. The results are nodes on ghosts. The steps must not
 * have been pruned before. Accepts NULL. */
Steps *program_prune(const Steps *program, size_t count, Node *const *results);

typedef LIST_OF(Ghost *) Ghosts;

/* For each step of the program, the ghosts whose memory can be freed after it. In the pool. */
Ghosts *program_list_deaths(const Steps *program, size_t count, Node *const *results);

#endif
