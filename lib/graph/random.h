/* Random numbers as expressions: functions of a seed and of each element's row-major position. */
#ifndef CLVIEW_GRAPH_RANDOM_H
#define CLVIEW_GRAPH_RANDOM_H

#include "graph/node.h"

Node *random_bits(const Shape *shape, uint64_t seed);

/* `dtype` is a real floating type. */
Node *random_uniform(clv_dtype dtype, const Shape *shape, uint64_t seed);
Node *random_normal(clv_dtype dtype, const Shape *shape, uint64_t seed);

/* As uint64, for a bound above 0. */
Node *random_below(uint64_t bound, const Shape *shape, uint64_t seed);

#endif
