#include "command/index_check.h"

#include "base/list.h"
#include "cl_kernels.h"
#include "command/routine.h"

#include <inttypes.h>
#include <string.h>

/* Mirrors cl_kernels/user_arrays.cl. */
typedef struct IndexFault {
    int32_t array, axis;
    int64_t index, length;
} IndexFault;

_Static_assert(sizeof(IndexFault) == FAULT_WORDS * sizeof(int64_t), "a plan makes room for one");

/* A check's details are a list of these, which ends with the number 0. */
typedef struct ArrayName {
    int32_t number;
    char text[124];
} ArrayName;

static clv_status judge(const void *found, const void *details) {
    const IndexFault *fault = found;
    if (!fault->array)
        return CLV_OK;
    ArrayName name;
    const char *next = details;
    do {
        memcpy(&name, next, sizeof name);
        next += sizeof name;
    } while (name.number && name.number != fault->array);
    return error_set(CLV_ERR_INDEX,
                     "%s: index %" PRId64 " is out of range for axis %d, of length %" PRId64,
                     name.text, fault->index, fault->axis, fault->length);
}

clv_status index_check_start(Recorder *recorder) {
    if (!recorder->plan->faults)
        return CLV_OK;
    Routine routine = {.stage = "CLEAR_FAULT",
                       .source = cl_clear_fault,
                       .summary = "clearing the record of bad indices",
                       .dtype = CLV_I64,
                       .index = CLV_I32,
                       .arrays = {recorder->plan->faults},
                       .groups = 1};
    return record_routine(recorder, &routine, &(int64_t){FAULT_WORDS}, sizeof(int64_t));
}

clv_status index_check_finish(const Plan *plan, Chain *chain) {
    if (!plan->faults)
        return CLV_OK;
    LIST_OF(ArrayName) names = {0};
    for (int n = 0; n < plan->kernel.function_count; n++) {
        const UserFunction *function = plan->kernel.functions[n];
        for (int k = 0; k < function->signature.arity; k++) {
            if (!function->signature.ranks[k])
                continue;
            ArrayName name = {.number = function_array_number(function, k)};
            snprintf(name.text, sizeof name.text, "in %.70s, reading %.40s", function->name,
                     function->signature.parameter_names[k]);
            TRY(list_append(&names, name));
        }
    }
    TRY(list_append(&names, (ArrayName){0, "in a function"}));
    Storage *record = plan->faults->storage;
    return chain_append(chain, &(Command){.kind = COMMAND_CHECK,
                                          .buffer_count = 1,
                                          .buffers = &record,
                                          .summary = "check of a function's indices",
                                          .parameters = names.items,
                                          .parameter_bytes = names.count * sizeof(ArrayName),
                                          .verdict = judge});
}
