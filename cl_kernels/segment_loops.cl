/* The loop nests of reductions over segments, in blocks like those of loops.cl, which
 * lib/codegen/segments.c chooses among.
 *
 * A part is what one result covers: a segment, or a piece. Its terms are from `begin` to `end`. An
 * item has `vectors` totals for it, which a piece keeps from `slot` on. `count` items share the
 * part, and `place` tells them apart. */

// The blocks are fragments, and their lines are copied as they stand.
// clang-format off

/* The first k for which bounds[k] + weight * k reaches `target`. Even where the bounds are not in
 * order, a greater target never gives a lesser k. */
// @block segment_functions
static Index first_to_reach(global const Bound *bounds, Index count, Index weight, Index target) {
    Index low = 0, high = count;
    while (low < high) {
        const Index middle = low + (high - low) / 2;
        if ((Index)bounds[middle] + weight * middle < target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
#define SEGMENT_END(k) \
    max((k) + 1 < bound_count ? (Index)bounds[(k) + 1] : axis_length, (Index)bounds[k] + least)
#define FOR_VECTORS for (int j = 0; j < vectors; j++)

// @block merge_runs
#define ADD_RUN(sum, run) sum[0] = merge(sum[0], run);

/* Runs are short, and their sum keeps its rounding error, so a segment may have any length. */
// @block add_runs
// @add_compensated
#define ADD_RUN(sum, run)                                 \
    {                                                     \
        Number bin[2] = {NUMBER(sum[0]), NUMBER(sum[1])}; \
        ADD_COMPENSATED(Number, bin, NUMBER(run))         \
        NUMBER(sum[0]) = bin[0];                          \
        NUMBER(sum[1]) = bin[1];                          \
    }

// @block find_segment
const Index begin = bounds[part], end = SEGMENT_END(part);

/* A piece that no segment is seen to hold is left empty. Where segments overlap, one may still hold
 * it, and then reads its terms. */
// @block find_piece
const Index begin = part << piece_bits, piece_end = (part + 1) << piece_bits;
const Index owner = first_to_reach(bounds, bound_count, 0, begin + 1) - 1;
const Index end = owner >= 0 && SEGMENT_END(owner) >= piece_end ? piece_end : begin;

/* Leaves the totals in `runs`. Most parts are a single run. */
// @block reduce_part
Total runs[VECTORS], sums[VECTORS][2];
for (Index at = begin;;) {
    Index stop = end - at <= run_length ? end : (at | (run_length - 1)) + 1;
    FOR_VECTORS runs[j] = identity;
    // @stored_run
    {
        // @run
    }
    if (at == begin && stop == end)
        break;
    if (at == begin)
        FOR_VECTORS sums[j][0] = sums[j][1] = identity;
    FOR_VECTORS ADD_RUN(sums[j], runs[j])
    if ((at = stop) == end) {
        FOR_VECTORS runs[j] = sums[j][0];
        break;
    }
}

// @block take_piece
const Index piece = at >> piece_bits;
if (end >> piece_bits > piece && at == piece << piece_bits && marks[piece]) {
    stop = (piece + 1) << piece_bits;
    if ((piece & (count - 1)) == place)
        FOR_VECTORS runs[j] = pieces[piece * slots + slot + j];
} else

// @block merge_in_only_run
runs[0] = absorb(runs[0], term);

// @block write_piece
if (slot == 0)
    marks[part] = end > begin;
FOR_VECTORS pieces[part * slots + slot + j] = runs[j];

// @block write_segment
const Total total = merge_lanes(runs[0]);
// @write_total

// @block write_segment_across
FOR_VECTORS {
    const Index column = own_column + j * LANES;
    const int n = min(end_column - column, (Index)LANES);
    const Total total = runs[j];
    // @write_total
}

/* ---- CPU ---- */

// @block cpu_segments
const int count = 1, place = 0;
const Index own_column = first_column;
// @count_vectors
// @find_parts
for (Index row = first_row; row < end_row; row++) {
    // @row_code
    const Index slot = row * row_slots + own_column / LANES;
    for (Index part = first_part; part < end_part; part++) {
        // @find_part
        // @reduce_part
        // @write_part
    }
}

// @block one_vector
const int vectors = 1;

// @block vectors_of_tile
const int vectors = (end_column - first_column + LANES - 1) / LANES;

// @block share_of_pieces
const Index first_part = first_depth, end_part = end_depth;

// @block share_of_segments
const Index first_part = first_to_reach(bounds, parts, 1, first_depth);
const Index end_part = first_to_reach(bounds, parts, 1, end_depth);

// @block cpu_run_along
const Index first_column = at, end_column = stop;
// @columns

// @block cpu_run_across
for (Index depth = at; depth < stop; depth++) {
    // @depth_code
    Total *next = runs;
    // @columns
}

/* ---- GPU: the rows of a tile count each part of each row ---- */

// @block gpu_segments_along
const int count = width, place = x, apart = 1, vectors = 1;
for (Index top = first_row; top < end_row; top += height) {
    const bool active = top + y < end_row;
    const Index task = active ? top + y : top, row = task / parts, part = task % parts;
    const Index slot = row;
    // @row_code
    // @find_part
    // @reduce_part
    Total total = runs[0];
    // @gpu_tree
    if (active && x == 0) {
        runs[0] = total;
        // @write_part
    }
}

// @block gpu_run_along
for (Index column = at + x; column < stop; column += width) {
    // @body
}

// @block gpu_segments_across
const int count = 1, place = 0, vectors = 1;
for (Index task = first_row + y; task < end_row; task += height) {
    const Index row = task / parts, part = task % parts;
    // @row_code
    // @find_part
    for (Index own_column = first_column + x; own_column < end_column; own_column += width) {
        const Index slot = row * row_slots + own_column;
        // @reduce_part
        // @write_part
    }
}

// @block gpu_run_across
const Index column = own_column;
for (Index depth = at; depth < stop; depth++) {
    // @depth_code
    // @body
}
