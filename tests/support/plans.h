/* Statements that are compiled for made-up devices, and never run. The pool owns everything. */
#ifndef CLVIEW_TESTS_PLANS_H
#define CLVIEW_TESTS_PLANS_H

#include "support.h"

#include "exec/stages.h"
#include "graph/elementwise.h"
#include "graph/reading.h"
#include "graph/statistics.h"
#include "view/movement.h"

/* The small ones have the least that OpenCL allows. */
enum { USUAL_CPU, USUAL_GPU, SMALL_CPU, SMALL_GPU, MADE_UP_DEVICES };
extern const Capabilities made_up_devices[MADE_UP_DEVICES];

/* A dense stored node with no memory behind it. */
Node *made_up_array(clv_dtype dtype, const Shape *shape);
#define SHAPE(...) (&(Shape){sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}})
#define FLOATS(...) made_up_array(CLV_F32, SHAPE(__VA_ARGS__))

/* A checked list of indices into an axis of length `extent`, with no memory behind it. */
Table *made_up_table(int64_t count, const int64_t *values, int64_t extent);

typedef struct Cost {
    int kernels, products; /* launches, and calls of CLBlast */
    int temporaries;
    int64_t bytes; /* the most that the temporaries hold at one time */
    int64_t bytes_moved;
    int64_t parameter_bytes; /* of all launches together */
} Cost;

/* Fails the test unless the statement compiles, to commands that the device could run. */
Cost cost_of_writes(const Capabilities *device, Writes writes);

/* The same for one statement that assigns each source to a new array. */
Cost cost_of(const Capabilities *device, size_t count, Node *const *sources);
#define COST(device, ...) \
    cost_of(device, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), (Node *[]){__VA_ARGS__})

static inline Node *plus(Node *a, Node *b) {
    return node_binary(OP_ADD, a, b);
}

static inline Node *minus(Node *a, Node *b) {
    return node_binary(OP_SUBTRACT, a, b);
}

static inline Node *times(Node *a, Node *b) {
    return node_binary(OP_MULTIPLY, a, b);
}

static inline Node *over(Node *a, Node *b) {
    return node_binary(OP_DIVIDE, a, b);
}

/* A user's number, as opposed to a literal of the library. */
Node *host_number(double value);

/* A reduction of graph/statistics.h along one axis, which stays. */
Node *along(Node *(*reduce)(Reducing of), Node *node, int axis);

Node *joined(size_t count, Node *const *parts, int axis);

/* node[indices] along one axis. */
Node *taken(Node *node, int axis, int64_t count, const int64_t *indices);

#endif
