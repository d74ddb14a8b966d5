/* Binary search for many values in one sorted array. Follows order.cl. */

typedef struct {
    long sorted_first, values_first, out_first;
    long length, count;
    long right; /* a value goes after its equals */
} Parameters;

bool goes_after(Key value, Key element, Parameters p) {
    return p.right ? !key_less(value, element) : key_less(element, value);
}

#ifdef GPU
/* Evenly spaced keys in local memory serve the first steps of every search. */
kernel void run(global const Part *sorted, global const Part *values, global long *out,
                Parameters p) {
    local Key samples[TILE];
    long spacing = p.length / TILE + 1;
    int sample_count = (int)(p.length / spacing);
    sorted += p.sorted_first * PARTS;
    FOR_EACH_ITEM(k, sample_count) {
        samples[k] = load_key(sorted, (k + 1) * spacing - 1);
    }
    SYNC();
    FOR_EACH(i, p.count) {
        Key value = load_key(values, p.values_first + i);
        int passed = 0;
        for (int step = TILE / 2; step > 0; step /= 2)
            if (passed + step <= sample_count && goes_after(value, samples[passed + step - 1], p))
                passed += step;
        long low = passed * spacing, high = min(low + spacing - 1, p.length);
        while (low < high) {
            long middle = (low + high) / 2;
            if (goes_after(value, load_key(sorted, middle), p))
                low = middle + 1;
            else
                high = middle;
        }
        out[p.out_first + i] = low;
    }
}
#else
#define BATCH 16

/* A batch of searches goes in step and without branches, so that their cache misses overlap. */
kernel void run(global const Part *sorted, global const Part *values, global long *out,
                Parameters p) {
    sorted += p.sorted_first * PARTS;
    FOR_EACH(batch, divide_up(p.count, BATCH)) {
        int count = (int)min((long)BATCH, p.count - batch * BATCH);
        Key keys[BATCH];
        long places[BATCH];
        for (int k = 0; k < count; k++) {
            keys[k] = load_key(values, p.values_first + batch * BATCH + k);
            places[k] = 0;
        }
        for (long choices = p.length + 1; choices > 1; choices -= choices / 2) {
            long step = choices / 2;
            for (int k = 0; k < count; k++)
                places[k] +=
                    step & -(long)goes_after(keys[k], load_key(sorted, places[k] + step - 1), p);
        }
        for (int k = 0; k < count; k++)
            out[p.out_first + batch * BATCH + k] = places[k];
    }
}
#endif
