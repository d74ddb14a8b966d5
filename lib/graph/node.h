/* The expression graph.
 *
 * A node is an array of one numeric type. Its meaning never changes once it is built. Constructors
 * return nodes that the pool owns, and return NULL when given NULL. */
#ifndef CLVIEW_GRAPH_NODE_H
#define CLVIEW_GRAPH_NODE_H

#include "base/dtype.h"
#include "base/function.h"
#include "base/ops.h"
#include "base/scalar.h"
#include "view/watch.h"

typedef enum NodeKind {
    /* Elements of `storage` at the byte offsets `map`, as they are now. Never an input. */
    NODE_STORED,
    /* The same elements as they were when the node was built. */
    NODE_LOAD,
    /* `value`, of rank 0. */
    NODE_CONSTANT,
    /* The result of `map`, as an int32 or int64. */
    NODE_POSITION,
    /* `op` over inputs that each have the node's shape or rank 0, and the types that `op` takes. */
    NODE_ELEMENTWISE,
    /* Input 0 at the positions `map`. */
    NODE_VIEW,

    /* The kinds from here on are computed into memory, once, and never fused into a consumer. */

    /* `reduction` of input 0 over `axes`, which stay, with length 1. The type is the input's, which
     * is not float16 for sums and products; the ARG reductions give int64 row-major positions
     * within those axes. Only sums and products take empty axes. */
    NODE_REDUCE,
    /* Zeros, with each input k added at the positions part_maps[k], which have its shape. */
    NODE_SCATTER,
    /* Like NODE_SCATTER, with parts that are affine and cover each position exactly once. */
    NODE_JOIN,
    /* The row-major bytes of input 0, as a type of another size. */
    NODE_REINTERPRET,
    /* The running `reduction`, a sum or a product, of input 0 along `axis`. Not float16. */
    NODE_SCAN,
    /* The int64 positions that sort input 0 along `axis`: stable, NaN last. */
    NODE_ARGSORT,
    /* Where each element of input 1 goes in input 0, which is sorted, 1-d and of the same type. */
    NODE_SEARCH,
    /* (..., m, k) times (..., k, n): equal batch axes, and one type that CLBlast has. */
    NODE_MATMUL,
} NodeKind;

typedef struct Node Node;

struct Node {
    Object object;
    NodeKind kind;
    clv_dtype dtype;
    Shape shape;

    bool weak;     /* made of host scalars alone, so it takes the type of what it meets */
    bool constant; /* of rank 0 and known on the host, as `value`, whatever its kind */
    bool literal;  /* a constant that the library chose, and that kernels may spell out */
    bool right;    /* NODE_SEARCH: the place after equal elements */
    Scalar value;
    Node *single;      /* a weak float or complex array, computed in single precision; retained */
    int64_t low, high; /* a weak integer array: the host scalars that it chooses between */

    Storage *storage; /* retained */
    const Map *map;   /* retained */
    Watch watch;      /* NODE_LOAD */

    Op op;
    UserFunction *function; /* OP_USER; retained */
    Reduction reduction;
    AxisSet axes;
    int axis;

    Node *result;     /* where lib/exec has put the node's elements; retained */
    Object *captures; /* index tables made from its elements; retained */

    uint64_t walk; /* the last walk that met the node, and its place in that walk's order */
    size_t place;

    size_t input_count;
    const Map **part_maps; /* NODE_SCATTER, NODE_JOIN; retained */
    Node *inputs[];        /* retained */
};

/* A node with its common fields set. Each stored input is replaced by its node_snapshot. */
Node *node_new(NodeKind kind, clv_dtype dtype, const Shape *shape, size_t input_count,
               Node *const *inputs);

Node *node_stored(Storage *storage, const Map *map, clv_dtype dtype);

/* The present value of a stored node, as a NODE_LOAD. Any other node is returned as it is. */
Node *node_snapshot(Node *node);

Node *node_constant(clv_dtype dtype, Scalar value);
Node *node_position(const Map *map, clv_dtype dtype);

/* `node` through a movement from its shape. Views of stored nodes are stored; of weak ones, weak.
 */
Node *node_view(Node *node, const Map *movement);

/* The same for a movement of the first `rank` axes alone; the others follow the new ones. */
Node *node_view_leading(Node *node, const Map *movement, int rank);

/* Common views. The shape must fit. */
Node *node_reshape(Node *node, const Shape *shape);
Node *node_broadcast(Node *node, const Shape *shape);

/* The operand of a view that only changes its shape; else the node itself. */
Node *node_beneath_reshape(Node *node);

Node *node_reduce(Node *node, Reduction reduction, AxisSet axes);

/* `kind` is NODE_SCATTER or NODE_JOIN. Each part has the type `dtype` and its map's shape. */
Node *node_from_parts(NodeKind kind, clv_dtype dtype, const Shape *shape, size_t count,
                      Node *const *parts, const Map *const *maps);

/* Where the node's elements are in memory, if they are. A result that was computed straight into
 * a user's array is a NODE_LOAD, and holds until that array may have changed. */
static inline Node *node_result(const Node *node) {
    Node *result = node->result;
    return result && !result->watch.stale && !result->storage->foreign ? result : NULL;
}

/* `result` may be NULL. */
void node_set_result(Node *node, Node *result);

/* For nodes with storage. Dense ones are row-major without gaps, and aligned to their type. */
bool node_is_aligned(const Node *node);
bool node_is_dense(const Node *node);
bool nodes_may_overlap(const Node *a, const Node *b);

static inline bool node_is_fusible(const Node *node) {
    return node->kind < NODE_REDUCE;
}

static inline int node_item_size(const Node *node) {
    return dtypes[node->dtype].size;
}

#endif
