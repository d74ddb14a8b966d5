/* The loops of a matrix product, in blocks like those of loops.cl. lib/codegen/product.c defines
 * Number, MULTIPLY_ADD and the sizes, and fills in the three bodies.
 *
 * A tile of the result is summed in steps along the inner axis. For each step, a block of each
 * operand is computed and packed in the order that the multiplication reads it. A body covers
 * [outer_start, outer_end) by [inner_start, inner_end), and gets or puts its values with a macro.
 */

// The blocks are fragments, and their lines are copied as they stand.
// clang-format off

// @block product_tile
const Index row = tile / span, place = tile % span;
const Index first_row = place / column_tiles * tile_rows;
const Index first_column = place % column_tiles * tile_columns;
const Index end_row = first_row + min(tile_rows, rows - first_row);
const Index end_column = first_column + min(tile_columns, columns - first_column);

/* ---- CPU: one item packs, and keeps ROWS by two vectors of sums in registers ---- */

/* The left block is row-major. The right is in panels of two vectors' width, each row-major. A row
 * of a block is padded, so that those below it fall in other sets of the cache. */
// @block cpu_product_functions
#define PANEL (2 * WIDTH)
#define LEFT_AT(i, k) ((i) * (STEP + 16) + (k))
#define RIGHT_AT(k, j) ((j) / PANEL * (STEP * PANEL) + (k) * PANEL + (j) % PANEL)
#define SUM_AT(i, j) ((i) * (MOST_COLUMNS + 16) + (j))
#define FOR_ROWS _Pragma("unroll") for (int i = 0; i < ROWS; i++)
static void multiply_panel(const Number *left, const Numbers *right, Number *sums, int steps,
                           bool is_first) {
    Numbers low[ROWS], high[ROWS];
    FOR_ROWS low[i] = high[i] = (Numbers)0;
    _Pragma("unroll 4") for (int k = 0; k < steps; k++) {
        const Numbers right_low = right[2 * k], right_high = right[2 * k + 1];
        FOR_ROWS {
            const Numbers factor = (Numbers)left[LEFT_AT(i, k)];
            low[i] = MULTIPLY_ADD(factor, right_low, low[i]);
            high[i] = MULTIPLY_ADD(factor, right_high, high[i]);
        }
    }
    FOR_ROWS {
        Numbers *at = (Numbers *)(sums + SUM_AT(i, 0));
        at[0] = is_first ? low[i] : at[0] + low[i];
        at[1] = is_first ? high[i] : at[1] + high[i];
    }
}

// @block cpu_product_memory
Number left[LEFT_AT(MOST_ROWS, 0)] __attribute__((aligned(128)));
Number right[STEP * MOST_COLUMNS] __attribute__((aligned(128)));
Number sums[SUM_AT(MOST_ROWS, 0)] __attribute__((aligned(128)));

/* What lies past the tile's edge is multiplied too, and could be slow if it were subnormal. */
// @block cpu_product
const int height = end_row - first_row, breadth = end_column - first_column;
const int first_steps = min(depths, (Index)STEP);
for (int i = height; i % ROWS != 0; i++)
    for (int k = 0; k < first_steps; k++)
        left[LEFT_AT(i, k)] = 0;
for (int k = 0; breadth % PANEL != 0 && k < 2 * first_steps; k++)
    ((Numbers *)(right + RIGHT_AT(0, breadth / PANEL * PANEL)))[k] = (Numbers)0;
for (Index start = 0; start < depths; start += STEP) {
    const Index end = min(start + STEP, depths);
    // @left_phase
    // @right_phase
    for (int j = 0; j < breadth; j += PANEL)
        for (int i = 0; i < height; i += ROWS)
            multiply_panel(left + LEFT_AT(i, 0), (const Numbers *)(right + RIGHT_AT(0, j)),
                           sums + SUM_AT(i, j), end - start, start == 0);
}
const Index top = first_row, bottom = end_row, side = first_column, far_side = end_column;
// @result_phase

// @block cpu_phase
// @kernel_code
// @row_code
for (Index depth = outer_start; depth < outer_end; depth++) {
    // @depth_code
    for (Index column = inner_start; column < inner_end; column += LANES) {
        const int n = min(inner_end - column, (Index)LANES);
        const uint outer = depth - outer_start, inner = column - inner_start;
        // @any_body
    }
}

/* ---- GPU: a group packs into local memory, and each item keeps 4 by 4 sums ---- */

// @block gpu_product_functions
#define LEFT_AT(i, k) ((k) * PITCH + (i))
#define RIGHT_AT(k, j) ((k) * PITCH + (j))
#define SUM_AT(i, j) ((i) * PITCH + (j))
#define FOR_SUMS \
    _Pragma("unroll") for (int i = 0; i < 4; i++) _Pragma("unroll") for (int j = 0; j < 4; j++)

/* An item's rows and its columns are neighbours, so each four are read by one aligned load. */
// @block gpu_product_memory
local Number left[STEP * PITCH] __attribute__((aligned(16)));
local Number right[STEP * PITCH] __attribute__((aligned(16)));
local Number *const sums = left;

/* A group of fewer than 256 items takes the tile in several parts. The sums leave through local
 * memory, a quarter at a time, so that one copy of the last body serves them all. */
// @block gpu_product
const Index tile_top = first_row, tile_bottom = end_row;
const Index tile_side = first_column, tile_far_side = end_column;
for (Index first_row = tile_top; first_row < tile_bottom; first_row += 4 * height)
for (Index first_column = tile_side; first_column < tile_far_side; first_column += 4 * width) {
    const Index end_row = min(first_row + 4 * height, tile_bottom);
    const Index end_column = min(first_column + 4 * width, tile_far_side);
    Number totals[4][4], partial[4][4];
    FOR_SUMS totals[i][j] = partial[i][j] = 0;
    for (Index start = 0; start < depths; start += STEP) {
        const Index end = min(start + STEP, depths);
        barrier(CLK_LOCAL_MEM_FENCE);
        // @left_phase
        // @right_phase
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < end - start; k++)
            FOR_SUMS partial[i][j] = MULTIPLY_ADD(left[LEFT_AT(4 * y + i, k)],
                                                  right[RIGHT_AT(k, 4 * x + j)], partial[i][j]);
        if (end % LONGEST_RUN == 0 || end == depths)
            FOR_SUMS totals[i][j] += partial[i][j], partial[i][j] = 0;
    }
    for (int quarter = 0; quarter < 4; quarter++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_SUMS {
            const int place = 4 * y + i - quarter * height;
            if (place >= 0 && place < height)
                sums[SUM_AT(place, 4 * x + j)] = totals[i][j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        const Index top = first_row + quarter * height, bottom = min(top + height, end_row);
        const Index side = first_column, far_side = end_column;
        // @result_phase
    }
}

// @block gpu_phase
// @kernel_code
// @row_code
for (Index depth = outer_start + y; depth < outer_end; depth += height) {
    // @depth_code
    for (Index column = inner_start + x; column < inner_end; column += width) {
        const uint outer = depth - outer_start, inner = column - inner_start;
        // @any_body
    }
}
