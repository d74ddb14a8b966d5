/* What a `for` can go over: tuples, lists, the first axis of an array, and iterators.
 *
 * An iterator makes each item when it is asked for. It exists only on its way to a `for` or to
 * another iterator; anywhere else it becomes a list at once. */
#ifndef CLVIEW_FORMULA_ITERABLES_H
#define CLVIEW_FORMULA_ITERABLES_H

#include "formula/machine.h"

typedef enum Iterator { ITERATE_RANGE, ITERATE_ZIP, ITERATE_ENUMERATE, ITERATE_REVERSED } Iterator;

/* From the arguments of the Python function. */
Datum iterator_new(Iterator iterator, size_t count, const Datum *arguments);

clv_status iterable_length(const Datum *iterable, int64_t *length);
/* `step` is how far the index moves from a traced trip to the next: 0 if it is not that of one. */
Datum iterable_item(const Machine *machine, const Datum *iterable, int64_t index, int step);

/* All the items, as a DATUM_TUPLE or DATUM_LIST. */
Datum iterable_collect(const Machine *machine, const Datum *iterable, DatumKind kind);

#endif
