/* Copies an index array into a table of positions in [0, length). */

typedef struct {
    long first, count, length;
    long clip;     /* FOLD_INDICES: clip rather than wrap */
    long pairwise; /* CHECK_INDICES: compare every two values */
    long from_end; /* CHECK_INDICES: what to add to a negative value */
} Parameters;

#define NOT_RISING 1
#define NOT_FALLING 2
#define NEGATIVE 4
#define REPEATED 8
#define FALLS 16

typedef struct {
    long bad_position, bad_value; /* the first index outside the axis; LONG_MAX if none is */
    long low, high, findings, longest_step, last;
} Summary;

Summary empty_summary(void) {
    Summary summary = {LONG_MAX, 0, LONG_MAX, 0, 0, 0, 0};
    return summary;
}

Summary merge_summaries(Summary a, Summary b) {
    a.bad_value = b.bad_position < a.bad_position ? b.bad_value : a.bad_value;
    a.bad_position = min(a.bad_position, b.bad_position);
    a.low = min(a.low, b.low);
    a.high = max(a.high, b.high);
    a.findings |= b.findings;
    a.longest_step = max(a.longest_step, b.longest_step);
    a.last = max(a.last, b.last);
    return a;
}

void store_group_summary(Summary own, local Summary *shared, global Summary *summaries) {
    int item = get_local_id(0);
#ifdef GPU
    shared[item] = own;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        SYNC();
        if (item < step)
            shared[item] = merge_summaries(shared[item], shared[item + step]);
    }
    own = shared[item];
#endif
    if (item == 0)
        summaries[get_group_id(0)] = own;
}

#ifdef CHECK_INDICES
/* A uint64 past the range of long stays negative, and so outside the axis. */
long from_start(T index, long length) {
#ifdef SIGNED
    return index < 0 ? index + length : index;
#else
    return (long)index;
#endif
}

kernel void run(global const T *restrict indices, global INDEX *restrict table,
                global Summary *summaries, Parameters p) {
    local Summary shared[GROUP];
    Summary own = empty_summary();
    indices += p.first;
    /* Separate loops without branches, which a CPU's compiler can turn into vectors. */
    FOR_EACH(i, p.count) {
        long position = from_start(indices[i], p.from_end);
        long bad = (ulong)position >= (ulong)p.length ? i : LONG_MAX;
        table[i] = bad == i ? 0 : (INDEX)position;
        own.bad_position = bad < own.bad_position ? bad : own.bad_position;
        own.low = position < own.low ? position : own.low;
        own.high = position > own.high ? position : own.high;
        own.findings |= position != (long)indices[i] ? NEGATIVE : 0;
    }
    FOR_EACH(i, p.count - 1) {
        long position = from_start(indices[i], p.from_end);
        long next = from_start(indices[i + 1], p.from_end);
        own.findings |= (next <= position ? NOT_RISING : 0) | (next >= position ? NOT_FALLING : 0);
        own.findings |= next < position ? FALLS : 0;
        long step = (long)((ulong)next - (ulong)position);
        own.longest_step = step > own.longest_step ? step : own.longest_step;
    }
    own.last = from_start(indices[p.count - 1], p.from_end);
    FOR_EACH(i, p.pairwise ? p.count : 0) {
        for (long j = 0; j < i; j++)
            if (from_start(indices[j], p.from_end) == from_start(indices[i], p.from_end))
                own.findings |= REPEATED;
    }
    if (own.bad_position < p.count)
        own.bad_value = (long)indices[own.bad_position];
    store_group_summary(own, shared, summaries);
}
#endif

#ifdef FOLD_INDICES
long fold(T index, long length, bool clip) {
    if ((ulong)index < (ulong)length)
        return (long)index;
#ifdef SIGNED
    if (index < 0)
        return clip ? 0 : length - 1 - (long)(~(ulong)index % (ulong)length);
#endif
    return clip ? length - 1 : (long)((ulong)index % (ulong)length);
}

kernel void run(global const T *restrict indices, global INDEX *restrict table, Parameters p) {
    FOR_EACH(i, p.count) {
        table[i] = (INDEX)fold(indices[p.first + i], p.length, p.clip);
    }
}
#endif
