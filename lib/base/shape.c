#include "base/shape.h"

#include "base/error.h"

#include <inttypes.h>

int64_t shape_count(const Shape *shape) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= shape->dims[axis];
    return count;
}

int64_t shape_count_over(const Shape *shape, AxisSet axes) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= axes_have(axes, axis) ? shape->dims[axis] : 1;
    return count;
}

AxisSet shape_long_axes(const Shape *shape) {
    AxisSet axes = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        axes |= (AxisSet)(shape->dims[axis] > 1) << axis;
    return axes;
}

bool shape_equal(const Shape *a, const Shape *b) {
    if (a->rank != b->rank)
        return false;
    for (int axis = 0; axis < a->rank; axis++)
        if (a->dims[axis] != b->dims[axis])
            return false;
    return true;
}

clv_status shape_check(const Shape *shape) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t length = shape->dims[axis];
        if (length < 0)
            return error_unless_passed_on(true, CLV_ERR_SHAPE, "shape %s has a negative length",
                                          shape_text(shape).text);
        if (length && (__builtin_mul_overflow(count, length, &count) || count > MAX_ELEMENTS))
            return error_set(CLV_ERR_LIMIT, "shape %s overflows the limit of 2^57 elements",
                             shape_text(shape).text);
    }
    return CLV_OK;
}

clv_status shape_broadcast(const Shape *a, const Shape *b, Shape *out) {
    const Shape *shorter = a->rank < b->rank ? a : b;
    Shape joint = a->rank < b->rank ? *b : *a;
    int64_t *aligned = joint.dims + (joint.rank - shorter->rank);
    for (int axis = 0; axis < shorter->rank; axis++) {
        int64_t length = shorter->dims[axis];
        if (aligned[axis] == 1)
            aligned[axis] = length;
        else if (length != 1 && length != aligned[axis])
            return error_set(CLV_ERR_SHAPE,
                             "shapes %s and %s do not broadcast together; axes are paired from the "
                             "last, so add one of length 1 where needed, as with [:, None]",
                             shape_text(a).text, shape_text(b).text);
    }
    *out = joint;
    return shape_check(out);
}

Shape shape_with_axis(const Shape *shape, int place, int64_t length) {
    Shape longer = {.rank = shape->rank + 1};
    for (int axis = 0; axis < longer.rank; axis++)
        longer.dims[axis] = axis == place ? length : shape->dims[axis - (axis > place)];
    return longer;
}

Shape shape_without_axes(const Shape *shape, AxisSet axes) {
    Shape shorter = {0};
    for (int axis = 0; axis < shape->rank; axis++)
        if (!axes_have(axes, axis))
            shorter.dims[shorter.rank++] = shape->dims[axis];
    return shorter;
}

Shape shape_with_unit_axes(const Shape *shape, AxisSet axes) {
    Shape cut = *shape;
    for (int axis = 0; axis < cut.rank; axis++)
        if (axes_have(axes, axis))
            cut.dims[axis] = 1;
    return cut;
}

void shape_strides(const Shape *shape, int64_t *strides) {
    int64_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        strides[axis] = stride;
        stride *= shape->dims[axis] ? shape->dims[axis] : 1;
    }
}

ShapeText shape_text(const Shape *shape) {
    ShapeText out = {"("};
    size_t length = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%" PRId64,
                                   axis ? ", " : "", shape->dims[axis]);
    snprintf(out.text + length, sizeof out.text - length, "%s)", shape->rank == 1 ? "," : "");
    return out;
}
