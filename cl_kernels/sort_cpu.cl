/* A CPU's sorts. Follows sort.cl.
 *
 * A network sorts several short rows of entries at once, one in each lane of a vector. SORT_LINES
 * gives it whole lines. SORT_PIECES first splits a long piece by the leading digits of its keys.
 * Where cores share a line, each launch of MERGE_RUNS then doubles the sorted runs. */

#define LANES 8

#if defined(BARE) && defined(FLOAT)
/* How many elements of a sorted line have a key below `key`. */
long count_below(INDEX key, global const Part *line, Parameters p) {
    long low = 0, high = p.length;
    while (low < high) {
        long middle = (low + high) / 2;
        if (part_key(line[middle * p.inner]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Codes order the zeros of a line by sign and its NaNs by bits, though they tie. If there are
 * several kinds, this writes them again in the order in which they came. */
void restore_ties(global const Part *in, global Part *out, Piece line, Parameters p) {
    in += p.in_first + line.line_element;
    out += p.out_first + line.line_element;
    long zero = count_below(SIGN, out, p) * p.inner, nan = count_below(LAST, out, p) * p.inner;
    long last_zero = (count_below(SIGN + 1, out, p) - 1) * p.inner, last = (p.length - 1) * p.inner;
    if (!(zero < last_zero && out[zero] != out[last_zero]) &&
        !(nan < last && out[nan] != out[last]))
        return;
    for (long k = 0; k <= last; k += p.inner) {
        INDEX magnitude = in[k] & (SIGN - 1);
        if (magnitude == 0) {
            out[zero] = in[k];
            zero += p.inner;
        } else if (magnitude > INFINITE) {
            out[nan] = in[k];
            nan += p.inner;
        }
    }
}
#endif

#if defined(SORT_LINES) || defined(SORT_PIECES)
#define VECTOR_NAME(type, lanes) type##lanes
#define VECTOR(type, lanes) VECTOR_NAME(type, lanes)
typedef VECTOR(INDEX, LANES) Words;

/* One entry of each lane. */
typedef struct {
    Words words[WORDS];
} Slot;

INLINE void put_entry(global Slot *slot, int lane, Entry entry) {
    for (int word = 0; word < WORDS; word++)
        ((global INDEX *)slot)[word * LANES + lane] = entry.words[word];
}

INLINE void get_entry(global const Slot *slot, int lane, Entry *entry) {
    for (int word = 0; word < WORDS; word++)
        entry->words[word] = ((global const INDEX *)slot)[word * LANES + lane];
}

/* Fills slots with entries that go last. */
INLINE void pad(global Slot *tile, int start, int end) {
    for (int k = start; k < end; k++)
        for (int word = 0; word < WORDS; word++)
            tile[k].words[word] = ~(Words)0;
}

INLINE void order_pair(Slot *slots, int low, int high) {
    Words *a = slots[low].words, *b = slots[high].words;
#if WORDS == 1
    Words least = a[0] < b[0] ? a[0] : b[0];
    b[0] = a[0] < b[0] ? b[0] : a[0];
    a[0] = least;
#else
#define LESS_FROM(word, later) ((b[word] < a[word]) | ((b[word] == a[word]) & (later)))
#if WORDS == 2
#define SWAPPED LESS_FROM(0, b[1] < a[1])
#else
#define SWAPPED LESS_FROM(0, LESS_FROM(1, b[2] < a[2]))
#endif
    Words swapped = SWAPPED ? ~(Words)0 : (Words)0;
    UNROLLED for (int word = 0; word < WORDS; word++) {
        Words change = (a[word] ^ b[word]) & swapped;
        a[word] ^= change;
        b[word] ^= change;
    }
#endif
}

/* The steps of the network work on eight slots in registers. This one orders each slot with the
 * one whose number differs in the bits of `partner`. */
INLINE void order_pairs(Slot *slots, int partner) {
    UNROLLED for (int k = 0; k < 8; k++) {
        if (k < (k ^ partner))
            order_pair(slots, k, k ^ partner);
    }
}

/* Three steps of a bitonic merge, on four slots from `low` and four from `high`. */
INLINE void merge_eight(global Slot *low, global Slot *high, int stride, int first_partner,
                        bool sort_halves) {
    Slot slots[8];
    UNROLLED for (int k = 0; k < 8; k++) {
        UNROLLED for (int word = 0; word < WORDS; word++) {
            slots[k].words[word] = (k < 4 ? low : high)[k % 4 * stride].words[word];
        }
    }
    if (sort_halves) {
        order_pairs(slots, 1);
        order_pairs(slots, 3);
        order_pairs(slots, 1);
    }
    order_pairs(slots, first_partner);
    order_pairs(slots, 2);
    order_pairs(slots, 1);
    UNROLLED for (int k = 0; k < 8; k++) {
        UNROLLED for (int word = 0; word < WORDS; word++) {
            (k < 4 ? low : high)[k % 4 * stride].words[word] = slots[k].words[word];
        }
    }
}

/* A bitonic sort of each lane. Padding follows the `count` slots up to a power of two, at least 8,
 * and never moves. A merge starts by meeting one run from the far end of the other. */
void sort_lanes(global Slot *tile, int count) {
    for (int start = 0; start < count; start += 8)
        merge_eight(tile + start, tile + start + 4, 1, 7, true);
    for (int run = 8; run < count; run *= 2)
        for (int start = 0; start + run < count; start += 2 * run) {
            int stride = run / 4, end = min(start + 2 * run, count);
            for (int k = 0; k < stride; k++)
                merge_eight(tile + start + k, tile + start + run + stride - 1 - k, stride, 7,
                            false);
            /* The last round may repeat a step or two, which changes nothing. */
            while (stride > 1) {
                stride = max(stride / 8, 1);
                for (int block = start; block < end; block += 8 * stride)
                    for (int k = block; k < block + stride; k++)
                        merge_eight(tile + k, tile + k + 4 * stride, stride, 4, false);
            }
        }
}
#endif

#ifdef SORT_LINES
kernel void run(global const Part *restrict in, global Result *restrict out,
                global Slot *restrict tiles, Parameters p) {
    global Slot *tile = tiles + get_group_id(0) * p.tile;
    int length = (int)p.length;
    pad(tile, length, (int)p.tile);
    FOR_EACH(batch, divide_up(p.lines, LANES)) {
        /* Lanes to spare repeat the last line. */
        Piece lines[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            lines[lane] = find_line(min(batch * LANES + lane, p.lines - 1), p);
        }
        for (int k = 0; k < length; k++) {
            UNROLLED for (int lane = 0; lane < LANES; lane++) {
                Entry entry;
                load_entry(in, lines[lane], k, &entry, p);
                put_entry(tile + k, lane, entry);
            }
        }
        sort_lanes(tile, length);
        for (int k = 0; k < length; k++) {
            UNROLLED for (int lane = 0; lane < LANES; lane++) {
                Entry entry;
                get_entry(tile + k, lane, &entry);
                store_result(entry, lines[lane], k, in, out, p);
            }
        }
#if defined(BARE) && defined(FLOAT)
        /* Codes that tie and differ: the two zeros, or two NaNs. */
        Words ties = 0;
        for (int k = 1; k < length; k++) {
            Words a = tile[k - 1].words[0], b = tile[k].words[0];
            ties = (((a == encode(SIGN)) | (a > encode(INFINITE))) & (a != b)) ? b : ties;
        }
        for (int lane = 0; lane < LANES; lane++)
            if (((INDEX *)&ties)[lane])
                restore_ties(in, out, lines[lane], p);
#endif
    }
}
#endif

#ifdef SORT_PIECES
#define DIGIT_BITS 11

/* A split writes to more places at once than the hardware follows. */
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH_NEXT_LINE(at) __builtin_prefetch((const void *)((size_t)(at) + 64), 1, 2)
#else
#define PREFETCH_NEXT_LINE(at)
#endif

/* Entries that hold the right places of a piece in the wrong order. They lie on one of two sides,
 * and each split moves them to the other. */
typedef struct {
    INDEX start, count, side;
} Range;

typedef struct {
    global Entry *sides[2];
    Range longer;         /* the top of a stack of ranges to split; empty at the bottom */
    Range shorter[LANES]; /* those that wait for the network */
    int waiting;
} Ranges;

/* The other side of a range is free, so the stack is linked through it. */
INLINE global Range *link_of(const Ranges *ranges, Range range) {
    return (global Range *)(ranges->sides[1 - range.side] + range.start);
}

INLINE void push_range(Ranges *ranges, Range range) {
    *link_of(ranges, range) = ranges->longer;
    ranges->longer = range;
}

INLINE int bit_width(INDEX value) {
    return 8 * (int)sizeof value - (int)clz(value);
}

/* Moves entries by the leading bits in which their keys differ, and keeps the order of those that
 * agree in them. Returns the number of digits, or 0, having moved nothing, if all keys are equal.
 */
INLINE int split(global const Entry *from, global Entry *to, long count, long lane_length,
                 INDEX *ends) {
    /* Several digits to a lane, so that lanes can be filled. */
    int bits = min(bit_width(count / lane_length) + 2, DIGIT_BITS);
    for (int word = 0; word < PARTS; word++) {
        INDEX low = ~(INDEX)0, high = 0;
        for (long k = 0; k < count; k++) {
            INDEX value = from[k].words[word];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        if (low == high)
            continue;
        int shift = max(0, bit_width(high - low) - bits), digits = (int)((high - low) >> shift) + 1;
        for (int k = 0; k < digits; k++)
            ends[k] = 0;
        for (long k = 0; k < count; k++)
            ends[(from[k].words[word] - low) >> shift]++;
        INDEX total = 0;
        for (int k = 0; k < digits; k++) {
            INDEX here = ends[k];
            ends[k] = total;
            total += here;
        }
        for (long k = 0; k < count; k++) {
            Entry entry = from[k];
            global Entry *place = to + ends[(from[k].words[word] - low) >> shift]++;
            *place = entry;
            PREFETCH_NEXT_LINE(place);
        }
        return digits;
    }
    return 0;
}

void sort_waiting(Ranges *ranges, global Slot *restrict tile, Piece piece,
                  global const Part *restrict in, global Entry *entries,
                  global Result *restrict out, Parameters p) {
    int longest = 8;
    for (int lane = 0; lane < ranges->waiting; lane++)
        longest = max(longest, (int)ranges->shorter[lane].count);
    pad(tile, 0, 1 << bit_width(longest - 1));
    for (int lane = 0; lane < ranges->waiting; lane++) {
        Range range = ranges->shorter[lane];
        global const Entry *from = ranges->sides[range.side] + range.start;
        for (long k = 0; k < range.count; k++)
            put_entry(tile + k, lane, from[k]);
    }
    sort_lanes(tile, longest);
    for (int lane = 0; lane < ranges->waiting; lane++) {
        Range range = ranges->shorter[lane];
        for (long k = 0; k < range.count; k++) {
            Entry entry;
            get_entry(tile + k, lane, &entry);
            store_entry(entry, piece, range.start + k, in, entries, out, p);
        }
    }
    ranges->waiting = 0;
}

kernel void run(global const Part *restrict in, global Result *restrict out, global Entry *entries,
                global Entry *spare, global Slot *restrict tiles, Parameters p) {
    global Slot *tile = tiles + get_group_id(0) * p.tile;
    INDEX ends[1 << DIGIT_BITS];
    FOR_EACH(task, p.lines * p.pieces) {
        Piece piece = find_piece(task, p);
        /* An item that sorts whole lines uses the same room for each. */
        long room = p.pieces > 1 ? piece.line_entry + piece.start : get_group_id(0) * p.length;
        for (long k = 0; k < piece.count; k++) {
            Entry entry;
            load_entry(in, piece, k, &entry, p);
            entries[room + k] = entry;
        }
        Ranges ranges;
        ranges.sides[0] = entries + room;
        ranges.sides[1] = spare + room;
        ranges.longer = (Range){0, 0, 0};
        ranges.waiting = 0;
        /* The piece starts as a range with one digit. */
        Range range = {0, (INDEX)piece.count, 0};
        ends[0] = range.count;
        for (int digits = 1;;) {
            /* Neighbouring digits go together as far as a lane holds them. */
            INDEX start = 0;
            for (int digit = 0; digit < digits; digit++) {
                if (digit + 1 < digits && ends[digit + 1] - start <= p.tile)
                    continue;
                Range part = {range.start + start, ends[digit] - start, range.side};
                start = ends[digit];
                if (part.count > p.tile)
                    push_range(&ranges, part);
                else if (part.count > 0)
                    ranges.shorter[ranges.waiting++] = part;
                if (ranges.waiting == LANES)
                    sort_waiting(&ranges, tile, piece, in, entries, out, p);
            }
            range = ranges.longer;
            if (range.count == 0)
                break;
            ranges.longer = *link_of(&ranges, range);
            global const Entry *from = ranges.sides[range.side] + range.start;
            range.side = 1 - range.side;
            digits = split(from, ranges.sides[range.side] + range.start, range.count, p.tile, ends);
            for (long k = 0; digits == 0 && k < range.count; k++)
                store_entry(from[k], piece, range.start + k, in, entries, out, p);
        }
        sort_waiting(&ranges, tile, piece, in, entries, out, p);
#if defined(BARE) && defined(FLOAT)
        if (p.pieces == 1)
            restore_ties(in, out, piece, p);
#endif
    }
}
#endif

#ifdef MERGE_RUNS
/* Merges from both ends at once, since each step waits for the one before it at its end. */
kernel void run(global const Part *restrict in, global Result *restrict out,
                global const Entry *restrict from, global Entry *restrict to, Parameters p) {
    FOR_EACH(task, p.lines * p.pieces) {
        Piece piece = find_piece(task, p);
        Runs runs = find_runs(piece, p);
        long before = taken_from_left(from, runs, runs.before);
        long taken = taken_from_left(from, runs, runs.before + piece.count) - before;
        long left = runs.left + before, right = runs.left + runs.left_count + runs.before - before;
        long left_last = left + taken - 1, right_last = right + piece.count - taken - 1, k = 0;
        for (; left <= left_last && right <= right_last; k++) {
            long from_right = has_lesser_key(from[right], from[left]);
            long from_left = has_lesser_key(from[right_last], from[left_last]);
            Entry least = from[left + ((right - left) & -from_right)];
            Entry greatest = from[right_last + ((left_last - right_last) & -from_left)];
            store_entry(least, piece, k, in, to, out, p);
            store_entry(greatest, piece, piece.count - 1 - k, in, to, out, p);
            right += from_right;
            left += 1 - from_right;
            left_last -= from_left;
            right_last -= 1 - from_left;
        }
        for (long rest = left <= left_last ? left : right, end = piece.count - k; k < end; k++)
            store_entry(from[rest++], piece, k, in, to, out, p);
    }
}
#endif

#ifdef RESTORE_TIES
kernel void run(global const Part *in, global Part *out, Parameters p) {
    FOR_EACH(line, p.lines) {
        restore_ties(in, out, find_line(line, p), p);
    }
}
#endif
