/* The expression graph. A node is an array of one numeric type, given as an operation on other
 * nodes, its inputs. graph/kinds.h lists the kinds.
 *
 * A stored node stands for elements in memory, whatever they hold, and can be written through. An
 * expression never reads one directly. It reads a load, which stands for the values that those
 * elements had when the expression was built, and goes stale when they are overwritten.
 *
 * A host scalar is a number from the user that the host knows. It is weak, as a Python number is in
 * NumPy: it takes the type of the array that it meets. Any other node is strong.
 *
 * Invariants: a node's meaning never changes once it is built, and the graph has no cycles.
 * Constructors return nodes that the pool owns, and return NULL when given NULL. */
#ifndef CLVIEW_GRAPH_NODE_H
#define CLVIEW_GRAPH_NODE_H

#include "base/dtype.h"
#include "base/function.h"
#include "base/list.h"
#include "base/reduction.h"
#include "base/scalar.h"
#include "graph/kinds.h"
#include "graph/memo.h"
#include "view/watch.h"

struct Node {
    Object object;
    NodeKind kind;
    clv_dtype dtype;
    Shape shape;

    bool weak;     /* made of host scalars alone, so it takes the type of what it meets */
    bool constant; /* of rank 0 and known on the host, as `value`, whatever its kind */
    bool literal;  /* a constant that the library chose, and that kernels may spell out */
    bool no_step;  /* a multiple of an integer's gradient, so adding it changes nothing */
    bool right;    /* NODE_SEARCH: the place after equal elements */
    bool distinct; /* NODE_PICK, NODE_DEPOSIT: no line has a position twice */
    Scalar value;
    Varying varying;
    /* For a weak array in double precision, its twin: the same values computed in single precision.
     * Retained. */
    Node *single;
    int64_t low, high; /* the bounds of a weak integer array's values */

    Storage *storage; /* retained */
    const Map *map;   /* retained */
    Watch watch;      /* NODE_LOAD */

    Op op;
    UserFunction *function; /* OP_USER, whose `axis` says which result; retained */
    Reduction reduction;
    AxisSet axes;
    int axis;
    int64_t longest;               /* as in Segments; it has no effect on the node's meaning */
    const struct Refusal *refusal; /* NODE_GUARD */

    Memo memo;

    size_t input_count;
    const Map **part_maps; /* NODE_SCATTER, NODE_JOIN; retained */
    NodeUse *uses;         /* one for each input */
    Node *inputs[];        /* retained */
};

typedef LIST_OF(Node *) Nodes;

/* A node with its common fields set. Each stored input is replaced by its node_snapshot. */
Node *node_new(NodeKind kind, clv_dtype dtype, const Shape *shape, size_t input_count,
               Node *const *inputs);

Node *node_stored(Storage *storage, const Map *map, clv_dtype dtype);

/* The present value of a stored node, as a NODE_LOAD. Any other node is returned as it is. */
Node *node_snapshot(Node *node);

/* The NODE_LOAD that owns a watch, or NULL if something else does. */
Node *node_of_watch(Watch *watch);

/* Cuts a host scalar off from the graph that computed it, leaving a plain constant. */
void node_forget_inputs(Node *node);

Node *node_constant(clv_dtype dtype, Scalar value);
Node *node_varying(clv_dtype dtype, Varying varying);
Node *node_position(const Map *map, clv_dtype dtype);

/* `node` through a movement from its shape. Views of stored nodes are stored; of weak ones, weak.
 */
Node *node_view(Node *node, const Map *movement);

/* The same for a movement of the first `rank` axes alone; the others follow the new ones. */
Node *node_view_leading(Node *node, const Map *movement, int rank);

/* Common views. The shape must fit. */
Node *node_reshape(Node *node, const Shape *shape);
Node *node_broadcast(Node *node, const Shape *shape);
Node *node_permute(Node *node, const int *order); /* as for move_permute */

/* Skips any views that only reshape, and gives the node under them. */
Node *node_beneath_reshape(Node *node);

Node *node_reduce(Node *node, Reduction reduction, AxisSet axes);

/* `kind` is NODE_SCATTER or NODE_JOIN. Each part has the type `dtype` and its map's shape. */
Node *node_from_parts(NodeKind kind, clv_dtype dtype, const Shape *shape, size_t count,
                      Node *const *parts, const Map *const *maps);

/* The same value, which a statement puts in memory and does not fuse into its readers. */
Node *node_store(Node *node);

/* A node like `node` but for its inputs, which have the same types and shapes as the old. */
Node *node_with_inputs(const Node *node, Node *const *inputs);

/* For nodes with storage. Dense ones are row-major without gaps, and aligned to their type. */
bool node_is_aligned(const Node *node);
bool node_is_dense(const Node *node);
bool nodes_may_overlap(const Node *a, const Node *b);
bool node_is_one_to_one(const Node *node);  /* proven to show no element twice */
bool node_covers_storage(const Node *node); /* proven to show every byte of its storage */

/* A host scalar counts as a leaf, whatever it was computed from. */
static inline Role node_role(const Node *node) {
    return node->constant ? ROLE_LEAF : node_kinds[node->kind].role;
}

static inline bool node_is_fusible(const Node *node) {
    return node_role(node) == ROLE_LEAF || node_role(node) == ROLE_FUSED;
}

/* Whether it is its first input times its last. */
static inline bool node_is_product(const Node *node) {
    return node->kind == NODE_ELEMENTWISE && !node->constant &&
           (node->op == OP_MULTIPLY || node->op == OP_SQUARE);
}

/* Whether it can have a derivative: true of real and complex floats, and of a host integer, which
 * is differentiated as a real number. */
static inline bool node_varies_smoothly(const Node *node) {
    return dtypes[node->dtype].kind >= KIND_FLOAT || (node->weak && dtype_is_integer(node->dtype));
}

/* Whether it is a stop_gradient, and whether no gradient passes through it for any reason. Each is
 * an IsLeaf, and ignores its second argument. */
bool node_stops_gradient(const Node *node, const void *unused);
bool node_blocks_gradients(const Node *node, const void *unused);

static inline bool node_is_complex(const Node *node) {
    return dtypes[node->dtype].kind == KIND_COMPLEX;
}

static inline int node_item_size(const Node *node) {
    return dtypes[node->dtype].size;
}

/* A double, since the bytes of a large broadcast may overflow an integer. */
static inline double node_bytes(const Node *node) {
    return (double)shape_count(&node->shape) * node_item_size(node);
}

#endif
