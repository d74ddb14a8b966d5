/* Lists the true positions of a mask. Each group counts those in its share, and then writes its
 * own part of the list, after those of the groups before it. */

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

#ifndef GPU
/* A CPU takes this many elements at once, as the bits of a word. */
#define RUN 64

ulong bits_of_run(global const uchar *mask) {
    ulong bits = 0;
#pragma unroll
    for (int k = 0; k < RUN; k += 8) {
        ulong ones = as_ulong(vload8(0, mask + k) != (uchar8)0) & 0x0101010101010101ul;
        bits |= ones * 0x0102040810204080ul >> 56 << k; /* the product gathers them at the top */
    }
    return bits;
}
#endif

#ifdef COUNT_MASK
kernel void run(global const uchar *mask, global long *counts, Parameters p) {
    local long sums[GROUP];
    long own = 0, end = SHARE_END(p.count);
#ifdef GPU
    for (long i = SHARE_START(p.count) + get_local_id(0); i < end; i += get_local_size(0))
#else
    long i = SHARE_START(p.count);
    for (; i + RUN <= end; i += RUN)
        own += popcount(bits_of_run(mask + p.first + i));
    for (; i < end; i++)
#endif
        own += mask[p.first + i] != 0;
    own = sum_so_far(own, sums);
    if (get_local_id(0) == get_local_size(0) - 1)
        counts[get_group_id(0)] = own;
}
#endif

#ifdef LIST_MASK
#define SLICE 8

kernel void run(global const uchar *restrict mask, global const long *counts,
                global INDEX *restrict table, Parameters p) {
    long next = 0, end = SHARE_END(p.count);
    FOR_EACH_ITEM(group, (int)get_group_id(0)) {
        next += counts[group];
    }
    mask += p.first;
#ifdef GPU
    local long sums[GROUP];
    sum_so_far(next, sums);
    next = sums[get_local_size(0) - 1];
    SYNC();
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
    long i = SHARE_START(p.count);
    for (; i + RUN <= end; i += RUN)
        for (ulong bits = bits_of_run(mask + i); bits; bits &= bits - 1)
            table[next++] = (INDEX)(i + popcount(~bits & (bits - 1)));
    for (; i < end; i++)
        if (mask[i])
            table[next++] = (INDEX)i;
#endif
}
#endif
