/* Expressions that read no array: constants, counting and ranges. */
#ifndef CLVIEW_GRAPH_SEQUENCE_H
#define CLVIEW_GRAPH_SEQUENCE_H

#include "graph/node.h"

/* Weak numbers that reach kernels as arguments, for values that vary from call to call. */
Node *node_weak_integer(int64_t value);
Node *node_weak_real(double value);

/* Makes a weak node strong, in its default type. Any other is returned as it is. */
Node *node_strong(Node *node);

/* The same number everywhere. */
Node *node_filled(clv_dtype dtype, const Shape *shape, Node *value);

/* Each element's row-major position, as int64. */
Node *node_counting(const Shape *shape);

/* Each element's coordinate along one axis, as int32 if that holds it and otherwise int64. */
Node *node_coordinate(const Shape *shape, int axis);

/* numpy.arange, from its first two numbers, which are host scalars. */
Node *node_range(clv_dtype dtype, int64_t count, Node *first, Node *second);

/* numpy.linspace, computed in the real floating type `working`. */
Node *node_spaced(clv_dtype working, double start, double stop, int64_t count, bool endpoint);

/* True on one diagonal of a matrix. */
Node *node_on_diagonal(const Shape *shape, int64_t offset);

#endif
