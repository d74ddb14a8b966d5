/* Finds repeated keys. words[0] becomes 1 if there is one; the other words are a bitmap of keys, or
 * slots that each hold 1 + the last position of one key, and 0 when free. */

typedef struct {
    long first, count;
    long low;       /* no key is less */
    long hash_bits; /* there are 2^hash_bits slots; 0: every possible key has its own */
    long slots;     /* COUNT_KEYS: how many there are */
} Parameters;

long first_slot(T key, Parameters p) {
    ulong golden_ratio = 0x9E3779B97F4A7C15ul;
    return p.hash_bits ? (long)((ulong)key * golden_ratio >> (64 - p.hash_bits)) : key - p.low;
}

long next_slot(long slot, Parameters p) {
    return (slot + 1) & ((1l << p.hash_bits) - 1);
}

#ifdef CLEAR_WORDS
kernel void run(global uint *words, Parameters p) {
    FOR_EACH(i, p.count) {
        words[i] = 0;
    }
}
#endif

#ifdef MARK_KEYS
kernel void run(global const T *keys, global uint *words, Parameters p) {
    uint repeated = 0;
    FOR_EACH(i, p.count) {
        long key = keys[p.first + i] - p.low;
        uint bit = 1u << (key & 31);
        repeated |= atomic_or(words + 1 + (key >> 5), bit) & bit;
    }
    if (repeated)
        atomic_or(words, 1u);
}
#endif

#ifdef COUNT_KEYS
/* Here the slots are counters, and words[0] becomes a number that no key's count exceeds. Keys that
 * share a slot only raise it. On a CPU each group has slots of its own. */
kernel void run(global const T *restrict keys, global uint *restrict words, Parameters p) {
    uint most = 0;
#ifdef GPU
    FOR_EACH(i, p.count) {
        most = max(most, atomic_inc(words + 1 + first_slot(keys[p.first + i], p)) + 1);
    }
    atomic_max(words, most);
#else
    global uint *counters = words + 1 + get_group_id(0) * p.slots;
    FOR_EACH(i, p.count) {
        most = max(most, ++counters[first_slot(keys[p.first + i], p)]);
    }
    atomic_add(words, most);
#endif
}
#endif

#ifdef CLAIM_SLOTS
/* Returns whether the key was there already. A slot never changes its key, so whichever slot a key
 * gets, that slot ends up with the key's greatest position. */
bool claim(global const T *keys, long position, global uint *slots, Parameters p) {
    T key = keys[position];
    uint mark = (uint)position + 1;
    long slot = first_slot(key, p);
    while (p.hash_bits) {
        uint owner = atomic_cmpxchg(slots + slot, 0u, mark);
        if (!owner)
            return false;
        if (keys[owner - 1] == key)
            break;
        slot = next_slot(slot, p);
    }
    return atomic_max(slots + slot, mark) != 0;
}

kernel void run(global const T *keys, global uint *words, Parameters p) {
    bool repeated = false;
    FOR_EACH(i, p.count) {
        repeated |= claim(keys + p.first, i, words + 1, p);
    }
    if (repeated)
        atomic_or(words, 1u);
}
#endif

#ifdef FIND_OWNERS
#ifdef MASK
#define ANSWER uchar
#define ANSWER_FOR(position, last) ((position) == (last))
#else
#define ANSWER T
#define ANSWER_FOR(position, last) (last)
#endif

kernel void run(global const T *keys, global const uint *words, global ANSWER *out, Parameters p) {
    global const uint *slots = words + 1;
    keys += p.first;
    FOR_EACH(i, p.count) {
        long slot = first_slot(keys[i], p);
        while (p.hash_bits && keys[slots[slot] - 1] != keys[i])
            slot = next_slot(slot, p);
        out[i] = ANSWER_FOR((uint)i, slots[slot] - 1);
    }
}
#endif
