/* What all ways of sorting the middle axis of (outer, length, inner) share. Follows order.cl.
 *
 * They move entries: a key, and then the position in its line, which makes the order stable. The
 * result is the positions, or with ELEMENTS the elements there. With BARE an entry is only a code:
 * a key that tells all elements apart, from which the element is made again.
 *
 * A line may be cut into pieces. Whichever launch completes a line writes its result. */

typedef struct {
    long in_first, out_first;
    long lines, length, inner;
    long pieces, piece_length; /* of one line */
    long run_length;           /* sorted when the launch ends */
    long tile;                 /* the entries that a group, or a lane, holds: a power of two */
    long shift;                /* radix.cl: the bits below the digit */
} Parameters;

#ifdef BARE
#define WORDS 1
#else
#define WORDS (PARTS + 1)
#endif

/* The most significant word is first. */
typedef struct {
    INDEX words[WORDS];
} Entry;

#if defined(BARE) && defined(FLOAT)
/* Ordered by sign and magnitude, this many NaNs would come first. They wrap round to the end. */
#define NEGATIVE_NANS (SIGN - 1 - INFINITE)

INDEX encode(INDEX bits) {
    return ((bits ^ (SIGN | -(bits >> (PART_BITS - 1)))) - NEGATIVE_NANS) & LAST;
}

Part decode(INDEX code) {
    INDEX ordered = (code + NEGATIVE_NANS) & LAST;
    return (Part)(ordered ^ (SIGN | ((ordered >> (PART_BITS - 1)) - 1)));
}
#elif defined(BARE)
INDEX encode(INDEX bits) {
    return part_key(bits);
}

Part decode(INDEX code) {
    return (Part)part_key(code);
}
#endif

#if defined(BARE) || defined(ELEMENTS)
typedef Part Result;
#else
typedef long Result;
#endif

bool has_lesser_key(Entry a, Entry b) {
    Key first, second;
    for (int part = 0; part < PARTS; part++) {
        first.words[part] = a.words[part];
        second.words[part] = b.words[part];
    }
    return key_less(first, second);
}

typedef struct {
    long start; /* in its line */
    long count;
    long line_entry;   /* where the line starts among the entries */
    long line_element; /* and in the arrays */
} Piece;

INLINE Piece find_line(long line, Parameters p) {
    long outer = p.inner == 1 ? line : line < p.inner ? 0 : line / p.inner;
    return (Piece){0, line < p.lines ? p.length : 0, line * p.length,
                   outer * p.length * p.inner + (line - outer * p.inner)};
}

Piece find_piece(long task, Parameters p) {
    long line = p.pieces > 1 ? task / p.pieces : task;
    Piece piece = find_line(line, p);
    piece.start = (task - line * p.pieces) * p.piece_length;
    piece.count = clamp(piece.count - piece.start, 0l, p.piece_length);
    return piece;
}

INLINE void load_entry(global const Part *in, Piece piece, long k, Entry *entry, Parameters p) {
    long element = p.in_first + piece.line_element + (piece.start + k) * p.inner;
#ifdef BARE
    entry->words[0] = encode(in[element]);
#else
    Key key = load_key(in, element);
    for (int part = 0; part < PARTS; part++)
        entry->words[part] = key.words[part];
    entry->words[PARTS] = (INDEX)(piece.start + k);
#endif
}

INLINE void store_result(Entry entry, Piece piece, long k, global const Part *in,
                         global Result *out, Parameters p) {
    long element = p.out_first + piece.line_element + (piece.start + k) * p.inner;
#if defined(BARE)
    out[element] = decode(entry.words[0]);
#elif defined(ELEMENTS)
    long source = p.in_first + piece.line_element + (long)entry.words[PARTS] * p.inner;
    for (int part = 0; part < PARTS; part++)
        out[element * PARTS + part] = in[source * PARTS + part];
#else
    out[element] = entry.words[PARTS];
#endif
}

INLINE void store_entry(Entry entry, Piece piece, long k, global const Part *in,
                        global Entry *entries, global Result *out, Parameters p) {
    if (p.run_length >= p.length)
        store_result(entry, piece, k, in, out, p);
    else
        entries[piece.line_entry + piece.start + k] = entry;
}

/* The two runs that a piece of a merge comes from. The right one follows the left. */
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
        if (has_lesser_key(right[taken - 1 - middle], left[middle]))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
