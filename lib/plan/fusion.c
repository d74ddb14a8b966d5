/* Everything fuses, except where that would repeat too much work or overfill a kernel.
 *
 * A node is computed once for each context that reads it: each kernel, and each different stack of
 * views within one. Going from the roots to the leaves, a node is stored if its contexts would
 * together redo too much; its inputs then have one context again, so nested stencils stay linear.
 * Going back up, inputs are stored wherever a kernel would pass its budget. */
#include "plan/fusion.h"

#include "base/error.h"
#include "base/integer.h"

enum {
    MAX_CONTEXTS = 9,
    /* Work for each element, in additions. A temporary costs a write, reads and a launch. */
    LOAD_WORK = 2,
    COSTLY_WORK = 8,
    TEMPORARY_WORK = 24,
    MOST_WORK = 1 << 20,
    OPERAND_SIZE = 6,
    MAX_VIEW_WEIGHT = 16,
};

typedef struct Context {
    uint64_t id;  /* a hash: a collision can only cost speed */
    double reads; /* how many elements it asks for */
} Context;

typedef struct Usage {
    Context contexts[MAX_CONTEXTS];
    int context_count;
    int work;   /* for each element, if nothing below it were stored */
    int size;   /* at least that of the kernel code for it and all that fuses into it */
    int weight; /* of the heaviest stack of views below it */
    bool costly, stored;
    size_t counted;   /* by the exact count of that number */
    size_t last_read; /* the number of the last step that reads it */
} Usage;

typedef struct Fusion {
    const Order *order;
    Usage *usages;
    size_t counts;
} Fusion;

bool fusion_is_leaf(const Node *node) {
    return node->constant || node->input_count == 0 || node_result(node);
}

static Usage *usage_of(const Fusion *fusion, const Node *node) {
    return &fusion->usages[node->place];
}

static size_t inputs_followed(const Node *node) {
    return fusion_is_leaf(node) ? 0 : node->input_count;
}

static bool repeats_an_input(const Node *node, size_t k) {
    return k > 0 && node->inputs[k] == node->inputs[k - 1];
}

static void estimate_work(const Fusion *fusion, const Node *node) {
    Usage *usage = usage_of(fusion, node);
    if (fusion_is_leaf(node) || !node_is_fusible(node)) {
        usage->work = node->constant ? 0 : LOAD_WORK;
        usage->stored = !fusion_is_leaf(node);
        return;
    }
    if (node->kind == NODE_ELEMENTWISE) {
        bool square =
            node->op == OP_POWER && node->inputs[1]->constant && node->inputs[1]->value.real == 2;
        usage->costly = ops[node->op].costly && !square;
        usage->work = usage->costly ? COSTLY_WORK : 1;
    }
    for (size_t k = 0; k < node->input_count; k++) {
        const Usage *input = usage_of(fusion, node->inputs[k]);
        /* Scalars are computed outside the loops. */
        if (repeats_an_input(node, k) || node->inputs[k]->shape.rank == 0)
            continue;
        usage->work = (int)int_min(usage->work + input->work, MOST_WORK);
        usage->costly = usage->costly || input->costly;
    }
}

static uint64_t mix(uint64_t hash, int64_t value) {
    return (hash ^ (uint64_t)value) * 0x9E3779B97F4A7C15U + (hash >> 29);
}

static Context kernel_context(uint64_t kernel, const Shape *shape) {
    for (int axis = 0; axis < shape->rank; axis++)
        kernel = mix(kernel, shape->dims[axis]);
    return (Context){kernel, (double)shape_count(shape)};
}

static uint64_t mix_map(uint64_t hash, const Map *map) {
    for (; map; map = map->below)
        for (int t = -1; t < map->term_count; t++) {
            const Affine *part = t < 0 ? &map->offset : &map->terms[t].index;
            hash = mix(mix(hash, part->base), t < 0 ? 0 : (intptr_t)map->terms[t].table);
            for (int axis = 0; axis < map->shape.rank; axis++)
                hash = mix(hash, part->strides[axis]);
        }
    return hash;
}

static void add_context(const Fusion *fusion, const Node *node, Context context) {
    Usage *usage = usage_of(fusion, node);
    for (int k = 0; k < usage->context_count; k++)
        if (usage->contexts[k].id == context.id)
            return;
    if (usage->context_count < MAX_CONTEXTS)
        usage->contexts[usage->context_count++] = context;
    else if (!fusion_is_leaf(node))
        usage->stored = true;
}

static bool repeats_too_much(const Node *node, const Usage *usage) {
    double count = (double)shape_count(&node->shape);
    double passes = 0;
    if (node->shape.rank == 0 || count == 0)
        return false;
    for (int k = 0; k < usage->context_count; k++) {
        double share = usage->contexts[k].reads / count;
        if (share >= 2 && (usage->costly || usage->work > TEMPORARY_WORK) &&
            node->kind == NODE_ELEMENTWISE)
            return true;
        passes += share < 1 ? share : 1;
    }
    return node->kind == NODE_ELEMENTWISE && (passes - 1) * usage->work > TEMPORARY_WORK;
}

static void pass_contexts_down(const Fusion *fusion, const Node *node) {
    Usage *usage = usage_of(fusion, node);
    if (fusion_is_leaf(node))
        return;
    usage->stored = usage->stored || repeats_too_much(node, usage);
    for (size_t k = 0; k < node->input_count; k++) {
        const Node *input = node->inputs[k];
        if (usage->stored) {
            usage->context_count = 1;
            usage->contexts[0] = kernel_context(
                node->place + 1, node_is_fusible(node) ? &node->shape : &input->shape);
        }
        for (int c = 0; c < usage->context_count; c++) {
            Context context = usage->contexts[c];
            if (node->kind == NODE_VIEW)
                context.id = mix_map(context.id, node->map);
            add_context(fusion, input, context);
        }
    }
}

static int own_size(const Node *node, const Usage *usage) {
    if (node->constant)
        return 1;
    int copies = (int)int_max(usage->context_count, 1);
    if (usage->stored || fusion_is_leaf(node))
        return copies * (OPERAND_SIZE + (node->map ? 2 * (node->map->weight - 1) : 0));
    return copies * (node->kind == NODE_VIEW ? node->map->weight : 1);
}

static int size_as_input(const Fusion *fusion, const Node *node) {
    const Usage *usage = usage_of(fusion, node);
    return usage->stored ? OPERAND_SIZE : usage->size;
}

/* Counts shared nodes once. What it walks is within the budget, which bounds the recursion. */
static int exact_size(const Fusion *fusion, const Node *node) {
    Usage *usage = usage_of(fusion, node);
    if (usage->counted == fusion->counts)
        return 0;
    usage->counted = fusion->counts;
    int size = usage->stored ? OPERAND_SIZE : own_size(node, usage);
    for (size_t k = 0; !usage->stored && k < inputs_followed(node); k++)
        size += exact_size(fusion, node->inputs[k]);
    return size;
}

static bool store_largest_input(const Fusion *fusion, const Node *node) {
    Usage *largest = NULL;
    for (size_t k = 0; k < node->input_count; k++) {
        Usage *input = usage_of(fusion, node->inputs[k]);
        if (!input->stored && !fusion_is_leaf(node->inputs[k]) &&
            (!largest || input->size > largest->size))
            largest = input;
    }
    if (largest)
        largest->stored = true;
    return largest;
}

static void fit_budget(Fusion *fusion, const Node *node, int budget) {
    Usage *usage = usage_of(fusion, node);
    if (fusion_is_leaf(node) || !node_is_fusible(node)) {
        usage->size = own_size(node, usage);
        return;
    }
    do {
        int own = usage->stored ? 1 : own_size(node, usage);
        usage->size = own;
        usage->weight = 0;
        for (size_t k = 0; k < node->input_count; k++) {
            const Usage *input = usage_of(fusion, node->inputs[k]);
            usage->size += size_as_input(fusion, node->inputs[k]);
            usage->weight = (int)int_max(usage->weight, input->stored ? 0 : input->weight);
        }
        usage->weight += node->kind == NODE_VIEW ? node->map->weight : 0;
        if (usage->size > budget) {
            fusion->counts++;
            usage->size = own;
            for (size_t k = 0; k < node->input_count; k++)
                usage->size += exact_size(fusion, node->inputs[k]);
        }
    } while ((usage->size > budget || usage->weight > MAX_VIEW_WEIGHT) &&
             store_largest_input(fusion, node));
}

static clv_status list_steps(const Fusion *fusion, size_t root_count, Node *const *roots,
                             Steps *steps) {
    const Order *order = fusion->order;
    for (size_t k = 0; k < order->count; k++)
        steps->count += fusion->usages[k].stored;
    steps->steps = pool_array(steps->count, sizeof(Step));
    if (!steps->steps)
        return error_status();
    for (size_t k = 0; k < root_count; k++)
        usage_of(fusion, roots[k])->last_read = steps->count;
    size_t number = steps->count;
    for (size_t k = order->count; k-- > 0;) {
        Node *node = order->nodes[k];
        size_t read_in = fusion->usages[k].last_read;
        if (fusion->usages[k].stored) {
            Step *step = &steps->steps[--number];
            step->node = node;
            if (node_is_fusible(node) && read_in < steps->count) {
                step->next_expired = steps->steps[read_in].expired;
                steps->steps[read_in].expired = step;
            }
            read_in = number;
        }
        for (size_t n = 0; n < inputs_followed(node); n++) {
            Usage *input = usage_of(fusion, node->inputs[n]);
            input->last_read = input->last_read > read_in ? input->last_read : read_in;
        }
    }
    return CLV_OK;
}

/* Most statements are a few elementwise operations, and must not pay for the analysis. */
static bool is_plainly_one_kernel(const Order *order, int budget) {
    int64_t size = 0;
    for (size_t k = 0; k < order->count; k++) {
        const Node *node = order->nodes[k];
        if (!fusion_is_leaf(node) && node->kind != NODE_ELEMENTWISE)
            return false;
        size += own_size(node, &(Usage){0});
    }
    return size <= budget;
}

clv_status fusion_plan(const Order *order, size_t root_count, Node *const *roots, int budget,
                       Steps *steps) {
    *steps = (Steps){0};
    if (is_plainly_one_kernel(order, budget))
        return CLV_OK;
    Fusion fusion = {.order = order, .usages = pool_array(order->count, sizeof(Usage))};
    if (!fusion.usages)
        return error_status();
    for (size_t k = 0; k < order->count; k++)
        estimate_work(&fusion, order->nodes[k]);
    for (size_t k = 0; k < root_count; k++)
        add_context(&fusion, roots[k], kernel_context(0, &roots[k]->shape));
    for (size_t k = order->count; k-- > 0;)
        pass_contexts_down(&fusion, order->nodes[k]);
    for (size_t k = 0; k < order->count; k++)
        fit_budget(&fusion, order->nodes[k], budget);
    return list_steps(&fusion, root_count, roots, steps);
}
