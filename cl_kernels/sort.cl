/* Stable argsort along the middle axis of (outer, length, inner). Follows order.cl.
 *
 * Each line is cut into pieces, which SORT_PIECES sorts as entries of key and position. Each launch
 * of MERGE_RUNS then doubles the sorted runs. Whichever completes a line writes its positions. */

typedef struct {
    long in_first, out_first;
    long lines, length, inner;
    long pieces, piece_length; /* of one line; on a GPU the length is a power of two */
    long run_length;           /* sorted when the launch ends */
    long tile;                 /* GPU: the entries that a group sorts at once */
} Parameters;

typedef struct {
    Key key;
    INDEX position;
} Entry;

typedef struct {
    long start; /* in its line */
    long count;
    long line_entry;   /* where the line starts among the entries */
    long line_element; /* and in the arrays */
} Piece;

Piece find_piece(long task, Parameters p) {
    long line = p.pieces > 1 ? task / p.pieces : task;
    long outer = p.inner > 1 ? line / p.inner : line;
    Piece piece;
    piece.start = (task - line * p.pieces) * p.piece_length;
    piece.count = line < p.lines ? min(p.piece_length, p.length - piece.start) : 0;
    piece.line_entry = line * p.length;
    piece.line_element = outer * p.length * p.inner + (line - outer * p.inner);
    return piece;
}

Entry load_entry(global const Part *in, Piece piece, long k, Parameters p) {
    Entry entry;
    entry.key = load_key(in, p.in_first + piece.line_element + (piece.start + k) * p.inner);
    entry.position = (INDEX)(piece.start + k);
    return entry;
}

void store_entry(Entry entry, Piece piece, long k, global Entry *entries, global long *out,
                 Parameters p) {
    if (p.run_length >= p.length)
        out[p.out_first + piece.line_element + (piece.start + k) * p.inner] = entry.position;
    else
        entries[piece.line_entry + piece.start + k] = entry;
}

#if defined(SORT_PIECES) && defined(GPU)
bool entry_less(Entry a, Entry b) {
    return key_less(a.key, b.key) || (!key_less(b.key, a.key) && a.position < b.position);
}

/* A bitonic network that sorts each run of `length` entries in the tile. */
void sort_tile(local Entry *tile, int size, int length) {
    for (int span = 1; span < length; span *= 2)
        for (int step = span; step > 0; step /= 2) {
            FOR_EACH_ITEM(pair, size / 2) {
                int low = 2 * pair - (pair & (step - 1));
                int high = low ^ (step == span ? 2 * step - 1 : step);
                Entry a = tile[low], b = tile[high];
                if (entry_less(b, a)) {
                    tile[low] = b;
                    tile[high] = a;
                }
            }
            SYNC();
        }
}

kernel void run(global const Part *in, global Entry *entries, global Entry *spare, global long *out,
                Parameters p) {
    local Entry tile[TILE];
    int length = (int)p.piece_length, shift = 31 - clz(length), together = (int)p.tile >> shift;
    Entry padding;
    padding.position = ~(INDEX)0;
    for (int part = 0; part < PARTS; part++)
        padding.key.words[part] = LAST;
    FOR_EACH_GROUP(task, divide_up(p.lines * p.pieces, together)) {
        FOR_EACH_ITEM(slot, p.tile) {
            Piece piece = find_piece(task * together + (slot >> shift), p);
            int k = slot & (length - 1);
            tile[slot] = k < piece.count ? load_entry(in, piece, k, p) : padding;
        }
        SYNC();
        sort_tile(tile, (int)p.tile, length);
        FOR_EACH_ITEM(slot, p.tile) {
            Piece piece = find_piece(task * together + (slot >> shift), p);
            int k = slot & (length - 1);
            if (k < piece.count)
                store_entry(tile[slot], piece, k, entries, out, p);
        }
        SYNC();
    }
}
#endif

#if defined(SORT_PIECES) && !defined(GPU)
#define SHORT_PIECE 96
#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)

/* Counts the keys that go before each one: quadratic, but in vectors and without branches. */
void sort_by_ranks(global const Part *in, Piece piece, global Entry *entries, global long *out,
                   Parameters p) {
    Key keys[SHORT_PIECE];
    int count = (int)piece.count;
    for (int k = 0; k < count; k++)
        keys[k] = load_entry(in, piece, k, p).key;
    for (int k = 0; k < count; k++) {
        INDEX rank = 0;
        for (int j = 0; j < count; j++)
            rank += key_less(keys[j], keys[k]) | ((j < k) & !key_less(keys[k], keys[j]));
        Entry entry = {keys[k], (INDEX)(piece.start + k)};
        store_entry(entry, piece, rank, entries, out, p);
    }
}

void sort_by_digit(global const Entry *restrict from, global Entry *restrict to, long count,
                   int part, INDEX low, int shift) {
#define DIGIT(entry) (((entry).key.words[part] - low) >> shift & (DIGITS - 1))
    INDEX places[DIGITS] = {0}, total = 0;
    for (long k = 0; k < count; k++)
        places[DIGIT(from[k])]++;
    for (int digit = 0; digit < DIGITS; digit++) {
        INDEX here = places[digit];
        places[digit] = total;
        total += here;
    }
    for (long k = 0; k < count; k++)
        to[places[DIGIT(from[k])]++] = from[k];
}

/* Radix sort between two arrays; returns the one with the result. Digits that tell no keys apart
 * are skipped, so small integers cost the same in any type. */
global Entry *sort_by_digits(global Entry *from, global Entry *to, long count) {
    for (int part = PARTS - 1; part >= 0; part--) {
        INDEX first = from[0].key.words[part], low = first, high = first, varying = 0;
        for (long k = 0; k < count; k++) {
            INDEX word = from[k].key.words[part];
            low = min(low, word);
            high = max(high, word);
            varying |= word ^ first;
        }
        int shift = popcount((varying - 1) & ~varying);
        for (; shift < PART_BITS && (high - low) >> shift; shift += DIGIT_BITS) {
            sort_by_digit(from, to, count, part, low, shift);
            global Entry *sorted = to;
            to = from;
            from = sorted;
        }
    }
    return from;
}

kernel void run(global const Part *in, global Entry *entries, global Entry *spare, global long *out,
                Parameters p) {
    FOR_EACH(task, p.lines * p.pieces) {
        Piece piece = find_piece(task, p);
        if (piece.count <= SHORT_PIECE) {
            sort_by_ranks(in, piece, entries, out, p);
            continue;
        }
        /* An item that sorts whole lines uses the same room for each. */
        long room = p.pieces > 1 ? piece.line_entry + piece.start : get_group_id(0) * p.length;
        for (long k = 0; k < piece.count; k++)
            entries[room + k] = load_entry(in, piece, k, p);
        global Entry *sorted = sort_by_digits(entries + room, spare + room, piece.count);
        if (p.pieces == 1 || sorted != entries + room)
            for (long k = 0; k < piece.count; k++)
                store_entry(sorted[k], piece, k, entries, out, p);
    }
}
#endif

#ifdef MERGE_RUNS
/* The two runs that a piece of the output comes from. The right one follows the left. */
typedef struct {
    long left, left_count, right_count;
    long before; /* entries of their merge that precede the piece */
} Runs;

Runs find_runs(Piece piece, Parameters p) {
    Runs runs;
    runs.before = piece.start % p.run_length;
    long start = piece.start - runs.before, count = min(p.run_length, p.length - start);
    runs.left = piece.line_entry + start;
    runs.left_count = min(p.run_length / 2, count);
    runs.right_count = count - runs.left_count;
    return runs;
}

/* How many of the first `taken` merged entries come from the left run, which wins ties. */
long taken_from_left(global const Entry *entries, Runs runs, long taken) {
    global const Entry *left = entries + runs.left, *right = left + runs.left_count;
    long low = max(0l, taken - runs.right_count), high = min(taken, runs.left_count);
    while (low < high) {
        long middle = (low + high) / 2;
        if (key_less(right[taken - 1 - middle].key, left[middle].key))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

#ifdef GPU
/* The place in the merge of tile[0, split) and tile[split, count) of the entry in `slot`. */
int merged_place(local const Entry *tile, int split, int count, int slot) {
    bool is_left = slot < split;
    Key key = tile[slot].key;
    int low = is_left ? split : 0, high = is_left ? count : split;
    while (low < high) {
        int middle = (low + high) / 2;
        if (is_left ? key_less(tile[middle].key, key) : !key_less(key, tile[middle].key))
            low = middle + 1;
        else
            high = middle;
    }
    return slot + low - split;
}

kernel void run(global const Entry *from, global Entry *to, global long *out, Parameters p) {
    local Entry tile[TILE];
    local long bounds[2];
    FOR_EACH_GROUP(task, p.lines * p.pieces) {
        Piece piece = find_piece(task, p);
        Runs runs = find_runs(piece, p);
        FOR_EACH_ITEM(end, 2) {
            bounds[end] = taken_from_left(from, runs, runs.before + end * piece.count);
        }
        SYNC();
        int split = (int)(bounds[1] - bounds[0]);
        long left = runs.left + bounds[0];
        long right = runs.left + runs.left_count + runs.before - bounds[0];
        FOR_EACH_ITEM(slot, piece.count) {
            tile[slot] = from[slot < split ? left + slot : right + slot - split];
        }
        SYNC();
        FOR_EACH_ITEM(slot, piece.count) {
            int place = merged_place(tile, split, (int)piece.count, slot);
            store_entry(tile[slot], piece, place, to, out, p);
        }
        SYNC();
    }
}
#else
kernel void run(global const Entry *restrict from, global Entry *to, global long *out,
                Parameters p) {
    FOR_EACH(task, p.lines * p.pieces) {
        Piece piece = find_piece(task, p);
        Runs runs = find_runs(piece, p);
        long taken = taken_from_left(from, runs, runs.before), k = 0;
        long left = runs.left + taken, left_end = runs.left + runs.left_count;
        long right = left_end + runs.before - taken, right_end = left_end + runs.right_count;
        for (; k < piece.count && left < left_end && right < right_end; k++) {
            long from_right = key_less(from[right].key, from[left].key);
            store_entry(from[left + ((right - left) & -from_right)], piece, k, to, out, p);
            right += from_right;
            left += 1 - from_right;
        }
        for (long rest = left < left_end ? left : right; k < piece.count; k++)
            store_entry(from[rest++], piece, k, to, out, p);
    }
}
#endif
#endif
