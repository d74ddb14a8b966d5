/* Lowering: each node, as seen through a map, becomes one value of the kernel.
 *
 * A view adds nothing but its map, which travels down to the leaves. Values are numbered in the
 * order that the walk meets them, and equal ones merge, so the result depends on the structure of
 * the graph alone. The recursion is bounded by MAX_DEPTH. */
#include "plan/passes.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 320, MAX_MAP_WEIGHT = 32 };

typedef struct Lowering {
    Plan *plan;
    int depth;
    bool failed;
    int folds[MAX_FOLDS]; /* the value of each of the work's, or 0 */
} Lowering;

static int constant(Plan *plan, clv_dtype dtype, Scalar value) {
    uint32_t word;
    size_t parts = dtypes[dtype].kind == KIND_COMPLEX ? 2 : 1;
    if (dtypes[dtype].kind < KIND_FLOAT) {
        uint32_t narrow = (uint32_t)value.integer;
        word = dtypes[dtype].size == 8 ? plan_words(plan, &value.integer, 8)
                                       : plan_words(plan, &narrow, 4);
    } else if (dtype_needs_fp64(dtype)) {
        word = plan_words(plan, (double[]){value.real, value.imag}, parts * sizeof(double));
    } else {
        word = plan_words(plan, (float[]){(float)value.real, (float)value.imag},
                          parts * sizeof(float));
    }
    return plan_append(plan,
                       &(Instruction){.kind = VALUE_WORD, .dtype = (uint8_t)dtype, .word = word});
}

static int add_access(Plan *plan, Access access, const Instruction *instruction) {
    if (plan->access_count == MAX_ACCESSES || access.map->weight > MAX_MAP_WEIGHT) {
        plan->too_big = true;
        return 0;
    }
    access.instruction = plan_append(plan, instruction);
    plan->accesses[plan->access_count++] = access;
    return access.instruction;
}

static const Map *seen_through(Lowering *lowering, const Map *at, const Map *map) {
    const Map *seen = at ? map_compose(at, map) : map;
    lowering->failed = lowering->failed || !seen;
    return seen;
}

static int leaf(Lowering *lowering, const Node *node, const Map *at) {
    Plan *plan = lowering->plan;
    const Map *map = seen_through(lowering, at, node->map);
    if (!map)
        return 0;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *known = &plan->accesses[k];
        if (known->storage == node->storage && known->dtype == node->dtype && !known->written &&
            map_equal(known->map, map))
            return known->instruction;
    }
    return add_access(plan, (Access){node->storage, map, node->dtype, false, 0},
                      &(Instruction){.kind = node->storage ? VALUE_LOAD : VALUE_INDEX,
                                     .dtype = (uint8_t)node->dtype});
}

static int merged(Plan *plan, const Instruction *instruction) {
    const KernelCode *code = &plan->kernel.code;
    /* An equal instruction can only follow its operands. */
    for (int k = instruction->operands[0] + 1; k < code->count; k++)
        if (memcmp(&code->instructions[k], instruction, sizeof *instruction) == 0)
            return k;
    return plan_append(plan, instruction);
}

static int apply(Plan *plan, Op op, clv_dtype dtype, int a, int b) {
    return merged(plan, &(Instruction){.kind = VALUE_APPLY,
                                       .dtype = (uint8_t)dtype,
                                       .op = (uint8_t)op,
                                       .operands = {(uint16_t)a, (uint16_t)b}});
}

/* `base` to a known power without `pow`, which costs twenty times as much; or 0. */
static int small_power(Plan *plan, int base, const Node *exponent) {
    clv_dtype dtype = exponent->dtype;
    bool real = dtypes[dtype].kind == KIND_FLOAT;
    if (!exponent->constant || !(real || dtype_is_integer(dtype)))
        return 0;
    double power = real ? exponent->value.real : (double)exponent->value.integer;
    if (power == 1)
        return base;
    if (real && (power == 0.5 || power == -1))
        return apply(plan, power == -1 ? OP_RECIPROCAL : OP_SQRT, dtype, base, 0);
    /* Half precision would round each product. */
    if (power != 2 && (dtype == CLV_F16 || (power != 3 && power != 4)))
        return 0;
    int square = apply(plan, OP_MULTIPLY, dtype, base, base);
    return power == 2 ? square
                      : apply(plan, OP_MULTIPLY, dtype, square, power == 3 ? base : square);
}

static int lower(Lowering *lowering, const Node *node, const Map *at);

static int elementwise(Lowering *lowering, const Node *node, const Map *at) {
    Plan *plan = lowering->plan;
    Instruction instruction = {.kind = VALUE_APPLY,
                               .dtype = (uint8_t)node->dtype,
                               .op = (uint8_t)node->op,
                               .word = node->function ? node->function->id : 0};
    for (size_t k = 0; k < node->input_count; k++) {
        if (node->op == OP_POWER && k == 1) {
            int power = small_power(plan, instruction.operands[0], node->inputs[1]);
            if (power)
                return power;
        }
        instruction.operands[k] = (uint16_t)lower(lowering, node->inputs[k], at);
    }
    if (node->op == OP_STOP_GRADIENT)
        return instruction.operands[0];
    int value = merged(plan, &instruction);
    plan->kernel.functions[value] = node->function;
    return value;
}

static Scalar extreme(clv_dtype dtype, bool greatest) {
    if (dtypes[dtype].kind >= KIND_FLOAT) {
        double infinity = greatest ? INFINITY : -INFINITY;
        return (Scalar){.real = infinity, .imag = infinity};
    }
    return number_to_scalar(
        number_integer(greatest ? integer_greatest(dtype) : integer_least(dtype)), dtype);
}

static Scalar identity(Reduction reduction, clv_dtype dtype) {
    if (reduction == REDUCE_SUM)
        return (Scalar){.integer = 0};
    if (reduction == REDUCE_PRODUCT)
        return dtypes[dtype].kind >= KIND_FLOAT ? (Scalar){.real = 1} : (Scalar){.integer = 1};
    return extreme(dtype, reduction == REDUCE_MIN || reduction == REDUCE_ARGMIN);
}

/* A fold over an unrolled axis is a chain of plain operations. */
static int unrolled_fold(Lowering *lowering, const Node *node) {
    const Unrolled *unrolled = &lowering->plan->unrolled;
    int total = constant(lowering->plan, node->dtype, identity(node->reduction, node->dtype));
    for (int k = 0; k < unrolled->count; k++)
        total = apply(lowering->plan, reduction_op(node->reduction), node->dtype, total,
                      lower(lowering, node->inputs[0], unrolled->slices[k]));
    return total;
}

static int new_fold(Lowering *lowering, const Output *fold) {
    Plan *plan = lowering->plan;
    const Node *node = fold->source;
    if (plan->unrolled.count)
        return unrolled_fold(lowering, node);
    Instruction instruction = {.kind = VALUE_FOLD,
                               .level = LEVEL_ROW,
                               .dtype = (uint8_t)node->dtype,
                               .op = (uint8_t)reduction_op(node->reduction)};
    instruction.operands[0] = (uint16_t)lower(lowering, node->inputs[0], NULL);
    instruction.operands[1] =
        (uint16_t)constant(plan, node->dtype, identity(node->reduction, node->dtype));
    plan->kernel.code.fold_count++;
    const Node *totals = fold->destination;
    return add_access(plan, (Access){totals->storage, totals->map, totals->dtype, true, 0},
                      &instruction);
}

/* Whether each position of the work reads the total of its own row. */
static bool reads_own_row(const Plan *plan, const Node *node, const Map *at) {
    const Shape *shape = plan->work->shape;
    if (plan->unrolled.count || shape_count(&node->shape) == 1)
        return true;
    if (!at || !map_is_affine(at) || at->offset.base != 0 || !shape_equal(&at->shape, shape))
        return false;
    int64_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; stride *= node->shape.dims[axis--])
        if (at->offset.strides[axis] != (node->shape.dims[axis] > 1 ? stride : 0))
            return false;
    return true;
}

static int fold(Lowering *lowering, const Node *node, const Map *at) {
    const Work *work = lowering->plan->work;
    for (size_t k = 0; k < work->fold_count; k++) {
        if (work->folds[k].source != node || !reads_own_row(lowering->plan, node, at))
            continue;
        if (!lowering->folds[k])
            lowering->folds[k] = new_fold(lowering, &work->folds[k]);
        return lowering->folds[k];
    }
    lowering->plan->too_big = true;
    return 0;
}

static int lower_new(Lowering *lowering, const Node *node, const Map *at) {
    if (node->constant)
        return constant(lowering->plan, node->dtype, node->value);
    const Node *result = node_result(node);
    if (result)
        return leaf(lowering, result, at);
    if (node->kind == NODE_ELEMENTWISE)
        return elementwise(lowering, node, at);
    if (node->kind == NODE_VIEW)
        return lower(lowering, node->inputs[0], seen_through(lowering, at, node->map));
    return node->kind == NODE_REDUCE ? fold(lowering, node, at) : leaf(lowering, node, at);
}

/* Host scalars never merge by value: a kernel must not change when two of them happen to agree. */
static bool same_value(const Lowered *known, const Node *node, const Map *at) {
    if (known->node == node)
        return map_equal(known->at, at);
    return node->literal && known->node->literal && node->dtype == known->node->dtype &&
           node->value.integer == known->node->value.integer && node->value.imag == 0 &&
           known->node->value.imag == 0;
}

/* `at` gives the node's position for each of the work's coordinates; NULL means "the same". */
static int lower(Lowering *lowering, const Node *node, const Map *at) {
    Plan *plan = lowering->plan;
    if (node->shape.rank == 0)
        at = NULL;
    for (int k = 0; k < plan->lowered_count; k++)
        if (same_value(&plan->lowered[k], node, at))
            return plan->lowered[k].value;
    if (lowering->depth == MAX_DEPTH)
        plan->too_big = true;
    if (plan->too_big || lowering->failed)
        return 0;
    lowering->depth++;
    int value = lower_new(lowering, node, at);
    lowering->depth--;
    if (plan->lowered_count == MAX_LOWERED)
        plan->too_big = true;
    else
        plan->lowered[plan->lowered_count++] = (Lowered){node, at, value};
    return value;
}

static void lower_output(Lowering *lowering, const Output *output, const Map *at) {
    Plan *plan = lowering->plan;
    const Work *work = plan->work;
    const Node *destination = output->destination;
    clv_dtype dtype = output->source->dtype;
    Instruction instruction = {.kind = OUTPUT,
                               .level = LEVEL_COLUMN,
                               .dtype = (uint8_t)(destination ? destination->dtype : dtype)};
    instruction.operands[0] = (uint16_t)lower(lowering, output->source, at);
    if (output->guard)
        instruction.operands[1] = (uint16_t)lower(lowering, output->guard, at);
    if (work->action == ACTION_REDUCE) {
        /* Of equal values the least position wins. */
        Reduction reduction = output == work->outputs ? work->reduction : REDUCE_MIN;
        instruction.operands[1] = (uint16_t)constant(plan, dtype, identity(reduction, dtype));
    }
    const Map *map = destination ? seen_through(lowering, at, destination->map) : NULL;
    if (map)
        add_access(plan, (Access){destination->storage, map, destination->dtype, true, 0},
                   &instruction);
    else
        plan_append(plan, &instruction);
}

clv_status lower_values(Plan *plan) {
    Lowering lowering = {.plan = plan};
    const Work *work = plan->work;
    const Unrolled *unrolled = &plan->unrolled;
    for (size_t k = 0; k < work->count; k++) {
        if (!unrolled->count)
            lower_output(&lowering, &work->outputs[k], NULL);
        for (int n = 0; n < unrolled->count; n++)
            lower_output(&lowering, &work->outputs[k], unrolled->slices[n]);
    }
    for (size_t k = 0; unrolled->count && k < work->fold_count; k++)
        lower_output(&lowering, &work->folds[k], unrolled->slices[0]);
    return lowering.failed ? error_status() : CLV_OK;
}
