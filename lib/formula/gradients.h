/* Keeping the journal of a text ready for the gradients that the text may still ask for. */
#ifndef CLVIEW_FORMULA_GRADIENTS_H
#define CLVIEW_FORMULA_GRADIENTS_H

#include "formula/machine.h"

/* Around a whole text. Inside a capture, that one's journal serves. */
clv_status gradients_begin_text(Machine *machine);
void gradients_end_text(Machine *machine, bool succeeded);

/* Around each trip of the innermost loop. The second is harmless between trips. */
clv_status gradients_begin_trip(Machine *machine);
void gradients_end_trip(Machine *machine);

/* Tells the journal if no more will be asked for: at the start of the running statement, or once
 * its operands have been evaluated. */
void gradients_look_ahead(Machine *machine, bool evaluated);

/* Whether any loop that is running may ask for one. */
bool loops_ask_for_gradients(const Machine *machine);

/* Comes before a name is read. If a gradient may be asked by its computed value, and the text may
 * store that later, stores it now: what is built on the expression would not lead to the array. */
clv_status store_variable(Machine *machine, uint32_t symbol);

/* Whether a datum is a host scalar that was computed from one that a gradient may be asked by.
 * A trace would lose that way. */
clv_status follows_a_variable(const Machine *machine, const Datum *datum, bool *follows);

#endif
