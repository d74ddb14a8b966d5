/* The account of a statement: its kernels, temporaries, traffic and source. */
#ifndef CLVIEW_EXEC_EXPLAIN_H
#define CLVIEW_EXEC_EXPLAIN_H

#include "base/shape.h"
#include "base/text.h"

/* Starts as {0}, apart from `stream`. */
typedef struct Explanation {
    FILE *stream;
    int64_t kernels, temporaries, temporary_bytes, bytes_moved;
} Explanation;

void explain_temporary(Explanation *explanation, clv_dtype dtype, const Shape *shape);

/* `source` is NULL for a call into CLBlast. */
void explain_kernel(Explanation *explanation, const char *summary, int64_t bytes_moved,
                    const char *source);

void explain_totals(const Explanation *explanation);

#endif
