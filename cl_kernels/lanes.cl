/* What generated kernels use to reach memory, in blocks like those of loops.cl. Before them,
 * lib/codegen defines LANES, WORD, and the types Index and Indices, a vector of LANES of them. */

// The blocks are fragments, and their lines are copied as they stand.
// clang-format off

// @block words
#define WIDE_WORD(k) ((ulong)WORD(k + 1) << 32 | WORD(k))

/* Unrolled, so that a GPU keeps the vector in registers. */
// @block lanes
#define FOR_LANES _Pragma("unroll") for (int k = 0; k < LANES; k++)
#define LANE(type, vector) ((type *)&vector)[k]

// @block unaligned
#define UNALIGNED(type, at) ((global struct __attribute__((packed)) { type value; } *)(at))->value

/* Every other lane of `a` and then of `b`; each half is `even` or `odd`. Joining two halves goes
 * through undefined lanes, which crash Oclgrind's check for uninitialised values. */
// @block alternate
#define ALTERNATE(type, a, a_half, b, b_half) (type)((a).a_half, (b).b_half)
#ifdef __has_builtin
#if __has_builtin(__builtin_shufflevector)
#undef ALTERNATE
#define FIRST_even 0
#define FIRST_odd 1
#define ALTERNATE(type, a, a_half, b, b_half) \
    __builtin_shufflevector(a, b, EVERY_OTHER(FIRST_##a_half), EVERY_OTHER(LANES + FIRST_##b_half))
#endif
#endif

// @block stream
#define STREAM(value, at) (*(at) = value)
#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#undef STREAM
#define STREAM(value, at) __builtin_nontemporal_store(value, at)
#endif
#endif

/* OpenCL's own `prefetch` does nothing in PoCL. A fetch into the first-level cache would hold up
 * the loads that are due, so this one stops at the second. */
// @block prefetch
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(at) __builtin_prefetch((const void *)(size_t)(at), 0, 2)
#else
#define PREFETCH(at)
#endif

/* Kahan's summation: bin[0] is the sum, and bin[1] what rounding has taken from it. */
// @block add_compensated
#define ADD_COMPENSATED(type, bin, addend)                      \
    {                                                           \
        type term = (addend) + (bin)[1], sum = (bin)[0] + term; \
        type lost = term - (sum - (bin)[0]);                    \
        (bin)[0] = sum;                                         \
        (bin)[1] = isfinite(lost) ? lost : (type)0;             \
    }

/* These take PART, a real type, and BITS, the unsigned integer of its size. */
// @block add_integer_atomically
#define ADD_ATOMICALLY(space, at, addend) ATOMIC(add)((volatile space BITS *)(at), (BITS)(addend))

/* The device's own addition, where it has one. NVIDIA's flushes subnormal floats to zero, as some of
 * AMD's do, so it is kept for terms too large for that to change the sum. */
// @block native_float_addition
#if PART_BITS == 32 && defined(HAS_FLOAT_ATOMICS)
#if defined(__NV_CL_C_VERSION)
#define FETCH_AND_ADD(at, term, found) \
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(found) : "l"((ulong)(at)), "f"(term) : "memory")
#elif defined(__AMDGCN__)
#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f32)
#define FETCH_AND_ADD(at, term, found) found = __builtin_amdgcn_global_atomic_fadd_f32((global float *)(at), term)
#endif
#endif
#elif PART_BITS == 64 && defined(HAS_DOUBLE_ATOMICS)
#if defined(__NV_CL_C_VERSION)
#define FETCH_AND_ADD(at, term, found) \
    __asm__ volatile("atom.global.add.f64 %0, [%1], %2;" : "=d"(found) : "l"((ulong)(at)), "d"(term) : "memory")
#elif defined(__AMDGCN__)
#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f64)
#define FETCH_AND_ADD(at, term, found) found = __builtin_amdgcn_global_atomic_fadd_f64((global PART *)(at), term)
#endif
#endif
#endif
#ifdef FETCH_AND_ADD
#define IS_NATIVE_global(term) (PART_BITS == 64 || fabs(term) >= 0x1p-100f)
#else
#define IS_NATIVE_global(term) false
#define FETCH_AND_ADD(at, term, found) found = 0
#endif
#define IS_NATIVE_local(term) false

/* Without that, an item takes the number out and leaves 0 in its place. It puts back the sum, and
 * goes on with whatever another item has left there meanwhile. Unlike a loop of compare-and-swap,
 * each turn gets work done, however many items share an address.
 *
 * A term of zero is skipped. Otherwise `total` gets the last sum that this item made, and `lost`
 * what rounding took from all of them. */
// @block float_addition
// @native_float_addition
#define SWAP(space, at, value) AS_PART(ATOMIC(xchg)((volatile space BITS *)(at), AS_BITS(value)))
#define ADD_FLOAT(space, at, addend, total, lost)                  \
    for (PART pending = (addend), found; pending != 0;) {          \
        const bool native = IS_NATIVE_##space(pending);            \
        if (native)                                                \
            FETCH_AND_ADD_##space(at, pending, found);             \
        else                                                       \
            found = SWAP(space, at, (PART)0);                      \
        total = found + pending;                                   \
        const PART taken = total - found;                          \
        lost += (found - (total - taken)) + (pending - taken);     \
        if (native)                                                \
            break;                                                 \
        pending = SWAP(space, at, total);                          \
    }
#define FETCH_AND_ADD_global FETCH_AND_ADD
#define FETCH_AND_ADD_local(at, term, found) found = 0

// @block add_float_atomically
// @float_addition
#define ADD_ATOMICALLY(space, at, addend)         \
    {                                             \
        PART total, lost = 0;                     \
        ADD_FLOAT(space, at, addend, total, lost) \
    }

/* Most terms leave their element as it is, and then cost one atomic read. */
// @block keep_extreme_atomically
#define ADD_ATOMICALLY(space, at, term)                                         \
    for (BITS seen = ATOMIC(add)((volatile space BITS *)(at), (BITS)0);;) {     \
        BITS expected = seen, desired = AS_BITS(EXTREME(AS_PART(seen), term));  \
        if (desired != seen)                                                    \
            seen = ATOMIC(cmpxchg)((volatile space BITS *)(at), seen, desired); \
        if (seen == expected)                                                   \
            break;                                                              \
    }

/* What rounding took goes to the number PARTS further on. Whoever sees that number grow large enough
 * to round takes it out, and adds it as a term. */
// @block add_compensated_atomically
// @float_addition
#define ADD_ATOMICALLY(space, at, addend)                      \
    for (PART term = (addend);;) {                             \
        PART high = 0, low = 0, error = 0, ignored = 0;        \
        ADD_FLOAT(space, at, term, high, error)                \
        if (error == 0 || !isfinite(error))                    \
            break;                                             \
        ADD_FLOAT(space, (at) + PARTS, error, low, ignored)    \
        if (fabs(low) <= 4 * EPSILON * fabs(high))             \
            break;                                             \
        term = SWAP(space, (at) + PARTS, (PART)0);             \
    }

/* Copies `rows` by `columns` elements, whose rows are adjacent in memory, into a tile. */
// @block gpu_stage_tile
#define STAGE(type, vector, tile, from, step, rows, columns)         \
    for (uint k = item; k < STAGE_ROWS * (columns); k += items) {    \
        const int r = k % STAGE_ROWS, c = k / STAGE_ROWS;            \
        if (r < (rows))                                              \
            tile[r * PITCH + c] = (from)[r + c * step];              \
    }

// @block cpu_stage_scalars
#define STAGE(type, vector, tile, from, step, rows, columns) \
    for (int c = 0; c < (columns); c++)                      \
        for (int r = 0; r < (rows); r++)                     \
            tile[r * PITCH + c] = (from)[r + c * step];

/* Sorting LANES vectors into their even and odd lanes log2(LANES) times transposes them. */
// @block cpu_stage_vectors
#define STAGE_VECTORS(type, vector, tile, from, step, rows, columns)                     \
    for (int c = 0; c < (columns); c += LANES)                                           \
        for (int r = 0; r < (rows); r += LANES) {                                        \
            if (c + LANES > (columns) || r + LANES > (rows)) {                           \
                for (int j = c; j < min(c + LANES, (int)(columns)); j++)                 \
                    for (int i = r; i < min(r + LANES, (int)(rows)); i++)                \
                        tile[i * PITCH + j] = (from)[i + j * step];                      \
                continue;                                                                \
            }                                                                            \
            vector a[LANES], b[LANES];                                                   \
            FOR_LANES a[k] = UNALIGNED(vector, from + r + (c + k) * step);               \
            FOR_LANES PREFETCH(from + r + (c + k) * step + (long)LANES * step);          \
            if (r + 2 * LANES > (rows)) /* a misaligned run ends in one more line */     \
                FOR_LANES PREFETCH(from + r + LANES - 1 + (c + k + (long)LANES) * step); \
            _Pragma("unroll") for (int round = 1; round < LANES; round *= 2) {           \
                _Pragma("unroll") for (int k = 0; k < LANES / 2; k++) {                  \
                    vector low = a[2 * k], high = a[2 * k + 1];                          \
                    b[k] = ALTERNATE(vector, low, even, high, even);                     \
                    b[k + LANES / 2] = ALTERNATE(vector, low, odd, high, odd);           \
                }                                                                        \
                FOR_LANES a[k] = b[k];                                                   \
            }                                                                            \
            FOR_LANES *(vector *)(tile + (r + k) * PITCH + c) = a[k];                    \
        }
