#include "command/repeats.h"

#include "base/integer.h"
#include "cl_kernels.h"
#include "command/launch.h"
#include "command/routine.h"

#include <inttypes.h>

/* The most scratch words for each key, which is also what a hash table may need. */
enum { WORDS_PER_KEY = 4, WORD_BITS = 32 };

/* A CPU's groups count apart, and the bound is the sum of their greatest counts. More groups would
 * make it loose. */
enum { MOST_COUNTING_GROUPS = 4 };

/* A slot holds a position in 32 bits, the only width of atomics that every device has. */
#define MAX_SLOTTED_KEYS ((int64_t)UINT32_MAX)

static const char REPEATS[] = "the destination may show an element twice";

typedef struct RepeatParameters {
    int64_t first, count, low, hash_bits, slots;
} RepeatParameters;

static RepeatParameters parameters_for(const Node *keys, int64_t low) {
    return (RepeatParameters){first_element(keys), shape_count(&keys->shape), low, 0, 0};
}

static clv_status launch(Recorder *recorder, Routine routine, RepeatParameters p) {
    routine.source = cl_repeats;
    routine.dtype = routine.arrays[0]->dtype;
    if (!routine.groups)
        routine.groups = routine_groups(recorder, p.count);
    return record_routine(recorder, &routine, &p, sizeof p);
}

/* Runs the routine on the keys, a cleared flag and `count` cleared words, and returns the words. */
static Node *enter_keys(Recorder *recorder, Routine routine, const Node *keys, RepeatParameters p,
                        int64_t count) {
    Node *words = routine_vector(CLV_U32, 1 + count);
    Routine clear = {.stage = "CLEAR_WORDS", .summary = "clear", .arrays = {words}};
    routine.arrays[0] = keys;
    routine.arrays[1] = words;
    if (!words || launch(recorder, clear, (RepeatParameters){.count = 1 + count}) ||
        launch(recorder, routine, p))
        return NULL;
    return words;
}

/* Gives each key a slot, by its value if the `range` of values is small enough, else by a hash. */
static Node *claim_slots(Recorder *recorder, const Node *keys, int64_t range, RepeatParameters *p) {
    if (range > WORDS_PER_KEY * p->count)
        p->hash_bits = int_log2_up(2 * p->count);
    Routine claim = {.stage = "CLAIM_SLOTS", .summary = "last position of each repeated element"};
    return enter_keys(recorder, claim, keys, *p, p->hash_bits ? (int64_t)1 << p->hash_bits : range);
}

clv_status record_search_for_repeats(Recorder *recorder, const Node *keys, int64_t low,
                                     int64_t high, Node **flag) {
    RepeatParameters p = parameters_for(keys, low);
    int64_t range = high - low + 1, bitmap_words = int_divide_up(range, WORD_BITS);
    bool by_bitmap = bitmap_words <= WORDS_PER_KEY * p.count;
    *flag = NULL;
    if (p.count > range || (!by_bitmap && p.count > MAX_SLOTTED_KEYS))
        return CLV_OK;
    Routine mark = {.stage = "MARK_KEYS", .summary = "search for repeats"};
    *flag = by_bitmap ? enter_keys(recorder, mark, keys, p, bitmap_words)
                      : claim_slots(recorder, keys, range, &p);
    return *flag ? CLV_OK : error_status();
}

clv_status record_count_of_repeats(Recorder *recorder, const Node *keys, int64_t low, int64_t high,
                                   Node **bound) {
    RepeatParameters p = parameters_for(keys, low);
    *bound = NULL;
    if (p.count > MAX_SLOTTED_KEYS)
        return CLV_OK;
    Routine count = {.stage = "COUNT_KEYS", .summary = "count of repeats"};
    if (!routine_on_gpu(recorder))
        count.groups = int_min(int_min(routine_groups(recorder, p.count), MOST_COUNTING_GROUPS),
                               recorder->capabilities->compute_units);
    int64_t copies = int_max(count.groups, 1);
    /* With some keys to each slot, the counters take less memory than the keys do. */
    int bits = int_log2_up(int_max(p.count / (8 * copies), 2));
    p.slots = int_min(high - low + 1, (int64_t)1 << bits);
    p.hash_bits = p.slots <= high - low ? bits : 0;
    *bound = enter_keys(recorder, count, keys, p, copies * p.slots);
    return *bound ? CLV_OK : error_status();
}

/* Fills `out` with a bool for each key, or with a position if it has the keys' type. */
static Node *find_owners(Recorder *recorder, Node *keys, int64_t extent, Node *out) {
    Node *dense = out ? record_dense(recorder, keys) : NULL;
    if (!dense)
        return NULL;
    RepeatParameters p = parameters_for(dense, 0);
    Node *words = claim_slots(recorder, dense, extent, &p);
    bool mask = out->dtype == CLV_BOOL;
    Routine find = {.stage = "FIND_OWNERS",
                    .option = mask ? "MASK" : NULL,
                    .summary = mask ? "mask of last occurrences" : "positions of last occurrences",
                    .arrays = {dense, words, out}};
    return words && launch(recorder, find, p) == CLV_OK ? out : NULL;
}

Node *record_last_positions(Recorder *recorder, Node *keys, int64_t extent) {
    if (!keys)
        return NULL;
    return find_owners(recorder, keys, extent, node_temporary(keys->dtype, &keys->shape, REPEATS));
}

Node *record_last_occurrences(Recorder *recorder, Node *keys, int64_t extent) {
    if (!keys)
        return NULL;
    int64_t count = shape_count(&keys->shape);
    if (count > MAX_SLOTTED_KEYS)
        return error_null(CLV_ERR_LIMIT,
                          "a destination that may repeat elements has %" PRId64
                          " positions, and the limit is %" PRId64 "; assign it in parts",
                          count, MAX_SLOTTED_KEYS);
    Node *last = node_temporary(CLV_BOOL, &keys->shape, REPEATS);
    return count ? find_owners(recorder, keys, extent, last) : last;
}
