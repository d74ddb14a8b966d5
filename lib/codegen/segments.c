/* Fills the blocks of cl_kernels/segment_loops.cl. */
#include "codegen/segments.h"

void define_segments(Text *text, const KernelCode *code) {
    int k = next_output(code, 0);
    FunctionUse use = total_function_use(code, k);
    bool many_vectors = !code_is_for_gpu(code) && !code->reduces_columns;
    text_format(text, "typedef %s Bound;\n#define VECTORS %d\n", code->wide_bounds ? "long" : "int",
                many_vectors ? SEGMENT_VECTORS : 1);
    blocks_write(text, "segment_functions", 0, NULL);
    if (use.op != OP_ADD || dtypes[use.result].kind < KIND_FLOAT) {
        blocks_write(text, "merge_runs", 0, NULL);
        return;
    }
    text_format(text, "typedef %s Number;\n#define NUMBER(total) (total).m%d\n",
                value_type(code, use.result).text, k);
    blocks_write(text, "add_runs", 0, NULL);
}

static void fill_words(Text *text, const KernelCode *code) {
    static const char *const names[SEGMENT_FIELD_COUNT] = {
        [SEGMENT_PARTS] = "parts",
        [SEGMENT_BOUNDS] = "bound_count",
        [SEGMENT_FIRST_BOUND] = "first_bound",
        [SEGMENT_LENGTH] = "axis_length",
        [SEGMENT_LEAST] = "least",
        [SEGMENT_PIECE_BITS] = "piece_bits",
        [SEGMENT_RUN] = "run_length",
        [SEGMENT_ROW_SLOTS] = "row_slots",
        [SEGMENT_SLOTS] = "slots",
    };
    for (int field = 0; field < SEGMENT_FIELD_COUNT; field++)
        text_format(text, "const Index %s = INDEX_WORD(%d);\n", names[field],
                    code->segment_word + (code->wide ? 2 * field : field));
    text_format(text, "global const Bound *bounds = (global const Bound *)b%d + first_bound;\n",
                BUFFER_OF_BOUNDS);
    if (code->segments != SEGMENTS_ALONE)
        text_format(text,
                    "global Total *pieces = (global Total *)b%d;\n"
                    "global uchar *marks = (global uchar *)b%d;\n",
                    BUFFER_OF_PIECES, BUFFER_OF_MARKS);
}

void fill_segments(Choices *choices, const KernelCode *code) {
    bool gpu = code_is_for_gpu(code), along = code->reduces_columns;
    bool of_pieces = code->segments == SEGMENTS_PIECES;
    fill_words(choices_text(choices, "before_tiles"), code);
    choices_block(choices, "tile", gpu ? "plain_tile" : "deep_tile");
    choices_block(choices, "find_part", of_pieces ? "find_piece" : "find_segment");
    choices_block(choices, "find_parts", of_pieces ? "share_of_pieces" : "share_of_segments");
    choices_block(choices, "write_part",
                  of_pieces ? "write_piece"
                  : along   ? "write_segment"
                            : "write_segment_across");
    if (code->segments == SEGMENTS_FROM_PIECES)
        choices_block(choices, "stored_run", "take_piece");
    if (gpu) {
        choices_block(choices, "tile_loops", along ? "gpu_segments_along" : "gpu_segments_across");
        choices_block(choices, "run", along ? "gpu_run_along" : "gpu_run_across");
    } else {
        choices_block(choices, "tile_loops", "cpu_segments");
        choices_block(choices, "count_vectors", along ? "one_vector" : "vectors_of_tile");
        choices_block(choices, "run", along ? "cpu_run_along" : "cpu_run_across");
    }
    choices_block(choices, "merge_term", gpu || along ? "merge_in_only_run" : "cpu_across_merge");
}
