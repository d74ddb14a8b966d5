/* Loads, stores and additions to memory.
 *
 * Any access can go one lane at a time. A whole vector with a regular pattern has a faster way. */
#include "codegen/emit.h"

#include "base/integer.h"

static bool has_vector_base(const KernelCode *code, const Address *address) {
    return code->lanes > 1 && code->instructions[address->base].level == LEVEL_COLUMN;
}

/* A NULL `lane` stands for all of them at once. */
Phrase lane_offset(const KernelCode *code, const Instruction *instruction, const char *lane) {
    const Address *address = &instruction->address;
    Phrase column = code->lanes == 1 || (lane && !*lane)
                        ? phrase("column")
                        : phrase("(column + %s)", lane ? lane : "LANE_NUMBERS");
    switch ((Pattern)address->pattern) {
    case PATTERN_UNIT:
        return phrase("i%d + %.60s", address->base, column.text);
    case PATTERN_REVERSE:
        return phrase("i%d - %.60s", address->base, column.text);
    case PATTERN_SPACED:
    case PATTERN_WOVEN:
        return phrase("i%d + %.60s * %d", address->base, column.text, address->stride);
    case PATTERN_STRIDED:
    case PATTERN_STAGED:
        return phrase("i%d + %.60s * i%d", address->base, column.text, address->step);
    default:
        if (!lane || !has_vector_base(code, address))
            return phrase("i%d", address->base);
        return phrase(*lane ? "LANE(Index, i%d)" : "i%d.s0", address->base);
    }
}

Phrase buffer_pointer(const Instruction *instruction) {
    return phrase("(global %s *)b%d", dtypes[instruction->dtype].cl_memory,
                  instruction->address.buffer);
}

/* An expression that can be read or assigned to. */
static Phrase element_at(const Instruction *instruction, const char *offset) {
    const Address *address = &instruction->address;
    Phrase start = address->pattern == PATTERN_INDEXED && address->step
                       ? phrase(" + i%d", address->step)
                       : phrase("%s", "");
    if (address->packed)
        return phrase("UNALIGNED(%s, b%d%.10s + (%s))", dtypes[instruction->dtype].cl_memory,
                      address->buffer, start.text, offset);
    return phrase("(%.40s%.10s)[%s]", buffer_pointer(instruction).text, start.text, offset);
}

static Phrase lane_of(const KernelCode *code, const char *type, char letter, int instruction) {
    return code->lanes == 1 ? phrase("%c%d", letter, instruction)
                            : phrase("LANE(%s, %c%d)", type, letter, instruction);
}

static Phrase memory_lane(const KernelCode *code, int k) {
    return lane_of(code, dtypes[code->instructions[k].dtype].cl_memory, 'm', k);
}

/* The offsets start + clamp(shift + column, 0, extent - 1), as instructions. */
typedef struct ClampedRun {
    int start, shift, extent;
} ClampedRun;

/* Splits an index into the one part that moves with the columns, and what is added to it. */
static const Instruction *moving_part(const KernelCode *code, int index, int *added) {
    const Instruction *sum = &code->instructions[index];
    *added = 0;
    if (sum->kind != INDEX_ADD || code->instructions[sum->operands[0]].level == LEVEL_COLUMN)
        return sum;
    *added = sum->operands[0];
    return &code->instructions[sum->operands[1]];
}

/* Padding, and the gradient of a stencil, have such offsets. Scalars tell where they are a run. */
static bool find_clamped_run(const KernelCode *code, const Address *address, ClampedRun *run) {
    if (address->pattern != PATTERN_RUNS || code->lanes == 1)
        return false;
    const Instruction *clamp = moving_part(code, address->base, &run->start);
    if (clamp->kind != INDEX_CLAMP || clamp->level != LEVEL_COLUMN)
        return false;
    run->extent = clamp->operands[1];
    const Instruction *column = moving_part(code, clamp->operands[0], &run->shift);
    return column->kind == INDEX_COORDINATE && column->level == LEVEL_COLUMN && run->start &&
           run->shift;
}

/* When the access can be made as a whole vector: "" for always, and NULL for never. */
static const char *vector_condition(const Emitter *emitter, const Instruction *instruction,
                                    Phrase *room) {
    const Address *address = &instruction->address;
    Pattern pattern = (Pattern)address->pattern;
    if (emitter->code->lanes == 1 || emitter->filling == FILLING_PART || address->packed ||
        pattern == PATTERN_SAME || pattern == PATTERN_STRIDED || pattern == PATTERN_INDEXED)
        return NULL;
    if (pattern != PATTERN_RUNS)
        return emitter->filling == FILLING_WHOLE ? "" : "n == LANES";
    /* The padding of a part of a vector is never a run. */
    ClampedRun run;
    *room = find_clamped_run(emitter->code, address, &run)
                ? phrase("%scolumn >= -i%d && column <= i%d - i%d - LANES",
                         emitter->filling == FILLING_WHOLE ? "" : "n == LANES && ", run.shift,
                         run.extent, run.shift)
                : phrase("is_run(i%d)", address->base);
    return has_vector_base(emitter->code, address) ? room->text : NULL;
}

/* Where the vector that holds the lanes starts in memory. */
static Phrase vector_start(const KernelCode *code, const Instruction *instruction,
                           const char *shift) {
    bool reverse = instruction->address.pattern == PATTERN_REVERSE;
    ClampedRun run;
    if (find_clamped_run(code, &instruction->address, &run))
        return phrase("%.40s + (i%d + i%d + column%s)", buffer_pointer(instruction).text, run.start,
                      run.shift, shift);
    return phrase("%.40s + (%.60s%s%s)", buffer_pointer(instruction).text,
                  lane_offset(code, instruction, "").text, reverse ? " - (LANES - 1)" : "", shift);
}

static Phrase lane_order(const KernelCode *code, const Instruction *instruction) {
    bool reverse = instruction->address.pattern == PATTERN_REVERSE;
    return reverse ? swizzle(instruction->dtype, code->lanes, code->lanes - 1, -1)
                   : phrase("%s", "");
}

static Phrase staged_element(int k, const char *lane) {
    return phrase("tile%d[(row - first_row) * PITCH + (column - first_column) + %s]", k, lane);
}

/* One lane of `vector`, as an item of a vector literal. A complex one is two items: joining vectors
 * goes through undefined lanes, which crash Oclgrind's check for uninitialised values. */
static void emit_lane_item(Text *text, clv_dtype dtype, const char *vector, int lane) {
    int parts = dtype_parts(dtype);
    for (int part = 0; part < parts; part++)
        text_format(text, "%s%s.s%x", part ? ", " : "", vector, (unsigned)(lane * parts + part));
}

/* Picks the lanes out of the vectors that span them, and reads nothing past the last. */
static void emit_spaced_lanes(const Emitter *emitter, const Instruction *load, const char *at) {
    int lanes = emitter->code->lanes;
    int stride = load->address.stride;
    TypeName type = memory_type(emitter->code, load->dtype);
    text_format(emitter->text, "(%s)(", type.text);
    for (int lane = 0; lane < lanes; lane++) {
        int start =
            (int)int_min(lane * stride - lane * stride % lanes, (lanes - 1L) * (stride - 1));
        Phrase vector = phrase("UNALIGNED(%s, %.120s + %d)", type.text, at, start);
        text_append(emitter->text, lane ? ",\n    " : "\n    ");
        emit_lane_item(emitter->text, load->dtype, vector.text, lane * stride - start);
    }
    text_append(emitter->text, ")");
}

/* A staged tile's rows are short, so the cache lines at their ragged ends matter. */
static void emit_edge_prefetch(const Emitter *emitter, const Instruction *access) {
    const KernelCode *code = emitter->code;
    if (!access->address.ahead || emitter->filling != FILLING_PART || !code->stage_rows)
        return;
    for (int end = 0; end < 2; end++)
        text_format(emitter->text, "PREFETCH(%s + (%s) + i%d);\n", buffer_pointer(access).text,
                    lane_offset(code, access, end ? "n - 1" : "0").text, access->address.ahead);
}

/* With folds, memory is idle during the pass after the one that reads it. */
static void emit_prefetch(const Emitter *emitter, const Instruction *load) {
    const KernelCode *code = emitter->code;
    if (!load->address.ahead || emitter->filling == FILLING_PART ||
        emitter->pass != int_min(code->fold_passes, 1))
        return;
    for (int line = 0; line < int_max(load->address.stride, 1); line++)
        text_format(emitter->text, "PREFETCH(%s + i%d + %d);\n", vector_start(code, load, "").text,
                    load->address.ahead, line * code->lanes);
}

static void emit_vector_load(const Emitter *emitter, int k) {
    const KernelCode *code = emitter->code;
    const Instruction *load = &code->instructions[k];
    TypeName type = memory_type(code, load->dtype);
    Phrase at = vector_start(code, load, "");
    text_format(emitter->text, "m%d = ", k);
    if (load->address.pattern == PATTERN_STAGED)
        text_format(emitter->text, "vload%d(0, (%s *)&%s)",
                    code->lanes * dtype_parts((clv_dtype)load->dtype),
                    dtypes[dtypes[load->dtype].real].cl_memory, staged_element(k, "0").text);
    else if (load->address.pattern == PATTERN_SPACED)
        emit_spaced_lanes(emitter, load, at.text);
    else if (!code_is_for_gpu(code))
        text_format(emitter->text, "UNALIGNED(%s, %s)", type.text, at.text);
    else if (load->aligned)
        text_format(emitter->text, "*(global %s *)(%s)", type.text, at.text);
    else
        text_format(emitter->text, "vload%d(0, %s)", code->lanes, at.text);
    text_format(emitter->text, "%s;\n", lane_order(code, load).text);
}

static Phrase loaded_element(const KernelCode *code, int k, const char *lane) {
    const Instruction *load = &code->instructions[k];
    return load->address.pattern == PATTERN_STAGED
               ? staged_element(k, lane)
               : element_at(load, lane_offset(code, load, lane).text);
}

void emit_load(const Emitter *emitter, int k) {
    const KernelCode *code = emitter->code;
    const Instruction *load = &code->instructions[k];
    TypeName type = memory_type(code, load->dtype);
    if (code->lanes == 1 || load->address.pattern == PATTERN_SAME) {
        text_format(emitter->text, "%s m%d = %s%s;\n",
                    load->kind == INDEX_LOAD ? dtypes[load->dtype].cl_memory : type.text, k,
                    loaded_element(code, k, "0").text, to_all_lanes(code, load->dtype).text);
        return;
    }
    Phrase room;
    const char *condition = vector_condition(emitter, load, &room);
    emit_prefetch(emitter, load);
    emit_edge_prefetch(emitter, load);
    text_format(emitter->text, condition && !*condition ? "%s " : "%s m%d;\n", type.text, k);
    if (condition && *condition)
        text_format(emitter->text, "if (%s)\n    ", condition);
    if (condition)
        emit_vector_load(emitter, k);
    if (condition && !*condition)
        return;
    const char *lane = emitter->filling == FILLING_WHOLE ? "k" : "(k < n ? k : 0)";
    text_format(emitter->text, "%sFOR_LANES %s = %s;\n", condition ? "else\n    " : "",
                memory_lane(code, k).text, loaded_element(code, k, lane).text);
}

/* Where the vector starts in a kept row, as a pointer to real numbers. */
static Phrase kept_start(const KernelCode *code, int k) {
    return phrase("(%s *)(kept%d + column)",
                  dtypes[dtypes[code->instructions[k].dtype].real].cl_value, k);
}

static int kept_width(const KernelCode *code, int k) {
    return code->lanes * dtype_parts((clv_dtype)code->instructions[k].dtype);
}

void emit_kept_load(const Emitter *emitter, int k) {
    const KernelCode *code = emitter->code;
    clv_dtype dtype = code->instructions[k].dtype;
    text_format(emitter->text, "%s v%d;\n", value_type(code, dtype).text, k);
    if (code->lanes > 1)
        text_format(emitter->text, "if (%s)\n    v%d = vload%d(0, %s);\nelse\n    FOR_LANES ",
                    emitter->filling == FILLING_WHOLE ? "true" : "n == LANES", k,
                    kept_width(code, k), kept_start(code, k).text);
    text_format(emitter->text, "%s = kept%d[column%s];\n",
                lane_of(code, dtypes[dtype].cl_value, 'v', k).text, k,
                code->lanes > 1 ? " + (k < n ? k : 0)" : "");
}

void emit_kept_store(const Emitter *emitter, int k) {
    if (emitter->code->lanes == 1)
        text_format(emitter->text, "kept%d[column] = v%d;\n", k, k);
    else
        text_format(emitter->text, "vstore%d(v%d, 0, %s);\n", kept_width(emitter->code, k), k,
                    kept_start(emitter->code, k).text);
}

void emit_packing(const Emitter *emitter, int k, const char *value) {
    const KernelCode *code = emitter->code;
    const Instruction *output = &code->instructions[k];
    TypeName type = memory_type(code, output->dtype);
    Phrase conversion = phrase("%s", output->dtype == CLV_F16 ? "f16_to_bits" : "");
    if (output->dtype != code->instructions[output->operands[0]].dtype)
        conversion = phrase("convert_%s", type.text);
    text_format(emitter->text, "%s m%d = %s(%s);\n", type.text, k, conversion.text, value);
}

/* Opens a statement that runs for each lane that is to be written. */
static void emit_for_written_lanes(const Emitter *emitter, const Instruction *output) {
    const KernelCode *code = emitter->code;
    if (code->lanes > 1)
        text_append(emitter->text,
                    emitter->filling == FILLING_WHOLE ? "FOR_LANES " : "FOR_LANES if (k < n) ");
    if (output->operands[1] && code->action != ACTION_REDUCE)
        text_format(emitter->text, "if (%s) ",
                    lane_of(code, "uchar", 'v', output->operands[1]).text);
}

static void emit_stored_vector(const Emitter *emitter, int k, const char *value) {
    const KernelCode *code = emitter->code;
    const Instruction *output = &code->instructions[k];
    TypeName type = memory_type(code, output->dtype);
    Text *text = emitter->text;
    text_append(text, "    ");
    if (output->address.streamed)
        text_format(text,
                    "if (stream && (size_t)at %% sizeof(%s) == 0)\n"
                    "        STREAM(%s, (global %s *)at);\n    else\n        ",
                    type.text, value, type.text);
    if (!code_is_for_gpu(code))
        text_format(text, "UNALIGNED(%s, at) = %s;\n", type.text, value);
    else if (output->aligned)
        text_format(text, "*(global %s *)at = %s;\n", type.text, value);
    else
        text_format(text, "vstore%d(%s, 0, at);\n", code->lanes, value);
}

/* The first strand stores them all. `at` points to its first lane. */
static void emit_woven_vectors(const Emitter *emitter, int k) {
    const KernelCode *code = emitter->code;
    int stride = code->instructions[k].address.stride;
    TypeName type = memory_type(code, code->instructions[k].dtype);
    int strands[UINT8_MAX] = {k};
    for (int n = 1; n < stride; n++)
        strands[n] = next_output(code, strands[n - 1] + 1);
    text_format(emitter->text, "    %s woven;\n", type.text);
    for (int start = 0; start < stride * code->lanes; start += code->lanes) {
        text_format(emitter->text, "    %swoven = (%s)(", start ? "at += LANES, " : "", type.text);
        for (int at = start; at < start + code->lanes; at++) {
            text_append(emitter->text, at > start ? ", " : "");
            emit_lane_item(emitter->text, code->instructions[k].dtype,
                           phrase("m%d", strands[at % stride]).text, at / stride);
        }
        text_append(emitter->text, ");\n");
        emit_stored_vector(emitter, k, "woven");
    }
}

static void emit_vector_store(const Emitter *emitter, int k, const char *shift) {
    const KernelCode *code = emitter->code;
    const Instruction *output = &code->instructions[k];
    text_append(emitter->text, "{\n");
    if (output->address.strand == 0)
        text_format(emitter->text, "    global %s *at = %s;\n", dtypes[output->dtype].cl_memory,
                    vector_start(code, output, shift).text);
    if (output->address.pattern != PATTERN_WOVEN)
        emit_stored_vector(emitter, k, phrase("m%d%.20s", k, lane_order(code, output).text).text);
    else if (output->address.strand == 0)
        emit_woven_vectors(emitter, k);
    text_append(emitter->text, "}\n");
}

void emit_store(const Emitter *emitter, int k, const char *shift) {
    const KernelCode *code = emitter->code;
    const Instruction *output = &code->instructions[k];
    bool guarded = output->operands[1] && code->action != ACTION_REDUCE;
    Phrase offset = phrase("%.80s%s", lane_offset(code, output, "k").text, shift);
    Phrase element = element_at(output, offset.text);
    if (code->reduces_columns || output->kind == VALUE_FOLD) {
        text_format(emitter->text, "%s = m%d%s;\n", element.text, k,
                    first_lane(code, output->dtype).text);
        return;
    }
    emit_edge_prefetch(emitter, output);
    Phrase room;
    const char *condition = guarded ? NULL : vector_condition(emitter, output, &room);
    if (condition && *condition)
        text_format(emitter->text, "if (%s) ", condition);
    if (condition)
        emit_vector_store(emitter, k, shift);
    if (condition && !*condition)
        return;
    text_append(emitter->text, condition ? "else " : "");
    emit_for_written_lanes(emitter, output);
    text_format(emitter->text, "%s = %s;\n", element.text, memory_lane(code, k).text);
}

void emit_atomic_addition(const Emitter *emitter, clv_dtype dtype, const char *space,
                          const char *at, const char *addend) {
    if (dtypes[dtype].kind != KIND_COMPLEX) {
        text_format(emitter->text, "    ADD_ATOMICALLY(%s, &%s, %s);\n", space, at, addend);
        return;
    }
    for (int part = 0; part < 2; part++)
        text_format(emitter->text, "    ADD_ATOMICALLY(%s, (%s PART *)&%s + %d, %s.s%d);\n", space,
                    space, at, part, addend, part);
}

static void emit_plain_addition(const Emitter *emitter, clv_dtype dtype, const char *element,
                                const char *addend) {
    Text *text = emitter->text;
    if (emitter->code->compensated)
        text_format(text, "ADD_COMPENSATED(%s, &%s, %s)\n", dtypes[dtype].cl_memory, element,
                    addend);
    else if (dtype == CLV_BOOL)
        text_format(text, "%s = %s || %s;\n", element, element, addend);
    else
        text_format(text, "%s += %s;\n", element, addend);
}

void emit_addition(const Emitter *emitter, int k) {
    const KernelCode *code = emitter->code;
    const Instruction *output = &code->instructions[k];
    Text *text = emitter->text;
    Phrase element = element_at(output, "at");
    Phrase addend = memory_lane(code, k);
    emit_for_written_lanes(emitter, output);
    text_format(text, "{\n    Index at = %s%s;\n", lane_offset(code, output, "k").text,
                code->action == ACTION_ADD_PRIVATE ? " + (Index)get_group_id(0) * span" : "");
    if (code->action == ACTION_ADD_LOCAL) {
        emit_atomic_addition(emitter, output->dtype, "local", "bins[at]", addend.text);
    } else if (code->action == ACTION_ADD_ATOMIC) {
        emit_atomic_addition(emitter, output->dtype, "global", element.text, addend.text);
    } else {
        bool owned = code->action == ACTION_ADD_OWNED;
        text_append(text, owned ? "    if (at >= first_owned && at - first_owned < span)\n        "
                                : "    ");
        if (instruction_keeps_extreme(code, output))
            text_format(text, "%1$s = EXTREME(%1$s, %2$s);\n", element.text, addend.text);
        else
            emit_plain_addition(emitter, output->dtype, element.text, addend.text);
    }
    text_append(text, "}\n");
}
