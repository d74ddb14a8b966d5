#include "checks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A result on the host. Large ones are float32, and are not widened. */
typedef struct Values {
    clv_dtype dtype;
    void *found;
    double *expected; /* for a check with a `fill` */
} Values;

static bool compare(const Check *check, const Problem *p, const Values *values, Note *note) {
    double carried = 0;
    for (int k = 0; k < check->count; k++) {
        double expected = check->element   ? check->element(p, k)
                          : check->running ? check->running(p, k, &carried)
                                           : values->expected[k];
        double found = values->dtype == CLV_F32 ? ((const float *)values->found)[k]
                                                : ((const double *)values->found)[k];
        if (found == expected ||
            fabs(found - expected) <= check->tolerance * fmax(1, fabs(expected)))
            continue;
        snprintf(note->text, sizeof note->text, "element %d is %.17g, not %.17g", k, found,
                 expected);
        return false;
    }
    return true;
}

bool check_result(const Check *check, const Problem *p, clv_array *result, Note *note) {
    if (!result)
        return note_library(note);
    if (clv_size(result) != check->count) {
        snprintf(note->text, sizeof note->text, "the result has %" PRId64 " elements, not %d",
                 clv_size(result), check->count);
        return false;
    }
    clv_dtype dtype = clv_dtype_of(result) == CLV_F32 ? CLV_F32 : CLV_F64;
    size_t bytes = (size_t)check->count * clv_dtype_size(dtype);
    Values values = {dtype, malloc(bytes),
                     check->fill ? calloc((size_t)check->count, sizeof(double)) : NULL};
    bool right = false;
    if (!values.found || (check->fill && !(values.expected && check->fill(p, values.expected))))
        note_failure(note, "out of host memory");
    else if (clv_read(result, dtype, values.found, bytes) != CLV_OK)
        note_library(note);
    else
        right = compare(check, p, &values, note);
    free(values.found);
    free(values.expected);
    return right;
}
