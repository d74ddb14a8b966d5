/* Telling the journal (journal/journal.h) which gradients a running text may still ask for.
 *
 * A gradient through writes needs the values that those replace, so the journal copies them while
 * one is expected. It is kept in chapters: one for the text, and one for each running trip of a
 * loop that asks for gradients. Saying early that a chapter expects no more saves those copies. */
#ifndef CLVIEW_FORMULA_GRADIENTS_H
#define CLVIEW_FORMULA_GRADIENTS_H

#include "formula/machine.h"

/* Call these around a whole text. Inside a capture they do nothing, since that has a journal. */
clv_status gradients_begin_text(Machine *machine);
void gradients_end_text(Machine *machine, bool succeeded);

/* Call these around each trip of the innermost loop. The second does nothing between trips. */
clv_status gradients_begin_trip(Machine *machine);
void gradients_end_trip(Machine *machine);

/* Tells each chapter that has no gradient ahead of it so. Call it at the start of each statement,
 * and again with `evaluated` once the statement has its operands. */
void gradients_look_ahead(Machine *machine, bool evaluated);

/* Whether any loop that is running may ask for a gradient. */
bool loops_ask_for_gradients(const Machine *machine);

/* Call this before a name is read. If the name holds an expression, and a gradient with respect to
 * it may follow, this stores it now. If it were stored later, by a write or a loop, the losses
 * built until then would read the expression and not the new array. */
clv_status store_variable(Machine *machine, uint32_t symbol);

/* Whether a datum is a host scalar that was computed from the variable of some gradient. A trace
 * would replace it with a plain number, which the gradient could not pass through. */
clv_status follows_a_variable(const Machine *machine, const Datum *datum, bool *follows);

#endif
