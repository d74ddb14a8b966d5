/* Random numbers as expressions: functions of a key and of each element's row-major position. */
#ifndef CLVIEW_GRAPH_RANDOM_H
#define CLVIEW_GRAPH_RANDOM_H

#include "graph/node.h"

/* The seed itself if `stream` is NULL. Otherwise the seed's bits at the position `stream`, an
 * integer of rank 0. */
Node *random_key(uint64_t seed, Node *stream);

Node *random_bits(const Shape *shape, Node *key);

/* `dtype` is a real floating type. */
Node *random_uniform(clv_dtype dtype, const Shape *shape, Node *key);
Node *random_normal(clv_dtype dtype, const Shape *shape, Node *key);

/* As uint64, for a bound above 0. */
Node *random_below(uint64_t bound, const Shape *shape, Node *key);

#endif
