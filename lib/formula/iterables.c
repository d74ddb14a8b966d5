#include "formula/iterables.h"

#include "base/integer.h"
#include "formula/views.h"

#include <string.h>

/* An iterator's sequence starts with these integers, and goes on with what it iterates over. */
enum { LENGTH, START, STEP, FIRST_SOURCE };

clv_status iterable_length(const Datum *iterable, int64_t *length) {
    if (iterable->kind == DATUM_ITERATOR)
        *length = (int64_t)iterable->sequence->items[LENGTH].integer;
    else if (datum_is_sequence(iterable))
        *length = (int64_t)iterable->sequence->count;
    else if (iterable->kind == DATUM_ARRAY && clv_rank(iterable->array) > 0)
        *length = clv_dim(iterable->array, 0);
    else
        return error_set(CLV_ERR_TYPE, "can't loop over %s; to count, write range(n)",
                         iterable->kind == DATUM_ARRAY ? "a single number"
                                                       : datum_description(iterable));
    return CLV_OK;
}

static clv_status measure_range(size_t count, const Datum *arguments, int64_t *head) {
    if (count < 1 || count > 3)
        return error_set(CLV_ERR_ARGUMENT, "range takes 1 to 3 arguments, not %zu", count);
    int64_t bounds[] = {0, 0, 1};
    for (size_t k = 0; k < count; k++)
        TRY(datum_to_int64(&arguments[k], "each argument of range", &bounds[count == 1 ? 1 : k]));
    Wide step = bounds[2];
    if (step == 0)
        return error_set(CLV_ERR_ARGUMENT, "the step of range can't be 0");
    Wide length = ((Wide)bounds[1] - bounds[0] + step + (step > 0 ? -1 : 1)) / step;
    if (length > INT64_MAX)
        return error_set(CLV_ERR_LIMIT, "the length of a range must fit int64");
    head[LENGTH] = length > 0 ? (int64_t)length : 0;
    head[START] = bounds[0];
    head[STEP] = bounds[2];
    return CLV_OK;
}

/* Checks the arguments, and fills in LENGTH, START and STEP of `head`. Reduces `count` to the
 * number of arguments that are iterated over. */
static clv_status measure(IteratorKind iterator, size_t *count, const Datum *arguments,
                          int64_t *head) {
    if (iterator == ITERATE_ENUMERATE && *count == 2 &&
        (!arguments[1].keyword || strcmp(arguments[1].keyword, "start") == 0))
        TRY(datum_to_int64(&arguments[--*count], "start", &head[START]));
    if (*count > 0 && arguments[*count - 1].keyword)
        return error_set(CLV_ERR_ARGUMENT, "there is no argument '%s' here",
                         arguments[*count - 1].keyword);
    if (iterator == ITERATE_RANGE) {
        TRY(measure_range(*count, arguments, head));
        *count = 0;
    } else if (iterator != ITERATE_ZIP && *count != 1) {
        return error_set(CLV_ERR_ARGUMENT, "this takes one thing to loop over, not %zu", *count);
    }
    for (size_t k = 0; k < *count; k++) {
        int64_t length = 0;
        TRY(iterable_length(&arguments[k], &length));
        head[LENGTH] = k == 0 ? length : int_min(length, head[LENGTH]);
    }
    return CLV_OK;
}

Datum iterator_new(IteratorKind iterator, size_t count, const Datum *arguments) {
    int64_t head[FIRST_SOURCE] = {[STEP] = 1};
    Datum *items = measure(iterator, &count, arguments, head)
                       ? NULL
                       : pool_array(FIRST_SOURCE + count, sizeof *items);
    if (!items)
        return FAILED_DATUM;
    for (size_t k = 0; k < FIRST_SOURCE + count; k++)
        items[k] = k < FIRST_SOURCE ? datum_integer(head[k]) : arguments[k - FIRST_SOURCE];
    Datum made = datum_sequence(DATUM_ITERATOR, FIRST_SOURCE + count, items);
    made.integer = iterator;
    return made;
}

Datum iterable_item(const Machine *machine, const Datum *iterable, int64_t index, int step) {
    Recipes *recipes = machine_recipes(machine);
    if (iterable->kind != DATUM_ITERATOR) {
        Datum position = recipes_line(recipes, index, step);
        Datum item = view_subscript(machine, iterable, &position, false);
        item.passed = false;
        return item;
    }
    const Datum *items = iterable->sequence->items;
    Datum number = recipes_line(recipes, items[START].integer + items[STEP].integer * index,
                                items[STEP].integer * step);
    if (iterable->integer == ITERATE_RANGE)
        return number;
    if (iterable->integer == ITERATE_REVERSED)
        return iterable_item(machine, &items[FIRST_SOURCE],
                             (int64_t)items[LENGTH].integer - 1 - index, -step);
    Datum *parts = pool_array(iterable->sequence->count, sizeof *parts);
    if (!parts)
        return FAILED_DATUM;
    size_t count = 0;
    if (iterable->integer == ITERATE_ENUMERATE)
        parts[count++] = number;
    for (size_t k = FIRST_SOURCE; k < iterable->sequence->count; k++)
        parts[count++] = iterable_item(machine, &items[k], index, step);
    return datum_sequence(DATUM_TUPLE, count, parts);
}

Datum iterable_collect(const Machine *machine, const Datum *iterable, DatumKind kind) {
    int64_t length = 0;
    if (iterable->kind == DATUM_FAILED || iterable_length(iterable, &length))
        return FAILED_DATUM;
    if (length > MAX_SEQUENCE_ITEMS)
        return error_datum(CLV_ERR_LIMIT,
                           "a list or a tuple holds at most %d items; loop over "
                           "them directly, or use arange",
                           MAX_SEQUENCE_ITEMS);
    Datum *items = pool_array((size_t)length, sizeof *items);
    for (int64_t k = 0; items && k < length; k++)
        if ((items[k] = iterable_item(machine, iterable, k, 0)).kind == DATUM_FAILED)
            return FAILED_DATUM;
    return items ? datum_sequence(kind, (size_t)length, items) : FAILED_DATUM;
}
