/* Calls that give several views at once. */
#include "api/split.h"

#include "api/check.h"
#include "api/outputs.h"
#include "base/integer.h"
#include "view/movement.h"

#include <inttypes.h>

static clv_status check_part_count(size_t count) {
    return count > 0 ? CLV_OK : error_set(CLV_ERR_ARGUMENT, "a split needs at least one part");
}

const int64_t *cuts_into_parts(int64_t length, size_t count, bool uneven) {
    if (check_part_count(count))
        return NULL;
    int64_t each = (int64_t)((uint64_t)length / count);
    int64_t longer = (int64_t)((uint64_t)length % count);
    if (longer && !uneven)
        return error_null(CLV_ERR_SHAPE,
                          "an axis of length %" PRId64 " has no %zu equal parts; see array_split",
                          length, count);
    int64_t *cuts = pool_array(count, sizeof *cuts);
    for (int64_t k = 1; cuts && k < (int64_t)count; k++)
        cuts[k - 1] = k * each + int_min(k, longer);
    return cuts;
}

static Value *cut(Value value, int axis, size_t count, const int64_t *cuts) {
    const Shape *shape = value_shape(value);
    Value *parts = pool_array(count, sizeof *parts);
    for (size_t k = 0; parts && k < count; k++) {
        Slice slice;
        if (check_slice(k > 0 ? cuts[k - 1] : CLV_NONE, k + 1 < count ? cuts[k] : CLV_NONE, 1,
                        shape->dims[axis], &slice))
            return NULL;
        parts[k] = value_view(value, move_slice(shape, axis, slice.start, slice.count, 1));
    }
    return parts;
}

static clv_status split_evenly(clv_array *a, int axis, size_t count, bool uneven,
                               clv_array **parts) {
    CALL(call);
    const int64_t *cuts =
        call_begin_along(&call, a, &axis) ? cuts_into_parts(clv_dim(a, axis), count, uneven) : NULL;
    return call_return_views(&call, count, cuts ? cut(handle_value(a), axis, count, cuts) : NULL,
                             parts);
}

clv_status clv_split(clv_array *a, int axis, size_t count, clv_array **parts) {
    return split_evenly(a, axis, count, false, parts);
}

clv_status clv_array_split(clv_array *a, int axis, size_t count, clv_array **parts) {
    return split_evenly(a, axis, count, true, parts);
}

clv_status clv_split_at(clv_array *a, int axis, size_t count, const int64_t *cuts,
                        clv_array **parts) {
    CALL(call);
    bool valid = call_begin_along(&call, a, &axis) && !check_part_count(count) &&
                 (count == 1 || !check_pointer(cuts, "the list of cuts"));
    return call_return_views(&call, count, valid ? cut(handle_value(a), axis, count, cuts) : NULL,
                             parts);
}

static Value *unstacked(Value value, int axis, size_t count) {
    const Shape *shape = value_shape(value);
    if (count != (size_t)shape->dims[axis])
        return error_null(CLV_ERR_SHAPE, "axis %d of shape %s does not give %zu parts", axis,
                          shape_text(shape).text, count);
    Value *parts = pool_array(count, sizeof *parts);
    for (size_t k = 0; parts && k < count; k++)
        parts[k] = value_view(value, move_at(shape, axis, (int64_t)k));
    return parts;
}

clv_status clv_unstack(clv_array *a, int axis, size_t count, clv_array **parts) {
    CALL(call);
    bool begun = call_begin_along(&call, a, &axis);
    return call_return_views(&call, count, begun ? unstacked(handle_value(a), axis, count) : NULL,
                             parts);
}

static Value *broadcast_together(size_t count, Value *values) {
    Shape joint = {0};
    for (size_t k = 0; values && k < count; k++)
        if (shape_broadcast(&joint, value_shape(values[k]), &joint) || shape_check(&joint))
            return NULL;
    for (size_t k = 0; values && k < count; k++)
        values[k] = value_view(values[k], move_broadcast(value_shape(values[k]), &joint));
    return values;
}

clv_status clv_broadcast_arrays(size_t count, clv_array *const *arrays, clv_array **views) {
    if (count == 0)
        return CLV_OK;
    CALL(call);
    Value *values = call_begin(&call, count, arrays) ? handle_values(count, arrays) : NULL;
    return call_return_views(&call, count, broadcast_together(count, values), views);
}
