/* What the emitters share. Private to lib/codegen.
 *
 * In the source, instruction k is the variable ik if it is an index and vk if it is a value, and
 * buffer k is the byte pointer bk. */
#ifndef CLVIEW_CODEGEN_EMIT_H
#define CLVIEW_CODEGEN_EMIT_H

#include "codegen/blocks.h"
#include "codegen/functions.h"
#include "plan/kernel.h"

/* Whether all of a vector's lanes hold columns, or only the first `n`, or that is not known until
 * the kernel runs. Lanes without a column repeat the first. */
typedef enum Filling { FILLING_WHOLE, FILLING_PART, FILLING_ANY } Filling;

typedef struct Emitter {
    const Blueprint *kernel;
    const KernelCode *code;
    Text *text;
    Filling filling;
    int pass;
} Emitter;

/* A short piece of an expression. */
typedef struct Phrase {
    char text[160];
} Phrase;

Phrase phrase(const char *format, ...) PRINTF_LIKE(1);

/* A component selector: lane k of the result is lane `first + k * step`, modulo `lanes`. */
Phrase swizzle(clv_dtype dtype, int lanes, int first, int step);

/* Selectors for the first lane of a vector, and for a whole vector from one element. Each is empty
 * where OpenCL C needs none. */
Phrase first_lane(const KernelCode *code, clv_dtype dtype);
Phrase to_all_lanes(const KernelCode *code, clv_dtype dtype);

static inline bool code_is_for_gpu(const KernelCode *code) {
    return code->schedule == SCHEDULE_GPU;
}

static inline TypeName value_type(const KernelCode *code, clv_dtype dtype) {
    return vector_type(dtypes[dtype].cl_value, code->lanes);
}

static inline TypeName memory_type(const KernelCode *code, clv_dtype dtype) {
    return vector_type(dtypes[dtype].cl_memory, code->lanes);
}

/* body.c: the instructions of one level, and the outputs, which follow those of the columns. */
void emit_level(const Emitter *emitter, Level level);
void emit_outputs(const Emitter *emitter);
FunctionUse function_use(const Blueprint *kernel, int instruction);

/* calls.c: the statement of a VALUE_ARRAY, and the expression of a VALUE_RESULT. */
void emit_array(const Emitter *emitter, int k);
void emit_result(const Emitter *emitter, const Instruction *result);

/* access.c. A load defines mk, in the type of memory, for instruction k; a store takes mk. */
void emit_load(const Emitter *emitter, int k);
void emit_store(const Emitter *emitter, int k, const char *shift);
void emit_addition(const Emitter *emitter, int k);
void emit_atomic_addition(const Emitter *emitter, clv_dtype dtype, const char *space,
                          const char *at, const char *addend);

/* A value that is kept from one pass to the next is vk, and a row of them is keptk. */
void emit_kept_load(const Emitter *emitter, int k);
void emit_kept_store(const Emitter *emitter, int k);

/* Defines mk from `value`, a vector of the type of the output's source. */
void emit_packing(const Emitter *emitter, int k, const char *value);

/* A typed pointer to the start of the instruction's buffer. */
Phrase buffer_pointer(const Instruction *instruction);

/* The offset of lane `lane`, an expression, in the current body. */
Phrase lane_offset(const KernelCode *code, const Instruction *instruction, const char *lane);

/* totals.c, for the totals of one pass. emit_totals_start names their type Total, with `identity`,
 * `absorb`, `merge` and `merge_lanes`, and on a GPU `totals`, the array that emit_local_totals
 * declared. */
void define_totals(Templates *templates, const KernelCode *code, int pass);
FunctionUse total_function_use(const KernelCode *code, int k);
void emit_local_totals(const Emitter *emitter);
void emit_totals_start(const Emitter *emitter);
void emit_term(const Emitter *emitter);
void emit_total_writes(const Emitter *emitter);

/* What stands before and after the loop of a pass's folds. */
void emit_fold_values(const Emitter *emitter);
void emit_fold_end(const Emitter *emitter);

/* The number of the first output at or after instruction `from`, or the count if there is none. */
int next_output(const KernelCode *code, int from);

/* NOLINTBEGIN(bugprone-macro-parentheses): `k` is declared here. */
#define FOR_OUTPUTS(k, code) \
    for (int k = next_output(code, 0); (k) < (code)->count; (k) = next_output(code, (k) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
