/* Moves elements between lines of (outer, length, inner) and lines of (outer, count, inner). The
 * positions have the second shape, and lie in [0, length). */

typedef struct {
    long in_first, positions_first, out_first;
    long outer, length, inner;
    long count;
    long share; /* DEPOSIT: the positions that one task takes, which is 1 or `count` */
} Parameters;

/* The element of the first shape that element i of the second points to. */
long pointed_to(global const long *positions, long i, Parameters p) {
    long outer = (INDEX)i / (INDEX)(p.count * p.inner), inner = (INDEX)i % (INDEX)p.inner;
    return (outer * p.length + positions[p.positions_first + i]) * p.inner + inner;
}

#ifdef PICK
kernel void run(global const T *in, global const long *positions, global T *out, Parameters p) {
    FOR_EACH(i, p.outer * p.count * p.inner) {
        out[p.out_first + i] = in[p.in_first + pointed_to(positions, i, p)];
    }
}
#endif

#ifdef DEPOSIT
/* Adds to `out`. Where positions may repeat, one task takes the whole line, in order. */
kernel void run(global const T *in, global const long *positions, global T *out, Parameters p) {
    FOR_EACH(task, p.outer * (p.count / p.share) * p.inner) {
        long i = task / p.inner * p.share * p.inner + task % p.inner;
        for (long k = 0; k < p.share; k++, i += p.inner) {
#ifdef BOOL
            out[p.out_first + pointed_to(positions, i, p)] |= in[p.in_first + i];
#else
            out[p.out_first + pointed_to(positions, i, p)] += in[p.in_first + i];
#endif
        }
    }
}
#endif
