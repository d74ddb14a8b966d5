/* One line of OpenCL C for each instruction. The same lines serve every lane width and schedule. */
#include "codegen/emit.h"

static bool is_vector(const KernelCode *code, const Instruction *index) {
    return index->level == LEVEL_COLUMN && code->lanes > 1;
}

static Phrase lane_columns(const Emitter *emitter) {
    if (emitter->code->lanes == 1)
        return phrase("column");
    if (emitter->filling == FILLING_WHOLE)
        return phrase("column + LANE_NUMBERS");
    return phrase("column + (LANE_NUMBERS & (LANE_NUMBERS < (Index)n))");
}

static Phrase index_expression(const Emitter *emitter, int k) {
    static const char *const coordinates[] = {[LEVEL_ROW] = "row", [LEVEL_DEPTH] = "depth"};
    const Instruction *index = &emitter->code->instructions[k];
    const char *type = is_vector(emitter->code, index) ? "Indices" : "Index";
    int a = index->operands[0];
    int b = index->operands[1];
    switch ((InstructionKind)index->kind) {
    case INDEX_WORD:
        return phrase("INDEX_WORD(%u)", index->word);
    case INDEX_COORDINATE:
        return index->level == LEVEL_COLUMN ? lane_columns(emitter)
                                            : phrase("%s", coordinates[index->level]);
    case INDEX_ADD:
        return phrase("i%d + i%d", a, b);
    case INDEX_SUBTRACT:
        return phrase("i%d - i%d", a, b);
    case INDEX_MULTIPLY:
        return phrase("i%d * i%d", a, b);
    case INDEX_DIVIDE:
        return phrase("divide_%s(i%d, i%d, i%d)", type, a, b, index->operands[2]);
    case INDEX_MODULO:
        return phrase("i%d >= i%d ? i%d - i%d : i%d", a, b, a, b, a);
    case INDEX_CLAMP:
        return phrase("clamp(i%d, (%s)0, (%s)(i%d - 1))", a, type, type, b);
    case INDEX_LOAD:
        return phrase("%s(m%d)", is_vector(emitter->code, index) ? "TO_INDICES" : "", k);
    default:
        return phrase("0");
    }
}

static Phrase real_word(clv_dtype dtype, uint32_t word) {
    return dtype_needs_fp64(dtype) ? phrase("as_double(WIDE_WORD(%u))", word)
                                   : phrase("as_float(WORD(%u))", word);
}

static Phrase word_value(const KernelCode *code, const Instruction *value) {
    clv_dtype dtype = (clv_dtype)value->dtype;
    const TypeInfo *info = &dtypes[dtype];
    TypeName type = value_type(code, dtype);
    if (info->kind == KIND_COMPLEX)
        return phrase("((%s)(%.40s, %.40s))%.20s", info->cl_value,
                      real_word(dtype, value->word).text,
                      real_word(dtype, value->word + (uint32_t)info->size / 8).text,
                      to_all_lanes(code, dtype).text);
    if (info->kind == KIND_FLOAT)
        return phrase("(%s)%.40s", type.text, real_word(dtype, value->word).text);
    return phrase("(%s)(%s)%sWORD(%u)", type.text, info->cl_value, info->size == 8 ? "WIDE_" : "",
                  value->word);
}

static void emit_loaded_value(const Emitter *emitter, int k) {
    const Instruction *load = &emitter->code->instructions[k];
    TypeName type = value_type(emitter->code, load->dtype);
    if (load->dtype == CLV_F16)
        text_format(emitter->text, "f16_from_bits(m%d)", k);
    else if (load->dtype == CLV_BOOL) /* other programs may have left any byte there */
        text_format(emitter->text, "min(m%d, (%s)1)", k, type.text);
    else
        text_format(emitter->text, "m%d", k);
}

static void emit_offset_value(const Emitter *emitter, const Instruction *value) {
    const KernelCode *code = emitter->code;
    TypeName type = value_type(code, value->dtype);
    Phrase offset = lane_offset(code, value, NULL);
    if (code->lanes == 1)
        text_format(emitter->text, "(%s)(%s)", type.text, offset.text);
    else
        text_format(emitter->text, "convert_%s((Indices)(%s))", type.text, offset.text);
}

static void emit_product_value(const Emitter *emitter, const Instruction *value) {
    TypeName type = value_type(emitter->code, value->dtype);
    if (emitter->code->lanes == 1)
        text_format(emitter->text, "as_%s(sums[SUM_AT(outer, inner)])", type.text);
    else
        text_format(emitter->text, "as_%s(vload%d(0, sums + SUM_AT(outer, inner)))", type.text,
                    emitter->code->lanes);
}

FunctionUse function_use(const Blueprint *kernel, int instruction) {
    const Instruction *instructions = kernel->code->instructions;
    const Instruction *apply = &instructions[instruction];
    int last = 0;
    while (last + 1 < MAX_OPERANDS && apply->operands[last + 1])
        last++;
    const UserFunction *const *user = kernel->functions;
    while (apply->op == OP_USER && (*user)->id != apply->word)
        user++;
    return (FunctionUse){(Op)apply->op, (clv_dtype)instructions[apply->operands[last]].dtype,
                         (clv_dtype)apply->dtype, apply->op == OP_USER ? *user : NULL};
}

static void emit_call(const Emitter *emitter, int k) {
    const Instruction *apply = &emitter->code->instructions[k];
    FunctionUse use = function_use(emitter->kernel, k);
    text_format(emitter->text, "%s(", function_name(&use).text);
    for (int n = 0; n < MAX_OPERANDS && apply->operands[n]; n++)
        text_format(emitter->text, "%sv%d", n ? ", " : "", apply->operands[n]);
    text_append(emitter->text, apply->has_results ? phrase(", &v%d)", k).text : ")");
}

static void emit_call_with_results(const Emitter *emitter, int k) {
    FunctionUse use = function_use(emitter->kernel, k);
    text_format(emitter->text, "%s_results v%d;\n", function_name(&use).text, k);
    emit_call(emitter, k);
    text_append(emitter->text, ";\n");
}

static void emit_value(const Emitter *emitter, int k) {
    const Instruction *value = &emitter->code->instructions[k];
    if (value->kept && emitter->pass != instruction_first_pass(value)) {
        emit_kept_load(emitter, k);
        return;
    }
    if (value->kind == VALUE_ARRAY || value->has_results) {
        (value->has_results ? emit_call_with_results : emit_array)(emitter, k);
        return;
    }
    if (value->kind == VALUE_LOAD)
        emit_load(emitter, k);
    text_format(emitter->text, "%s v%d = ", value_type(emitter->code, value->dtype).text, k);
    if (value->kind == VALUE_WORD)
        text_append(emitter->text, word_value(emitter->code, value).text);
    else if (value->kind == VALUE_LOAD)
        emit_loaded_value(emitter, k);
    else if (value->kind == VALUE_PRODUCT)
        emit_product_value(emitter, value);
    else if (value->kind == VALUE_INDEX)
        emit_offset_value(emitter, value);
    else if (value->kind == VALUE_RESULT)
        emit_result(emitter, value);
    else
        emit_call(emitter, k);
    text_append(emitter->text, ";\n");
    /* The sums past a matrix's edge are none of its elements, so no user's function may see them.
     */
    if (value->kind == VALUE_PRODUCT && emitter->code->lanes > 1 && emitter->kernel->function_count)
        text_format(emitter->text, "FOR_LANES if (k >= n) LANE(%s, v%d) = v%d.s0;\n",
                    dtypes[value->dtype].cl_value, k, k);
    if (value->kept)
        emit_kept_store(emitter, k);
}

static void emit_index(const Emitter *emitter, int k) {
    const Instruction *index = &emitter->code->instructions[k];
    if (index->kind == INDEX_LOAD)
        emit_load(emitter, k);
    text_format(emitter->text, "%s i%d = %s;\n",
                is_vector(emitter->code, index) ? "Indices" : "Index", k,
                index_expression(emitter, k).text);
}

static bool is_due(const Emitter *emitter, const Instruction *instruction, Level level) {
    return instruction->level == level && !(instruction->skips >> emitter->pass & 1) &&
           instruction->kind != OUTPUT && instruction->kind != VALUE_FOLD;
}

void emit_level(const Emitter *emitter, Level level) {
    const KernelCode *code = emitter->code;
    for (int k = 1; k < code->count; k++)
        if (is_due(emitter, &code->instructions[k], level) &&
            instruction_is_index(&code->instructions[k]))
            emit_index(emitter, k);
    for (int k = 1; k < code->count; k++)
        if (is_due(emitter, &code->instructions[k], level) &&
            !instruction_is_index(&code->instructions[k]))
            emit_value(emitter, k);
}

void emit_outputs(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    FOR_OUTPUTS (k, code)
        if (instruction_uses_memory(&code->instructions[k]))
            emit_packing(emitter, k, phrase("v%d", code->instructions[k].operands[0]).text);
    FOR_OUTPUTS (k, code) {
        if (code->action != ACTION_STORE)
            emit_addition(emitter, k);
        else if (instruction_uses_memory(&code->instructions[k]))
            emit_store(emitter, k, "");
    }
}
