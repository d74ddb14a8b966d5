/* Lowering the calls of the user's functions, and the arrays that those read as they please. */
#include "plan/passes.h"

#include "graph/temporary.h"

#include <assert.h>
#include <string.h>

static bool note_function(Plan *plan, const UserFunction *function) {
    Kernel *kernel = &plan->kernel;
    int k = 0;
    while (k < kernel->function_count && kernel->functions[k] != function)
        k++;
    plan->too_big = plan->too_big || k == MAX_FUNCTIONS;
    if (plan->too_big)
        return false;
    kernel->functions[k] = function;
    kernel->function_count += k == kernel->function_count;
    return true;
}

/* No call comes before its operands, which bounds the search. */
static int find_call(const KernelCode *code, const Instruction *call) {
    int latest = 0;
    for (int k = 0; k < MAX_OPERANDS; k++)
        latest = (int)int_max(latest, call->operands[k]);
    for (int k = latest + 1; k < code->count; k++) {
        const Instruction *known = &code->instructions[k];
        if (known->has_results && known->word == call->word &&
            memcmp(known->operands, call->operands, sizeof call->operands) == 0)
            return k;
    }
    return 0;
}

int lower_call(Plan *plan, const Node *node, const int *operands) {
    const KernelCode *code = plan->kernel.code;
    const Signature *signature = &node->function->signature;
    if (!note_function(plan, node->function))
        return 0;
    Instruction call = {.kind = VALUE_APPLY,
                        .dtype = (uint8_t)signature->results[0],
                        .op = OP_USER,
                        .word = node->function->id,
                        .has_results = signature->result_count > 1};
    for (int k = 0; k < signature->arity; k++) {
        call.operands[k] = (uint16_t)operands[k];
        call.stage = (uint8_t)int_max(call.stage, code->instructions[operands[k]].stage);
    }
    if (!call.has_results)
        return plan_append(plan, &call);
    int results = find_call(code, &call);
    results = results ? results : plan_append(plan, &call);
    return plan_append(plan, &(Instruction){.kind = VALUE_RESULT,
                                            .dtype = (uint8_t)node->dtype,
                                            .word = (uint32_t)node->axis,
                                            .operands = {(uint16_t)results},
                                            .stage = call.stage});
}

clv_status describe_whole_array(Plan *plan, const Node *node, Access *access,
                                Instruction *instruction) {
    if (!plan->faults)
        plan->faults = node_temporary(CLV_I64, &(Shape){1, {FAULT_WORDS}}, "it notes a bad index");
    if (!plan->faults)
        return error_status();
    const Node *array = node->inputs[0];
    const Shape *shape = &array->shape;
    const Node *memory = array->storage ? array : array->memo.memory;
    /* An empty array has no memory, and every index into it is refused. */
    bool empty = shape_count(shape) == 0;
    assert((empty || (memory && map_is_affine(memory->map))) && "simplifying has seen to that");
    int64_t words[2 * MAX_AXES] = {0};
    for (int axis = 0; axis < shape->rank; axis++) {
        words[axis] = shape->dims[axis];
        if (!empty)
            words[shape->rank + axis] = memory->map->offset.strides[axis] / node_item_size(node);
    }
    *access = (Access){.storage = (empty ? plan->faults : memory)->storage,
                       .map = map_dense(&(Shape){0}, empty ? 0 : memory->map->offset.base, 0),
                       .dtype = node->dtype,
                       .whole = empty ? NULL : memory->map};
    *instruction = (Instruction){.kind = VALUE_ARRAY,
                                 .dtype = (uint8_t)node->dtype,
                                 .op = (uint8_t)shape->rank,
                                 .word = plan_words(plan, words, 16 * (size_t)shape->rank)};
    return access->map ? CLV_OK : error_status();
}
