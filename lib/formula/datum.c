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

static bool holds_sequence(const Datum *datum) {
    return datum_is_sequence(datum) || datum->kind == DATUM_SLICE;
}

static void sequence_finish(void *self) {
    Sequence *sequence = self;
    for (size_t k = 0; k < sequence->count; k++) {
        clv_release(sequence->items[k].array);
        if (holds_sequence(&sequence->items[k]))
            object_release(sequence->items[k].sequence);
    }
}

Datum datum_sequence(DatumKind kind, size_t count, const Datum *items) {
    if (count > MAX_SEQUENCE_ITEMS)
        return error_datum(CLV_ERR_LIMIT, "a list or a tuple holds at most %d items",
                           MAX_SEQUENCE_ITEMS);
    Sequence *sequence = object_new(sizeof *sequence + count * sizeof *items, sequence_finish);
    if (!sequence)
        return FAILED_DATUM;
    for (size_t k = 0; k < count; k++) {
        Datum item = items[k];
        if (item.kind == DATUM_FAILED)
            return FAILED_DATUM;
        if (item.array && !(item.array = clv_keep(clv_alias(item.array))))
            return FAILED_DATUM;
        if (holds_sequence(&item))
            object_retain(item.sequence);
        sequence->items[sequence->count++] = item;
    }
    return (Datum){.kind = kind, .sequence = sequence};
}

const char *datum_description(const Datum *datum) {
    static const char *const descriptions[] = {
        [DATUM_FAILED] = "nothing",  [DATUM_NONE] = "None",          [DATUM_ELLIPSIS] = "'...'",
        [DATUM_BOOL] = "a bool",     [DATUM_INTEGER] = "an integer", [DATUM_ARRAY] = "an array",
        [DATUM_STRING] = "a string", [DATUM_TYPE] = "a type",        [DATUM_TUPLE] = "a tuple",
        [DATUM_LIST] = "a list",     [DATUM_SLICE] = "a slice",      [DATUM_TARGET] = "a name",
    };
    if (datum->kind == DATUM_ARRAY && clv_is_host_scalar(datum->array))
        return clv_dtype_of(datum->array) == CLV_C128 ? "a complex number" : "a float";
    return descriptions[datum->kind];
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
