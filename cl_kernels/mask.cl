/* Lists the true positions of a mask. Each group counts those in its share, the counts are summed,
 * and then each group writes its own part of the list. */

typedef struct {
    long first, count;
} Parameters;

/* The sum of `own` over the items up to this one. `sums` is left holding that for each item. */
long sum_so_far(long own, local long *sums) {
#ifdef GPU
    int item = get_local_id(0);
    sums[item] = own;
    SYNC();
    for (int step = 1; step < (int)get_local_size(0); step *= 2) {
        own += item >= step ? sums[item - step] : 0;
        SYNC();
        sums[item] = own;
        SYNC();
    }
#endif
    return own;
}

#ifdef COUNT_MASK
kernel void run(global const uchar *mask, global long *counts, Parameters p) {
    local long sums[GROUP];
    long own = 0, end = SHARE_END(p.count);
#ifdef GPU
    for (long i = SHARE_START(p.count) + get_local_id(0); i < end; i += get_local_size(0))
#else
    for (long i = SHARE_START(p.count); i < end; i++)
#endif
        own += mask[p.first + i] != 0;
    own = sum_so_far(own, sums);
    if (get_local_id(0) == get_local_size(0) - 1)
        counts[get_group_id(0)] = own;
}
#endif

#ifdef LIST_MASK
#define SLICE 8

kernel void run(global const uchar *restrict mask, global const long *ends,
                global INDEX *restrict table, Parameters p) {
    long group = get_group_id(0);
    long next = group ? ends[group - 1] : 0;
    mask += p.first;
#ifdef GPU
    local long sums[GROUP];
    long end = SHARE_END(p.count);
    for (long tile = SHARE_START(p.count); tile < end; tile += SLICE * get_local_size(0)) {
        long start = tile + SLICE * get_local_id(0);
        uint bits = 0;
        for (int k = 0; k < SLICE; k++)
            bits |= start + k < end && mask[start + k] ? 1u << k : 0;
        long place = next + sum_so_far(popcount(bits), sums) - popcount(bits);
        for (int k = 0; k < SLICE; k++)
            if (bits >> k & 1)
                table[place++] = (INDEX)(start + k);
        next += sums[get_local_size(0) - 1];
        SYNC();
    }
#else
    /* A false position is written too, and then overwritten: a branch would be mispredicted. */
    for (long i = SHARE_START(p.count), end = ends[group]; next < end; i++) {
        table[next] = (INDEX)i;
        next += mask[i] != 0;
    }
#endif
}
#endif
