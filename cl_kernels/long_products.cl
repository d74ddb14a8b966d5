/* Running products of floats along the middle axis of (outer, length, inner), for a GPU that has
 * too few lines to give each item one. Each line is cut into chunks, and an item takes a chunk.
 *
 * Plain floats can't be regrouped: 0 * (1e200 * 1e200) is NaN. So the products of whole chunks are
 * scaled numbers, a mantissa and a wide exponent, which neither overflow nor underflow.
 *
 *   MULTIPLY_CHUNKS   finds the product of each chunk
 *   CHAIN_CHUNKS      turns those into the product of the line up to the end of each chunk
 *   WALK_CHUNKS       writes the results, with each chunk going on from the one before it
 *   REWALK_CHUNKS     writes some of them again
 *
 * A serial product that has overflowed or underflowed is stuck there, and scaled numbers are not.
 * So WALK_CHUNKS notes the first chunk of each line that ends stuck, and REWALK_CHUNKS starts the
 * later ones from that value. */

typedef struct {
    long in_first, out_first;
    long outer, length, inner;
    long chunks, chunk_length;
} Parameters;

/* `mantissas` and `exponents` have the shape (outer, inner, chunks), and `stuck` (outer, inner). */
#define ARGUMENTS                                                                   \
    global const T *in, global T *out, global T *mantissas, global long *exponents, \
        global uint *stuck, Parameters p

#ifdef COMPLEX
#define ONE ((T)(1, 0))
#define TIMES(a, b) ((T)((a).x * (b).x - (a).y * (b).y, (a).x * (b).y + (a).y * (b).x))
#define CONJUGATE(a) ((T)((a).x, -(a).y))
#define IS_STUCK(a) (!all(isfinite(a)) || all((a) == 0))
#define HAS_NAN(a) any(isnan(a))
#define SIZE(a) fmax(fabs((a).x), fabs((a).y))
#define SHIFT(a, bits) ((T)(ldexp((a).x, bits), ldexp((a).y, bits)))
#else
#define ONE ((T)1)
#define TIMES(a, b) ((a) * (b))
#define CONJUGATE(a) (a)
#define IS_STUCK(a) (!isfinite(a) || (a) == 0)
#define HAS_NAN(a) isnan(a)
#define SIZE(a) (a)
#define SHIFT(a, bits) ldexp(a, bits)
#endif

/* Moves the number's size into `exponent`. Zeros, infinities and NaNs stay as they are. */
T scale_down(T number, long *exponent) {
    int shift = IS_STUCK(number) ? 0 : ilogb(SIZE(number));
    *exponent += shift;
    return SHIFT(number, -shift);
}

T scaled_times(T a, T b, long *exponent) {
    return scale_down(TIMES(a, b), exponent);
}

/* Neighbouring tasks are neighbouring lines, so that their loads coalesce. */
#define FOR_EACH_CHUNK FOR_EACH(task, p.outer *p.chunks *p.inner)
#define FIND_CHUNK                                                                       \
    const long column = task % p.inner, chunk = task / p.inner % p.chunks;               \
    const long outer = task / p.inner / p.chunks, line = outer * p.inner + column;       \
    const long line_start = outer * p.length * p.inner + column;                         \
    const long start = line_start + chunk * p.chunk_length * p.inner;                    \
    const long end = line_start + min((chunk + 1) * p.chunk_length, p.length) * p.inner; \
    const long slot = line * p.chunks + chunk

#ifdef MULTIPLY_CHUNKS
kernel void run(ARGUMENTS) {
    FOR_EACH_CHUNK {
        FIND_CHUNK;
        T product = ONE;
        long exponent = 0;
        for (long at = start; at < end; at += p.inner)
            product = scaled_times(product, scale_down(in[p.in_first + at], &exponent), &exponent);
        mantissas[slot] = product;
        exponents[slot] = exponent;
        if (chunk == 0)
            stuck[line] = UINT_MAX;
    }
}
#endif

#ifdef CHAIN_CHUNKS
/* A group takes a line, and each of its items a run of the chunks. */
kernel void run(ARGUMENTS) {
    local T run_mantissas[GROUP];
    local long run_exponents[GROUP];
    int item = get_local_id(0), items = get_local_size(0);
    long share = divide_up(p.chunks, items);
    FOR_EACH_GROUP(line, p.outer * p.inner) {
        long first = line * p.chunks + min(item * share, p.chunks);
        long end = line * p.chunks + min((item + 1) * share, p.chunks);
        T product = ONE;
        long exponent = 0;
        for (long k = first; k < end; k++) {
            exponent += exponents[k];
            product = scaled_times(product, mantissas[k], &exponent);
        }
        run_mantissas[item] = product;
        run_exponents[item] = exponent;
        for (int step = 1; step < items; step *= 2) {
            SYNC();
            if (item >= step) {
                exponent += run_exponents[item - step];
                product = scaled_times(run_mantissas[item - step], product, &exponent);
            }
            SYNC();
            run_mantissas[item] = product;
            run_exponents[item] = exponent;
        }
        SYNC();
        product = item ? run_mantissas[item - 1] : ONE;
        exponent = item ? run_exponents[item - 1] : 0;
        for (long k = first; k < end; k++) {
            exponent += exponents[k];
            mantissas[k] = product = scaled_times(product, mantissas[k], &exponent);
            exponents[k] = exponent;
        }
        SYNC();
    }
}
#endif

/* Returns the last result. */
T walk(global const T *in, global T *out, long start, long end, T product, Parameters p) {
    for (long at = start; at < end; at += p.inner)
        out[p.out_first + at] = product = TIMES(product, in[p.in_first + at]);
    return product;
}

#ifdef WALK_CHUNKS
kernel void run(ARGUMENTS) {
    FOR_EACH_CHUNK {
        FIND_CHUNK;
        /* Multiplying the first element by 1 + 0i would turn an infinity into NaN. */
        T product;
        if (chunk == 0)
            out[p.out_first + start] = product = in[p.in_first + start];
        else
            product = SHIFT(mantissas[slot - 1], (int)clamp(exponents[slot - 1], -9999L, 9999L));
        product = walk(in, out, chunk == 0 ? start + p.inner : start, end, product, p);
        if (IS_STUCK(product))
            atomic_min(&stuck[line], (uint)chunk);
    }
}
#endif

#ifdef REWALK_CHUNKS
kernel void run(ARGUMENTS) {
    FOR_EACH_CHUNK {
        FIND_CHUNK;
        const long first_stuck = stuck[line];
        if (chunk <= first_stuck)
            continue;
        long last_place = ((first_stuck + 1) * p.chunk_length - 1) * p.inner;
        T product = out[p.out_first + line_start + last_place];
        /* Of the factors since then, only the signs matter, and any zero, infinity or NaN. */
        T then = mantissas[line * p.chunks + first_stuck], now = mantissas[slot - 1];
        if (chunk > first_stuck + 1 && !HAS_NAN(product)) {
            T since = TIMES(now, CONJUGATE(then));
            product = IS_STUCK(then) ? now : TIMES(product, since);
        }
        walk(in, out, start, end, product, p);
    }
}
#endif
