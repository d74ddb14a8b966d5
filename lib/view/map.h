/* Index maps: from the coordinates of a view to an offset.
 *
 * A map is a stack of layers. Each layer gives
 *
 *     offset(i) + sum over terms t of t.scale * t.function(t.index(i))
 *
 * where `offset` and `index` are affine in the coordinates i. The result of a layer with one
 * below it is a row-major position in that layer's shape. The bottom layer's result is a byte
 * offset for a stored array, and a row-major position in the operand for a movement.
 *
 * Invariants of a finished map:
 *   - It is immutable, counted, and retains its tables and the layer below.
 *   - Axes of length 1 have stride 0, and a map of no elements is one layer of zeros.
 *   - Every combination of coordinates and term values in [0, extent) gives a valid result, so a
 *     term can be treated as one more axis. */
#ifndef CLVIEW_VIEW_MAP_H
#define CLVIEW_VIEW_MAP_H

#include "base/list.h"
#include "base/shape.h"
#include "base/storage.h"
#include "base/varying.h"

enum { MAX_TERMS = CLV_MAX_RANK, MAX_KNOWN_VALUES = 32 };

/* The captured values of an index array: dense, never negative, never written again. */
typedef struct Table {
    Object object;
    Storage *values; /* NULL if its one value is `varying` */
    Varying varying;
    bool pending;    /* commands that have yet to run fill it, and may fill it again */
    clv_dtype dtype; /* CLV_I32 or CLV_I64 */
    int64_t count;
    int64_t low, high; /* no value is outside [low, high] */
    bool distinct;     /* proven to hold no value twice */
    bool checked;      /* its check waited for the device, so a write may wait to study it */
    bool searched;     /* for repeats, so `distinct` will not change */
    int64_t repeats;   /* no value occurs more often; 0 until they have been counted */
    /* From its check, or 0: the greatest rise from one value to the next, and the last value. They
     * only steer how work is shared out. */
    int64_t longest_step, last;
    bool known; /* the host has its values too */
    int64_t known_values[MAX_KNOWN_VALUES];
} Table;

typedef struct Affine {
    int64_t base;
    int64_t strides[MAX_AXES];
} Affine;

typedef enum TermKind {
    TERM_TABLE, /* table[index] */
    TERM_WRAP,  /* index modulo extent, for an index in [0, 2 * extent) */
    TERM_CLAMP, /* the value in [0, extent) nearest to index */
} TermKind;

typedef struct Term {
    TermKind kind;
    Table *table;
    int64_t scale, extent;
    Affine index;
} Term;

typedef struct Map {
    Object object;
    const struct Map *below;
    Shape shape;
    Affine offset;
    int term_count;
    Term *terms;
    /* Derived when the map is finished. */
    int64_t low, high; /* bounds of the bottom layer's result */
    int weight;        /* layers plus terms, in the whole stack */
} Map;

/* Retains `values`. Its bounds start as [0, extent - 1]. */
Table *table_new(Storage *values, clv_dtype dtype, int64_t count, int64_t extent);

/* The value must stay in [0, extent). */
Table *table_of_varying(Varying varying, int64_t extent);

/* Whether any of its tables is varying, or any is varying or pending. */
bool map_varies(const Map *map);
bool map_may_change(const Map *map);

/* Adds a last axis to a layer that is being drafted. */
static inline void layer_append_axis(Map *draft, int64_t length, int64_t stride) {
    draft->shape.dims[draft->shape.rank] = length;
    draft->offset.strides[draft->shape.rank++] = stride;
}

/* The finished map for a layer drafted on the stack, merged into those below where it can be. */
const Map *map_finish(const Map *layer);

/* Row-major: base + step * position. */
const Map *map_dense(const Shape *shape, int64_t base, int64_t step);
const Map *map_strided(const Shape *shape, int64_t base, const int64_t *strides);

/* lower(upper(i)), where `upper` gives positions in lower's shape. */
const Map *map_compose(const Map *upper, const Map *lower);

/* (map(i) + shift) / divisor, which must be exact. */
const Map *map_rebase(const Map *map, int64_t shift, int64_t divisor);

/* Adds trailing axes j: factor * map(i) + step * position(j). */
const Map *map_append_axes(const Map *map, const Shape *trailing, int64_t factor, int64_t step);

/* The same results in the same row-major order, over as few axes as possible. */
const Map *map_collapse(const Map *map);

/* Fills `order` with 0 to count - 1, from the longest stride to the shortest. Signs are ignored,
 * and ties keep their order. */
void order_by_stride(int count, const int64_t *strides, int *order);

bool affine_equal(const Affine *a, const Affine *b, int rank);

bool map_equal(const Map *a, const Map *b);

/* A description of something, for a hash table. */
typedef LIST_OF(int64_t) Key;

/* Appends words that only an equal map gives. Accepts NULL, as a map unlike any other. */
clv_status map_add_to_key(const Map *map, Key *key);

/* Whether a movement from `shape` leaves everything where it is. */
bool map_moves_nothing(const Map *movement, const Shape *shape);

/* Its result at a row-major position. It must have no tables. */
int64_t map_result_at(const Map *map, int64_t position);

/* One layer and no terms. */
bool map_is_affine(const Map *map);

/* Whether it is base + step * position, for any base. */
bool map_is_dense(const Map *map, int64_t step);

/* The axes longer than 1 that the top layer ignores. */
AxisSet map_broadcast_axes(const Map *map);

const Map *map_bottom(const Map *map);

/* The greatest number that divides the difference of any two results; 0 if all are equal. */
int64_t map_granule(const Map *map);

/* Whether every result is a multiple of `size`, a power of two. */
bool map_is_aligned(const Map *map, int64_t size);

#endif
