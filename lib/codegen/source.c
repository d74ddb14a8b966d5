/* A kernel is a loop nest from cl_kernels/loops.cl, with the instructions of each level in it. */
#include "codegen/source.h"

#include "codegen/prelude.h"
#include "codegen/product.h"
#include "codegen/segments.h"

typedef struct Assembly {
    const Blueprint *kernel;
    const KernelCode *code;
    int pass;
    Choices choices;
} Assembly;

static Emitter emitter_for(Assembly *assembly, const char *hole, Filling filling) {
    return (Emitter){assembly->kernel, assembly->code, choices_text(&assembly->choices, hole),
                     filling, assembly->pass};
}

static void choose(Assembly *assembly, const char *hole, const char *block) {
    choices_block(&assembly->choices, hole, block);
}

static void fill_tiling(Assembly *assembly) {
    static const char *const names[TILING_COUNT] = {
        [TILING_TILES] = "tiles",
        [TILING_COLUMNS] = "columns",
        [TILING_TILE_COLUMNS] = "tile_columns",
        [TILING_COLUMN_TILES] = "column_tiles",
        [TILING_ROWS] = "rows",
        [TILING_TILE_ROWS] = "tile_rows",
        [TILING_SHIFT] = "shift",
        [TILING_STREAM] = "stream",
        [TILING_ROW_PERIOD] = "row_period",
        [TILING_DEPTH] = "depths",
        [TILING_TILE_DEPTH] = "tile_depth",
        [TILING_DEPTH_TILES] = "depth_tiles",
        [TILING_SPAN] = "span",
        [TILING_FIRST] = "first",
    };
    const KernelCode *code = assembly->code;
    Text *text = choices_text(&assembly->choices, "tiling");
    for (int field = 0; field < TILING_COUNT; field++)
        text_format(text, "%s%s = INDEX_WORD(%d)%s", field % 2 ? " " : "const Index ", names[field],
                    code->tiling_word + (code->wide ? 2 * field : field),
                    field % 2 || field == TILING_COUNT - 1 ? ";\n" : ",");
    if (code_is_for_gpu(code))
        choose(assembly, "tiling", "gpu_items");
}

static void fill_body(Assembly *assembly, const char *hole, Filling filling) {
    const KernelCode *code = assembly->code;
    Emitter emitter = emitter_for(assembly, hole, filling);
    emit_level(&emitter, LEVEL_COLUMN);
    if (code->action == ACTION_REDUCE || assembly->pass < code->fold_passes) {
        emit_term(&emitter);
        choose(assembly, hole, "merge_term");
        return;
    }
    emit_outputs(&emitter);
}

/* How many elements the first output's first column lies past an aligned vector. */
static void fill_lead(Assembly *assembly) {
    const Instruction *output = &assembly->code->instructions[next_output(assembly->code, 0)];
    text_format(choices_text(&assembly->choices, "lead"),
                "const int lead = (size_t)(%s + (i%d + first_column)) / %d %% LANES;\n",
                buffer_pointer(output).text, output->address.base, dtypes[output->dtype].size);
}

static bool is_written(const KernelCode *code, int buffer) {
    if (code->segments == SEGMENTS_PIECES)
        return buffer == BUFFER_OF_PIECES || buffer == BUFFER_OF_MARKS;
    for (int k = 0; k < code->count; k++) {
        const Instruction *store = &code->instructions[k];
        if ((store->kind == OUTPUT || store->kind == VALUE_FOLD) &&
            instruction_uses_memory(store) && store->address.buffer == buffer)
            return true;
    }
    return code->reports_faults && buffer == code->fault_buffer;
}

/* Whether computing and storing an element twice is harmless. */
static bool can_repeat_elements(const KernelCode *code) {
    for (const Instruction *at = code->instructions; at < code->instructions + code->count; at++)
        if (at->kind == OUTPUT
                ? at->address.pattern != PATTERN_UNIT
                : instruction_uses_memory(at) && is_written(code, at->address.buffer))
            return false;
    return code->action == ACTION_STORE && !code->fold_passes && !code->stage_rows;
}

static void fill_columns(Assembly *assembly) {
    const KernelCode *code = assembly->code;
    const char *on_cpu = "cpu_columns";
    if (code->lanes == 1) {
        fill_body(assembly, "whole_body", FILLING_WHOLE);
        choose(assembly, "body", "whole_body");
        on_cpu = "cpu_scalar_columns";
    } else if (code->costly) {
        fill_body(assembly, "any_body", FILLING_ANY);
        choose(assembly, "body", "any_body");
        on_cpu = "cpu_costly_columns";
    } else {
        fill_body(assembly, "whole_body", FILLING_WHOLE);
        fill_body(assembly, "part_body", FILLING_PART);
        choose(assembly, "body", "both_bodies");
        on_cpu = can_repeat_elements(code) ? "cpu_overlapping_columns" : on_cpu;
    }
    /* A fold's order of additions must not depend on where its row is stored. */
    bool peeled = code->peeled && assembly->pass == code->fold_passes;
    if (peeled)
        fill_lead(assembly);
    choose(assembly, "head", peeled ? "aligning_head" : "no_head");
    const char *on_gpu = peeled ? "gpu_aligning_columns" : "gpu_columns";
    choose(assembly, "columns", code_is_for_gpu(code) ? on_gpu : on_cpu);
}

static void fill_staging(Assembly *assembly) {
    const KernelCode *code = assembly->code;
    Text *tiles = choices_text(&assembly->choices, "before_tiles");
    Text *text = choices_text(&assembly->choices, "stage_code");
    text_append(text, "{\n    const Index row = first_row;\n    // @row_code\n");
    for (int k = 0; k < code->count; k++) {
        const Instruction *load = &code->instructions[k];
        if (load->address.pattern != PATTERN_STAGED)
            continue;
        const char *scalar = dtypes[load->dtype].cl_memory;
        TypeName vector = memory_type(code, load->dtype);
        text_format(tiles, "%s%s tile%d[%d * PITCH] __attribute__((aligned(sizeof(%s))));\n",
                    code_is_for_gpu(code) ? "local " : "", scalar, k, code->stage_rows,
                    vector.text);
        bool shuffled =
            !code_is_for_gpu(code) && code->lanes > 1 && dtypes[load->dtype].kind != KIND_COMPLEX;
        text_format(text,
                    "    STAGE%s(%s, %s, tile%d, %s + (i%d + first_column * i%d), i%d,\n"
                    "          end_row - first_row, end_column - first_column)\n",
                    shuffled ? "_VECTORS" : "", scalar, vector.text, k, buffer_pointer(load).text,
                    load->address.base, load->address.step, load->address.step);
    }
    text_append(text, "}\n");
    choose(assembly, "stage", code_is_for_gpu(code) ? "gpu_stage" : "stage_code");
}

static void fill_local_bins(Assembly *assembly) {
    const Instruction *output = &assembly->code->instructions[next_output(assembly->code, 0)];
    const TypeInfo *type = &dtypes[output->dtype];
    text_format(choices_text(&assembly->choices, "before_tiles"), "local %s bins[%d];\n",
                type->cl_memory, LOCAL_BIN_BYTES / type->size);
    choose(assembly, "before_tiles", "clear_bins");
    choose(assembly, "after_tiles", "flush_bins");
    Emitter emitter = emitter_for(assembly, "flush_bin", FILLING_WHOLE);
    text_format(emitter.text, "%s sum = bins[bin];\nif (%s) {\n", type->cl_memory,
                type->kind == KIND_COMPLEX ? "any(sum != 0)" : "sum != 0");
    Phrase element = phrase("(%.40s)[%s]", buffer_pointer(output).text,
                            assembly->code->compensated ? "bin & ~1" : "bin");
    emit_atomic_addition(&emitter, output->dtype, "global", element.text, "sum");
    text_append(emitter.text, "}\n");
}

static void fill_map(Assembly *assembly) {
    const KernelCode *code = assembly->code;
    const char *on_cpu = code->deep ? "cpu_deep_map" : "cpu_map";
    fill_columns(assembly);
    choose(assembly, "tile",
           code->stage_rows ? "staged_tile"
           : code->deep     ? "deep_tile"
                            : "plain_tile");
    choose(assembly, "tile_loops", code_is_for_gpu(code) ? "gpu_map" : on_cpu);
    if (code->stage_rows)
        fill_staging(assembly);
    if (code->action == ACTION_ADD_LOCAL)
        fill_local_bins(assembly);
}

static void fill_running_down(Assembly *assembly) {
    Filling filling = assembly->code->lanes == 1 ? FILLING_WHOLE : FILLING_ANY;
    Emitter steady = emitter_for(assembly, "steady_body", filling);
    steady.pass = PART_STEADY;
    emit_level(&steady, LEVEL_COLUMN);
    Emitter changing = emitter_for(assembly, "changing_body", filling);
    changing.pass = PART_CHANGING;
    emit_level(&changing, LEVEL_COLUMN);
    changing.pass = 0;
    emit_term(&changing);
    choose(assembly, "tile_loops", "cpu_down");
}

static void fill_reduction(Assembly *assembly) {
    const KernelCode *code = assembly->code;
    bool along = code->reduces_columns;
    Emitter before = emitter_for(assembly, "before_tiles", FILLING_WHOLE);
    emit_local_totals(&before);
    emit_totals_start(&before);
    text_format(before.text, "enum { LONGEST_RUN = %d, ACCUMULATORS = %d };\n", LONGEST_RUN,
                kernel_accumulators(code));
    Emitter writes = emitter_for(assembly, "write_total", FILLING_ANY);
    emit_total_writes(&writes);
    if (code->segments) {
        fill_columns(assembly);
        fill_segments(&assembly->choices, code);
        return;
    }
    choose(assembly, "tile", "deep_tile");
    if (code->runs_down) {
        fill_running_down(assembly);
        return;
    }
    fill_columns(assembly);
    if (code_is_for_gpu(code)) {
        choose(assembly, "tile_loops", along ? "gpu_along" : "gpu_across");
        choose(assembly, "merge_term", along ? "gpu_merge" : "merge_in_run");
    } else {
        choose(assembly, "tile_loops", along ? "cpu_along" : "cpu_across");
        choose(assembly, "merge_term", along ? "cpu_along_merge" : "cpu_across_merge");
    }
}

static void fill_level(Assembly *assembly, Level level) {
    static const char *const holes[] = {"kernel_code", "row_code", "depth_code"};
    Emitter emitter = emitter_for(assembly, holes[level], FILLING_WHOLE);
    emit_level(&emitter, level);
}

/* Each pass fills the holes of the column loop in its own way. */
static void write_pass(Text *text, const Blueprint *kernel, int pass) {
    const KernelCode *code = kernel->code;
    bool gpu = code_is_for_gpu(code);
    Assembly assembly = {.kernel = kernel, .code = code, .pass = pass};
    fill_level(&assembly, LEVEL_ROW);
    fill_columns(&assembly);
    if (pass == code->fold_passes) {
        blocks_write(text, gpu ? "gpu_last_pass" : "cpu_last_pass", 0, &assembly.choices);
        return;
    }
    Emitter start = emitter_for(&assembly, "fold_start", FILLING_WHOLE);
    emit_totals_start(&start);
    Emitter end = emitter_for(&assembly, "fold_end", FILLING_WHOLE);
    emit_fold_end(&end);
    choose(&assembly, "merge_term", gpu ? "gpu_merge" : "cpu_merge_in_turn");
    /* Idle items repeat a row, so that a user's function never meets the total of no terms. */
    if (gpu && kernel->function_count > 0)
        text_append(choices_text(&assembly.choices, "if_folding"), "if (true)\n");
    emit_fold_values(&(Emitter){kernel, code, text, FILLING_WHOLE, pass});
    blocks_write(text, gpu ? "gpu_fold" : "cpu_fold", 0, &assembly.choices);
}

static void fill_passes(Assembly *assembly) {
    const KernelCode *code = assembly->code;
    Text *before = choices_text(&assembly->choices, "before_tiles");
    for (int pass = 0; pass < code->fold_passes; pass++)
        emit_local_totals(&(Emitter){assembly->kernel, code, before, FILLING_WHOLE, pass});
    for (int k = 0; k < code->count; k++)
        if (code->instructions[k].kept)
            text_format(before, "%s kept%d[%d * LANES] __attribute__((aligned(64)));\n",
                        dtypes[code->instructions[k].dtype].cl_value, k, MAX_FOLDED_VECTORS);
    choose(assembly, "tile", "plain_tile");
    choose(assembly, "tile_loops", code_is_for_gpu(code) ? "gpu_rows" : "cpu_rows");
    for (int pass = 0; pass <= code->fold_passes; pass++)
        write_pass(choices_text(&assembly->choices, "passes"), assembly->kernel, pass);
}

static void fill_holes(Assembly *assembly) {
    const KernelCode *code = assembly->code;
    fill_tiling(assembly);
    choose(assembly, "for_tiles", code->action == ACTION_ADD_OWNED ? "all_tiles" : "shared_tiles");
    if (code->is_product) {
        fill_product(&assembly->choices, assembly->kernel);
        return;
    }
    fill_level(assembly, LEVEL_KERNEL);
    if (code->fold_passes) {
        fill_passes(assembly);
        return;
    }
    fill_level(assembly, LEVEL_ROW);
    fill_level(assembly, LEVEL_DEPTH);
    if (code->action == ACTION_REDUCE)
        fill_reduction(assembly);
    else
        fill_map(assembly);
}

/* Intel's compiler would rather spill a little than give each of 16 items twice the registers. */
static void ask_for_registers(Text *source, const KernelCode *code) {
    enum { MOST_ACCESSES = 16, MOST_TOTALS = 2 };
    int accesses = 0;
    bool doubles = false;
    for (int k = 1; k < code->count; k++) {
        const Instruction *instruction = &code->instructions[k];
        accesses += instruction_uses_memory(instruction);
        doubles |= instruction->kind == VALUE_APPLY && dtype_needs_fp64(instruction->dtype);
    }
    bool crowded = accesses > MOST_ACCESSES || kernel_stream_count(code) > MOST_TOTALS ||
                   (doubles && code->costly);
    if (code_is_for_gpu(code) && crowded)
        text_append(source,
                    "\n#if defined(cl_intel_required_subgroup_size) && !defined(__x86_64__)\n"
                    "__attribute__((intel_reqd_sub_group_size(16)))\n#endif");
}

/* Each storage is passed once, so no two pointers alias. */
static void emit_signature(Text *source, const KernelCode *code) {
    ask_for_registers(source, code);
    text_append(source, "\nkernel void run(");
    for (int k = 0; k < code->buffer_count; k++)
        text_format(source, "global %suchar *restrict b%d,%s", is_written(code, k) ? "" : "const ",
                    k, k % 2 ? "\n                " : " ");
    text_append(source,
                code->words_in_buffer ? "global const uint *restrict words" : "Words words");
    text_append(source, ") {\n");
}

static void emit_step_signature(Text *source, const KernelCode *code) {
    text_append(source, "\nstatic void run_step(");
    for (int k = 0; k < code->buffer_count; k++)
        text_format(source, "global uchar *b%d, ", k);
    text_append(source, "global const uint *words, global const uint *varying) {\n");
}

static const char *write_function(const Blueprint *kernel, const char *word_macro) {
    Text source = {0};
    Assembly assembly = {.kernel = kernel, .code = kernel->code};
    emit_prelude(&(Emitter){kernel, kernel->code, &source, FILLING_WHOLE, 0}, word_macro);
    (word_macro ? emit_step_signature : emit_signature)(&source, kernel->code);
    fill_holes(&assembly);
    blocks_write(&source, "kernel", 4, &assembly.choices);
    text_append(&source, "}\n");
    return text_string(&source);
}

const char *kernel_source(const Blueprint *kernel) {
    return write_function(kernel, NULL);
}

const char *step_source(const Blueprint *kernel, const char *word_macro) {
    return write_function(kernel, word_macro);
}
