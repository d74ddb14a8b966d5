/* Numbers that change from one trip of a loop to the next.
 *
 * A body is planned once with these in the place of its index and of the host scalars that follow
 * from it. Kernels take them as words, which are filled in before each launch. */
#ifndef CLVIEW_BASE_VARYING_H
#define CLVIEW_BASE_VARYING_H

#include "base/dtype.h"
#include "base/object.h"
#include "base/scalar.h"

enum { MAX_COLUMNS = 64, NO_COLUMN = -1, CYCLE = -2, MAX_SCALAR_WORDS = 4 };

/* The trip that a loop has reached. */
typedef struct Counter {
    Object object;
    int64_t trip;
    int64_t trip_count; /* -1 if it is found as the loop goes */
    /* The row holds the numbers that the host has computed for this trip, one in each column. */
    int column_count;
    Scalar row[MAX_COLUMNS];
} Counter;

/* How a number follows from the trip. `column` chooses among three forms:
 *
 *     NO_COLUMN   first + step * trip
 *     CYCLE       (first + trip) % step
 *     any other   that column of the counter's row, plus `first` if it is an integer */
typedef struct Varying {
    Counter *counter; /* retained by whatever holds this; NULL if nothing varies */
    int64_t first, step;
    int column;
} Varying;

/* `count` trips of a loop, from `first` on. The loop's swaps are made between each two. */
typedef struct TripRange {
    int64_t first, count;
    bool backwards;               /* it starts with the last of them */
    bool swaps_first, swaps_last; /* swap before the first trip, or after the last, too */
} TripRange;

/* Two storages of one size that exchange their memory. */
typedef struct Swap {
    struct Storage *a, *b;
} Swap;

Counter *counter_new(int64_t trip_count);

Scalar varying_at(const Varying *varying, int64_t trip, const Scalar *row);

static inline Scalar varying_now(const Varying *varying) {
    return varying_at(varying, varying->counter->trip, varying->counter->row);
}

/* A varying number among a kernel's arguments. It fills the 32-bit words from `word` on. */
typedef struct Patch {
    Varying varying;
    clv_dtype dtype;
    uint32_t word;
} Patch;

/* A number as kernels take it. Returns how many words that is. */
int scalar_to_words(clv_dtype dtype, Scalar value, uint32_t *words);

static inline int patch_word_count(const Patch *patch) {
    return (dtypes[patch->dtype].size + 3) / 4;
}

#endif
