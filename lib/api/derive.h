/* Computing the derivatives that a Question asks for.
 *
 * A way is a path from a variable to the output (graph/history.h). If no way passes through a
 * write, the derivative is an expression. Otherwise it is a program, which is made from the journal
 * of the text or capture that did the writes, and is run at once. */
#ifndef CLVIEW_API_DERIVE_H
#define CLVIEW_API_DERIVE_H

#include "api/context.h"
#include "journal/derive.h"

/* Fills in the gradients or the tangent of `question`, running a program if one is needed. */
clv_status derive_answers(clv_context *context, Question *question);

/* Like derive_answers, but returns the program without running it. If none is needed, it is empty,
 * and `chapter` is NULL. */
Steps *derive_steps(clv_context *context, Question *question, Chapter **chapter);

/* What to hand out for a result that has been computed into memory of its own. That is a load, like
 * any expression, except in a capture: there it is the stored array, since each run of the program
 * fills that memory again, and so would make a load stale. */
Node *computed_result(const Executor *executor, Node *node);

#endif
