/* Each view is taken as if the text had spelt it out, so that a write through a part of a computed
 * local reaches the whole, and the other way round. */
#include "formula/several_views.h"

#include "api/check.h"
#include "api/split.h"
#include "formula/builtins.h"
#include "formula/views.h"

/* A row of the table, extended with what its `apply` needs. That gets a pointer to `function`, and
 * casts it back. */
typedef struct ViewsRow {
    Function function;
    const Machine *machine;
    SeveralViews kind;
} ViewsRow;

/* `base[:, :, index]`, with `axis` colons. */
static Datum subscript_along(const Invocation *call, const Argument *base, int axis, Datum index) {
    const Datum none = {.kind = DATUM_NONE};
    Datum items[CLV_MAX_RANK];
    for (int k = 0; k < axis; k++)
        items[k] = datum_sequence(DATUM_SLICE, 3, (Datum[]){none, none, none});
    items[axis] = index;
    Datum subscript = datum_sequence(DATUM_TUPLE, (size_t)axis + 1, items);
    Datum array = base->datum->kind == DATUM_ARRAY ? *base->datum : datum_of(base->array);
    array.keyword = NULL;
    if (subscript.kind == DATUM_FAILED)
        return FAILED_DATUM;
    return view_subscript(((const ViewsRow *)call->function)->machine, &array, &subscript, false);
}

static Datum *room_for_parts(int64_t count) {
    if (count > MAX_SEQUENCE_ITEMS)
        return error_null(CLV_ERR_LIMIT, "can't split an array into more than %d parts",
                          MAX_SEQUENCE_ITEMS);
    return pool_array((size_t)count, sizeof(Datum));
}

/* The places to cut, from a list, or from an array, which is read since it sets the shapes. */
static const int64_t *listed_cuts(clv_context *ctx, const Datum *datum, int64_t *part_count) {
    bool listed = datum_is_sequence(datum);
    clv_array *array = listed ? NULL : datum_to_array(ctx, datum);
    if (!listed && !array)
        return NULL;
    if (!listed && (clv_rank(array) != 1 ||
                    !clv_isdtype(clv_dtype_of(array), CLV_KIND_SIGNED | CLV_KIND_UNSIGNED)))
        return error_null(CLV_ERR_TYPE, "the places to cut must be a vector of integers");
    size_t count = listed ? datum->sequence->count : (size_t)clv_size(array);
    *part_count = (int64_t)count + 1;
    if (count >= MAX_SEQUENCE_ITEMS)
        return error_null(CLV_ERR_LIMIT, "can't cut an array in %zu places", count);
    int64_t *cuts = pool_array(count, sizeof *cuts);
    for (size_t k = 0; cuts && listed && k < count; k++)
        if (datum_to_int64(&datum->sequence->items[k], "a place to cut", &cuts[k]))
            return NULL;
    return cuts && !listed && clv_read(array, CLV_I64, cuts, count * sizeof *cuts) ? NULL : cuts;
}

static clv_status axis_to_split(SeveralViews kind, const Argument *a, int *axis) {
    int rank = clv_rank(a[0].array);
    if (!has_axis(&a[2]))
        return error_status();
    if (kind == VIEWS_VSPLIT && rank < 2)
        return error_set(CLV_ERR_SHAPE, "vsplit needs two axes or more");
    return check_axis(kind == VIEWS_HSPLIT ? rank > 1 : a[2].axis, rank, axis);
}

static Datum split(const Invocation *call, const Argument *a) {
    SeveralViews kind = ((const ViewsRow *)call->function)->kind;
    const Datum *how = a[1].datum;
    int axis = 0;
    if (axis_to_split(kind, a, &axis))
        return FAILED_DATUM;
    int64_t length = clv_dim(a[0].array, axis);
    int64_t count = 0;
    const int64_t *cuts = NULL;
    bool counted = !datum_is_sequence(how) && (!how->array || clv_rank(how->array) == 0);
    if (counted ? datum_to_int64(how, "the number of parts", &count) != CLV_OK
                : !(cuts = listed_cuts(call->ctx, how, &count)))
        return FAILED_DATUM;
    count = count < 0 ? 0 : count;
    Datum *parts = room_for_parts(count);
    if (!parts ||
        (counted && !(cuts = cuts_into_parts(length, (size_t)count, kind == VIEWS_ARRAY_SPLIT))))
        return FAILED_DATUM;
    for (int64_t k = 0; k < count; k++) {
        Datum bounds[] = {datum_integer(k > 0 ? cuts[k - 1] : 0),
                          datum_integer(k + 1 < count ? cuts[k] : length), datum_integer(1)};
        parts[k] = subscript_along(call, a, axis, datum_sequence(DATUM_SLICE, 3, bounds));
        if (parts[k].kind == DATUM_FAILED)
            return FAILED_DATUM;
    }
    return datum_sequence(DATUM_LIST, (size_t)count, parts);
}

static Datum unstack(const Invocation *call, const Argument *a) {
    int axis = 0;
    if (!has_axis(&a[1]) || check_axis(a[1].axis, clv_rank(a[0].array), &axis))
        return FAILED_DATUM;
    int64_t count = clv_dim(a[0].array, axis);
    Datum *parts = room_for_parts(count);
    for (int64_t k = 0; parts && k < count; k++)
        if (datum_status(parts[k] = subscript_along(call, a, axis, datum_integer(k))))
            return FAILED_DATUM;
    return parts ? datum_sequence(DATUM_TUPLE, (size_t)count, parts) : FAILED_DATUM;
}

static Datum broadcast_arrays(const Invocation *call, const Argument *a) {
    size_t count = 0;
    clv_array **arrays = arrays_of(call->ctx, a[0].datum, &count);
    Datum *views = arrays ? pool_array(count, sizeof *views) : NULL;
    if (!views || clv_broadcast_arrays(count, arrays, arrays))
        return FAILED_DATUM;
    for (size_t k = 0; k < count; k++) {
        Datum operands[] = {a[0].datum->sequence->items[k], shape_datum(arrays[k])};
        if (datum_status(operands[1]) ||
            datum_status(views[k] = view_call(((const ViewsRow *)call->function)->machine,
                                              builtin_find("broadcast_to"), 2, operands, false)))
            return FAILED_DATUM;
    }
    return datum_sequence(DATUM_TUPLE, count, views);
}

#define SPLIT REQUIRED(ary, ARRAY), REQUIRED(indices_or_sections, DATUM)

/* clang-format off */
static const Function rows[] = {
    [VIEWS_SPLIT] = {"split", split, {SPLIT, OPTIONAL(axis, AXIS, 0)}, {0}},
    [VIEWS_ARRAY_SPLIT] = {"array_split", split, {SPLIT, OPTIONAL(axis, AXIS, 0)}, {0}},
    [VIEWS_HSPLIT] = {"hsplit", split, {SPLIT}, {0}},
    [VIEWS_VSPLIT] = {"vsplit", split, {SPLIT}, {0}},
    [VIEWS_UNSTACK] = {"unstack", unstack, {REQUIRED(x, ARRAY), KEYWORD(axis, AXIS, 0)}, {0}},
    [VIEWS_BROADCAST] = {"broadcast_arrays", broadcast_arrays, {OPTIONAL(args, REST, 0)}, {0}},
};
/* clang-format on */

Datum several_views_call(const Machine *machine, SeveralViews kind, size_t count,
                         const Datum *arguments) {
    ViewsRow row = {rows[kind], machine, kind};
    return builtin_call(machine->ctx, &row.function, NULL, count, arguments);
}
