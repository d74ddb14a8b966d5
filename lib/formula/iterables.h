/* What a `for` can go over: tuples, lists, the first axis of an array, and iterators.
 *
 * An iterator makes each item when it is asked for. It exists only on its way to a `for` or to
 * another iterator; anywhere else it becomes a list at once. */
#ifndef CLVIEW_FORMULA_ITERABLES_H
#define CLVIEW_FORMULA_ITERABLES_H

#include "formula/machine.h"

typedef enum IteratorKind {
    ITERATE_RANGE,
    ITERATE_ZIP,
    ITERATE_ENUMERATE,
    ITERATE_REVERSED
} IteratorKind;

/* `arguments` are those of Python's range, zip, enumerate or reversed. */
Datum iterator_new(IteratorKind iterator, size_t count, const Datum *arguments);

clv_status iterable_length(const Datum *iterable, int64_t *length);
/* Item number `index`. In the trip of a traced loop, `step` is how much the index grows with each
 * trip, so that the item gets a recipe. Otherwise it is 0. */
Datum iterable_item(const Machine *machine, const Datum *iterable, int64_t index, int step);

/* All the items, as a DATUM_TUPLE or DATUM_LIST. */
Datum iterable_collect(const Machine *machine, const Datum *iterable, DatumKind kind);

#endif
