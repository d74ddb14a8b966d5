/* From a graph to a simpler one with the same values. simplify.c rebuilds the graph from its leaves
 * up, and offers each node to the rewrites:
 *
 *   merge.c        equal nodes become one
 *   identities.c   products with 1, and other work that changes nothing, are dropped
 *   powers.c       small powers become multiplications
 *   short_axes.c   reductions and joins along a short axis become elementwise work
 *   products.c     sums of products become products of matrices
 *   matrices.c     each of those goes to a tiled kernel or to CLBlast
 *   additions.c    terms that are added to one element become a sum
 *   scalars.c      a repeated statement on tiny arrays becomes one on their elements
 *   estimate.c     what each node would cost a kernel, for lib/group
 *   gradients.c    the first two, for a gradient that has just been built
 *
 * Nodes never change, so whatever lies above a rewritten node is copied. The rest is shared. */
#ifndef CLVIEW_SIMPLIFY_SIMPLIFY_H
#define CLVIEW_SIMPLIFY_SIMPLIFY_H

#include "base/capabilities.h"
#include "graph/walk.h"
#include "graph/writes.h"

/* What a load and a costly operation, such as exp, count for in Estimate.work. */
enum { LOAD_WORK = 2, COSTLY_WORK = 8 };

typedef struct Simplified {
    Writes writes;
    Order order;          /* of the new sources, down to leaves and host scalars */
    double operand_bytes; /* that the statement reads and writes */

    /* The graph as it was given, down to the nodes that have results. The two arrays have an item
     * for each of its nodes. */
    Order originals;
    Node **replacements; /* NULL if nothing changed */
    int *generations;    /* see Memo */
} Simplified;

/* Results of earlier statements become loads. The sources must be fresh. */
clv_status simplify_statement(Writes writes, const Capabilities *capabilities,
                              Simplified *simplified);

/* Simplifies gradients in place, in the ways that let them be differentiated again. `forward` is
 * the graph that they were derived from. */
clv_status simplify_gradients(size_t count, Node **gradients, const Order *forward);

/* Whether a value is far larger than the statement's inputs and outputs together. */
static inline bool is_oversized(const Node *node, double operand_bytes) {
    return node_bytes(node) > 4 * operand_bytes && node_bytes(node) > 1 << 16;
}

#endif
