/* Running sums, or with PRODUCT running products, along the middle axis of (outer, length, inner).
 *
 * A line may be cut into chunks. A first launch then writes only the chunks' totals, with the shape
 * (outer, chunks, inner), and their scan comes back as the `carries` of a second. Integers arrive
 * as unsigned, so that they wrap. */

typedef struct {
    long in_first, out_first;
    long outer, length, inner;
    long chunks, chunk_length;
    long bundle; /* the neighbouring lines that one task takes */
    long totals;
} Parameters;

#if defined(PRODUCT)
#define IDENTITY ((T)1)
#elif defined(FLOAT) || defined(COMPLEX)
#define IDENTITY (-(T)0)
#define ROUNDED_SUM
#else
#define IDENTITY ((T)0)
#endif

T combine(T a, T b) {
#if defined(PRODUCT) && defined(COMPLEX)
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#elif defined(PRODUCT)
    return (T)(1u * a * b); /* a short would be promoted to int, which may not overflow */
#elif defined(BOOL)
    return a | b;
#else
    return (T)(a + b);
#endif
}

/* A serial scan holds its value as a carry and a recent part. Float sums move the recent part into
 * the carry after each BLOCK elements, so that small terms are not lost against a large total. */
#define BLOCK 1024
#ifdef ROUNDED_SUM
#define FIRST_RECENT(carry) IDENTITY
#define VALUE(carry, recent) combine(carry, recent)
#else
#define FIRST_RECENT(carry) (carry)
#define VALUE(carry, recent) (recent)
#endif

T advance(T recent, T element, long position) {
#if defined(PRODUCT) && defined(COMPLEX)
    /* Multiplying by 1 + 0i would turn an infinity into NaN. */
    if (position == 0)
        return element;
#endif
    return combine(recent, element);
}

#ifdef SCAN_ROWS
#define LANES 16

T total_of(global const T *row, long start, long end) {
    T total = IDENTITY;
    for (; start + BLOCK * LANES <= end; start += BLOCK * LANES) {
        T lanes[LANES];
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] = IDENTITY;
        for (int i = 0; i < BLOCK * LANES; i += LANES)
#pragma unroll
            for (int lane = 0; lane < LANES; lane++)
                lanes[lane] = combine(lanes[lane], row[start + i + lane]);
        for (int lane = 0; lane < LANES; lane++)
            total = combine(total, lanes[lane]);
    }
    while (start < end) {
        T recent = IDENTITY;
        for (long stop = min(start + BLOCK, end); start < stop; start++)
            recent = combine(recent, row[start]);
        total = combine(total, recent);
    }
    return total;
}

void scan_row(global const T *restrict in, global T *restrict out, long i, long end, T carry) {
    while (i < end) {
        T recent = FIRST_RECENT(carry);
        for (long stop = min(i + BLOCK, end); i < stop; i++) {
            recent = advance(recent, in[i], i);
            out[i] = VALUE(carry, recent);
        }
        carry = VALUE(carry, recent);
    }
}

/* Contiguous lines on a CPU. */
kernel void run(global const T *in, global const T *carries, global T *out, Parameters p) {
    in += p.in_first;
    out += p.out_first;
    FOR_EACH(task, p.outer * p.chunks) {
        long row = p.chunks > 1 ? task / p.chunks : task;
        long start = (task - row * p.chunks) * p.chunk_length;
        long end = min(start + p.chunk_length, p.length);
        if (p.totals)
            out[task] = total_of(in + row * p.length, start, end);
        else
            scan_row(in + row * p.length, out + row * p.length, start, end,
                     start ? carries[task - 1] : IDENTITY);
    }
}
#endif

#ifdef SCAN_COLUMNS
#ifdef GPU
#define WIDTH 1
#else
#define WIDTH TILE
#endif

/* Strided lines: an item walks down a bundle of them, which on a GPU is a single line. */
kernel void run(global const T *in, global const T *carries, global T *restrict out, Parameters p) {
    long bundles = divide_up(p.inner, p.bundle);
    in += p.in_first;
    out += p.out_first;
    FOR_EACH(task, p.outer * p.chunks * bundles) {
        long part = task / bundles, column = (task - part * bundles) * p.bundle;
        long outer = part / p.chunks, i = (part - outer * p.chunks) * p.chunk_length;
        long end = min(i + p.chunk_length, p.length);
        int width = WIDTH == 1 ? 1 : (int)min(p.bundle, p.inner - column);
        T carry[WIDTH], recent[WIDTH];
        for (int k = 0; k < width; k++)
            carry[k] = i && !p.totals ? carries[(part - 1) * p.inner + column + k] : IDENTITY;
        while (i < end) {
            for (int k = 0; k < width; k++)
                recent[k] = FIRST_RECENT(carry[k]);
            for (long stop = min(i + BLOCK, end); i < stop; i++) {
                long place = (outer * p.length + i) * p.inner + column;
                for (int k = 0; k < width; k++) {
                    recent[k] = advance(recent[k], in[place + k], i);
                    if (!p.totals)
                        out[place + k] = VALUE(carry[k], recent[k]);
                }
            }
            for (int k = 0; k < width; k++)
                carry[k] = VALUE(carry[k], recent[k]);
        }
        for (int k = 0; p.totals && k < width; k++)
            out[part * p.inner + column + k] = carry[k];
    }
}
#endif

#ifdef SCAN_TILES
/* An item's elements in a tile. An odd number spreads the items over the banks of local memory. */
#define SLICE 5

/* Scans a slice in place, starting afresh at each row. `depth` is the place of its first element in
 * that row. Returns how many elements of its last row lie in or before the slice. */
long scan_slice(local T *slice, long depth, long length) {
    for (int k = 0; k < SLICE; k++, depth++) {
        depth = depth == length ? 0 : depth;
        if (k > 0 && depth > 0)
            slice[k] = combine(slice[k - 1], slice[k]);
    }
    return depth;
}

/* Scans the rows in a tile, whose first element is `start` into them and follows `carry`. */
void scan_tile(local T *tile, local T *partial, long start, long length, T carry) {
    int item = get_local_id(0);
    local T *slice = tile + item * SLICE;
    long depth = (start + item * SLICE) % length;
    long reach = scan_slice(slice, depth, length);
    T own = slice[SLICE - 1];
    partial[item] = own;
    SYNC();
    for (int step = 1; step < (int)get_local_size(0); step *= 2) {
        if (item >= step && reach > step * SLICE)
            own = combine(partial[item - step], own);
        SYNC();
        partial[item] = own;
        SYNC();
    }
    T before = item > 0 && depth > 0 ? partial[item - 1] : IDENTITY;
    if (depth >= item * SLICE)
        before = combine(carry, before);
    for (int k = 0; k < SLICE && depth + k < length; k++)
        slice[k] = combine(before, slice[k]);
    SYNC();
}

/* Contiguous lines on a GPU: a group takes a bundle of whole rows, or one chunk of a row. */
kernel void run(global const T *in, global const T *carries, global T *out, Parameters p) {
    local T tile[GROUP * SLICE], partial[GROUP];
    int size = get_local_size(0) * SLICE;
    long task = get_group_id(0);
    long row = task / p.chunks * p.bundle, start = task % p.chunks * p.chunk_length;
    long count = min(p.bundle, p.outer - row) * min(p.chunk_length, p.length - start);
    long first = row * p.length + start;
    T carry = start && !p.totals ? carries[task - 1] : IDENTITY;
    for (long done = 0; done < count; done += size) {
        int filled = (int)min((long)size, count - done);
        FOR_EACH_ITEM(k, size) {
            tile[k] = k < filled ? in[p.in_first + first + done + k] : IDENTITY;
        }
        SYNC();
        scan_tile(tile, partial, done, p.length, done && done % p.length == 0 ? IDENTITY : carry);
        FOR_EACH_ITEM(k, p.totals ? 0 : filled) {
            out[p.out_first + first + done + k] = tile[k];
        }
        carry = tile[filled - 1];
        SYNC();
    }
    if (p.totals && get_local_id(0) == 0)
        out[p.out_first + task] = carry;
}
#endif
