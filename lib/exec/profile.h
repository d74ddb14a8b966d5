/* The profile: each kernel's time on the device, beside the line of the formula that it computes.
 *
 * A command is given its row of the profile when it is submitted, and keeps it. So loops, programs
 * and reused texts, which run old commands again, add to the same rows. */
#ifndef CLVIEW_EXEC_PROFILE_H
#define CLVIEW_EXEC_PROFILE_H

#include "command/commands.h"
#include "exec/exec.h"
#include "graph/record.h"
#include "graph/walk.h"

typedef struct Profile Profile;

/* A counted object. It must outlast the device, which writes into its rows. */
Profile *profile_new(FILE *stream);

/* Prints the rows, the slowest first. Call it once the device has closed. */
void profile_print(Profile *profile);

/* The rest are for an executor that has a profile. */

/* Notes that the running line made this value. Its kernel may run much later, since it is lazy. */
clv_status profile_note_value(const Executor *executor, Value value);

/* Gives a row to each kernel that has none. They belong to the line that made the last noted node
 * of `graph`, which may be NULL; else to the running line; else to the running public function. */
clv_status profile_add_kernels(const Executor *executor, Commands *commands, const Order *graph);

/* Gives a COMMAND_SEQUENCE a row that names the lines of all its steps. */
clv_status profile_add_sequence(const Executor *executor, Command *sequence);

#endif
