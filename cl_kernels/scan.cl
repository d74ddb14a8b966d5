/* Running sums along the middle axis of (outer, length, inner); or with PRODUCT, MINIMUM or
 * MAXIMUM, those.
 *
 * A line may be cut into chunks. A first launch then writes only the chunks' `totals`, and a last
 * one gets those and their scan, the chunks' `ends`. Both have the shape (outer, chunks, inner) on
 * a CPU, and (outer, inner, chunks) on a GPU, where a group can then scan the totals of a line.
 * The integers of sums and products arrive as unsigned, so that they wrap.
 *
 * A float sum never moves against the sign of its last term, and a zero term leaves it as it was.
 * So wherever parts of a line are scanned apart, each starts from the very number that the part
 * before it ends with. */

typedef struct {
    long in_first, out_first;
    long outer, length, inner;
    long chunks, chunk_length;
    long bundle; /* the neighbouring lines that one task takes */
    long totals;
} Parameters;

#if defined(FLOAT) || defined(COMPLEX)
#define GREATEST ((T)INFINITY)
#define LEAST (-GREATEST)
#elif defined(SIGNED)
#define GREATEST ((T)(ULONG_MAX >> (65 - PART_BITS)))
#define LEAST ((T)(-GREATEST - 1))
#else
#define GREATEST ((T)ULONG_MAX)
#define LEAST ((T)0)
#endif

#if defined(PRODUCT)
#define IDENTITY ((T)1)
#elif defined(MINIMUM)
#define IDENTITY GREATEST
#define BEATS(a, b) ((a) < (b))
#elif defined(MAXIMUM)
#define IDENTITY LEAST
#define BEATS(a, b) ((a) > (b))
#elif defined(FLOAT) || defined(COMPLEX)
#define IDENTITY (-(T)0)
#define ROUNDED_SUM
#else
#define IDENTITY ((T)0)
#endif

T combine(T a, T b) {
#if defined(BEATS) && defined(COMPLEX)
    bool beaten = any(isnan(b)) || BEATS(b.x, a.x) || (b.x == a.x && BEATS(b.y, a.y));
    return beaten && !any(isnan(a)) ? b : a;
#elif defined(BEATS) && defined(FLOAT)
    return BEATS(a, b) || a != a ? a : b;
#elif defined(BEATS)
    return BEATS(a, b) ? a : b;
#elif defined(PRODUCT) && defined(COMPLEX)
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#elif defined(PRODUCT)
    return (T)(1u * a * b); /* a short would be promoted to int, which may not overflow */
#elif defined(BOOL)
    return a | b;
#else
    return (T)(a + b);
#endif
}

/* What came before the block that is being scanned: `high` is the last result, and `low` what
 * rounding took from it. Only float sums have a low part. */
typedef struct {
    T high, low;
} Carry;

#define EXACTLY(value) ((Carry){value, IDENTITY})

/* The elements that a serial scan takes between two carries. */
#define BLOCK 32

#ifdef ROUNDED_SUM
/* The result, where the scan of the block has reached `recent`. */
T after(Carry carry, T recent) {
    return carry.high + (carry.low + recent);
}

Carry carry_after(Carry carry, T recent) {
    T term = carry.low + recent, high = carry.high + term, taken = high - carry.high;
    T low = (carry.high - (high - taken)) + (term - taken);
    return (Carry){high, isfinite(low) && low != 0 ? low : IDENTITY};
}

/* The result, where the scan of a chunk has reached `value`. `start + total` and `end` were rounded
 * differently, so the result passes `end` only as `value` passes `total`. */
T in_line(T value, T start, T total, T end) {
    T sum = start + value;
    return (value <= total && sum > end) || (value >= total && sum < end) ? end : sum;
}
#else
T after(Carry carry, T recent) {
    return combine(carry.high, recent);
}

Carry carry_after(Carry carry, T recent) {
    return EXACTLY(after(carry, recent));
}

T in_line(T value, T start, T total, T end) {
    return combine(start, value);
}
#endif

/* A serial scan of a block. Only float sums start it afresh: the others go on from the carry, since
 * regrouped float products could overflow. */
#ifdef ROUNDED_SUM
#define FIRST_RECENT(carry) IDENTITY
#define VALUE(carry, recent) after(carry, recent)
#define NEXT_CARRY(carry, recent) carry_after(carry, recent)
#else
#define FIRST_RECENT(carry) (carry).high
#define VALUE(carry, recent) (recent)
#define NEXT_CARRY(carry, recent) EXACTLY(recent)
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
/* Makes the same additions as scan_row, so that it gives the same last number. */
T total_of(global const T *in, long i, long end) {
    Carry carry = EXACTLY(IDENTITY);
    while (i < end) {
        T recent = FIRST_RECENT(carry);
        for (long stop = min(i + BLOCK, end); i < stop; i++)
            recent = combine(recent, in[i]);
        carry = NEXT_CARRY(carry, recent);
    }
    return carry.high;
}

Carry scan_row(global const T *restrict in, global T *restrict out, long i, long end, Carry carry) {
    while (i < end) {
        T recent = FIRST_RECENT(carry);
        for (long stop = min(i + BLOCK, end); i < stop; i++) {
            recent = advance(recent, in[i], i);
            out[i] = VALUE(carry, recent);
        }
        carry = NEXT_CARRY(carry, recent);
    }
    return carry;
}

/* Rows within one block need no carry, so one loop runs through them all. */
void scan_short_rows(global const T *restrict in, global T *restrict out, long count, int length) {
    T recent = IDENTITY;
    for (long i = 0, place = 0; i < count; i++) {
        out[i] = recent = advance(place ? recent : IDENTITY, in[i], place);
        place = place + 1 == length ? 0 : place + 1;
    }
}

/* Contiguous lines on a CPU. */
kernel void run(global const T *in, global const T *totals, global const T *ends, global T *out,
                Parameters p) {
    in += p.in_first;
    out += p.out_first;
    if (p.length <= BLOCK) {
        long first = SHARE_START(p.outer) * p.length;
        scan_short_rows(in + first, out + first, SHARE_END(p.outer) * p.length - first, p.length);
        return;
    }
    FOR_EACH(task, p.outer * p.chunks) {
        long row = p.chunks > 1 ? task / p.chunks : task;
        long start = (task - row * p.chunks) * p.chunk_length;
        long end = min(start + p.chunk_length, p.length);
        global const T *terms = in + row * p.length;
        if (p.totals) {
            out[task] = total_of(terms, start, end);
            continue;
        }
        global T *results = out + row * p.length;
        Carry carry = EXACTLY(IDENTITY);
        if (!start) {
            scan_row(terms, results, start, end, carry);
            continue;
        }
        /* The second loop works in vectors, on results that are still in the cache. */
        T first = ends[task - 1], total = totals[task], last = ends[task];
        for (long stop; start < end; start = stop) {
            stop = min(start + 16 * BLOCK, end);
            carry = scan_row(terms, results, start, stop, carry);
            for (long i = start; i < stop; i++)
                results[i] = in_line(results[i], first, total, last);
        }
    }
}
#endif

#ifdef SCAN_COLUMNS
#ifdef GPU
#define WIDTH 1
#define CHUNK(outer, part, column) (((outer)*p.inner + (column)) * p.chunks + (part) % p.chunks)
#define CHUNK_STEP 1
#else
#define WIDTH TILE
#define CHUNK(outer, part, column) ((part)*p.inner + (column))
#define CHUNK_STEP p.inner
#endif
#define FEW_LINES 8

/* Lines within one block need no carry: each result follows from the one above it. */
void scan_short_columns(global const T *restrict in, global T *out, int width, Parameters p) {
    for (int k = 0; k < width; k++)
        out[k] = advance(IDENTITY, in[k], 0);
    for (long i = 1; i < p.length; i++, out += p.inner)
        for (int k = 0; k < width; k++)
            out[p.inner + k] = combine(out[k], in[i * p.inner + k]);
}

/* Strided lines: an item walks down a bundle of them, which on a GPU is a single line. */
kernel void run(global const T *in, global const T *totals, global const T *ends,
                global T *restrict out, Parameters p) {
    long bundles = divide_up(p.inner, p.bundle);
    in += p.in_first;
    out += p.out_first;
    FOR_EACH(task, p.outer * p.chunks * bundles) {
        long part = task / bundles, column = (task - part * bundles) * p.bundle;
        long outer = part / p.chunks, i = (part - outer * p.chunks) * p.chunk_length;
        long end = min(i + p.chunk_length, p.length), chunk = CHUNK(outer, part, column);
        int width = WIDTH == 1 ? 1 : (int)min(p.bundle, p.inner - column);
        bool follows = i > 0;
        if (WIDTH > 1 && p.length <= BLOCK) {
            long place = outer * p.length * p.inner + column;
            scan_short_columns(in + place, out + place, width, p);
            continue;
        }
        /* The parts of the carries lie apart, and no loop has a choice in it, for vectors' sake. */
        T high[WIDTH], low[WIDTH], recent[WIDTH];
        for (int k = 0; k < width; k++)
            high[k] = low[k] = IDENTITY;
        while (i < end) {
            for (int k = 0; k < width; k++)
                recent[k] = FIRST_RECENT(EXACTLY(high[k]));
            long stop = min(i + BLOCK, end);
            /* Too few lines for a vector go through the block one at a time, in registers. */
            for (int k = 0; WIDTH > 1 && width < FEW_LINES && k < width; k++) {
                Carry carry = {high[k], low[k]};
                T own = recent[k];
                long place = (outer * p.length + i) * p.inner + column + k;
                if (p.totals)
                    for (long j = i; j < stop; j++, place += p.inner)
                        own = advance(own, in[place], j);
                else
                    for (long j = i; j < stop; j++, place += p.inner) {
                        own = advance(own, in[place], j);
                        T value = VALUE(carry, own);
                        out[place] = follows ? in_line(value, ends[chunk - CHUNK_STEP + k],
                                                       totals[chunk + k], ends[chunk + k])
                                             : value;
                    }
                recent[k] = own;
            }
            for (i = WIDTH > 1 && width < FEW_LINES ? stop : i; i < stop; i++) {
                long place = (outer * p.length + i) * p.inner + column;
                for (int k = 0; k < width; k++)
                    recent[k] = advance(recent[k], in[place + k], i);
                if (p.totals)
                    continue;
                for (int k = 0; !follows && k < width; k++)
                    out[place + k] = VALUE(((Carry){high[k], low[k]}), recent[k]);
                for (int k = 0; follows && k < width; k++)
                    out[place + k] =
                        in_line(VALUE(((Carry){high[k], low[k]}), recent[k]),
                                ends[chunk - CHUNK_STEP + k], totals[chunk + k], ends[chunk + k]);
            }
            for (int k = 0; k < width; k++) {
                Carry carry = NEXT_CARRY(((Carry){high[k], low[k]}), recent[k]);
                high[k] = carry.high;
                low[k] = carry.low;
            }
        }
        for (int k = 0; p.totals && k < width; k++)
            out[chunk + k] = high[k];
    }
}
#endif

#ifdef SCAN_TILES
/* An item's elements in a tile. An odd number spreads the items over the banks of local memory. */
#define SLICE 5

/* Scans the rows in a tile, whose first element is `start` into them. Each item scans a slice. Then
 * neighbouring runs of slices join in pairs, the second taking in the last number of the first. */
void scan_tile(local T *tile, long start, long length) {
    int item = ITEM;
    local T *slice = tile + item * SLICE;
    long depth = (start + item * SLICE) % length; /* of the slice's first element in its row */
    int in_first_row = (int)min(length - depth, (long)SLICE);
    for (long k = 1, place = depth + 1; k < SLICE; k++, place++) {
        place = place == length ? 0 : place;
        if (place > 0)
            slice[k] = combine(slice[k - 1], slice[k]);
    }
    for (int run = 1; run < (int)get_local_size(0); run *= 2) {
        SYNC_AMONG(2 * run);
        int into_run = (item & (run - 1)) * SLICE;
        if ((item & run) && depth > into_run) {
            T before = slice[-into_run - 1];
            for (int k = 0; k < in_first_row; k++)
                slice[k] = combine(before, slice[k]);
        }
    }
    SYNC();
}

/* Contiguous lines on a GPU: a group takes a bundle of whole rows, or one chunk of a row. */
kernel void run(global const T *in, global const T *totals, global const T *ends, global T *out,
                Parameters p) {
    local T tile[GROUP * SLICE];
    int size = get_local_size(0) * SLICE;
    long task = get_group_id(0);
    long row = task / p.chunks * p.bundle, start = task % p.chunks * p.chunk_length;
    long count = min(p.bundle, p.outer - row) * min(p.chunk_length, p.length - start);
    long first = row * p.length + start;
    Carry carry = EXACTLY(IDENTITY);
    for (long done = 0; done < count; done += size) {
        int filled = (int)min((long)size, count - done);
        FOR_EACH_ITEM(k, size) {
            tile[k] = k < filled ? in[p.in_first + first + done + k] : IDENTITY;
        }
        SYNC();
        scan_tile(tile, done, p.length);
        long carried = (p.length - done % p.length) % p.length; /* what is left of an open row */
        FOR_EACH_ITEM(k, p.totals ? 0 : filled) {
            T value = k < carried ? after(carry, tile[k]) : tile[k];
            out[p.out_first + first + done + k] =
                start ? in_line(value, ends[task - 1], totals[task], ends[task]) : value;
        }
        T last = tile[filled - 1];
        carry = filled <= carried ? carry_after(carry, last) : EXACTLY(last);
        SYNC();
    }
    if (p.totals && get_local_id(0) == 0)
        out[p.out_first + task] = carry.high;
}
#endif
