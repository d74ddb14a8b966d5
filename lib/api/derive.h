/* Answering a question about derivatives: as an expression where the ways to the variables pass
 * through no memory, and otherwise as a program from the journal that has them. */
#ifndef CLVIEW_API_DERIVE_H
#define CLVIEW_API_DERIVE_H

#include "api/context.h"
#include "journal/derive.h"

/* The answers are expressions. */
clv_status derive_answers(clv_context *context, Question *question);

/* The same, but a program is not run. It is empty, and `chapter` NULL, if there is none. */
Steps *derive_steps(clv_context *context, Question *question, Chapter **chapter);

#endif
