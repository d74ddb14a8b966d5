#include "graph/node.h"

#include "view/overlap.h"

#define KIND_INFO(kind, name, role, routine, reverse) [kind] = {name, role},
const KindInfo node_kinds[] = {NODE_KINDS(KIND_INFO)};

static void release_parts(void *self) {
    Node *node = self;
    watch_stop(&node->watch);
    memo_finish(node);
    for (size_t k = 0; k < node->input_count; k++) {
        object_release(node->inputs[k]);
        if (node->part_maps)
            object_release(node->part_maps[k]);
    }
    object_release(node->single);
    object_release(node->storage);
    object_release(node->map);
    object_release(node->function);
    object_release(node->varying.counter);
}

Node *node_new(NodeKind kind, clv_dtype dtype, const Shape *shape, size_t input_count,
               Node *const *inputs) {
    for (size_t k = 0; k < input_count; k++)
        if (!inputs[k])
            return NULL;
    bool has_parts = kind == NODE_SCATTER || kind == NODE_JOIN;
    size_t pointers = has_parts ? 2 * input_count : input_count;
    Node *node = object_new(
        sizeof *node + pointers * sizeof(void *) + input_count * sizeof(NodeUse), release_parts);
    if (!node)
        return NULL;
    node->kind = kind;
    node->dtype = dtype;
    node->shape = *shape;
    node->input_count = input_count;
    node->uses = (NodeUse *)(void *)(node->inputs + pointers);
    if (has_parts)
        node->part_maps = (const Map **)(void *)(node->inputs + input_count);
    for (size_t k = 0; k < input_count; k++) {
        node->inputs[k] = object_retain(node_snapshot(inputs[k]));
        if (!node->inputs[k])
            return NULL;
        memo_link(node, k);
    }
    node->no_step = kind == NODE_VIEW && inputs[0]->no_step;
    return node;
}

static Node *node_mapped(NodeKind kind, Storage *storage, const Map *map, clv_dtype dtype) {
    Node *node = map ? node_new(kind, dtype, &map->shape, 0, NULL) : NULL;
    if (node) {
        node->storage = object_retain(storage);
        node->map = object_retain(map);
        node->memo.foreign = storage && storage->foreign;
    }
    return node;
}

Node *node_stored(Storage *storage, const Map *map, clv_dtype dtype) {
    return storage ? node_mapped(NODE_STORED, storage, map, dtype) : NULL;
}

Node *node_position(const Map *map, clv_dtype dtype) {
    return node_mapped(NODE_POSITION, NULL, map, dtype);
}

static void hear_of_change(Watch *watch) {
    memo_spread_change(node_of_watch(watch));
}

Node *node_of_watch(Watch *watch) {
    return watch->notify == hear_of_change ? (Node *)(void *)((char *)watch - offsetof(Node, watch))
                                           : NULL;
}

void node_forget_inputs(Node *node) {
    for (size_t k = 0; k < node->input_count; k++) {
        if (node->memo.demand > 0 && !node->memo.result)
            node_waive(node->inputs[k]);
        memo_unlink(node, k);
        object_release(node->inputs[k]);
    }
    node->input_count = 0;
    node->kind = NODE_CONSTANT;
}

Node *node_snapshot(Node *node) {
    if (!node || node->kind != NODE_STORED)
        return node;
    Node *load = node_mapped(NODE_LOAD, node->storage, node->map, node->dtype);
    if (!load)
        return NULL;
    watch_start(&load->watch, load->storage, load->map, node_item_size(load));
    load->watch.notify = hear_of_change;
    return load;
}

Node *node_constant(clv_dtype dtype, Scalar value) {
    Node *node = node_new(NODE_CONSTANT, dtype, &(Shape){0}, 0, NULL);
    if (node) {
        node->constant = true;
        node->value = value;
    }
    return node;
}

Node *node_varying(clv_dtype dtype, Varying varying) {
    Node *node = node_new(NODE_VARYING, dtype, &(Shape){0}, 0, NULL);
    if (node) {
        node->varying = varying;
        object_retain(varying.counter);
    }
    return node;
}

Node *node_reduce(Node *node, Reduction reduction, AxisSet axes) {
    if (!node)
        return NULL;
    Shape shape = shape_with_unit_axes(&node->shape, axes);
    clv_dtype dtype = reduction_finds_place(reduction) ? CLV_I64 : node->dtype;
    Node *reduced = node_new(NODE_REDUCE, dtype, &shape, 1, &node);
    if (reduced) {
        reduced->reduction = reduction;
        reduced->axes = axes;
    }
    return reduced;
}

Node *node_from_parts(NodeKind kind, clv_dtype dtype, const Shape *shape, size_t count,
                      Node *const *parts, const Map *const *maps) {
    for (size_t k = 0; k < count; k++)
        if (!maps[k])
            return NULL;
    Node *node = node_new(kind, dtype, shape, count, parts);
    for (size_t k = 0; node && k < count; k++)
        node->part_maps[k] = object_retain(maps[k]);
    return node;
}

Node *node_store(Node *node) {
    return node ? node_new(NODE_STORE, node->dtype, &node->shape, 1, &node) : NULL;
}

Node *node_with_inputs(const Node *node, Node *const *inputs) {
    Node *copy = node_new(node->kind, node->dtype, &node->shape, node->input_count, inputs);
    if (!copy)
        return NULL;
    copy->weak = node->weak;
    copy->constant = node->constant;
    copy->literal = node->literal;
    copy->right = node->right;
    copy->distinct = node->distinct;
    copy->refusal = node->refusal;
    copy->value = node->value;
    copy->single = object_retain(node->single);
    copy->low = node->low;
    copy->high = node->high;
    copy->map = object_retain(node->map);
    copy->op = node->op;
    copy->function = object_retain(node->function);
    copy->reduction = node->reduction;
    copy->axes = node->axes;
    copy->axis = node->axis;
    copy->longest = node->longest;
    for (size_t k = 0; node->part_maps && k < node->input_count; k++)
        copy->part_maps[k] = object_retain(node->part_maps[k]);
    return copy;
}

bool node_stops_gradient(const Node *node, const void *unused) {
    (void)unused;
    return node->kind == NODE_ELEMENTWISE && node->op == OP_STOP_GRADIENT;
}

bool node_blocks_gradients(const Node *node, const void *unused) {
    return !node_varies_smoothly(node) || node_stops_gradient(node, unused);
}

bool node_is_aligned(const Node *node) {
    int size = node_item_size(node);
    return node->storage->alignment >= size && map_is_aligned(node->map, size);
}

bool node_is_dense(const Node *node) {
    return map_is_dense(node->map, node_item_size(node)) && node_is_aligned(node);
}

bool nodes_may_overlap(const Node *a, const Node *b) {
    return a->storage == b->storage &&
           maps_may_overlap(a->map, node_item_size(a), b->map, node_item_size(b));
}

bool node_is_one_to_one(const Node *node) {
    return map_is_one_to_one(node->map, node_item_size(node));
}

bool node_covers_storage(const Node *node) {
    return map_is_affine(node->map) && node_bytes(node) >= (double)node->storage->bytes &&
           node_is_one_to_one(node);
}
