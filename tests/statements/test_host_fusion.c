/* What fuses and what is stored, under both schedules, by counts of kernels and of bytes. */
#include "base/integer.h"
#include "grad/grad.h"
#include "graph/product.h"
#include "support/plans.h"

#include <math.h>

enum { ROWS = 256, COLUMNS = 512, MATRIX_BYTES = 4 * ROWS * COLUMNS, POINTS = 4096 };

/* Room for the totals of rows, or for the partial results of a reduction. */
enum { SLIGHT = MATRIX_BYTES / 8 };

static void expect_within(int line, size_t count, Node *const *sources, int kernels,
                          int64_t bytes) {
    for (int device = USUAL_CPU; device <= USUAL_GPU; device++) {
        Cost cost = cost_of(&made_up_devices[device], count, sources);
        ck_assert_msg(cost.kernels + cost.products <= kernels && cost.bytes <= bytes,
                      "line %d, device %d: %d kernels and %lld bytes", line, device,
                      cost.kernels + cost.products, (long long)cost.bytes);
    }
}

/* A statement with these sources takes at most so many kernels, and bytes of temporaries. */
#define WITHIN(kernels, bytes, ...)                                           \
    expect_within(__LINE__, sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *), \
                  (Node *[]){__VA_ARGS__}, kernels, bytes)

static Node *sum(Node *node, int axis) {
    return along(reduce_sum, node, axis);
}

static Node *power(Node *base, double exponent) {
    return node_binary(OP_POWER, base, host_number(exponent));
}

static Node *slice(Node *node, int axis, int64_t start, int64_t count) {
    return node_view(node, move_slice(&node->shape, axis, start, count, 1));
}

/* From each of `count` points to each other: (count, count, 3). */
static Node *gaps(int64_t count) {
    Node *points = FLOATS(count, 3);
    return minus(points, node_reshape(points, SHAPE(count, 1, 3)));
}

static Node *gravity(int64_t count) {
    Node *gap = gaps(count), *softened = plus(sum(times(gap, gap), 2), host_number(0.01));
    return sum(times(gap, times(FLOATS(count, 1), power(softened, -1.5))), 1);
}

START_TEST(a_short_reduction_is_unrolled_in_its_consumer) {
    Node *points = FLOATS(POINTS, 3), *planes = FLOATS(9, ROWS, COLUMNS);
    WITHIN(1, 0, over(points, node_unary(OP_SQRT, sum(times(points, points), 1))));
    WITHIN(1, 0, over(points, along(reduce_norm, points, 1)));
    WITHIN(1, 0, along(reduce_var, points, 1));
    WITHIN(1, 0, minus(planes, along(reduce_max, planes, 0)));
    WITHIN(1, 0, sum(along(reduce_min, FLOATS(POINTS, 3, 3), 2), 1));
}
END_TEST

START_TEST(all_pairs_are_never_stored) {
    WITHIN(2, 12 * POINTS * 16, gravity(POINTS));
    WITHIN(1, 0, gravity(65536));
    Node *distances = along(reduce_norm, gaps(POINTS), 2), *line = FLOATS(POINTS);
    WITHIN(4, SLIGHT, sum(along(reduce_max, distances, 1), 0));
    WITHIN(2, SLIGHT, along(reduce_argmin, distances, 1));
    WITHIN(2, SLIGHT, along(reduce_logsumexp, distances, 1));
    Node *scores = node_outer(line, line);
    WITHIN(2, SLIGHT, sum(times(along(normalise_softmax, scores, 1), line), 1));
    Node *waves = node_unary(OP_SIN, scores);
    WITHIN(5, 16 * SLIGHT, sum(waves, 0), sum(waves, 1));
}
END_TEST

/* The bytes that a statement's kernels are said to move, in units of a matrix. */
static int64_t passes(int device, Node *a, Node *b) {
    return COST(&made_up_devices[device], a, b).bytes_moved / MATRIX_BYTES;
}

START_TEST(sibling_reductions_share_a_pass) {
    Node *matrix = FLOATS(ROWS, COLUMNS), *line = FLOATS(ROWS * COLUMNS);
    Node *const shapes[] = {line, matrix, matrix};
    for (int device = USUAL_CPU; device <= USUAL_GPU; device++) {
        for (int k = 0; k < 3; k++) {
            Node *x = shapes[k];
            int axis = k / 2;
            ck_assert_int_eq(passes(device, along(reduce_min, x, axis), along(reduce_max, x, axis)),
                             1);
            ck_assert_int_eq(passes(device, sum(x, axis), sum(times(x, x), axis)), 1);
            ck_assert_int_eq(
                passes(device, along(reduce_mean, x, axis), along(reduce_var, x, axis)), 1);
        }
        ck_assert_int_eq(passes(device, sum(matrix, 0), sum(matrix, 1)), 2);
    }
}
END_TEST

START_TEST(rows_fuse_with_their_consumers) {
    Node *x = FLOATS(ROWS, COLUMNS);
    Node *spread = node_unary(OP_SQRT, plus(along(reduce_var, x, 1), host_number(1e-5)));
    Node *normal = over(minus(x, along(reduce_mean, x, 1)), spread);
    WITHIN(1, SLIGHT, along(normalise_softmax, x, 1));
    WITHIN(1, SLIGHT, along(normalise_log_softmax, x, 1));
    WITHIN(1, SLIGHT, minus(x, along(reduce_logsumexp, x, 1)));
    WITHIN(1, SLIGHT, plus(times(normal, FLOATS(COLUMNS)), FLOATS(ROWS, 1)));
    WITHIN(1, SLIGHT, along(normalise_softmax, made_up_array(CLV_F16, &x->shape), 1));
    WITHIN(1, SLIGHT,
           plus(over(x, sum(made_up_array(CLV_F64, &x->shape), 1)),
                along(reduce_max, made_up_array(CLV_I8, &x->shape), 1)));
    /* The rows' kernel follows those of whatever else it reads. */
    WITHIN(3, SLIGHT, times(normal, sum(FLOATS(100000), 0)));
    WITHIN(2, MATRIX_BYTES + SLIGHT,
           along(normalise_softmax, node_matmul(x, FLOATS(COLUMNS, COLUMNS)), 1));
}
END_TEST

START_TEST(short_joins_and_index_lists_are_not_stored) {
    Node *p = FLOATS(POINTS, 3), *q = node_unary(OP_EXP, FLOATS(POINTS, 3));
    Node *columns[] = {slice(q, 1, 2, 1), sum(p, 1), times(slice(p, 1, 0, 1), host_number(2))};
    WITHIN(1, 0, plus(joined(3, columns, 1), p));
    WITHIN(1, 0, sum(node_unary(OP_SIN, joined(2, (Node *[]){p, q}, 1)), 1));
    static const int64_t next[] = {1, 2, 0}, last[] = {2, 0, 1};
    WITHIN(1, 0,
           minus(times(taken(p, 1, 3, next), taken(q, 1, 3, last)),
                 times(taken(p, 1, 3, last), taken(q, 1, 3, next))));
    WITHIN(1, 0, plus(taken(joined(3, columns, 1), 1, 3, next), p));
}
END_TEST

/* A step of lattice Boltzmann flow in a cube: stream, then collide or bounce. */
static Node *lattice(int64_t directions) {
    enum { SIDE = 32 };
    Node *cells = FLOATS(directions, SIDE, SIDE, SIDE), *moved[MAX_CHOICES];
    int64_t opposite[MAX_CHOICES];
    for (int64_t k = 0; k < directions; k++) {
        int64_t steps = k + (27 - directions) / 2;
        moved[k] = slice(cells, 0, k, 1);
        for (int axis = 1; axis <= 3; axis++, steps /= 3)
            moved[k] = node_view(moved[k], move_roll(&moved[k]->shape, axis, steps % 3 - 1));
        opposite[k] = directions - 1 - k;
    }
    Node *arrived = joined((size_t)directions, moved, 0), *density = sum(arrived, 0);
    Node *ahead = host_number(0), *speed = host_number(0);
    for (int axis = 0; axis < 3; axis++) {
        Node *step = FLOATS(directions, 1, 1, 1);
        Node *velocity = over(sum(times(step, arrived), 0), density);
        ahead = plus(ahead, times(step, velocity));
        speed = plus(speed, power(velocity, 2));
    }
    Node *settled = times(times(FLOATS(directions, 1, 1, 1), density),
                          minus(plus(ahead, power(ahead, 2)), speed));
    return node_where(made_up_array(CLV_BOOL, SHAPE(SIDE, SIDE, SIDE)),
                      taken(arrived, 0, directions, opposite),
                      plus(arrived, times(host_number(1.6), minus(settled, arrived))));
}

START_TEST(a_lattice_step_is_one_kernel) {
    WITHIN(1, 0, lattice(9));
    WITHIN(1, 0, lattice(19));
    WITHIN(1, 0, lattice(27));
}
END_TEST

START_TEST(equal_subexpressions_are_computed_once) {
    Node *x = FLOATS(ROWS, COLUMNS), *w = FLOATS(COLUMNS, COLUMNS);
    WITHIN(2, MATRIX_BYTES, plus(node_matmul(x, w), node_unary(OP_TANH, node_matmul(x, w))));
    for (int device = USUAL_CPU; device <= USUAL_GPU; device++) {
        Node *scans[3];
        for (int k = 0; k < 3; k++)
            scans[k] = node_running(times(x, host_number(k < 2 ? 2 : 3)), REDUCE_SUM, 1);
        int once = COST(&made_up_devices[device], plus(scans[0], scans[0])).kernels;
        ck_assert_int_eq(COST(&made_up_devices[device], plus(scans[0], scans[1])).kernels, once);
        ck_assert_int_gt(COST(&made_up_devices[device], plus(scans[0], scans[2])).kernels, once);
    }
}
END_TEST

static int count_operations(Node *source, Op op) {
    Simplified simplified;
    Assignment pair = {made_up_array(source->dtype, &source->shape), source};
    EXPECT_OK(
        simplify_statement((Writes){.pairs = &pair, .count = 1}, made_up_devices, &simplified));
    int count = 0;
    for (size_t k = 0; k < simplified.order.count; k++) {
        const Node *node = simplified.order.nodes[k];
        count += node->kind == NODE_ELEMENTWISE && node->op == op && !node->constant;
    }
    return count;
}

START_TEST(small_powers_become_products) {
    Node *x = FLOATS(POINTS);
    for (int halves = -15; halves <= 32; halves++)
        ck_assert_int_eq(count_operations(power(x, halves / 2.0), OP_POWER), halves == 0);
    ck_assert_int_eq(count_operations(power(x, 16), OP_MULTIPLY), 4);
    ck_assert_int_eq(count_operations(power(x, -1.5), OP_SQRT), 1);
    static const double others[] = {17, -17, 0.25, 1e10, INFINITY, NAN};
    for (size_t k = 0; k < COUNT_OF(others); k++)
        ck_assert_int_eq(count_operations(power(x, others[k]), OP_POWER), 1);
}
END_TEST

START_TEST(a_long_chain_on_few_operands_is_one_kernel) {
    Node *x = FLOATS(POINTS), *y = FLOATS(POINTS), *chain = x, *half = host_number(0.5);
    for (int k = 0; k < 1000; k++)
        chain = plus(times(chain, half), k % 2 ? x : y);
    WITHIN(1, 0, chain);
}
END_TEST

START_TEST(a_wide_graph_on_few_operands_is_one_kernel) {
    enum { WIDTH = 200 };
    Node *terms[WIDTH] = {FLOATS(POINTS)}, *total = terms[0];
    for (int k = 1; k < WIDTH; k++)
        terms[k] = node_unary(OP_SQUARE, terms[k - 1]);
    for (int k = WIDTH - 1; k > 0; k--)
        total = plus(terms[k], total);
    WITHIN(1, 0, plus(terms[WIDTH - 1], total));
}
END_TEST

START_TEST(temporaries_are_reused_after_their_last_reader) {
    Node *x = FLOATS(ROWS, COLUMNS), *stencil = x;
    for (int k = 0; k < 20; k++) {
        x = node_running(node_unary(OP_TANH, x), REDUCE_SUM, 1);
        stencil = node_unary(OP_TANH, plus(node_view(stencil, move_roll(&x->shape, 0, 1)),
                                           node_view(stencil, move_roll(&x->shape, 1, 1))));
    }
    WITHIN(80, 2 * MATRIX_BYTES + SLIGHT, x);
    WITHIN(20, 2 * MATRIX_BYTES, stencil);
}
END_TEST

static Node *derivative(Node *f, Node *x, int order) {
    for (int k = 0; k < order; k++) {
        Gradient gradient = {.variable = x};
        Node *loss = x->shape.rank ? node_reshape(sum(f, 0), &(Shape){0}) : f;
        EXPECT_OK(grad_backward(1,
                                &(Seed){loss, cotangent_of(node_cast(node_real(1), loss->dtype))},
                                1, &gradient, NULL));
        f = gradient.value;
    }
    return f;
}

/* If two kernels each computed the values, they might not agree on which is the greatest. */
START_TEST(the_gradient_of_a_maximum_compares_stored_values) {
    Node *x = FLOATS(POINTS, 3), *waves = node_unary(OP_SIN, x);
    Node *const values[] = {waves, node_reshape(sum(waves, 1), SHAPE(POINTS)),
                            joined(2, (Node *[]){waves, x}, 1)};
    for (size_t k = 0; k < COUNT_OF(values); k++) {
        Node *greatest =
            node_reshape(reduce_max((Reducing){values[k], k == 1 ? 1 : 3, 0}), SHAPE(1));
        Cost cost = COST(&made_up_devices[USUAL_CPU], derivative(greatest, x, 1));
        ck_assert_int_ge(cost.bytes, 4 * shape_count(&values[k]->shape));
    }
}
END_TEST

/* Each slice has numbers of its own, which a GPU holds in registers. */
START_TEST(a_gpu_does_not_unroll_a_long_axis_for_a_short_one_within_it) {
    Node *pairs = FLOATS(POINTS, 16, 2);
    Node *shares = over(pairs, sum(times(pairs, pairs), 2));
    Node *rows = plus(node_reshape(shares, SHAPE(POINTS, 32)), FLOATS(POINTS, 32));
    ck_assert_int_lt(COST(&made_up_devices[USUAL_GPU], rows).parameter_bytes, 400);
}
END_TEST

static size_t count_nodes(Node *node) {
    Order order;
    EXPECT_OK(graph_walk(1, &node, NULL, NULL, &order));
    return order.count;
}

START_TEST(repeated_derivatives_stay_small) {
    Node *const variables[] = {FLOATS(POINTS), made_up_array(CLV_F32, &(Shape){0}),
                               host_number(0.7)};
    for (size_t k = 0; k < COUNT_OF(variables); k++) {
        Node *x = variables[k], *square = plus(host_number(1), times(x, x));
        Node *eighth = derivative(over(node_unary(OP_EXP, node_unary(OP_SIN, x)), square), x, 8);
        ck_assert_uint_le(count_nodes(eighth), x->constant ? 3000 : 500);
        WITHIN(1, 0, eighth);
        WITHIN(1, 0, derivative(times(power(x, 2.5), node_unary(OP_LOG, square)), x, 8));
    }
}
END_TEST

HOST_TESTS(a_short_reduction_is_unrolled_in_its_consumer, all_pairs_are_never_stored,
           sibling_reductions_share_a_pass, rows_fuse_with_their_consumers,
           short_joins_and_index_lists_are_not_stored, a_lattice_step_is_one_kernel,
           equal_subexpressions_are_computed_once, small_powers_become_products,
           a_long_chain_on_few_operands_is_one_kernel, a_wide_graph_on_few_operands_is_one_kernel,
           temporaries_are_reused_after_their_last_reader,
           the_gradient_of_a_maximum_compares_stored_values, repeated_derivatives_stay_small,
           a_gpu_does_not_unroll_a_long_axis_for_a_short_one_within_it)
