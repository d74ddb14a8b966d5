/* The scopes of a context, which own its handles. */
#ifndef CLVIEW_API_SCOPE_H
#define CLVIEW_API_SCOPE_H

#include "api/context.h"

/* Opens the outermost scope, which is the context itself. */
clv_status scopes_start(clv_context *context);

/* Releases every handle. It may follow a failed scopes_start. */
void scopes_finish(clv_context *context);

#endif
