#include "simplify/matrices.h"

#include "base/integer.h"
#include "base/product.h"
#include "graph/elementwise.h"

enum {
    /* Up to these numbers of multiplications, in one matrix and in the whole stack, packing the
     * operands costs more than it saves. */
    TINY_MATRIX = 8 * 8 * 8,
    TINY_STACK = 32 * 32 * 32,
    /* With a shorter inner axis, the sum becomes elementwise work (short_axes.c), which fuses into
     * its reader. */
    SHALLOWEST = 13,
    /* A narrower result would leave most of a tile empty. */
    NARROWEST_ON_CPU = 5,
    NARROWEST_ON_GPU = 16,
    /* A GPU uses CLBlast if every side is this long, and one matrix takes this many
     * multiplications. */
    LARGE_SIDE = 64,
    LARGE_MATRIX = 1 << 24,
    /* CLBlast adds the terms of an element one after another, so its rounding error grows with
     * their number. Past this many it gets them in blocks, unless the result is this thin. */
    LONGEST_CLBLAST_RUN = 1024,
    SHORTEST_BLOCK = 256,
    THIN = 4,
    SHORTEST_SHARED_BLOCK = 1024,
};

static bool suits_clblast(const Capabilities *device, clv_dtype dtype, ProductSizes s, bool plain) {
    int64_t side = int_min(s.m, s.n);
    if (dtypes[dtype].kind < KIND_FLOAT || s.k == 1 || (s.k > LONGEST_CLBLAST_RUN && side <= THIN))
        return false;
    if (device->products != PRODUCTS_AUTO)
        return device->products == PRODUCTS_CLBLAST;
    return device->schedule == SCHEDULE_GPU && plain && int_min(side, s.k) >= LARGE_SIDE &&
           s.m * s.k * s.n >= LARGE_MATRIX;
}

static bool suits_tiles(const Capabilities *device, clv_dtype dtype, ProductSizes s) {
    bool gpu = device->schedule == SCHEDULE_GPU;
    int size = (int)int_max(dtypes[dtypes[dtype].real].size, 4);
    return s.k >= SHALLOWEST && int_min(s.m, s.n) >= (gpu ? NARROWEST_ON_GPU : NARROWEST_ON_CPU) &&
           (!gpu || device->local_bytes >= gpu_product_local_bytes(size));
}

/* Whether it is a stack of small matrices whose rows fill no whole vector. As elementwise work, a
 * CPU would load each row lane by lane, once for each term, so tiles are faster. */
static bool is_stack_of_short_rows(const Capabilities *device, clv_dtype dtype, ProductSizes s) {
    return device->schedule == SCHEDULE_CPU &&
           s.n * dtypes[dtype].size % device->vector_bytes != 0 &&
           device->products != PRODUCTS_CLBLAST && s.count > 1 && s.n < SHALLOWEST &&
           s.k < SHALLOWEST && int_min(int_min(s.m, s.n), s.k) >= NARROWEST_ON_CPU;
}

NodeKind choose_product_kind(const Capabilities *capabilities, clv_dtype dtype, ProductSizes sizes,
                             bool plain) {
    int64_t work = sizes.m * sizes.k * sizes.n;
    if (dtype == CLV_BOOL || work * sizes.count <= int_min(TINY_STACK, capabilities->large_work))
        return NODE_REDUCE;
    if (is_stack_of_short_rows(capabilities, dtype, sizes))
        return NODE_PRODUCT;
    if (work <= TINY_MATRIX)
        return NODE_REDUCE;
    if (suits_clblast(capabilities, dtype, sizes, plain))
        return NODE_MATMUL;
    return suits_tiles(capabilities, dtype, sizes) ? NODE_PRODUCT : NODE_REDUCE;
}

static Node *product_node(NodeKind kind, Node *left, Node *right) {
    if (!left || !right)
        return NULL;
    Shape shape = left->shape;
    shape.dims[shape.rank - 1] = right->shape.dims[shape.rank - 1];
    return node_new(kind, left->dtype, &shape, 2, (Node *[]){left, right});
}

/* `count` blocks of the inner axis, from `start` on, as a new first axis. */
static Node *blocks_of(Node *stack, int inner, int64_t start, int64_t count, int64_t length) {
    int64_t strides[MAX_AXES + 1];
    shape_strides(&stack->shape, strides + 1);
    strides[0] = length * strides[inner + 1];
    Shape shape = shape_with_axis(&stack->shape, 0, count);
    shape.dims[inner + 1] = length;
    return node_view(stack, map_strided(&shape, start * strides[inner + 1], strides));
}

static Node *sum_of_blocks(NodeKind kind, Node *left, Node *right, int64_t start, int64_t count,
                           int64_t length) {
    int last = left->shape.rank - 1;
    Node *products = product_node(kind, blocks_of(left, last, start, count, length),
                                  blocks_of(right, last - 1, start, count, length));
    Node *sum = count == 1 ? products : node_reduce(products, REDUCE_SUM, 1);
    if (!sum)
        return NULL;
    Shape shape = shape_without_axes(&sum->shape, 1);
    return node_reshape(sum, &shape);
}

/* Into how many blocks to cut the inner axis. For CLBlast, the blocks' partial products must take
 * no more memory than the larger operand. Tiled kernels use blocks to bound their rounding error,
 * and to occupy a device that too few tiles would leave idle. */
static int64_t count_blocks(const Capabilities *device, NodeKind kind, ProductSizes s) {
    if (kind == NODE_MATMUL)
        return s.k > LONGEST_CLBLAST_RUN ? s.k / int_max(SHORTEST_BLOCK, int_min(s.m, s.n)) : 1;
    int64_t tiles =
        s.count * int_divide_up(s.m, GPU_PRODUCT_SIDE) * int_divide_up(s.n, GPU_PRODUCT_SIDE);
    int64_t wanted = 2 * (int64_t)device->compute_units;
    int64_t shared = tiles < wanted ? int_min(2 * wanted / tiles, s.k / SHORTEST_SHARED_BLOCK) : 1;
    return int_max(int_divide_up(s.k, DEEPEST_PRODUCT), shared);
}

static Node *multiply_in_blocks(const Capabilities *device, NodeKind kind, Node *left, Node *right,
                                ProductSizes sizes) {
    int64_t count = count_blocks(device, kind, sizes);
    if (!left || !right || count < 2)
        return product_node(kind, left, right);
    for (int64_t more = count; more < count + count / 2 + 1 && sizes.k % count; more++)
        count = sizes.k % more ? count : more;
    int64_t length = sizes.k / count, rest = sizes.k % count;
    Node *total = sum_of_blocks(kind, left, right, 0, count, length);
    if (rest)
        total = node_operation(OP_ADD, total,
                               sum_of_blocks(kind, left, right, count * length, 1, rest));
    return total;
}

/* The real and the imaginary part are two products each, of real matrices. */
static Node *multiply_complex(const Capabilities *device, Node *left, Node *right,
                              ProductSizes sizes) {
    const Op parts[] = {OP_REAL, OP_IMAG};
    Node *products[2][2];
    for (int k = 0; k < 4; k++)
        products[k / 2][k % 2] =
            multiply_in_blocks(device, NODE_PRODUCT, node_operation(parts[k / 2], left, NULL),
                               node_operation(parts[k % 2], right, NULL), sizes);
    Node *real = node_operation(OP_SUBTRACT, products[0][0], products[1][1]);
    Node *imaginary = node_operation(OP_ADD, products[0][1], products[1][0]);
    return node_operation(OP_FROM_PARTS, node_cast(real, left->dtype),
                          node_cast(imaginary, left->dtype));
}

Node *multiply_stacks(const Capabilities *capabilities, NodeKind kind, Node *left, Node *right,
                      ProductSizes sizes) {
    if (!left || !right)
        return NULL;
    clv_dtype dtype = left->dtype;
    if (kind == NODE_PRODUCT && dtypes[dtype].kind == KIND_COMPLEX)
        return multiply_complex(capabilities, left, right, sizes);
    /* Narrow integers wrap to the same bits, and have no fast multiplication of their own. */
    clv_dtype working = dtypes[dtype].size < 4 ? CLV_U32 : dtype;
    return node_cast(multiply_in_blocks(capabilities, kind, node_cast(left, working),
                                        node_cast(right, working), sizes),
                     dtype);
}
