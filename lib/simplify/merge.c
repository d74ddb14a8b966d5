/* Equal nodes become one.
 *
 * Each node is looked up twice. Its form is its operation and its very inputs, and nodes of one
 * form always merge. Its meaning also treats host scalars with equal values as the same, and nodes
 * of one meaning make a class. Those merge only if they are expensive. Otherwise a kernel would
 * change whenever two scalars happened to agree, and a loop would build a new one in mid-run. */
#include "base/integer.h"
#include "simplify/rewrites.h"

#include <string.h>

clv_status merger_start(Merger *merger, bool differentiable) {
    *merger = (Merger){.differentiable = differentiable};
    Numbering **tables[] = {&merger->members, &merger->forms, &merger->meanings, &merger->arrays};
    for (size_t k = 0; k < COUNT_OF(tables); k++)
        if (!(*tables[k] = numbering_new()))
            return error_status();
    return CLV_OK;
}

static int64_t member_number(const Merger *merger, const Node *node) {
    return numbering_find(merger->members, &node, sizeof node);
}

static bool is_known_by_value(const Merger *merger, const Node *node) {
    return node->constant && (node->literal || !merger->differentiable);
}

static clv_status describe_scalar(const Node *node, bool by_value, Key *key) {
    int64_t bits[2] = {(int64_t)(intptr_t)node, 0};
    if (by_value)
        memcpy(bits, &node->value, node_is_complex(node) ? 16 : 8);
    TRY(list_append(key, by_value));
    TRY(list_append(key, bits[0]));
    return list_append(key, bits[1]);
}

static bool commutes(const Node *node) {
    return node->kind == NODE_ELEMENTWISE && (node->op == OP_ADD || node->op == OP_MULTIPLY);
}

static clv_status describe_inputs(const Merger *merger, const Node *node, bool by_class, Key *key) {
    for (size_t k = 0; k < node->input_count; k++) {
        int64_t member = member_number(merger, node->inputs[k]);
        if (node->part_maps)
            TRY(map_add_to_key(node->part_maps[k], key));
        TRY(list_append(key, by_class ? (int64_t)merger->classes.items[member] : member));
    }
    int64_t *last = list_last(key);
    if (commutes(node) && last[-1] > last[0]) {
        int64_t greater = last[-1];
        last[-1] = last[0];
        last[0] = greater;
    }
    return CLV_OK;
}

static clv_status describe(const Merger *merger, const Node *node, bool by_class, Key *key) {
    int64_t traits = (int64_t)node->dtype << 2 | node->weak << 1;
    if (is_known_by_value(merger, node) || node->kind == NODE_CONSTANT ||
        node->kind == NODE_VARYING) {
        TRY(list_append(key, ~traits));
        return describe_scalar(
            node, node->literal || (by_class && node->constant && !merger->differentiable), key);
    }
    TRY(list_append(key, (int64_t)node->axes << 31 | (int64_t)node->op << 23 | node->axis << 18 |
                             (int64_t)node->reduction << 14 | (int64_t)node->kind << 8 | traits |
                             node->right));
    TRY(list_append(key,
                    (int64_t)(node->storage ? (intptr_t)node->storage : (intptr_t)node->function)));
    if (node->refusal)
        TRY(list_append(key, (int64_t)(intptr_t)node->refusal));
    TRY(list_append(key, node->shape.rank));
    for (int axis = 0; axis < node->shape.rank; axis++)
        TRY(list_append(key, node->shape.dims[axis]));
    TRY(map_add_to_key(node->map, key));
    return describe_inputs(merger, node, by_class, key);
}

static clv_status number_of(const Merger *merger, const Node *node, bool by_class, size_t *number) {
    int64_t words[64];
    Key key = {words, .capacity = COUNT_OF(words)};
    TRY(describe(merger, node, by_class, &key));
    return numbering_add(by_class ? merger->meanings : merger->forms, key.items,
                         key.count * sizeof *key.items, number);
}

static bool is_expensive(const Node *node) {
    return !node_is_fusible(node) ||
           (node->kind == NODE_ELEMENTWISE && !node->constant && ops[node->op].costly);
}

static clv_status admit(Merger *merger, Node *node, size_t class) {
    TRY(numbering_add(merger->members, &node, sizeof node, &(size_t){0}));
    TRY(list_append(&merger->classes, class));
    if (merger->differentiable)
        return CLV_OK;
    size_t array = 0;
    const void *source = node->storage ? (const void *)node->storage : node;
    if (node->storage || !node_is_fusible(node))
        TRY(numbering_add(merger->arrays, &source, sizeof source, &array));
    return estimate_node(node, array, merger->for_gpu);
}

/* The node's inputs are members. */
static clv_status merge(Merger *merger, Node **node) {
    size_t form, meaning;
    TRY(number_of(merger, *node, false, &form));
    if (form < merger->by_form.count) {
        *node = merger->by_form.items[form];
        return CLV_OK;
    }
    TRY(number_of(merger, *node, true, &meaning));
    bool is_first = meaning == merger->by_meaning.count;
    if (is_first)
        TRY(list_append(&merger->by_meaning, *node));
    if (!is_first && is_expensive(*node))
        *node = merger->by_meaning.items[meaning];
    else
        TRY(admit(merger, *node, meaning));
    return list_append(&merger->by_form, *node);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as what one rewrite builds. */
Node *merge_node(Merger *merger, Node *node) {
    if (!node || member_number(merger, node) >= 0)
        return node;
    Node **inputs = NULL;
    for (size_t k = 0; k < node->input_count && !is_known_by_value(merger, node); k++) {
        Node *input = merge_node(merger, node->inputs[k]);
        if (input && input != node->inputs[k] && !inputs &&
            (inputs = pool_array(node->input_count, sizeof(Node *))))
            memcpy(inputs, node->inputs, node->input_count * sizeof(Node *));
        if (!input || (input != node->inputs[k] && !inputs))
            return NULL;
        if (inputs)
            inputs[k] = input;
    }
    node = inputs ? node_with_inputs(node, inputs) : node;
    return node && merge(merger, &node) == CLV_OK ? node : NULL;
}

Node *merge_opaque(Merger *merger, Node *node) {
    /* It gets a class of its own, far above those of other nodes, which count up from 0. */
    return admit(merger, node, SIZE_MAX / 2 - merger->classes.count) ? NULL : node;
}
