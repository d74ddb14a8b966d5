/* A datum: any value that a formula computes with.
 *
 * Integers and bools stay on the host, with Python's arithmetic, so that shapes, axes and slice
 * bounds never involve the device. Every other number is a weak host scalar's handle.
 *
 * It owns nothing. Its handle belongs to the running statement's scope, to the caller, or to a
 * sequence; its sequence belongs to the pool, to a local or to another sequence. */
#ifndef CLVIEW_FORMULA_DATUM_H
#define CLVIEW_FORMULA_DATUM_H

#include "base/object.h"
#include "formula/cell.h"
#include "syntax/numeral.h"

#include <clview/clview.h>

typedef enum DatumKind {
    DATUM_FAILED, /* passes through these functions as NULL does */
    DATUM_NONE,
    DATUM_ELLIPSIS,
    DATUM_BOOL,
    DATUM_INTEGER,
    DATUM_ARRAY,
    DATUM_STRING,
    DATUM_TYPE,
    DATUM_TUPLE,
    DATUM_LIST,
    DATUM_SLICE,
    DATUM_TARGET,   /* a name on the left of a statement */
    DATUM_FUNCTION, /* `integer` is the number of its definition, and `sequence` has its defaults */
    DATUM_ITERATOR, /* see formula/iterables.h */
} DatumKind;

typedef struct Datum {
    DatumKind kind;
    bool passed;        /* it is one of the caller's arrays, read by its name alone */
    bool from_variable; /* computed from a named array, so that a gradient may flow through it */
    bool picked;        /* in strict mode: a view that NumPy would have copied */
    /* It is an integer index, and `array` gives its value in each trip of a trace. */
    bool varies;
    uint64_t recipe;     /* of a host number, or 0: see formula/recipes.h */
    const char *keyword; /* of an argument, or NULL */
    clv_array *array;    /* DATUM_ARRAY; for a bool or an integer, NULL unless it has a handle */
    Cell *cell;          /* if set, it owns the handle */
    union {
        const char *string;
        clv_dtype dtype;
        struct Sequence *sequence; /* DATUM_TUPLE, DATUM_LIST, DATUM_SLICE */
        uint32_t symbol;           /* DATUM_TARGET */
    };
    Wide integer;
} Datum;

/* The items of a tuple, a list or any other datum with parts. They never change.
 *
 * `items = items + [x]` in a loop must not copy the list each time. So a sequence may have spare
 * `room` after its items. A longer sequence then fills some of that and shares the rest, and calls
 * the first one its owner. */
typedef struct Sequence {
    Object object;
    size_t count;
    Datum *items; /* with handles of their own, or cells; cells and sequences are retained */
    const char *const *names; /* for a named tuple, one for each item; static */
    struct Sequence *owner;   /* whose `room` holds the items; retained, unless it is this one */
    size_t used, capacity;    /* of `room` */
    /* These are used only in an owner. While it has holders, each cell and sequence in its room is
     * held too; see formula/cell.h. */
    size_t holders;
    Holdings *holdings;
    struct Sequence *pending; /* links the work list of change_holders */
    Datum room[];
} Sequence;

enum { MAX_SEQUENCE_ITEMS = 1 << 20 };

#define FAILED_DATUM ((Datum){.kind = DATUM_FAILED})

/* error_set for functions that return a Datum. */
#define error_datum(...) (error_set(__VA_ARGS__), FAILED_DATUM)

static inline clv_status datum_status(Datum datum) {
    return datum.kind == DATUM_FAILED ? error_status() : CLV_OK;
}

static inline bool datum_is_integer(const Datum *datum) {
    return datum->kind == DATUM_BOOL || datum->kind == DATUM_INTEGER;
}

static inline bool datum_is_int64(const Datum *datum) {
    return datum->kind == DATUM_INTEGER && datum->integer >= INT64_MIN &&
           datum->integer <= INT64_MAX;
}

static inline bool datum_is_sequence(const Datum *datum) {
    return datum->kind == DATUM_TUPLE || datum->kind == DATUM_LIST;
}

static inline bool datum_has_sequence(const Datum *datum) {
    return datum_is_sequence(datum) || datum->kind == DATUM_SLICE ||
           datum->kind == DATUM_FUNCTION || datum->kind == DATUM_ITERATOR;
}

static inline bool datum_is_host_number(const Datum *datum) {
    return datum_is_integer(datum) ||
           (datum->kind == DATUM_ARRAY && clv_is_host_scalar(datum->array));
}

static inline Datum datum_integer(Wide value) {
    return (Datum){.kind = DATUM_INTEGER, .integer = value};
}

static inline Datum datum_bool(bool value) {
    return (Datum){.kind = DATUM_BOOL, .integer = value};
}

/* An integer or a bool if the handle is such a host scalar. */
Datum datum_of(clv_array *array);

/* Whether it is an array that is not stored, and is no host scalar. */
bool datum_is_computed(const Datum *datum);

/* Gives a computed array or a pick a cell, unless it has one. This is done to each item that is put
 * in a sequence. */
clv_status datum_adopt(Datum *datum);

/* Holding a sequence holds the cells and sequences in it. */
void sequence_hold(Sequence *sequence, Holdings *holdings);
void sequence_unhold(Sequence *sequence, Holdings *holdings);

/* Python's bool(). It waits for a value on the device. */
clv_status datum_truth(const Datum *datum, bool *truth);

/* A new sequence of those items. `kind` is any for which datum_has_sequence holds. */
Datum datum_sequence(DatumKind kind, size_t count, const Datum *items);

/* The tuple of those handles. It fails if any is NULL. */
Datum datum_tuple_of(size_t count, clv_array *const *arrays);

/* A tuple whose items are also its attributes. `names` is static, and ends with NULL. */
Datum datum_named_tuple(const char *const *names, const Datum *items);

/* `a` followed by `b`, which are both lists or both tuples. */
Datum datum_concatenate(const Datum *a, const Datum *b);

/* The tuple of an array's lengths. */
Datum shape_datum(const clv_array *array);

/* The tuple of the views along an array's first axis. A list or tuple is returned as it is. */
Datum unpack_datum(const Datum *datum);

/* For messages: "a list". */
const char *datum_description(const Datum *datum);

/* A host integer that fits int64. `what` names it in the error. */
clv_status datum_to_int64(const Datum *datum, const char *what, int64_t *value);

/* A real host number. */
clv_status datum_to_double(const Datum *datum, const char *what, double *value);

#endif
