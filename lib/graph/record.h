/* Values: what a handle stands for. A value is one node, or a record as a bundle of nodes.
 *
 *     kind        node                              layout       columns
 *     plain       the elements                      NULL         NULL
 *     components  the elements                      the parts    NULL
 *     structs     stored uint8: each one's byte 0   the members  NULL
 *     columns     NULL                              the names    one value for each name
 *
 * Values are passed by value and own nothing: the pool or a handle keeps their parts alive. One
 * that is all NULL stands for a failure, and passes through these functions as NULL does. Nesting
 * is at most CLV_MAX_NESTING deep, so recursion over fields is bounded. */
#ifndef CLVIEW_GRAPH_RECORD_H
#define CLVIEW_GRAPH_RECORD_H

#include "graph/layout.h"
#include "graph/node.h"

typedef struct Value {
    Node *node;
    const Layout *layout;
    const struct Columns *columns;
} Value;

typedef struct Columns {
    Object object;
    Shape shape;          /* a prefix of each value's shape */
    int depth;            /* 1, plus that of the deepest nested record */
    const Layout *packed; /* what pack_as_struct gave, or NULL; retained */
    size_t count;
    Value values[]; /* retained */
} Columns;

#define NO_VALUE ((Value){NULL, NULL, NULL})

/* error_set for functions that return a Value. */
#define error_value(...) (error_set(__VA_ARGS__), NO_VALUE)

static inline bool value_failed(Value value) {
    return !value.node && !value.columns;
}

static inline Value value_plain(Node *node) {
    return (Value){node, NULL, NULL};
}

/* Components or structs, by the layout's kind. A NULL layout gives a plain value. */
static inline Value value_labelled(Node *node, const Layout *layout) {
    return node ? (Value){node, layout, NULL} : NO_VALUE;
}

static inline clv_record_kind value_kind(Value value) {
    return value.layout ? value.layout->kind : CLV_PLAIN;
}

/* Structs or columns. Any other value is the numeric array value.node. */
static inline bool value_is_record(Value value) {
    return value.layout && value.layout->kind != CLV_COMPONENTS;
}

static inline const Shape *value_shape(Value value) {
    return value.columns ? &value.columns->shape : &value.node->shape;
}

/* The number of axes that come before the own axes of each field. */
static inline int value_record_rank(Value value) {
    return value_shape(value)->rank - (value_kind(value) == CLV_COMPONENTS);
}

/* The shape of those leading axes. */
Shape value_record_shape(Value value);

void value_retain(Value value);
void value_release(Value value);
bool value_is_stored(Value value);

/* Columns with the names and codes of `names`, a layout of any kind, and one value for each. */
Value value_columns(const Layout *names, const Shape *shape, const Value *values);

/* The same, with the longest shape of at most `max_rank` axes that the values all start with. */
Value value_columns_sharing(const Layout *names, int max_rank, const Value *values);

/* A view of field number `index`. */
Value value_field(Value value, size_t index);

/* Its code. A column of times that has become floats has none. */
TypeCode value_field_code(Value value, size_t index);

/* Whether any field has a code, at any depth. */
bool value_has_codes(Value value);

/* Each field of a value that has names, in pool memory. */
Value *value_fields(Value value);

/* The same value around other nodes: `replace` is given each node that it holds, which for structs
 * is the one for their first bytes. */
Value value_replace_nodes(Value value, Node *(*replace)(Node *node, void *argument),
                          void *argument);

/* `value` through a movement from its shape. Components keep their names only if the movement
 * leaves the last axis as it is. */
Value value_view(Value value, const Map *movement);

Value value_reshape(Value value, const Shape *shape);

/* The widest unsigned type that structs can be moved in. */
clv_dtype structs_word_type(Value structs);

/* All the bytes of structs, as a stored array of unsigned words with one more axis. */
Node *structs_words(Value structs, clv_dtype word);

typedef struct Leaves {
    Node **nodes;
    size_t count;
} Leaves;

/* The numeric arrays in a value, depth first, in pool memory. Components are one leaf. */
clv_status value_leaves(Value value, Leaves *leaves);

/* A value with the shape and names of `like`, whose leaves are `nodes`, each of the shape of the
 * leaf that it replaces. Structs become columns. */
Value value_from_leaves(Value like, Node *const *nodes);

#endif
