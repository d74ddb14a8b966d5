/* Lowering: each reading of a node becomes one value of the kernel.
 *
 * A reading is a node together with the positions at which it is read: see graph/reading.h.
 * A view adds nothing but its map, which travels down to the leaves. Values are numbered in the
 * order that the walk meets them, so the result depends on the structure of the graph alone. */
#include "plan/passes.h"

#include "base/hash.h"
#include "base/integer.h"
#include "base/list.h"
#include "graph/reading.h"

#include <assert.h>
#include <math.h>

/* A reading that waits for its inputs, whose values then lie on top of the stack of values. */
typedef struct Frame {
    Reading reading;
    bool expanded;
    int input_count;
    const Map *selector;
    size_t number; /* among the readings */
} Frame;

typedef struct Lowering {
    Plan *plan;
    Numbering *readings;
    LIST_OF(int) values; /* of the readings */
    LIST_OF(Frame) frames;
    LIST_OF(int) stack;
} Lowering;

static int from_word(Plan *plan, clv_dtype dtype, uint32_t word) {
    return plan_append(plan,
                       &(Instruction){.kind = VALUE_WORD, .dtype = (uint8_t)dtype, .word = word});
}

static int constant(Plan *plan, clv_dtype dtype, Scalar value) {
    return from_word(plan, dtype, plan_scalar_words(plan, dtype, value));
}

static int add_access(Plan *plan, Access access, const Instruction *instruction) {
    if (plan->access_count == MAX_ACCESSES) {
        plan->too_big = true;
        return 0;
    }
    access.phase = plan->phase;
    access.instruction = plan_append(plan, instruction);
    plan->accesses[plan->access_count++] = access;
    return access.instruction;
}

/* With no storage, the value is the map's own result. */
static int load(Plan *plan, Storage *storage, const Map *map, clv_dtype dtype) {
    for (int k = 0; k < plan->access_count; k++) {
        const Access *known = &plan->accesses[k];
        if (known->storage == storage && known->dtype == dtype && !known->written &&
            known->phase == plan->phase && map_equal(known->map, map))
            return known->instruction;
    }
    return add_access(
        plan, (Access){storage, map, dtype, .written = false},
        &(Instruction){.kind = storage ? VALUE_LOAD : VALUE_INDEX, .dtype = (uint8_t)dtype});
}

static int apply(Plan *plan, Op op, clv_dtype dtype, int count, const int *operands) {
    Instruction instruction = {.kind = VALUE_APPLY, .dtype = (uint8_t)dtype, .op = (uint8_t)op};
    for (int k = 0; k < count; k++) {
        instruction.operands[k] = (uint16_t)operands[k];
        instruction.stage =
            (uint8_t)int_max(instruction.stage, plan->kernel.code->instructions[operands[k]].stage);
    }
    return plan_append(plan, &instruction);
}

static int choose(Plan *plan, const Frame *frame, const int *parts) {
    int chosen = load(plan, NULL, frame->selector, CLV_I32);
    int value = parts[0];
    for (int k = 1; k < frame->input_count; k++) {
        int number = constant(plan, CLV_I32, (Scalar){.integer = k});
        int is_chosen = apply(plan, OP_EQUAL, CLV_BOOL, 2, (int[]){chosen, number});
        value = apply(plan, OP_WHERE, frame->reading.node->dtype, 3,
                      (int[]){is_chosen, parts[k], value});
    }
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

static Scalar identity(Reduction reduction, int stream, clv_dtype dtype) {
    if (reduction == REDUCE_SUM || reduction == REDUCE_SPREAD)
        return (Scalar){.real = 0, .imag = 0};
    if (reduction == REDUCE_PRODUCT)
        return dtypes[dtype].kind >= KIND_FLOAT ? (Scalar){.real = 1} : (Scalar){.integer = 1};
    /* Of equal values the least position wins. */
    return extreme(dtype, stream > 0 || reduction_op(reduction) == OP_MINIMUM);
}

/* Segments that are never empty start from their first term, so a negative zero stays one. */
static Scalar first_total(const Work *work, const Output *output) {
    clv_dtype dtype = output->source->dtype;
    if (work->segments && work->segments->bounds->shape.dims[0] == work->segments->count &&
        output->reduction == REDUCE_SUM && dtypes[dtype].kind >= KIND_FLOAT)
        return (Scalar){.real = -0.0, .imag = -0.0};
    return identity(output->reduction, output->stream, dtype);
}

/* A sum takes the factors of a product, so that it can multiply and add in one step. */
static void take_factors(const KernelCode *code, Instruction *total) {
    const Instruction *term = &code->instructions[total->operands[0]];
    if (total->op != REDUCE_SUM || term->kind != VALUE_APPLY ||
        (term->op != OP_MULTIPLY && term->op != OP_SQUARE) ||
        !dtype_fuses_products((clv_dtype)term->dtype))
        return;
    total->operands[0] = term->operands[0];
    total->operands[2] = term->operands[term->op == OP_MULTIPLY];
}

static int fold(Plan *plan, const Node *node, int term) {
    KernelCode *code = plan->kernel.code;
    size_t k = 0;
    while (k < plan->work->fold_count && plan->work->folds[k].source != node)
        k++;
    assert(k < plan->work->fold_count && "any other reduction is in memory");
    Instruction instruction = {.kind = VALUE_FOLD,
                               .level = LEVEL_ROW,
                               .dtype = (uint8_t)node->dtype,
                               .op = (uint8_t)node->reduction,
                               .stage = code->instructions[term].stage + 1};
    instruction.operands[0] = (uint16_t)term;
    instruction.operands[1] =
        (uint16_t)constant(plan, node->dtype, identity(node->reduction, 0, node->dtype));
    take_factors(code, &instruction);
    code->fold_passes = (uint8_t)int_max(code->fold_passes, instruction.stage);
    plan->fold_stages[k] = instruction.stage;
    const Node *totals = plan->work->folds[k].destination;
    return add_access(plan, (Access){totals->storage, totals->map, totals->dtype, .written = true},
                      &instruction);
}

static int combine_inputs(Plan *plan, const Frame *frame, const int *inputs) {
    const Node *node = frame->reading.node;
    if (node->kind == NODE_REDUCE)
        return fold(plan, node, inputs[0]);
    if (frame->selector)
        return choose(plan, frame, inputs);
    if (node->kind != NODE_ELEMENTWISE || node->op == OP_STOP_GRADIENT)
        return inputs[0];
    return node->op == OP_USER ? lower_call(plan, node, inputs)
                               : apply(plan, node->op, node->dtype, frame->input_count, inputs);
}

static clv_status finish_frame(Lowering *lowering, int value) {
    const Frame *frame = &lowering->frames.items[--lowering->frames.count];
    lowering->values.items[frame->number] = value;
    lowering->stack.count -= (size_t)frame->input_count;
    return list_append(&lowering->stack, value);
}

static clv_status lower_leaf(Lowering *lowering, Reading reading) {
    const Node *node = reading.node->memo.memory ? reading.node->memo.memory : reading.node;
    if (node->constant)
        return finish_frame(lowering, constant(lowering->plan, node->dtype, node->value));
    if (node->kind == NODE_VARYING) {
        uint32_t word = plan_varying_words(lowering->plan, node->dtype, &node->varying);
        return finish_frame(lowering, from_word(lowering->plan, node->dtype, word));
    }
    const Map *map = reading_through(reading, node->map);
    return map ? finish_frame(lowering, load(lowering->plan, node->storage, map, node->dtype))
               : error_status();
}

static clv_status lower_whole_array(Lowering *lowering, const Node *node) {
    Access access;
    Instruction instruction;
    TRY(describe_whole_array(lowering->plan, node, &access, &instruction));
    return finish_frame(lowering, add_access(lowering->plan, access, &instruction));
}

static clv_status number_reading(Lowering *lowering, Frame *frame, bool *known) {
    int64_t words[32];
    Key key = {words, .capacity = COUNT_OF(words)};
    TRY(reading_add_to_key(frame->reading, &key));
    TRY(numbering_add(lowering->readings, key.items, key.count * sizeof *key.items,
                      &frame->number));
    *known = frame->number < lowering->values.count;
    return *known ? CLV_OK : list_append(&lowering->values, 0);
}

static clv_status expand_frame(Lowering *lowering) {
    Frame *frame = list_last(&lowering->frames);
    Node *node = frame->reading.node;
    bool in_memory = node->memo.memory || node_role(node) == ROLE_LEAF;
    /* Every position reads the total of its own row, whichever view shows it there. */
    if (!in_memory && node->kind == NODE_REDUCE)
        frame->reading.at = NULL;
    bool known;
    TRY(number_reading(lowering, frame, &known));
    if (known)
        return finish_frame(lowering, lowering->values.items[frame->number]);
    if (node == lowering->plan->work->product)
        return finish_frame(
            lowering, plan_append(lowering->plan, &(Instruction){.kind = VALUE_PRODUCT,
                                                                 .level = LEVEL_COLUMN,
                                                                 .dtype = (uint8_t)node->dtype}));
    if (node->kind == NODE_WHOLE)
        return lower_whole_array(lowering, node);
    if (in_memory)
        return lower_leaf(lowering, frame->reading);
    assert((node_is_fusible(node) || node->kind == NODE_REDUCE) && "groups run in order");
    Readings inputs;
    TRY(reading_inputs(frame->reading, &inputs));
    frame->expanded = true;
    frame->input_count = inputs.count;
    frame->selector = inputs.selector;
    for (int k = inputs.count; k-- > 0;)
        TRY(list_append(&lowering->frames, (Frame){.reading = inputs.items[k]}));
    return CLV_OK;
}

static clv_status lower(Lowering *lowering, Node *node, const Map *at, uint16_t *value) {
    TRY(list_append(&lowering->frames, (Frame){.reading = reading_of(node, at)}));
    while (lowering->frames.count > 0 && !lowering->plan->too_big) {
        const Frame *frame = list_last(&lowering->frames);
        const int *inputs = lowering->stack.items + lowering->stack.count - frame->input_count;
        TRY(frame->expanded ? finish_frame(lowering, combine_inputs(lowering->plan, frame, inputs))
                            : expand_frame(lowering));
    }
    *value = lowering->plan->too_big ? 0 : (uint16_t)lowering->stack.items[--lowering->stack.count];
    return CLV_OK;
}

static clv_status lower_output(Lowering *lowering, const Output *output) {
    Plan *plan = lowering->plan;
    const Node *destination = output->destination;
    clv_dtype dtype = output->source->dtype;
    Instruction instruction = {.kind = OUTPUT,
                               .level = LEVEL_COLUMN,
                               .dtype = (uint8_t)(destination ? destination->dtype : dtype)};
    TRY(lower(lowering, output->source, output->at, &instruction.operands[0]));
    if (output->guard)
        TRY(lower(lowering, output->guard, output->at, &instruction.operands[1]));
    instruction.op = (uint8_t)output->reduction;
    if (plan->work->action == ACTION_REDUCE) {
        instruction.word = (uint32_t)output->stream;
        instruction.operands[1] = (uint16_t)constant(plan, dtype, first_total(plan->work, output));
        take_factors(plan->kernel.code, &instruction);
    }
    if (destination)
        add_access(
            plan,
            (Access){destination->storage, destination->map, destination->dtype, .written = true},
            &instruction);
    else
        plan_append(plan, &instruction);
    return CLV_OK;
}

static clv_status lower_outputs(Plan *plan, size_t count, const Output *outputs) {
    int values[32], stack[16];
    Frame frames[16];
    Lowering lowering = {plan,
                         numbering_new(),
                         {values, .capacity = COUNT_OF(values)},
                         {frames, .capacity = COUNT_OF(frames)},
                         {stack, .capacity = COUNT_OF(stack)}};
    if (!lowering.readings)
        return error_status();
    const Work *work = plan->work;
    for (size_t k = 0; k < count; k++)
        TRY(lower_output(&lowering, &outputs[k]));
    for (size_t k = 0; k < work->fold_count; k++)
        TRY(lower(&lowering, work->folds[k].source, NULL, &(uint16_t){0}));
    return CLV_OK;
}

clv_status lower_values(Plan *plan) {
    const Work *work = plan->work;
    KernelCode *code = plan->kernel.code;
    plan->phase = 0;
    if (!work->product)
        return lower_outputs(plan, work->count, work->outputs);
    for (; plan->phase < PHASE_COUNT; plan->phase++) {
        int first = code->count;
        TRY(plan->phase == PHASE_RESULT
                ? lower_outputs(plan, work->count, work->outputs)
                : lower_outputs(plan, 1, &(Output){.source = work->product->inputs[plan->phase]}));
        for (int k = first; k < code->count; k++)
            code->instructions[k].skips = (uint16_t) ~(1U << plan->phase);
    }
    return CLV_OK;
}
