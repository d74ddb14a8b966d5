/* Copying a graph with some of its nodes replaced. What lies above none of them is shared. */
#ifndef CLVIEW_GRAPH_REWRITE_H
#define CLVIEW_GRAPH_REWRITE_H

#include "graph/walk.h"

typedef struct Rewrite {
    /* Is called for each node other than a host scalar, after its inputs have been replaced.
     * Returns that node, or another of its type and shape. */
    Node *(*replace)(Node *node, void *data);
    void *data;
    IsLeaf is_leaf; /* may be NULL */
} Rewrite;

/* Replaces the roots in place. */
clv_status graph_rewrite(size_t count, Node **roots, const Rewrite *rewrite);

/* A node of the same kind and type as `node`, which is stored or a load, on other elements. */
Node *node_moved(const Node *node, Storage *storage, const Map *map);

/* A copy of `node` that reads replacements[k] wherever it read node k of the order. If that changes
 * no input, `node` itself. */
Node *node_over_replacements(Node *node, const Order *order, Node *const *replacements);

#endif
