#include "formula/datum.h"

#include "api/handle.h"

Datum datum_of(clv_array *array) {
    if (!array)
        return FAILED_DATUM;
    Datum datum = {.kind = DATUM_ARRAY, .array = array};
    const Node *node = handle_value(array).node;
    if (node && node->weak && node->constant && dtypes[node->dtype].kind < KIND_FLOAT) {
        datum.kind = node->dtype == CLV_BOOL ? DATUM_BOOL : DATUM_INTEGER;
        datum.integer = node->value.integer;
        if (node->dtype == CLV_U64)
            datum.integer = (uint64_t)node->value.integer;
    }
    return datum;
}

bool datum_is_computed(const Datum *datum) {
    if (datum->kind != DATUM_ARRAY)
        return false;
    Value value = handle_value(datum->array);
    return !(value.node && value.node->weak && value.node->constant) && !value_is_stored(value);
}

clv_status datum_adopt(Datum *datum) {
    if (datum->cell || (!datum->picked && !datum_is_computed(datum)))
        return CLV_OK;
    if (!(datum->cell = datum->picked ? cell_new_pick(datum->array) : cell_new(datum->array)))
        return error_status();
    datum->array = datum->cell->array;
    return CLV_OK;
}

/* Adds or removes a holder, and returns whether it was the first or the last. */
static bool count_holder(Sequence *owner, bool holds) {
    return holds ? owner->holders++ == 0 : --owner->holders == 0;
}

/* Lists nest to any depth, so this goes by their `pending` links and not by recursion. */
static void change_holders(Sequence *sequence, Holdings *holdings, bool holds) {
    Sequence *pending = NULL;
    for (Sequence *owner = count_holder(sequence->owner, holds) ? sequence->owner : NULL; owner;) {
        owner->holdings = holdings;
        for (const Datum *item = owner->room; item < owner->room + owner->used; item++) {
            (holds ? cell_hold : cell_unhold)(item->cell, holdings);
            if (datum_has_sequence(item) && count_holder(item->sequence->owner, holds)) {
                item->sequence->owner->pending = pending;
                pending = item->sequence->owner;
            }
        }
        owner = pending;
        pending = pending ? pending->pending : NULL;
    }
}

void sequence_hold(Sequence *sequence, Holdings *holdings) {
    change_holders(sequence, holdings, true);
}

void sequence_unhold(Sequence *sequence, Holdings *holdings) {
    change_holders(sequence, holdings, false);
}

static void sequence_finish(void *self) {
    Sequence *sequence = self;
    for (size_t k = 0; k < sequence->used; k++) {
        if (sequence->room[k].cell)
            object_release(sequence->room[k].cell);
        else
            clv_release(sequence->room[k].array);
        if (datum_has_sequence(&sequence->room[k]))
            object_release(sequence->room[k].sequence);
    }
    if (sequence->owner != sequence)
        object_release(sequence->owner);
}

/* A sequence of `count` items, which the caller fills in. They lie in the room of `owner`, or if
 * that is NULL, in new room for `capacity` items. */
static Sequence *sequence_new(size_t count, Sequence *owner, size_t capacity) {
    if (count > MAX_SEQUENCE_ITEMS)
        return error_null(CLV_ERR_LIMIT, "a list or a tuple holds at most %d items",
                          MAX_SEQUENCE_ITEMS);
    Sequence *sequence = object_new(sizeof *sequence + capacity * sizeof(Datum), sequence_finish);
    if (!sequence)
        return NULL;
    sequence->count = count;
    sequence->owner = owner ? object_retain(owner) : sequence;
    sequence->items = sequence->owner->room;
    sequence->capacity = capacity;
    return sequence;
}

static bool fill(Sequence *owner, size_t count, const Datum *items) {
    for (size_t k = 0; k < count; k++) {
        Datum item = items[k];
        if (item.kind == DATUM_FAILED || datum_adopt(&item) ||
            (item.array && !item.cell && !(item.array = clv_keep(clv_alias(item.array)))))
            return false;
        if (datum_has_sequence(&item))
            object_retain(item.sequence);
        object_retain(item.cell);
        if (owner->holders > 0)
            cell_hold(item.cell, owner->holdings);
        if (owner->holders > 0 && datum_has_sequence(&item))
            sequence_hold(item.sequence, owner->holdings);
        owner->room[owner->used++] = item;
    }
    return true;
}

Datum datum_sequence(DatumKind kind, size_t count, const Datum *items) {
    Sequence *sequence = sequence_new(count, NULL, count);
    return sequence && fill(sequence, count, items) ? (Datum){.kind = kind, .sequence = sequence}
                                                    : FAILED_DATUM;
}

Datum datum_tuple_of(size_t count, clv_array *const *arrays) {
    Datum *items = pool_array(count, sizeof *items);
    for (size_t k = 0; items && k < count; k++)
        items[k] = datum_of(arrays[k]);
    return items ? datum_sequence(DATUM_TUPLE, count, items) : FAILED_DATUM;
}

Datum datum_named_tuple(const char *const *names, const Datum *items) {
    size_t count = 0;
    while (names[count])
        count++;
    Datum tuple = datum_sequence(DATUM_TUPLE, count, items);
    if (tuple.kind != DATUM_FAILED)
        tuple.sequence->names = names;
    return tuple;
}

/* Whether an item might retain a sequence that has spare room. If the item went into that same
 * room, the two would retain each other and never be freed. Past `depth` levels of nesting, the
 * answer is yes without looking. */
static bool may_hold_open_room(const Sequence *sequence, int depth) {
    for (size_t k = 0; k < sequence->count; k++) {
        if (!datum_has_sequence(&sequence->items[k]))
            continue;
        const Sequence *inner = sequence->items[k].sequence;
        if (depth == 0 || inner->capacity != inner->count || inner->owner != inner ||
            may_hold_open_room(inner, depth - 1))
            return true;
    }
    return false;
}

Datum datum_concatenate(const Datum *a, const Datum *b) {
    const Sequence *head = a->sequence;
    const Sequence *tail = b->sequence;
    Sequence *owner = head->owner;
    size_t count = head->count + tail->count;
    bool shares =
        owner->used == head->count && count <= owner->capacity && !may_hold_open_room(tail, 1);
    Sequence *joined =
        shares ? sequence_new(count, owner, 0) : sequence_new(count, NULL, 2 * count);
    if (!joined || (!shares && !fill(joined, head->count, head->items)) ||
        !fill(joined->owner, tail->count, tail->items))
        return FAILED_DATUM;
    return (Datum){.kind = a->kind, .sequence = joined};
}

Datum shape_datum(const clv_array *array) {
    Datum lengths[CLV_MAX_RANK];
    int rank = clv_rank(array);
    for (int axis = 0; axis < rank; axis++)
        lengths[axis] = datum_integer(clv_dim(array, axis));
    return datum_sequence(DATUM_TUPLE, (size_t)rank, lengths);
}

Datum unpack_datum(const Datum *datum) {
    if (datum_is_sequence(datum) || datum->kind == DATUM_FAILED)
        return *datum;
    if (datum->kind != DATUM_ARRAY || clv_rank(datum->array) == 0)
        return error_datum(CLV_ERR_TYPE, "expected several values, not %s",
                           datum->kind == DATUM_ARRAY ? "a single number"
                                                      : datum_description(datum));
    int64_t count = clv_dim(datum->array, 0);
    if (count > MAX_SEQUENCE_ITEMS)
        return error_datum(CLV_ERR_LIMIT, "can't split an array into more than %d values",
                           MAX_SEQUENCE_ITEMS);
    Datum *rows = pool_array((size_t)count, sizeof *rows);
    for (int64_t k = 0; rows && k < count; k++)
        if (!(rows[k] = datum_of(clv_at(datum->array, 0, k))).array)
            return FAILED_DATUM;
    return rows ? datum_sequence(DATUM_TUPLE, (size_t)count, rows) : FAILED_DATUM;
}

const char *datum_description(const Datum *datum) {
    static const char *const descriptions[] = {
        [DATUM_FAILED] = "nothing",      [DATUM_NONE] = "None",
        [DATUM_ELLIPSIS] = "'...'",      [DATUM_BOOL] = "a bool",
        [DATUM_INTEGER] = "an integer",  [DATUM_ARRAY] = "an array",
        [DATUM_STRING] = "a string",     [DATUM_TYPE] = "a type",
        [DATUM_TUPLE] = "a tuple",       [DATUM_LIST] = "a list",
        [DATUM_SLICE] = "a slice",       [DATUM_TARGET] = "a name",
        [DATUM_FUNCTION] = "a function", [DATUM_ITERATOR] = "an iterator",
    };
    if (datum->kind == DATUM_ARRAY && clv_is_host_scalar(datum->array))
        return clv_dtype_of(datum->array) == CLV_C128 ? "a complex number" : "a float";
    return descriptions[datum->kind];
}

clv_status datum_truth(const Datum *datum, bool *truth) {
    TRY(datum_status(*datum));
    if (datum->kind != DATUM_ARRAY) {
        *truth = datum_is_integer(datum)       ? datum->integer != 0
                 : datum_is_sequence(datum)    ? datum->sequence->count > 0
                 : datum->kind == DATUM_STRING ? datum->string[0] != '\0'
                                               : datum->kind != DATUM_NONE;
        return CLV_OK;
    }
    if (clv_size(datum->array) != 1)
        return error_set(CLV_ERR_SHAPE,
                         "an array of shape %s is neither true nor false; write any(a), all(a) or "
                         "where(condition, a, b). For each element, write (a < b) & (b < c), "
                         "(a) | (b) or ~(a): & and | bind tighter than comparisons",
                         shape_text(handle_shape(datum->array)).text);
    return clv_read(datum->array, CLV_BOOL, truth, sizeof *truth);
}

static clv_status refuse_number(const Datum *datum, const char *what, const char *wanted,
                                const char *reader) {
    if (datum->kind == DATUM_ARRAY && !clv_is_host_scalar(datum->array) &&
        clv_rank(datum->array) == 0)
        return error_set(CLV_ERR_TYPE,
                         "%s must be %s on the host, and this one is on the device; "
                         "%s(...) waits for it and fetches it",
                         what, wanted, reader);
    return error_set(CLV_ERR_TYPE, "%s must be %s, not %s", what, wanted, datum_description(datum));
}

clv_status datum_to_int64(const Datum *datum, const char *what, int64_t *value) {
    if (!datum_is_integer(datum) && datum_is_host_number(datum))
        return error_set(
            CLV_ERR_TYPE,
            "%s must be an integer, not %s; convert it with int(...), or divide with //", what,
            datum_description(datum));
    if (!datum_is_integer(datum))
        return refuse_number(datum, what, "an integer", "int");
    if (datum->integer > INT64_MAX || datum->integer < INT64_MIN)
        return error_set(CLV_ERR_LIMIT, "%s must fit int64", what);
    *value = (int64_t)datum->integer;
    return CLV_OK;
}

clv_status datum_to_double(const Datum *datum, const char *what, double *value) {
    if (!datum_is_host_number(datum) ||
        (datum->kind == DATUM_ARRAY && clv_dtype_of(datum->array) == CLV_C128))
        return refuse_number(datum, what, "a real number", "float");
    if (datum->kind == DATUM_ARRAY)
        return clv_item(datum->array, value);
    *value = (double)datum->integer;
    return CLV_OK;
}
