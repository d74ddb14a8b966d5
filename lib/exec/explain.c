#include "exec/explain.h"

#include "base/dtype.h"

#include <inttypes.h>

void explain_temporary(Explanation *explanation, clv_dtype dtype, const Shape *shape) {
    int64_t bytes = shape_count(shape) * dtypes[dtype].size;
    explanation->temporary_bytes += bytes;
    fprintf(explanation->stream, "temporary %" PRId64 ": %s %s, %" PRId64 " bytes\n",
            ++explanation->temporaries, dtypes[dtype].name, shape_text(shape).text, bytes);
}

void explain_kernel(Explanation *explanation, const char *summary, int64_t bytes_moved,
                    const char *source) {
    explanation->bytes_moved += bytes_moved;
    fprintf(explanation->stream, "kernel %" PRId64 ": %s; moves %" PRId64 " bytes\n",
            ++explanation->kernels, summary, bytes_moved);
    if (source)
        fprintf(explanation->stream, "\n%s\n", source);
}

void explain_totals(const Explanation *explanation) {
    fprintf(explanation->stream,
            "total: %" PRId64 " kernel%s, %" PRId64 " temporar%s (%" PRId64 " bytes), %" PRId64
            " bytes moved\n",
            explanation->kernels, explanation->kernels == 1 ? "" : "s", explanation->temporaries,
            explanation->temporaries == 1 ? "y" : "ies", explanation->temporary_bytes,
            explanation->bytes_moved);
}
