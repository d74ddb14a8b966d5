/* Sorting in local memory, and merging. Follows sort.cl.
 *
 * SORT_TILES sorts pieces whose length is a power of two. Each launch of MERGE_TILES then doubles
 * the sorted runs. */

#ifdef SORT_TILES
bool entry_less(Entry a, Entry b) {
    return has_lesser_key(a, b) ||
           (!has_lesser_key(b, a) && a.words[WORDS - 1] < b.words[WORDS - 1]);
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

kernel void run(global const Part *in, global Result *out, global Entry *entries, Parameters p) {
    local Entry tile[TILE];
    int length = (int)p.piece_length, shift = 31 - clz(length), together = (int)p.tile >> shift;
    Entry padding;
    for (int word = 0; word < WORDS; word++)
        padding.words[word] = ~(INDEX)0;
    FOR_EACH_GROUP(task, divide_up(p.lines * p.pieces, together)) {
        FOR_EACH_ITEM(slot, p.tile) {
            Piece piece = find_piece(task * together + (slot >> shift), p);
            int k = slot & (length - 1);
            Entry entry = padding;
            if (k < piece.count)
                load_entry(in, piece, k, &entry, p);
            tile[slot] = entry;
        }
        SYNC();
        sort_tile(tile, (int)p.tile, length);
        FOR_EACH_ITEM(slot, p.tile) {
            Piece piece = find_piece(task * together + (slot >> shift), p);
            int k = slot & (length - 1);
            if (k < piece.count)
                store_entry(tile[slot], piece, k, in, entries, out, p);
        }
        SYNC();
    }
}
#endif

#ifdef MERGE_TILES
/* The place in the merge of tile[0, split) and tile[split, count) of the entry in `slot`. */
int merged_place(local const Entry *tile, int split, int count, int slot) {
    bool is_left = slot < split;
    Entry entry = tile[slot];
    int low = is_left ? split : 0, high = is_left ? count : split;
    while (low < high) {
        int middle = (low + high) / 2;
        if (is_left ? has_lesser_key(tile[middle], entry) : !has_lesser_key(entry, tile[middle]))
            low = middle + 1;
        else
            high = middle;
    }
    return slot + low - split;
}

kernel void run(global const Part *in, global Result *out, global const Entry *from,
                global Entry *to, Parameters p) {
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
            store_entry(tile[slot], piece, place, in, to, out, p);
        }
        SYNC();
    }
}
#endif
