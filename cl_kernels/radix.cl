/* A GPU's radix sort of long lines of real numbers. Follows sort.cl.
 *
 * Each byte of the key, from the lowest, takes three launches. COUNT_DIGITS counts the entries of
 * each piece by that digit. SUM_DIGITS turns the counts into those of all earlier pieces, followed
 * by the line's. SORT_DIGITS moves the entries, and keeps the order of those with equal digits. */

#define DIGITS 256

/* The counts have the shape (lines, DIGITS, pieces + 1). */
long count_place(long line, int digit, long piece, Parameters p) {
    return (line * DIGITS + digit) * (p.pieces + 1) + piece;
}

void fetch_entry(global const Part *in, global const Entry *from, Piece piece, long k, Entry *entry,
                 Parameters p) {
    if (p.shift == 0)
        load_entry(in, piece, k, entry, p);
    else
        *entry = from[piece.line_entry + piece.start + k];
}

int digit_of(Entry entry, Parameters p) {
#ifdef BARE
    /* The key and not the code, so that zeros and NaNs stay in their order. */
    return (int)(part_key(decode(entry.words[0])) >> p.shift) & (DIGITS - 1);
#else
    return (int)(entry.words[0] >> p.shift) & (DIGITS - 1);
#endif
}

/* The sum of `own` over the items before this one. */
INDEX sum_before(INDEX own, local INDEX *sums) {
    int item = get_local_id(0);
    INDEX sum = own;
    for (int step = 1; step < get_local_size(0); step *= 2) {
        sums[item] = sum;
        SYNC();
        sum += item >= step ? sums[item - step] : 0;
        SYNC();
    }
    return sum - own;
}

/* Where an item's part starts when `count` things are cut among the items of a group. */
long item_start(long count, int item) {
    return min(count, item * divide_up(count, get_local_size(0)));
}

#define FOR_OWN_PART(i, count)                                  \
    for (long i = item_start(count, get_local_id(0)),           \
              i##_end = item_start(count, get_local_id(0) + 1); \
         i < i##_end; i++)

#ifdef COUNT_DIGITS
kernel void run(global const Part *in, global const Entry *from, global INDEX *counts,
                Parameters p) {
    local uint found[DIGITS];
    long task = get_group_id(0);
    Piece piece = find_piece(task, p);
    FOR_EACH_ITEM(digit, DIGITS) {
        found[digit] = 0;
    }
    SYNC();
    FOR_EACH_ITEM(k, piece.count) {
        Entry entry;
        fetch_entry(in, from, piece, k, &entry, p);
        atomic_inc(&found[digit_of(entry, p)]);
    }
    SYNC();
    FOR_EACH_ITEM(digit, DIGITS) {
        counts[count_place(task / p.pieces, digit, task % p.pieces, p)] = found[digit];
    }
}
#endif

#ifdef SUM_DIGITS
INDEX replace_by_sums(global INDEX *counts, long start, long end, INDEX sum) {
    for (long k = start; k < end; k++) {
        INDEX count = counts[k];
        counts[k] = sum;
        sum += count;
    }
    return sum;
}

/* An item takes a short row of counts, and a group a long one. */
kernel void run(global INDEX *counts, Parameters p) {
    local INDEX sums[GROUP];
    long rows = p.lines * DIGITS, short_rows = p.pieces <= get_local_size(0) / 8 ? rows : 0;
    FOR_EACH(row, short_rows) {
        global INDEX *of_pieces = counts + row * (p.pieces + 1);
        of_pieces[p.pieces] = replace_by_sums(of_pieces, 0, p.pieces, 0);
    }
    long start = item_start(p.pieces, get_local_id(0));
    long end = item_start(p.pieces, get_local_id(0) + 1);
    FOR_EACH_GROUP(row, rows - short_rows) {
        global INDEX *of_pieces = counts + row * (p.pieces + 1);
        INDEX sum = 0;
        for (long k = start; k < end; k++)
            sum += of_pieces[k];
        sum = replace_by_sums(of_pieces, start, end, sum_before(sum, sums));
        if (get_local_id(0) == get_local_size(0) - 1)
            of_pieces[p.pieces] = sum;
    }
}
#endif

#ifdef SORT_DIGITS
#define MASK_WORDS ((GROUP + 31) / 32)

/* Where in the line the first entry of the piece with each digit goes. */
void find_places(global const INDEX *counts, long task, local INDEX *places, local INDEX *sums,
                 Parameters p) {
    long line = task / p.pieces;
    INDEX sum = 0;
    FOR_OWN_PART(digit, DIGITS) {
        sum += counts[count_place(line, digit, p.pieces, p)];
    }
    sum = sum_before(sum, sums);
    FOR_OWN_PART(digit, DIGITS) {
        places[digit] = sum + counts[count_place(line, digit, task % p.pieces, p)];
        sum += counts[count_place(line, digit, p.pieces, p)];
    }
}

/* In each round an item takes one entry, and sets its own bit in the mask of that digit. The bits
 * below its own then count the entries that go before it. */
kernel void run(global const Part *in, global Result *out, global const Entry *from,
                global Entry *to, global const INDEX *counts, Parameters p) {
    local uint masks[MASK_WORDS * DIGITS];
    local INDEX places[DIGITS], sums[GROUP];
    Piece piece = find_piece(get_group_id(0), p), line = find_line(get_group_id(0) / p.pieces, p);
    find_places(counts, get_group_id(0), places, sums, p);
    FOR_EACH_ITEM(k, MASK_WORDS * DIGITS) {
        masks[k] = 0;
    }
    SYNC();
    int item = get_local_id(0), own_word = item / 32;
    uint own_bit = 1u << item % 32;
    for (long first = 0; first < piece.count; first += get_local_size(0)) {
        bool active = first + item < piece.count;
        Entry entry;
        fetch_entry(in, from, piece, active ? first + item : first, &entry, p);
        int digit = digit_of(entry, p);
        atomic_or(&masks[own_word * DIGITS + digit], active ? own_bit : 0);
        SYNC();
        uint before = 0, alike = 0;
        for (int word = 0; word < MASK_WORDS; word++) {
            uint mask = masks[word * DIGITS + digit];
            before += popcount(mask & (word < own_word ? ~0u : word == own_word ? own_bit - 1 : 0));
            alike += popcount(mask);
        }
        INDEX place = places[digit] + before;
        if (active)
            store_entry(entry, line, place, in, to, out, p);
        SYNC();
        if (active && before + 1 == alike) {
            places[digit] = place + 1;
            for (int word = 0; word < MASK_WORDS; word++)
                masks[word * DIGITS + digit] = 0;
        }
        SYNC();
    }
}
#endif
