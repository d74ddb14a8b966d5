#include "codegen/prelude.h"

#include "cl_kernels.h"
#include "codegen/product.h"
#include "codegen/segments.h"

/* What a kernel's instructions call for. */
typedef struct Needs {
    uint32_t types;
    bool packed, streamed, prefetched, runs, divides, divides_lanes;
} Needs;

static Needs find_needs(const KernelCode *code) {
    Needs needs = {0};
    for (int k = 1; k < code->count; k++) {
        const Instruction *instruction = &code->instructions[k];
        if (!instruction_is_index(instruction))
            needs.types |= 1U << instruction->dtype;
        if (instruction->kind == INDEX_DIVIDE) {
            bool vector = instruction->level == LEVEL_COLUMN && code->lanes > 1;
            *(vector ? &needs.divides_lanes : &needs.divides) = true;
        }
        needs.packed = needs.packed || instruction->address.packed;
        needs.streamed = needs.streamed || instruction->address.streamed;
        needs.prefetched = needs.prefetched || instruction->address.ahead;
        needs.runs = needs.runs || instruction->address.pattern == PATTERN_RUNS;
    }
    return needs;
}

static void define_functions(Templates *templates, const Blueprint *kernel, uint32_t types) {
    const KernelCode *code = kernel->code;
    FunctionUse *uses = pool_array(code->count, sizeof *uses);
    if (!uses) {
        templates->source->failed = true;
        return;
    }
    size_t count = 0;
    for (int k = 0; k < code->count; k++) {
        const Instruction *instruction = &code->instructions[k];
        if (instruction->kind == VALUE_APPLY)
            uses[count++] = function_use(kernel, k);
        else if ((instruction_is_total(code, instruction) && instruction->word == 0) ||
                 instruction_keeps_extreme(code, instruction))
            uses[count++] = total_function_use(code, k);
    }
    functions_define(templates, types, count, uses);
}

static void define_words(Text *text, const KernelCode *code, const char *word_macro) {
    if (word_macro)
        text_append(text, word_macro);
    else if (code->words_in_buffer)
        text_append(text, "#define WORD(k) words[k]\n");
    else
        text_format(text, "typedef struct { uint at[%d]; } Words;\n#define WORD(k) words.at[k]\n",
                    code->word_count);
    blocks_write(text, "words", 0, NULL);
    text_format(text, "#define INDEX_WORD(k) (Index)%sWORD(k)\n", code->wide ? "WIDE_" : "");
}

static void define_indices(Text *text, const KernelCode *code) {
    const char *index = code->wide ? "long" : "int";
    text_format(text, "#define LANES %d\ntypedef %s Index;\n", code->lanes, index);
    if (code->lanes == 1)
        return;
    TypeName indices = vector_type(index, code->lanes);
    text_format(text, "typedef %s Indices;\n#define TO_INDICES convert_%s\n", indices.text,
                indices.text);
    text_append(text, "#define LANE_NUMBERS (Indices)(0");
    for (int lane = 1; lane < code->lanes; lane++)
        text_format(text, ", %d", lane);
    text_append(text, ")\n");
    blocks_write(text, "lanes", 0, NULL);
}

static void define_alternation(Text *text, int lanes) {
    text_append(text, "#define EVERY_OTHER(first) first");
    for (int lane = 2; lane < lanes; lane += 2)
        text_format(text, ", first + %d", lane);
    text_append(text, "\n");
    blocks_write(text, "alternate", 0, NULL);
}

/* The counterpart of divide() in plan/address.c. */
static void define_division(Text *text, const KernelCode *code, int lanes) {
    const char *name = lanes > 1 ? "Indices" : "Index";
    TypeName wide = vector_type("ulong", lanes);
    text_format(text, "static %s divide_%s(%s a, Index multiplier, Index shift) {\n", name, name,
                name);
    if (code->wide)
        text_format(text, "    %s n = as_%s(a), high = mul_hi(n, (%s)(ulong)multiplier);\n",
                    wide.text, wide.text, wide.text);
    else
        text_format(
            text,
            "    %s n = as_%s(a), high = convert_%s(convert_%s(n) * (ulong)(uint)multiplier "
            ">> 32);\n",
            vector_type("uint", lanes).text, vector_type("uint", lanes).text,
            vector_type("uint", lanes).text, wide.text);
    text_format(text, "    return as_%s((high + n) >> shift);\n}\n",
                vector_type(code->wide ? "long" : "int", lanes).text);
}

static void define_atomics(Text *text, const KernelCode *code, const Instruction *output) {
    clv_dtype dtype = (clv_dtype)output->dtype;
    bool compensated = code->compensated;
    const TypeInfo *part = &dtypes[dtypes[dtype].real];
    const char *bits = part->size == 8 ? "ulong" : "uint";
    if (part->size == 8)
        text_append(text, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n");
    text_format(text,
                "#define ATOMIC(name) %s_##name\n#define PART %s\n#define AS_PART as_%s\n"
                "#define BITS %s\n#define AS_BITS as_%s\n",
                part->size == 8 ? "atom" : "atomic", part->cl_value, part->cl_value, bits, bits);
    text_format(text, "#define PART_BITS %d\n", 8 * part->size);
    if (compensated)
        text_format(text, "#define PARTS %d\n#define EPSILON %s_EPSILON\n",
                    dtypes[dtype].size / part->size, part->size == 8 ? "DBL" : "FLT");
    const char *on_floats = compensated ? "add_compensated_atomically" : "add_float_atomically";
    const char *on_sums = part->kind == KIND_FLOAT ? on_floats : "add_integer_atomically";
    blocks_write(text, output->op == REDUCE_SUM ? on_sums : "keep_extreme_atomically", 0, NULL);
}

/* EXTREME takes and gives the type of memory. */
static void define_extreme(Text *text, const KernelCode *code, int output) {
    FunctionUse use = total_function_use(code, output);
    text_format(text,
                use.result == CLV_F16
                    ? "#define EXTREME(a, b) f16_to_bits(%s(f16_from_bits(a), f16_from_bits(b)))\n"
                    : "#define EXTREME %s\n",
                function_name(&use).text);
}

static void define_action(Templates *templates, const KernelCode *code) {
    for (int pass = 0; pass < (code->action == ACTION_REDUCE ? 1 : code->fold_passes); pass++)
        define_totals(templates, code, pass);
    if (code->segments)
        define_segments(templates->source, code);
    int output = next_output(code, 0);
    if (output < code->count && instruction_keeps_extreme(code, &code->instructions[output]))
        define_extreme(templates->source, code, output);
    if (code->action == ACTION_ADD_ATOMIC || code->action == ACTION_ADD_LOCAL)
        define_atomics(templates->source, code, &code->instructions[output]);
    else if (code->compensated)
        blocks_write(templates->source, "add_compensated", 0, NULL);
}

static void define_staging(Text *text, const KernelCode *code) {
    text_format(text, "#define PITCH %d\n#define STAGE_ROWS %d\n", stage_pitch(code),
                code->stage_rows);
    blocks_write(text, code_is_for_gpu(code) ? "gpu_stage_tile" : "cpu_stage_scalars", 0, NULL);
    if (code->lanes > 1)
        blocks_write(text, "cpu_stage_vectors", 0, NULL);
}

void emit_prelude(const Emitter *emitter, const char *word_macro) {
    const KernelCode *code = emitter->code;
    Text *text = emitter->text;
    Needs needs = find_needs(code);
    Templates templates = {.source = text, .lanes = code->lanes, .for_cpu = !code_is_for_gpu(code)};
    define_functions(&templates, emitter->kernel, needs.types);
    define_indices(text, code);
    define_words(text, code, word_macro);
    if (code_is_for_gpu(code))
        text_append(text,
                    kernel_has_totals(code) ? cl_sub_groups : "#define ITEM get_local_id(0)\n");
    if (needs.packed || (code->lanes > 1 && !code_is_for_gpu(code)))
        blocks_write(text, "unaligned", 0, NULL);
    if (code->lanes > 1 && code->stage_rows && !code_is_for_gpu(code))
        define_alternation(text, code->lanes);
    if (needs.streamed && code->lanes > 1)
        blocks_write(text, "stream", 0, NULL);
    if (needs.prefetched || (code->stage_rows && !code_is_for_gpu(code)))
        blocks_write(text, "prefetch", 0, NULL);
    if (needs.divides)
        define_division(text, code, 1);
    if (needs.divides_lanes)
        define_division(text, code, code->lanes);
    if (needs.runs && code->lanes > 1) {
        clv_dtype index = code->wide ? CLV_I64 : CLV_I32;
        templates_emit(&templates,
                       "static int is_run(T a) { return !any_lane_T(a - LANE_NUMBERS != a.s0); }\n",
                       index, index);
    }
    if (code->stage_rows)
        define_staging(text, code);
    if (code->is_product)
        define_product(text, code);
    define_action(&templates, code);
}
