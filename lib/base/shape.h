/* The lengths of an array's axes. */
#ifndef CLVIEW_BASE_SHAPE_H
#define CLVIEW_BASE_SHAPE_H

#include <clview/types.h>

/* A few more than users get: products, windows and split loops add axes of their own. */
enum { MAX_AXES = CLV_MAX_RANK + 4 };

/* Keeps every offset in bytes, and the sum of two, within 64 bits. */
#define MAX_ELEMENTS ((int64_t)1 << 57)

typedef struct Shape {
    int rank;
    int64_t dims[MAX_AXES];
} Shape;

/* Bit k stands for axis k. */
typedef uint32_t AxisSet;

static inline bool axes_have(AxisSet axes, int axis) {
    return (axes >> axis) & 1U;
}

typedef struct ShapeText {
    char text[MAX_AXES * 22 + 4];
} ShapeText;

int64_t shape_count(const Shape *shape);
int64_t shape_count_over(const Shape *shape, AxisSet axes);
bool shape_equal(const Shape *a, const Shape *b);

/* The axes that are longer than 1. */
AxisSet shape_long_axes(const Shape *shape);

/* Refuses negative lengths, and a product of the non-zero ones past MAX_ELEMENTS. */
clv_status shape_check(const Shape *shape);

/* NumPy's broadcast of two shapes; the error names both. `out` may be `a` or `b`. */
clv_status shape_broadcast(const Shape *a, const Shape *b, Shape *out);

/* `shape` with one more axis, at `place`; and without some of its axes. */
Shape shape_with_axis(const Shape *shape, int place, int64_t length);
Shape shape_without_axes(const Shape *shape, AxisSet axes);

/* `shape` with those axes cut to length 1. */
Shape shape_with_unit_axes(const Shape *shape, AxisSet axes);

/* Row-major strides, in elements. */
void shape_strides(const Shape *shape, int64_t *strides);

/* As Python prints it: "(2, 3)", "(4,)". */
ShapeText shape_text(const Shape *shape);

#endif
