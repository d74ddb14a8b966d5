/* Fills the blocks of cl_kernels/product.cl. */
#include "codegen/product.h"

#include "base/product.h"

/* Signed integers are multiplied as unsigned ones, which wrap. */
static const char *number_type(const KernelCode *code) {
    const TypeInfo *type = &dtypes[code->instructions[next_output(code, 0)].dtype];
    return type->kind == KIND_SIGNED ? dtypes[dtype_find(KIND_UNSIGNED, type->size)].cl_value
                                     : type->cl_value;
}

void define_product(Text *text, const KernelCode *code) {
    const TypeInfo *type = &dtypes[code->instructions[next_output(code, 0)].dtype];
    text_format(text, "typedef %s Number;\n#define MULTIPLY_ADD(a, b, c) %s\n", number_type(code),
                type->kind == KIND_FLOAT ? "fma(a, b, c)" : "((a) * (b) + (c))");
    if (code_is_for_gpu(code))
        text_format(text, "#define PITCH %d\n#define STEP %d\n#define LONGEST_RUN %d\n",
                    GPU_PRODUCT_PITCH, GPU_PRODUCT_STEP, LONGEST_RUN);
    else
        text_format(text,
                    "typedef %s Numbers;\n#define WIDTH %d\n#define ROWS %d\n#define STEP %d\n"
                    "#define MOST_ROWS %d\n#define MOST_COLUMNS %d\n",
                    vector_type(number_type(code), code->product_lanes).text, code->product_lanes,
                    code->product_rows, LONGEST_RUN * 4 / type->size, CPU_PRODUCT_ROWS,
                    CPU_PRODUCT_COLUMNS * 4 / type->size);
    blocks_write(text, code_is_for_gpu(code) ? "gpu_product_functions" : "cpu_product_functions", 0,
                 NULL);
}

/* Moves the operand's value into its packed block: as a vector if the lanes are adjacent there. */
static void emit_packing_of_operand(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    int k = next_output(code, 0);
    k = emitter->pass == PHASE_LEFT ? k : next_output(code, k + 1);
    int value = code->instructions[k].operands[0];
    const char *block = emitter->pass == PHASE_LEFT ? "left" : "right";
    const char *place = emitter->pass == PHASE_LEFT ? "LEFT_AT" : "RIGHT_AT";
    const char *coordinates = code->transposed[emitter->pass] ? "inner, outer" : "outer, inner";
    TypeName type = vector_type(number_type(code), code->lanes);
    text_format(emitter->text, "%1$s packed = as_%1$s(v%2$d);\n", type.text, value);
    if (code->lanes == 1)
        text_format(emitter->text, "%s[%s(%s)] = packed;\n", block, place, coordinates);
    else if (code->transposed[emitter->pass])
        text_format(emitter->text,
                    "FOR_LANES (%1$s + %2$s(inner, outer))[%2$s(k, 0)] = LANE(Number, packed);\n",
                    block, place);
    else
        text_format(emitter->text, "*(%s *)(%s + %s(%s)) = packed;\n", type.text, block, place,
                    coordinates);
}

static void write_phase(Text *text, const Blueprint *kernel, int phase) {
    static const char *const ranges[PHASE_COUNT][2][2] = {
        [PHASE_LEFT] = {{"first_row", "end_row"}, {"start", "end"}},
        [PHASE_RIGHT] = {{"start", "end"}, {"first_column", "end_column"}},
        [PHASE_RESULT] = {{"top", "bottom"}, {"side", "far_side"}}};
    static const char *const holes[] = {"kernel_code", "row_code", "depth_code", "any_body"};
    const KernelCode *code = kernel->code;
    Choices choices = {0};
    Emitter emitter = {kernel, code, NULL, code->lanes == 1 ? FILLING_WHOLE : FILLING_ANY, phase};
    for (int level = LEVEL_KERNEL; level <= LEVEL_COLUMN; level++) {
        emitter.text = choices_text(&choices, holes[level]);
        emit_level(&emitter, (Level)level);
    }
    if (phase == PHASE_RESULT)
        emit_outputs(&emitter);
    else
        emit_packing_of_operand(&emitter);
    bool transposed = phase != PHASE_RESULT && code->transposed[phase];
    const char *const *outer = ranges[phase][transposed], *const *inner =
                                                              ranges[phase][!transposed];
    text_format(
        text,
        "{\n    const Index outer_start = %s, outer_end = %s, inner_start = %s, inner_end = %s;\n",
        outer[0], outer[1], inner[0], inner[1]);
    blocks_write(text, code_is_for_gpu(code) ? "gpu_phase" : "cpu_phase", 4, &choices);
    text_append(text, "}\n");
}

void fill_product(Choices *choices, const Blueprint *kernel) {
    static const char *const holes[PHASE_COUNT] = {"left_phase", "right_phase", "result_phase"};
    bool gpu = code_is_for_gpu(kernel->code);
    choices_block(choices, "before_tiles", gpu ? "gpu_product_memory" : "cpu_product_memory");
    choices_block(choices, "tile", "product_tile");
    choices_block(choices, "tile_loops", gpu ? "gpu_product" : "cpu_product");
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        write_phase(choices_text(choices, holes[phase]), kernel, phase);
}
