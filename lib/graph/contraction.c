#include "graph/contraction.h"

#include "base/error.h"
#include "graph/elementwise.h"
#include "graph/fieldwise.h"

/* A factor or a partial product. It has no index twice, and no axis of length 1. */
typedef struct Tensor {
    Node *node;
    Indices indices;
} Tensor;

Indices indices_from(int first, int count) {
    Indices indices = {.count = count};
    for (int k = 0; k < count; k++)
        indices.items[k] = first + k;
    return indices;
}

static IndexSet set_of(const Indices *indices) {
    IndexSet set = 0;
    for (int k = 0; k < indices->count; k++)
        set |= index_set_of(indices->items[k]);
    return set;
}

/* Appends those of `from` that are wanted and new. False if there is no room. */
static bool append(Indices *to, const Indices *from, IndexSet wanted) {
    for (int k = 0; k < from->count; k++) {
        if (!(index_set_of(from->items[k]) & wanted & ~set_of(to)))
            continue;
        if (to->count == MAX_AXES)
            return false;
        to->items[to->count++] = from->items[k];
    }
    return true;
}

static Indices only(const Indices *from, IndexSet wanted) {
    Indices indices = {0};
    append(&indices, from, wanted);
    return indices;
}

static Shape shape_of(const Network *network, const Indices *indices) {
    Shape shape = {.rank = indices->count};
    for (int k = 0; k < shape.rank; k++)
        shape.dims[k] = network->lengths[indices->items[k]];
    return shape;
}

/* One view that permutes, takes diagonals, and broadcasts along the indices that it lacks. */
static Node *arranged(const Network *network, const Tensor *tensor, const Indices *to) {
    Shape shape = shape_of(network, to);
    if (!tensor->node || shape_check(&shape))
        return NULL;
    int64_t own[MAX_AXES], strides[MAX_AXES] = {0};
    shape_strides(&tensor->node->shape, own);
    for (int axis = 0; axis < tensor->indices.count; axis++)
        for (int k = 0; k < to->count; k++)
            if (to->items[k] == tensor->indices.items[axis] && tensor->node->shape.dims[axis] != 1)
                strides[k] += own[axis];
    return node_view(tensor->node, map_strided(&shape, 0, strides));
}

Node *node_sum_terms(Node *terms, AxisSet axes) {
    if (!terms || !axes)
        return terms;
    if (terms->dtype != CLV_BOOL)
        return node_reduce(terms, REDUCE_SUM, axes);
    if (shape_count_over(&terms->shape, axes) > 0)
        return node_reduce(terms, REDUCE_MAX, axes);
    return node_cast(node_reduce(node_cast(terms, CLV_I32), REDUCE_SUM, axes), CLV_BOOL);
}

static Tensor summed_to(const Network *network, const Tensor *terms, IndexSet kept) {
    AxisSet axes = 0;
    for (int axis = 0; axis < terms->indices.count; axis++)
        if (!(index_set_of(terms->indices.items[axis]) & kept))
            axes |= 1U << axis;
    Indices indices = only(&terms->indices, kept);
    Shape shape = shape_of(network, &indices);
    return (Tensor){node_reshape(node_sum_terms(terms->node, axes), &shape), indices};
}

/* Contracts a pair that has more indices than a kernel has loops. Indices with the same role are
 * merged into one axis, which makes it a stack of matrix products. */
static Tensor contract_merged(const Network *network, const Tensor *a, const Tensor *b,
                              IndexSet kept) {
    enum { STACK, ROWS, COLUMNS, DEPTH, ROLES };
    IndexSet left = set_of(&a->indices), right = set_of(&b->indices);
    const IndexSet roles[ROLES] = {left & right & kept, left & ~right, right & ~left,
                                   left & right & ~kept};
    const Tensor *tensors[] = {a, b};
    Indices orders[2] = {{0}}, result = {0};
    Shape merged[2] = {{.rank = ROLES}, {.rank = ROLES}}, joint = {.rank = ROLES};
    for (int role = 0; role < ROLES; role++) {
        Indices members = only(role == COLUMNS ? &b->indices : &a->indices, roles[role]);
        Shape lengths = shape_of(network, &members);
        joint.dims[role] = shape_count(&lengths);
        for (int side = 0; side < 2; side++) {
            append(&orders[side], &members, set_of(&tensors[side]->indices));
            merged[side].dims[role] = role == (side ? ROWS : COLUMNS) ? 1 : joint.dims[role];
        }
        if (!append(&result, &members, kept))
            return (Tensor){.node = error_null(CLV_ERR_LIMIT,
                                               "a partial product would have more than %d axes",
                                               MAX_AXES)};
    }
    if (shape_check(&joint))
        return (Tensor){0};
    Node *terms =
        node_binary(OP_MULTIPLY, node_reshape(arranged(network, a, &orders[0]), &merged[0]),
                    node_reshape(arranged(network, b, &orders[1]), &merged[1]));
    Shape shape = shape_of(network, &result);
    return (Tensor){node_reshape(node_sum_terms(terms, roles[DEPTH] ? 1U << DEPTH : 0), &shape),
                    result};
}

/* The indices of the output come first and in its order, so the last pair needs no transposing. */
static Tensor contract_pair(const Network *network, const Tensor *a, const Tensor *b, IndexSet kept,
                            const Indices *output) {
    IndexSet all = set_of(&a->indices) | set_of(&b->indices);
    Tensor terms = {.indices = only(output, all)};
    Indices *joint = &terms.indices;
    if (!append(joint, &a->indices, kept) || !append(joint, &b->indices, kept) ||
        !append(joint, &a->indices, all) || joint->count > CLV_MAX_RANK)
        return contract_merged(network, a, b, kept);
    terms.node = node_binary(OP_MULTIPLY, arranged(network, a, joint), arranged(network, b, joint));
    return summed_to(network, &terms, kept);
}

/* A contraction pairs components by position, so factors whose last axes share an index must have
 * the same names there. */
static clv_status check_components(size_t count, const Factor *factors) {
    const Layout *names[MAX_INDICES] = {NULL};
    for (const Factor *factor = factors; factor < factors + count; factor++) {
        if (!factor->value.layout || factor->indices.count == 0)
            continue;
        int index = factor->indices.items[factor->indices.count - 1];
        TRY(components_agree(names[index], factor->value.layout));
        names[index] = factor->value.layout;
    }
    return CLV_OK;
}

static Network network_of(size_t count, const Factor *factors, const Indices *output) {
    Network network = {.count = (int)count, .output = set_of(output)};
    for (int index = 0; index < MAX_INDICES; index++)
        network.lengths[index] = 1;
    for (size_t k = 0; k < count; k++)
        for (int axis = 0; axis < factors[k].indices.count; axis++) {
            int64_t length = factors[k].value.node->shape.dims[axis];
            if (length == 1)
                continue;
            network.lengths[factors[k].indices.items[axis]] = length;
            network.factors[k] |= index_set_of(factors[k].indices.items[axis]);
        }
    return network;
}

/* Takes the factor's diagonals, and sums the indices that nothing else has. */
static Tensor prepare(Network *network, int k, const Factor *factor, clv_dtype working) {
    Tensor given = {node_cast(factor->value.node, working), factor->indices};
    Tensor plain = {.indices = only(&factor->indices, network->factors[k])};
    plain.node = arranged(network, &given, &plain.indices);
    network->factors[k] &= indices_needed_after(network, (Pair){k, k});
    return summed_to(network, &plain, network->factors[k]);
}

Node *node_contract(size_t count, const Factor *factors, const Indices *output) {
    clv_dtype dtype = CLV_BOOL;
    for (size_t k = 0; k < count; k++) {
        if (!factors[k].value.node)
            return NULL;
        dtype = dtype_promote(dtype, factors[k].value.node->dtype);
    }
    Tensor *tensors = check_components(count, factors) ? NULL : pool_array(count, sizeof *tensors);
    if (!tensors)
        return NULL;
    Network network = network_of(count, factors, output);
    bool only_moves = count == 1 && !(network.factors[0] & ~network.output);
    for (int k = 0; k < network.count; k++)
        tensors[k] = prepare(&network, k, &factors[k], only_moves ? dtype : summing_type(dtype));
    Pair pairs[MAX_FACTORS];
    order_pairs(&network, pairs);
    for (const Pair *pair = pairs; pair < pairs + count - 1; pair++) {
        Tensor *first = &tensors[pair->first];
        *first = contract_pair(&network, first, &tensors[pair->second],
                               indices_needed_after(&network, *pair), output);
        if (!first->node)
            return NULL;
        network.factors[pair->first] = set_of(&first->indices);
        network.factors[pair->second] = 0;
    }
    return node_cast(arranged(&network, &tensors[0], output), dtype);
}
