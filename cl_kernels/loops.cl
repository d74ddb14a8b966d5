/* The loop nests of generated kernels, in blocks. lib/codegen/source.c chooses among the blocks,
 * and replaces each line `// @name` by another block or by generated code.
 *
 * `row_code`, `depth_code` and the bodies hold the instructions of each level. A body works on `n`
 * columns from `column`: `whole_body` knows that n is LANES, and `part_body` that it is less. */

// The blocks are fragments, and their lines are copied as they stand.
// clang-format off

// @block kernel
// @tiling
// @kernel_code
// @before_tiles
// @for_tiles
    // @tile
    // @tile_loops
}
// @after_tiles

// @block shared_tiles
for (Index tile = get_group_id(0); tile < tiles; tile += get_num_groups(0)) {

/* A group has one item. llvmpipe can fault on loads that are the same for all items, so these must
 * seem to differ. */
// @block all_tiles
const Index first_owned = first + (Index)get_group_id(0) * span;
for (Index tile = get_local_id(0); tile < tiles; tile++) {

// @block tile_columns
const Index band = tile / column_tiles, column_tile = tile % column_tiles;
const Index first_column = column_tile * tile_columns;
const Index end_column = first_column + min(tile_columns, columns - first_column);

// @block plain_tile
// @tile_columns
const Index first_row = band * tile_rows;
const Index end_row = first_row + min(tile_rows, rows - first_row);

// @block staged_tile
// @tile_columns
const Index period_tiles = (row_period + tile_rows - 1) / tile_rows;
const Index row_in_period = band % period_tiles * tile_rows;
const Index first_row = band / period_tiles * row_period + row_in_period;
const Index end_row = first_row + min(tile_rows, row_period - row_in_period);

// @block deep_tile
// @tile_columns
const Index depth_tile = band % depth_tiles, first_depth = depth_tile * tile_depth;
const Index end_depth = first_depth + min(tile_depth, depths - first_depth);
const Index first_row = band / depth_tiles * tile_rows;
const Index end_row = first_row + min(tile_rows, rows - first_row);

/* ---- CPU: one item works through the tile ---- */

// @block cpu_scalar_columns
for (Index column = first_column; column < end_column; column++) {
    // @whole_body
}

// @block cpu_columns
// @head
for (Index column = first_column;; n = end_column - column) {
    if (n > 0) {
        // @part_body
        column += n;
    }
    for (; column <= end_column - LANES; column += LANES) {
        // @whole_body
    }
    if (column == end_column)
        break;
}

/* Where no output is read, computing an element twice is harmless. A whole vector that overlaps its
 * neighbour is then much quicker than a part of one. */
// @block cpu_overlapping_columns
// @head
const Index last_vector = end_column - LANES;
if (last_vector < first_column) {
    const Index column = first_column;
    n = end_column - column;
    // @part_body
} else {
    for (Index column = first_column;; column = min(column + (n ? n : LANES), last_vector), n = 0) {
        // @whole_body
        if (column == last_vector)
            break;
    }
}

// @block cpu_costly_columns
// @head
for (Index column = first_column; column < end_column; column += n, n = 0) {
    n = n ? n : min(end_column - column, (Index)LANES);
    // @any_body
}

// @block no_head
int n = 0;

// @block aligning_head
// @lead
int n = end_column - first_column < 8 * LANES ? 0 : (LANES - lead) % LANES;

// @block cpu_map
// @stage
for (Index row = first_row; row < end_row; row++) {
    // @row_code
    // @columns
}

// @block cpu_deep_map
for (Index row = first_row; row < end_row; row++) {
    // @row_code
    for (Index depth = first_depth; depth < end_depth; depth++) {
        // @depth_code
        // @columns
    }
}

/* Several totals take turns, so that each merge need not wait for the one before it. */
// @block cpu_turns
#define FOR_TURNS(first) _Pragma("unroll") for (int turn = first; turn < TURNS; turn++)
Total turns[TURNS], total = identity;
FOR_TURNS(0) turns[turn] = identity;

// @block cpu_merge_in_turn
Total latest = absorb(turns[0], term);
FOR_TURNS(1) turns[turn - 1] = turns[turn];
turns[TURNS - 1] = latest;

// @block cpu_end_of_run
FOR_TURNS(1) turns[0] = merge(turns[0], turns[turn]);
total = merge(total, turns[0]);

// @block cpu_rows
for (Index row = first_row; row < end_row; row++) {
    // @passes
}

// @block cpu_fold
// @row_code
{
    // @fold_start
    // @cpu_turns
    // @columns
    // @cpu_end_of_run
    total = merge_lanes(total);
    // @fold_end
}

// @block cpu_last_pass
// @row_code
// @columns

// @block cpu_along
const Index part = depth_tile * column_tiles + column_tile;
for (Index row = first_row; row < end_row; row++) {
    // @row_code
    // @cpu_turns
    int steps = 0;
    for (Index depth = first_depth; depth < end_depth; depth++) {
        // @depth_code
        // @columns
    }
    // @cpu_end_of_run
    total = merge_lanes(total);
    // @write_total
}

/* Short runs keep the rounding error of a long sum small. */
// @block cpu_along_merge
// @cpu_merge_in_turn
if (++steps == LONGEST_RUN) {
    // @cpu_end_of_run
    FOR_TURNS(0) turns[turn] = identity;
    steps = 0;
}

// @block cpu_across
const Index part = depth_tile;
const int vectors = (end_column - first_column + LANES - 1) / LANES;
for (Index row = first_row; row < end_row; row++) {
    // @row_code
    Total totals[ACCUMULATORS];
    for (int j = 0; j < vectors; j++)
        totals[j] = identity;
    for (Index depth = first_depth; depth < end_depth; depth++) {
        // @depth_code
        Total *next = totals;
        // @columns
    }
    for (int j = 0; j < vectors; j++) {
        const Index column = first_column + j * LANES;
        const int n = min(end_column - column, (Index)LANES);
        Total total = totals[j];
        // @write_total
    }
}

// @block cpu_across_merge
*next = absorb(*next, term);
next++;

/* For sums over all pairs: a vector of columns and its totals stay in registers. */
// @block cpu_down
const Index part = depth_tile;
for (Index row = first_row; row < end_row; row++) {
    // @row_code
    for (Index column = first_column; column < end_column; column += LANES) {
        const int n = min(end_column - column, (Index)LANES);
        // @steady_body
        Total total = identity;
        for (Index start = first_depth; start < end_depth; start += LONGEST_RUN) {
            Total partial = identity;
            for (Index depth = start; depth < min(start + LONGEST_RUN, end_depth); depth++) {
                // @depth_code
                // @changing_body
                // @merge_in_run
            }
            total = merge(total, partial);
        }
        // @write_total
    }
}

// @block merge_in_run
partial = absorb(partial, term);

/* ---- GPU: item (x, y) is in column x and row y of a group that is `width` by `height` ---- */

// @block gpu_items
const int item = ITEM, items = get_local_size(0);
const int width_bits = min((int)shift, 31 - clz(items));
const int width = 1 << width_bits, height = items >> width_bits;
const int x = item & (width - 1), y = item >> width_bits;

// @block gpu_columns
for (Index column = first_column + x * LANES; column < end_column; column += width * LANES) {
    const int n = min(end_column - column, (Index)LANES);
    // @body
}

// @block gpu_aligning_columns
// @lead
for (Index at = first_column - lead + x * LANES; at < end_column; at += width * LANES) {
    const Index column = max(at, first_column);
    const int n = min(at + LANES, end_column) - column;
    // @body
}

// @block both_bodies
if (n == LANES) {
    // @whole_body
} else {
    // @part_body
}

// @block gpu_map
// @stage
for (Index row = first_row + y; row < end_row; row += height) {
    // @row_code
    // @columns
}

// @block gpu_stage
barrier(CLK_LOCAL_MEM_FENCE);
// @stage_code
barrier(CLK_LOCAL_MEM_FENCE);

/* Merges `count` totals that lie `apart` items from each other into the one whose `place` is 0. */
// @block gpu_tree
totals[item] = total;
for (int reach = count / 2; reach > 0; reach /= 2) {
    SYNC_AMONG(2 * reach * apart);
    if (place < reach)
        totals[item] = total = merge(total, totals[item + reach * apart]);
}
barrier(CLK_LOCAL_MEM_FENCE);

// @block gpu_rows
const int count = width, place = x, apart = 1;
for (Index top = first_row; top < end_row; top += height) {
    const bool active = top + y < end_row;
    const Index row = active ? top + y : top;
    // @passes
}

// @block gpu_fold
// @row_code
{
    // @fold_start
    Total total = identity;
    // @if_folding
    {
        // @columns
    }
    // @gpu_tree
    total = merge_lanes(totals[item - x]);
    barrier(CLK_LOCAL_MEM_FENCE);
    // @fold_end
}

// @block if_folding
if (active)

// @block gpu_last_pass
// @row_code
if (active) {
    // @columns
}

// @block gpu_along
const Index part = depth_tile * column_tiles + column_tile;
const int count = width, place = x, apart = 1;
for (Index top = first_row; top < end_row; top += height) {
    const bool active = top + y < end_row;
    const Index row = active ? top + y : top;
    // @row_code
    Total total = identity;
    for (Index depth = first_depth; active && depth < end_depth; depth++) {
        // @depth_code
        // @columns
    }
    // @gpu_tree
    if (active && x == 0) {
        total = merge_lanes(total);
        // @write_total
    }
}

/* The items of one column share the depth of a single row, or else take a row each. */
// @block gpu_across
const Index part = depth_tile;
const int count = tile_rows == 1 ? height : 1, place = y & (count - 1), apart = width;
const int own_row = tile_rows == 1 ? 0 : y, group_rows = tile_rows == 1 ? 1 : height;
for (Index top = first_row; top < end_row; top += group_rows) {
    for (Index left = first_column; left < end_column; left += width * LANES) {
        const Index column = left + x * LANES;
        const bool active = top + own_row < end_row && column < end_column;
        const Index row = active ? top + own_row : top;
        const int n = min(end_column - column, (Index)LANES);
        // @row_code
        Total total = identity;
        for (Index depth = first_depth + place; active && depth < end_depth;) {
            Total partial = identity;
            for (const Index end = min(depth + LONGEST_RUN * count, end_depth); depth < end; depth += count) {
                // @depth_code
                // @body
            }
            total = merge(total, partial);
        }
        // @gpu_tree
        if (active && place == 0) {
            // @write_total
        }
    }
}

// @block gpu_merge
total = absorb(total, term);

// @block clear_bins
for (int bin = item; bin < span; bin += items)
    bins[bin] = 0;
barrier(CLK_LOCAL_MEM_FENCE);

// @block flush_bins
barrier(CLK_LOCAL_MEM_FENCE);
for (int bin = item; bin < span; bin += items) {
    // @flush_bin
}
