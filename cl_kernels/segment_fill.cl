/* Adds each value all along its segment, in an array that is seen as (outer, length, inner).
 *
 * A task owns a chunk of the axis and a bundle of the inner elements, and visits the segments that
 * reach into its chunk. Bounds that fall can't be searched, so it then visits them all. */

typedef struct {
    long values_first, bounds_first, falls_first, out_first;
    long outer, length, inner;
    long segments, bounds;
    long chunk, bundle;
    long may_fall; /* else `falls` is not read */
} Parameters;

#ifdef BOOL
#define ADD(sum, value) sum |= value
#else
#define ADD(sum, value) sum += value
#endif

/* The last segment that starts before `position`, or the first. */
long segment_before(global const INDEX *bounds, long count, long position) {
    long low = 0, high = count;
    while (high - low > 1) {
        long middle = (low + high) / 2;
        if (bounds[middle] < position)
            low = middle;
        else
            high = middle;
    }
    return low;
}

kernel void run(global const T *values, global const INDEX *bounds, global const uchar *falls,
                global T *out, Parameters p) {
    bounds += p.bounds_first;
    bool ordered = !p.may_fall || !falls[p.falls_first];
    long least = p.bounds == p.segments;
    long chunks = divide_up(p.length, p.chunk), bundles = divide_up(p.inner, p.bundle);
    FOR_EACH(task, p.outer * chunks * bundles) {
        long line = task / bundles / chunks;
        long low = task / bundles % chunks * p.chunk, high = min(low + p.chunk, p.length);
        long left = task % bundles * p.bundle, width = min(p.bundle, p.inner - left);
        global const T *from = values + p.values_first + line * p.segments * p.inner + left;
        global T *to = out + p.out_first + line * p.length * p.inner + left;
        for (long k = low; k < high; k++)
            for (long j = 0; j < width; j++)
                to[k * p.inner + j] = 0;
        for (long s = ordered ? segment_before(bounds, p.segments, low) : 0; s < p.segments; s++) {
            long begin = bounds[s];
            if (ordered && begin >= high)
                break;
            long end = max(s + 1 < p.bounds ? (long)bounds[s + 1] : p.length, begin + least);
            begin = max(begin, low);
            end = min(end, high);
            if (width == 1) {
                T value = from[s * p.inner];
                for (long k = begin; k < end; k++)
                    ADD(to[k * p.inner], value);
                continue;
            }
            for (long k = begin; k < end; k++)
                for (long j = 0; j < width; j++)
                    ADD(to[k * p.inner + j], from[s * p.inner + j]);
        }
    }
}
