/* The running totals of a reduction.
 *
 * A Total is a vector of partial results. For the ARG reductions it also has their positions: of
 * equal values, and of NaNs, the least position wins, so totals may merge in any order. */
#include "codegen/emit.h"

static bool has_positions(const KernelCode *code) {
    return code->reduction >= REDUCE_ARGMIN;
}

static clv_dtype source_type(const KernelCode *code, int output) {
    return (clv_dtype)code->instructions[code->instructions[output].operands[0]].dtype;
}

static const char *member_of(const KernelCode *code, int output) {
    return output == next_output(code, 0) ? "value" : "position";
}

/* In the notation of template.h, with the values as T and the positions as Y. */
static void write_merge(Text *text, const KernelCode *code, clv_dtype dtype) {
    FunctionUse use = {reduction_op((Reduction)code->reduction), dtype, dtype, NULL};
    if (has_positions(code))
        text_format(text,
                    "typedef struct { T value; Y position; } Total;\n"
                    "static Y claim(Total a, T best) {\n"
                    "    return to_Y(%s) != (Y)0 ? a.position : (Y)Y_MAX;\n}\n",
                    dtypes[dtype].kind == KIND_COMPLEX
                        ? "all(a.value == best) || any(a.value != a.value)"
                        : "(a.value == best) | (a.value != a.value)");
    else
        text_append(text, "typedef struct { T value; } Total;\n");
    text_format(text,
                "static Total merge(Total a, Total b) {\n    Total both;\n"
                "    both.value = %s(a.value, b.value);\n",
                function_name(&use).text);
    if (has_positions(code))
        text_append(text, "    both.position = min(claim(a, both.value), claim(b, both.value));\n");
    text_append(text, "    return both;\n}\n");
}

static void write_merge_lanes(Text *text, const KernelCode *code) {
    text_append(text, "static Total merge_lanes(Total total) {\n    Total turned;\n");
    for (int reach = code->lanes / 2; reach > 0; reach /= 2) {
        FOR_OUTPUTS (k, code)
            text_format(text, "    turned.%s = total.%s%s;\n", member_of(code, k),
                        member_of(code, k), swizzle(code->lanes, reach, 1).text);
        text_append(text, "    total = merge(total, turned);\n");
    }
    text_append(text, "    return total;\n}\n");
}

void define_totals(Templates *templates, const KernelCode *code) {
    int values = next_output(code, 0);
    int positions = has_positions(code) ? next_output(code, values + 1) : values;
    Text text = {0};
    write_merge(&text, code, source_type(code, values));
    templates_emit(templates, text_string(&text), source_type(code, values),
                   source_type(code, positions));
    if (code->reduces_columns)
        write_merge_lanes(templates->source, code);
}

void emit_identity(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    text_append(emitter->text, "Total identity;\n");
    FOR_OUTPUTS (k, code)
        text_format(emitter->text, "identity.%s = v%d;\n", member_of(code, k),
                    code->instructions[k].operands[1]);
}

/* Lanes past the end of a reduced axis hold the identity. */
static void emit_operand(const Emitter *emitter, int k, bool along) {
    const KernelCode *code = emitter->code;
    const uint16_t *operands = code->instructions[k].operands;
    clv_dtype dtype = source_type(code, k);
    int size = dtype == CLV_F16 ? 4 : dtypes[dtype].size;
    if (along && emitter->filling != FILLING_WHOLE)
        text_format(emitter->text, "convert_%s(LANE_NUMBERS >= (Index)n) ? v%d : ",
                    value_type(code, dtype_find(KIND_SIGNED, size)).text, operands[1]);
    text_format(emitter->text, "v%d;\n", operands[0]);
}

void emit_term(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    if (code->fold_count) {
        text_append(emitter->text, "Total term = ");
        emit_operand(emitter, fold_of_pass(code, emitter->pass), true);
        return;
    }
    text_append(emitter->text, "Total term;\n");
    FOR_OUTPUTS (k, code) {
        text_format(emitter->text, "term.%s = ", member_of(code, k));
        emit_operand(emitter, k, code->reduces_columns);
    }
}

void emit_fold_start(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    int k = fold_of_pass(code, emitter->pass);
    FunctionUse use = function_use(emitter->kernel, k);
    text_format(emitter->text, "#undef merge\n#define merge %s\nconst Total identity = v%d;\n",
                function_name(&use).text, code->instructions[k].operands[1]);
}

void emit_fold_end(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    int k = fold_of_pass(code, emitter->pass);
    for (int reach = code->lanes / 2; reach > 0; reach /= 2)
        text_format(emitter->text, "total = merge(total, total%s);\n",
                    swizzle(code->lanes, reach, 1).text);
    /* The lanes merged in different orders, so they may differ in the sign of a zero. */
    text_format(emitter->text, "v%d = total%s;\n", k, code->lanes > 1 ? ".s0" : "");
    emit_packing(emitter, k, "total");
    text_append(emitter->text, code_is_for_gpu(code) ? "if (active && x == 0)\n    " : "");
    emit_store(emitter, k, "");
}

void emit_total_writes(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    FOR_OUTPUTS (k, code) {
        if (code->instructions[k].address.pattern == PATTERN_NOWHERE)
            continue;
        emit_packing(emitter, k, phrase("total.%s", member_of(code, k)).text);
        emit_store(emitter, k, " + part * span");
    }
}
