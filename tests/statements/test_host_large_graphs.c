/* Whatever a graph holds, grouping leaves kernels that can be planned, on small devices too. */
#include "base/integer.h"
#include "support/plans.h"

#include <stdlib.h>

enum { MOST_NODES = 600, MOST_SOURCES = 20 };

/* Every node has the one shape, whose first two axes are equally long. */
typedef struct Graph {
    uint64_t seed;
    Shape shape;
    int64_t reach;  /* how far back a node looks for its inputs */
    int64_t rarity; /* of nodes that are not elementwise */
    int64_t count;
    Node *nodes[MOST_NODES];
} Graph;

static int64_t pick(Graph *graph, int64_t bound) {
    return test_random(&graph->seed, bound);
}

static Node *earlier(Graph *graph) {
    static const clv_dtype types[] = {CLV_F32, CLV_F32, CLV_F32, CLV_F16, CLV_U8, CLV_F64};
    if (graph->count == 0 || pick(graph, graph->rarity) == 0)
        return node_snapshot(made_up_array(types[pick(graph, COUNT_OF(types))], &graph->shape));
    return graph->nodes[graph->count - 1 - pick(graph, int_min(graph->count, graph->reach))];
}

static Node *random_view(Graph *graph, Node *node, int axis) {
    const Shape *shape = &graph->shape;
    int64_t length = shape->dims[axis], indices[MAX_KNOWN_VALUES];
    switch (pick(graph, 5)) {
    case 0:
        return node_view(node, move_roll(shape, axis, 1 + pick(graph, 3)));
    case 1:
        return node_view(node, move_clamp(shape, axis, 1, length));
    case 2:
        return node_view(node, move_permute(shape, (int[]){1, 0, 2}));
    case 3:
        return node_reshape(node_view(node, move_permute(shape, (int[]){2, 0, 1})), shape);
    default:
        if (length > MAX_KNOWN_VALUES)
            return node_view(node, move_slice(shape, axis, length - 1, length, -1));
        for (int64_t k = 0; k < length; k++)
            indices[k] = pick(graph, length);
        return taken(node, axis, length, indices);
    }
}

static Node *random_join(Graph *graph, int axis) {
    Node *parts[MAX_CHOICES];
    int64_t length = graph->shape.dims[axis], count = 0;
    for (int64_t start = 0, size; start < length; start += size) {
        size = int_min(length - start, 1 + length / 16 + pick(graph, 2));
        parts[count++] = node_view(earlier(graph), move_slice(&graph->shape, axis, start, size, 1));
    }
    return joined((size_t)count, parts, axis);
}

static Node *random_node(Graph *graph) {
    static Node *(*const reductions[])(Reducing) = {reduce_sum,  reduce_max,    reduce_var,
                                                    reduce_norm, reduce_argmax, normalise_softmax};
    static const Op operations[] = {OP_ADD, OP_MULTIPLY, OP_DIVIDE, OP_MAXIMUM, OP_HYPOT};
    Node *a = earlier(graph);
    int axis = (int)pick(graph, 3);
    switch (pick(graph, 4 + graph->rarity)) {
    case 0:
    case 1:
        return random_view(graph, a, axis);
    case 2:
        return plus(along(reductions[pick(graph, COUNT_OF(reductions))], a, axis), earlier(graph));
    case 3:
        return random_join(graph, axis);
    case 4:
        return times(node_unary(OP_EXP, a), host_number((double)graph->count));
    default:
        break;
    }
    Node *b = earlier(graph);
    return node_binary(operations[pick(graph, COUNT_OF(operations))], a, b);
}

static void compile_random_graph(uint64_t seed) {
    static const Shape shapes[] = {{3, {64, 64, 3}}, {3, {27, 27, 100}}, {3, {4, 4, 300}},
                                   {3, {9, 9, 12}},  {3, {2, 2, 2}},     {3, {50, 50, 32}}};
    Graph graph = {.seed = seed, .shape = shapes[seed % COUNT_OF(shapes)]};
    graph.reach = 2 << pick(&graph, 7);
    graph.rarity = 2 << pick(&graph, 6);
    for (int64_t count = 20 + pick(&graph, MOST_NODES - 20); graph.count < count; graph.count++)
        if (!(graph.nodes[graph.count] = random_node(&graph)))
            ck_abort_msg("%s", clv_last_error());
    Assignment pairs[MOST_SOURCES];
    size_t count = pick(&graph, 2) ? 1 : 1 + (size_t)pick(&graph, MOST_SOURCES);
    for (size_t k = 0; k < count; k++) {
        Node *source = graph.nodes[graph.count - 1 - (int64_t)k];
        pairs[k] = (Assignment){made_up_array(source->dtype, &source->shape), source};
    }
    const Capabilities *device = &made_up_devices[pick(&graph, MADE_UP_DEVICES)];
    ck_assert_int_gt(cost_of_writes(device, (Writes){.pairs = pairs, .count = count}).kernels, 0);
}

/* CLVIEW_TEST_GRAPHS asks for a longer search. */
START_TEST(random_graphs_fit_their_kernels) {
    const char *asked = getenv("CLVIEW_TEST_GRAPHS");
    for (uint64_t seed = 1; seed <= (asked ? strtoull(asked, NULL, 10) : 40); seed++) {
        PoolMark mark = pool_mark();
        compile_random_graph(seed);
        pool_drain(mark);
    }
}
END_TEST

HOST_TESTS(random_graphs_fit_their_kernels)
