/* Moves each element along the middle axis of (outer, length, inner), to the position beside it. */

typedef struct {
    long in_first, positions_first, out_first;
    long outer, length, inner;
} Parameters;

kernel void run(global const T *in, global const long *positions, global T *out, Parameters p) {
    FOR_EACH(i, p.outer * p.length * p.inner) {
        long from = (INDEX)i / (INDEX)p.inner % (INDEX)p.length;
        long to = positions[p.positions_first + i];
        out[p.out_first + i + (to - from) * p.inner] = in[p.in_first + i];
    }
}
