/* Commands as text. */
#ifndef CLVIEW_COMMAND_EXPLAIN_H
#define CLVIEW_COMMAND_EXPLAIN_H

#include "command/commands.h"

/* A line for each command, followed by its kernel's source if that is wanted, and then the totals.
 * The caller checks the stream. */
clv_status commands_explain(const Commands *commands, bool with_sources, FILE *stream);

#endif
