/* What the kernels of factors.cl share: arithmetic on real or complex numbers, work along a column,
 * and teams. A team is whoever works on one matrix: a whole group if TEAM is defined, else one
 * item.
 */

#if PART_BITS == 64
typedef double Real;
typedef double8 Reals;
#else
typedef float Real;
typedef float8 Reals;
#endif

#ifdef COMPLEX
#define PARTS 2
#define NUMBER(x) ((T)((Real)(x), (Real)0))
#define REAL(z) (z).x
#define IMAG(z) (z).y
#define CONJ(z) ((T)((z).x, -(z).y))
#define SIZE(z) (fabs((z).x) + fabs((z).y))
#define MODULUS(z) hypot((z).x, (z).y)
#define SCALED(z, power) ((T)(ldexp((z).x, power), ldexp((z).y, power)))
#define TURNED(reals) ((reals).s10325476 * (Reals)(-1, 1, -1, 1, -1, 1, -1, 1)) /* times i */

INLINE T times(T a, T b) {
    return (T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* a / a is exactly 1, so that equal rows cancel. */
INLINE T over(T a, T b) {
    Real unit = fmax(fabs(b.x), fabs(b.y));
    b /= unit;
    return times(a / unit, CONJ(b)) / (b.x * b.x + b.y * b.y);
}
#else
#define PARTS 1
#define NUMBER(x) ((T)(x))
#define REAL(z) (z)
#define IMAG(z) ((Real)0)
#define CONJ(z) (z)
#define SIZE(z) fabs(z)
#define MODULUS(z) fabs(z)
#define SCALED(z, power) ldexp(z, power)

INLINE T times(T a, T b) {
    return a * b;
}

INLINE T over(T a, T b) {
    return a / b;
}
#endif

#define IS_ZERO(z) (REAL(z) == 0 && IMAG(z) == 0)
#define LANES (8 / PARTS)
#define LOAD_LANES(at) vload8(0, (global const Real *)(at))

#ifdef TEAM
#define MEMBER ((long)get_local_id(0))
#define MEMBERS ((long)get_local_size(0))
#define LEADS (MEMBER == 0)
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define FOR_EACH_MATRIX(m, count) FOR_EACH_GROUP(m, count)
#else
#define MEMBER 0L
#define MEMBERS 1L
#define LEADS true
#define MEET()
#define FOR_EACH_MATRIX(m, count) FOR_EACH(m, count)
#endif

/* What LLVM adds to a short or strided loop slows both the loop and its build. */
#if defined(__x86_64__) || defined(__aarch64__)
#define PLAIN _Pragma("clang loop vectorize(disable) interleave(disable) unroll(disable)")
#else
#define PLAIN
#endif

/* Deals the numbers from `start` up to `stop` among a team. */
#define FOR_SHARE(i, start, stop) PLAIN for (long i = (start) + MEMBER; i < (stop); i += MEMBERS)

/* Where the items of a group pool what they found. */
typedef struct {
    T numbers[GROUP];
    long places[GROUP];
} Table;

/* y -= x * factor, at every `step`th row from `start` up to `stop`. */
INLINE void subtract_multiple(global T *y, long y_down, global const T *x, long x_down, T factor,
                              long start, long stop, long step) {
    long i = start;
#ifndef GPU
    PLAIN for (; y_down == 1 && x_down == 1 && i + LANES <= stop; i += LANES) {
        Reals terms = LOAD_LANES(x + i) * REAL(factor);
#ifdef COMPLEX
        terms += TURNED(LOAD_LANES(x + i)) * IMAG(factor);
#endif
        vstore8(LOAD_LANES(y + i) - terms, 0, (global Real *)(y + i));
    }
#endif
    PLAIN for (; i < stop; i += step) y[i * y_down] -= times(x[i * x_down], factor);
}

INLINE Real sum_lanes(Reals x) {
    return ((x.s0 + x.s1) + (x.s2 + x.s3)) + ((x.s4 + x.s5) + (x.s6 + x.s7));
}

/* This member's part of the sum of conj(x) * y. */
INLINE T share_of_dot(global const T *x, long x_down, global const T *y, long y_down, long start,
                      long stop) {
    T sum = NUMBER(0);
#ifndef GPU
    Reals real = 0, imaginary = 0;
    PLAIN for (; y_down == 1 && x_down == 1 && start + LANES <= stop; start += LANES) {
        real += LOAD_LANES(x + start) * LOAD_LANES(y + start);
#ifdef COMPLEX
        imaginary += TURNED(LOAD_LANES(x + start)) * LOAD_LANES(y + start);
#endif
    }
    REAL(sum) = sum_lanes(real);
#ifdef COMPLEX
    IMAG(sum) = sum_lanes(imaginary);
#endif
#endif
    FOR_SHARE(i, start, stop) {
        sum += times(CONJ(x[i * x_down]), y[i * y_down]);
    }
    return sum;
}

/* The sum of conj(x) * y, for the whole team. Runs of terms are added with Kahan's compensation, so
 * a long column loses no more than a short one. */
INLINE T team_dot(global const T *x, long x_down, global const T *y, long y_down, long start,
                  long stop, local Table *table) {
    const long run = 256 * MEMBERS;
    T sum = NUMBER(0), lost = NUMBER(0);
    for (; start < stop; start += run) {
        T term = share_of_dot(x, x_down, y, y_down, start, min(start + run, stop)) - lost;
        T next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
#ifdef TEAM
    table->numbers[MEMBER] = sum;
    for (long reach = MEMBERS / 2; reach > 0; reach /= 2) {
        MEET();
        if (MEMBER < reach)
            table->numbers[MEMBER] += table->numbers[MEMBER + reach];
    }
    MEET();
    sum = table->numbers[0];
    MEET();
#endif
    return sum;
}

/* NaN counts as infinite, so that it is never taken for a column of zeros. */
INLINE Real weight_of(T z) {
    Real size = SIZE(z);
    return size == size ? size : (Real)INFINITY;
}

/* The first row with the largest element, for the whole team. There is at least one row. */
INLINE long team_largest(global const T *x, long down, long start, long stop, local Table *table) {
    long place = start;
    Real largest = -1;
    FOR_SHARE(i, start, stop) {
        Real weight = weight_of(x[i * down]);
        place = weight > largest ? i : place;
        largest = weight > largest ? weight : largest;
    }
#ifdef TEAM
    table->numbers[MEMBER] = NUMBER(largest);
    table->places[MEMBER] = place;
    for (long reach = MEMBERS / 2; reach > 0; reach /= 2) {
        MEET();
        if (MEMBER < reach) {
            Real weight = REAL(table->numbers[MEMBER + reach]);
            long other = table->places[MEMBER + reach];
            if (weight > largest || (weight == largest && other < place)) {
                table->numbers[MEMBER] = NUMBER(largest = weight);
                table->places[MEMBER] = place = other;
            }
        }
    }
    MEET();
    place = table->places[0];
    MEET();
#endif
    return place;
}

/* The least `place` in the group, for its first item. */
INLINE long group_least(long place, local Table *table) {
#ifdef GPU
    table->places[get_local_id(0)] = place;
    SYNC();
    for (int k = 1; get_local_id(0) == 0 && k < get_local_size(0); k++)
        place = min(place, table->places[k]);
#endif
    return place;
}
