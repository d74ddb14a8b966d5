#include "exec/repeats.h"

#include "base/integer.h"
#include "cl_kernels.h"
#include "exec/indices.h"
#include "exec/routine.h"

#include <inttypes.h>

/* The most scratch words for each key, which is also what a hash table may need. */
enum { WORDS_PER_KEY = 4, WORD_BITS = 32 };

/* A slot holds a position in 32 bits, the only width of atomics that every device has. */
#define MAX_SLOTTED_KEYS ((int64_t)UINT32_MAX)

typedef struct RepeatParameters {
    int64_t first, count, low, hash_bits;
} RepeatParameters;

static RepeatParameters parameters_for(const Node *keys, int64_t low) {
    return (RepeatParameters){first_element(keys), shape_count(&keys->shape), low, 0};
}

static clv_status launch(Executor *executor, Routine routine, RepeatParameters p) {
    routine.source = cl_repeats;
    routine.dtype = routine.arrays[0]->dtype;
    routine.groups = routine_groups(executor, p.count);
    return routine_run(executor, &routine, &p, sizeof p);
}

/* Runs the routine on the keys, a cleared flag and `count` cleared words, and returns the words. */
static Node *enter_keys(Executor *executor, Routine routine, const Node *keys, RepeatParameters p,
                        int64_t count) {
    Node *words = routine_vector(executor, CLV_U32, 1 + count);
    Routine clear = {.stage = "CLEAR_WORDS", .summary = "clear", .arrays = {words}};
    routine.arrays[0] = keys;
    routine.arrays[1] = words;
    if (!words || launch(executor, clear, (RepeatParameters){.count = 1 + count}) ||
        launch(executor, routine, p))
        return NULL;
    return words;
}

/* Gives each key a slot, by its value if the `range` of values is small enough, else by a hash. */
static Node *claim_slots(Executor *executor, const Node *keys, int64_t range, RepeatParameters *p) {
    if (range > WORDS_PER_KEY * p->count)
        p->hash_bits = int_log2_up(2 * p->count);
    Routine claim = {.stage = "CLAIM_SLOTS", .summary = "last position of each repeated element"};
    return enter_keys(executor, claim, keys, *p, p->hash_bits ? (int64_t)1 << p->hash_bits : range);
}

clv_status repeats_are_absent(Executor *executor, const Node *keys, int64_t low, int64_t high,
                              bool *absent) {
    RepeatParameters p = parameters_for(keys, low);
    int64_t range = high - low + 1, bitmap_words = int_divide_up(range, WORD_BITS);
    bool by_bitmap = bitmap_words <= WORDS_PER_KEY * p.count;
    *absent = false;
    if (p.count > range || (!by_bitmap && p.count > MAX_SLOTTED_KEYS))
        return CLV_OK;
    Routine mark = {.stage = "MARK_KEYS", .summary = "search for repeats"};
    Node *words = by_bitmap ? enter_keys(executor, mark, keys, p, bitmap_words)
                            : claim_slots(executor, keys, range, &p);
    if (!words)
        return error_status();
    uint32_t repeated = 0;
    TRY(device_read(executor->device, words->storage, 0, &repeated, sizeof repeated));
    *absent = !repeated;
    return CLV_OK;
}

/* Fills `out` with a bool for each key, or with a position if it has the keys' type. */
static Node *find_owners(Executor *executor, Node *keys, int64_t extent, Node *out) {
    Node *dense = out ? exec_dense(executor, keys) : NULL;
    if (!dense)
        return NULL;
    RepeatParameters p = parameters_for(dense, 0);
    Node *words = claim_slots(executor, dense, extent, &p);
    bool mask = out->dtype == CLV_BOOL;
    Routine find = {.stage = "FIND_OWNERS",
                    .option = mask ? "MASK" : NULL,
                    .summary = mask ? "mask of last occurrences" : "positions of last occurrences",
                    .arrays = {dense, words, out}};
    return words && launch(executor, find, p) == CLV_OK ? out : NULL;
}

Node *repeats_last_positions(Executor *executor, Node *keys, int64_t extent) {
    if (!keys)
        return NULL;
    return find_owners(executor, keys, extent, exec_allocate(executor, keys->dtype, &keys->shape));
}

Node *exec_last_occurrences(Executor *executor, Node *keys, int64_t extent) {
    if (!keys)
        return NULL;
    int64_t count = shape_count(&keys->shape);
    if (count > MAX_SLOTTED_KEYS)
        return error_null(CLV_ERR_LIMIT,
                          "a destination that may repeat elements has %" PRId64
                          " positions, and the limit is %" PRId64 "; assign it in parts",
                          count, MAX_SLOTTED_KEYS);
    Node *last = exec_allocate(executor, CLV_BOOL, &keys->shape);
    return count ? find_owners(executor, keys, extent, last) : last;
}
