/* Index maps: from the coordinates of a view to the offset of its element.
 *
 * A map is a stack of layers, and most have only one. Each layer gives
 *
 *     offset(i) + sum over terms t of t.scale * t.function(t.index(i))
 *
 * where `offset` and `index` are affine in the coordinates i: a base, plus a stride times each
 * coordinate. Slices, flips and transposes need only the offset. A term holds what strides can't
 * say: a look-up in an index array, the wrap of a roll, or the clamp of edge padding. A second
 * layer is needed for a reshape that no strides can express.
 *
 * The result of a layer with one below it is a row-major position in that layer's shape. The bottom
 * layer's result is a byte offset for a stored array. For a movement (view/movement.h) it is a
 * row-major position in the operand.
 *
 * A map is drafted as a plain struct on the stack, and map_finish makes the lasting one. Invariants
 * of a finished map:
 *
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

/* A table is a private copy of an index array's values: dense and never negative. Unless it is
 * `varying` or `pending`, it never changes. */
typedef struct Table {
    Object object;
    Storage *values; /* NULL for a loop's index, whose one value is `varying` */
    Varying varying;
    bool pending;    /* filled by collected commands, which may run many times */
    clv_dtype dtype; /* CLV_I32 or CLV_I64 */
    int64_t count;
    int64_t low, high; /* no value is outside [low, high] */
    bool distinct;     /* proven to hold no value twice */
    bool checked;      /* the host waited for its bounds, so may wait to look for repeats too */
    bool searched;     /* repeats were looked for, so `distinct` is final */
    int64_t repeats;   /* no value occurs more often; 0 until they have been counted */
    /* The greatest rise from one value to the next, and the last value; 0 if the check of its
     * bounds did not find them. They only steer how work is shared out. */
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

/* A table of one value that changes from trip to trip of a loop. It must stay in [0, extent). */
Table *table_of_varying(Varying varying, int64_t extent);

/* The first asks whether any of its tables is varying, and the second also counts pending ones. */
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

/* A key for a hash table, built up word by word. */
typedef LIST_OF(int64_t) Key;

/* Appends words that only an equal map gives. Accepts NULL, as a map unlike any other. */
clv_status map_add_to_key(const Map *map, Key *key);

/* Whether a movement from `shape` leaves everything where it is. */
bool map_moves_nothing(const Map *movement, const Shape *shape);

/* The map's result at a row-major position of its shape. It must have no tables. */
int64_t map_result_at(const Map *map, int64_t position);

/* One layer and no terms. */
bool map_is_affine(const Map *map);

/* Whether it is base + step * position, for any base. */
bool map_is_dense(const Map *map, int64_t step);

/* The broadcast axes: those longer than 1 along which the top layer's result does not change. */
AxisSet map_broadcast_axes(const Map *map);

const Map *map_bottom(const Map *map);

/* The greatest number that divides the difference of any two results; 0 if all are equal. */
int64_t map_granule(const Map *map);

/* Whether every result is a multiple of `size`, a power of two. */
bool map_is_aligned(const Map *map, int64_t size);

#endif
