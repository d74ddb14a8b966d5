/* Strict mode: the rules that can surprise become errors, or warnings in the log. */
#ifndef CLVIEW_API_STRICT_H
#define CLVIEW_API_STRICT_H

#include "api/context.h"

/* From the option and CLVIEW_STRICT. The result is not CLV_STRICT_DEFAULT. */
clv_status strict_choose(clv_strictness option, clv_strictness *chosen);

/* Fails with `status`, warns, or does nothing, as the context's strictness says. */
clv_status strict_report(clv_context *context, clv_status status, const char *format, ...)
    PRINTF_LIKE(3);

/* Refuses an update of fields that overlap one another. */
clv_status strict_check_update(clv_context *context, Writes writes);

#endif
