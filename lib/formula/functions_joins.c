/* Functions that put arrays together: joins, padding, repeats and records. */
#include "formula/functions.h"

/* The arrays of `list`, converted to `dtype` if that is given. */
static clv_array **parts_to_join(const Invocation *call, const Argument *list,
                                 const Argument *dtype, size_t *count) {
    clv_array **parts = arrays_of(call->ctx, list->datum, count);
    for (size_t k = 0; parts && k < *count; k++)
        if (!(parts[k] = converted(parts[k], dtype)))
            return NULL;
    return parts;
}

static Datum join(const Invocation *call, const Argument *a) {
    bool flat = a[1].datum && a[1].datum->kind == DATUM_NONE;
    if (flat && call->function->api.join == clv_stack)
        return error_datum(CLV_ERR_TYPE, "stack needs an integer axis, not None");
    size_t count = 0;
    clv_array **parts = parts_to_join(call, &a[0], &a[2], &count);
    for (size_t k = 0; flat && parts && k < count; k++)
        parts[k] = clv_ravel(parts[k]);
    return datum_of(parts ? call->function->api.join(count, parts, a[1].axis) : NULL);
}

static Datum join_along_own_axis(const Invocation *call, const Argument *a) {
    size_t count = 0;
    clv_array **parts = parts_to_join(call, &a[0], &a[1], &count);
    return datum_of(parts ? call->function->api.of_list(count, parts) : NULL);
}

static Datum append(const Invocation *call, const Argument *a) {
    (void)call;
    if (!a[2].datum || a[2].datum->kind == DATUM_NONE)
        return datum_of(clv_append(a[0].array, a[1].array));
    return datum_of(clv_concatenate(CLV_ARRAYS(a[0].array, a[1].array), a[2].axis));
}

/* NumPy broadcasts the argument to one pair (before, after) for each axis. This gives the value for
 * one end: 2 * axis for before, and 1 more for after. `what` names the argument in errors. */
static const Datum *for_end(const Datum *datum, const char *what, int rank, int end) {
    if (datum_is_sequence(datum) && datum->sequence->count > 0 &&
        datum_is_sequence(&datum->sequence->items[0])) {
        size_t rows = datum->sequence->count;
        if (rows != 1 && rows != (size_t)rank)
            return error_null(CLV_ERR_SHAPE, "%s has %zu pairs for %d axes", what, rows, rank);
        datum = &datum->sequence->items[(size_t)end / 2 % rows];
    }
    if (!datum_is_sequence(datum))
        return datum;
    size_t count = datum->sequence->count;
    if (count != 1 && count != 2)
        return error_null(CLV_ERR_SHAPE, "%s holds pairs (before, after)", what);
    return &datum->sequence->items[(size_t)end % count];
}

static clv_status read_widths(const Datum *datum, int rank, int64_t *widths) {
    for (int end = 0; end < 2 * rank; end++) {
        const Datum *width = for_end(datum, "pad_width", rank, end);
        TRY(width ? datum_to_int64(width, "pad_width", &widths[end]) : error_status());
    }
    return CLV_OK;
}

/* One end at a time, so that the later axis fills a corner, as in NumPy. */
static clv_array *pad_each_end(clv_context *ctx, clv_array *a, const int64_t *widths,
                               const Datum *values) {
    int rank = clv_rank(a);
    for (int end = 0; a && end < 2 * rank; end++) {
        int64_t one_width[MAX_INTEGERS] = {0};
        one_width[end] = widths[end];
        const Datum *value = for_end(values, "constant_values", rank, end);
        a = value ? clv_pad_with(a, 2 * rank, one_width, datum_to_array(ctx, value)) : NULL;
    }
    return a;
}

static Datum pad(const Invocation *call, const Argument *a) {
    static const char *const modes[] = {
        [CLV_PAD_CONSTANT] = "constant", [CLV_PAD_EDGE] = "edge",           [CLV_PAD_WRAP] = "wrap",
        [CLV_PAD_REFLECT] = "reflect",   [CLV_PAD_SYMMETRIC] = "symmetric", NULL};
    int rank = clv_rank(a[0].array);
    int64_t widths[MAX_INTEGERS] = {0};
    int count = rank ? 2 * rank : 1;
    int mode = choose_word(&a[2], "mode", modes);
    if (mode < 0 || read_widths(a[1].datum, rank, widths) != CLV_OK)
        return FAILED_DATUM;
    if (!a[3].datum)
        return datum_of(clv_pad(a[0].array, count, widths, (clv_pad_mode)mode));
    if (mode != CLV_PAD_CONSTANT)
        return error_datum(CLV_ERR_ARGUMENT, "constant_values needs the mode 'constant'");
    if (datum_is_sequence(a[3].datum))
        return datum_of(pad_each_end(call->ctx, a[0].array, widths, a[3].datum));
    return datum_of(clv_pad_with(a[0].array, count, widths, datum_to_array(call->ctx, a[3].datum)));
}

static Datum tile(const Invocation *call, const Argument *a) {
    (void)call;
    return datum_of(clv_tile(a[0].array, a[1].count, a[1].integers));
}

static Datum repeat(const Invocation *call, const Argument *a) {
    int64_t repeats = 0;
    clv_array *lines = flat_unless(a[0].array, &a[2]);
    if (!lines)
        return FAILED_DATUM;
    if (!datum_is_host_number(a[1].datum))
        return datum_of(clv_repeat_each(lines, a[2].axis, datum_to_indices(call->ctx, a[1].datum)));
    if (datum_to_int64(a[1].datum, "repeats", &repeats) != CLV_OK)
        return FAILED_DATUM;
    return datum_of(clv_repeat(lines, a[2].axis, repeats));
}

static Datum bundle(const Invocation *call, const Argument *a) {
    const Datum *data = a->datum;
    size_t count = (size_t)a->count;
    if (count == 1 && !data[0].keyword) {
        clv_array *record = datum_to_array(call->ctx, &data[0]);
        bool columns = call->function->api.bundle == clv_columns_named;
        return datum_of(columns ? clv_to_columns(record) : clv_to_components(record));
    }
    if (count == 0 || !data[0].keyword)
        return error_datum(CLV_ERR_ARGUMENT, "write %s(a=x, b=y), or %s(record) to convert one",
                           call->function->name, call->function->name);
    const char **names = pool_array(count, sizeof *names);
    clv_array **values = names ? pool_array(count, sizeof *values) : NULL;
    for (size_t k = 0; values && k < count; k++) {
        names[k] = data[k].keyword;
        if (!(values[k] = datum_to_array(call->ctx, &data[k])))
            return FAILED_DATUM;
    }
    return datum_of(values ? call->function->api.bundle(names, count, values) : NULL);
}

#define A REQUIRED(a, ARRAY)
#define STACKED REQUIRED(tup, DATUM), KEYWORD(dtype, DTYPE, 0)
#define JOINED REQUIRED(arrays, DATUM), OPTIONAL(axis, AXIS, 0), KEYWORD(dtype, DTYPE, 0)

/* clang-format off */
const Function join_functions[] = {
    {"concatenate", join, {JOINED}, {.join = clv_concatenate}},
    {"concat", join, {JOINED}, {.join = clv_concatenate}},
    {"stack", join, {JOINED}, {.join = clv_stack}},
    {"hstack", join_along_own_axis, {STACKED}, {.of_list = clv_hstack}},
    {"vstack", join_along_own_axis, {STACKED}, {.of_list = clv_vstack}},
    {"dstack", join_along_own_axis, {STACKED}, {.of_list = clv_dstack}},
    {"column_stack", join_along_own_axis, {STACKED}, {.of_list = clv_column_stack}},
    {"append", append,
     {REQUIRED(arr, ARRAY), REQUIRED(values, ARRAY), OPTIONAL(axis, AXIS, 0)}, {0}},
    {"pad", pad,
     {A, REQUIRED(pad_width, DATUM), OPTIONAL(mode, DATUM, 0), KEYWORD(constant_values, DATUM, 0)},
     {0}},
    {"tile", tile, {A, REQUIRED(reps, INTEGERS)}, {0}},
    {"repeat", repeat, {A, REQUIRED(repeats, DATUM), OPTIONAL(axis, AXIS, 0)}, {0}},

    {"columns", bundle, {REQUIRED(fields, NAMED)}, {.bundle = clv_columns_named}},
    {"components", bundle, {REQUIRED(parts, NAMED)}, {.bundle = clv_components_named}},
    {"structs", apply_unary, {REQUIRED(records, ARRAY)}, {.unary = clv_to_structs}},
    {"label_like", apply_binary, {A, REQUIRED(like, ARRAY)}, {.binary = clv_label_like}},
    {"unlabel", apply_unary, {A}, {.unary = clv_unlabel}},
    {0},
};
/* clang-format on */
