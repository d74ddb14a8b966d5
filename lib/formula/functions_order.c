/* Partial orders, orders by several keys, and sets. */
#include "formula/functions.h"

#include <string.h>

static Datum partition(const Invocation *call, const Argument *a) {
    static const char *const kinds[] = {"introselect", NULL};
    if (choose_word(&a[3], "kind", kinds) < 0)
        return FAILED_DATUM;
    clv_array *lines = a[2].datum ? flat_unless(a[0].array, &a[2]) : a[0].array;
    return datum_of(call->function->api.partition(lines, a[1].count, a[1].integers, a[2].axis));
}

static Datum top_k(const Invocation *call, const Argument *a) {
    (void)call;
    static const char *const modes[] = {"largest", "smallest", NULL};
    static const char *const names[] = {"values", "indices", NULL};
    int mode = choose_word(&a[3], "mode", modes);
    if (mode < 0)
        return FAILED_DATUM;
    clv_array *lines = a[2].datum ? flat_unless(a[0].array, &a[2]) : a[0].array;
    clv_array *indices = NULL;
    clv_array *values = clv_top_k(lines, a[1].integer, a[2].axis, mode == 0, &indices);
    return datum_named_tuple(names, (Datum[]){datum_of(values), datum_of(indices)});
}

static Datum lexsort(const Invocation *call, const Argument *a) {
    if (a[1].datum && a[1].datum->kind == DATUM_NONE)
        return error_datum(CLV_ERR_TYPE, "lexsort needs an integer axis, not None");
    size_t count = 0;
    clv_array **arrays = arrays_of(call->ctx, a[0].datum, &count);
    return datum_of(arrays ? clv_lexsort(count, arrays, a[1].axis) : NULL);
}

enum { UNIQUE_EXTRAS = 3 };

/* The values, and then those of the indices, the inverse and the counts that are wanted. Returns
 * how many that is. `axis` is NULL for all elements. */
static size_t find_unique(clv_array *a, const int *axis, bool equal_nan, const bool *wanted,
                          Datum *results) {
    clv_array *extras[UNIQUE_EXTRAS], **places[UNIQUE_EXTRAS];
    for (int k = 0; k < UNIQUE_EXTRAS; k++)
        places[k] = wanted[k] ? &extras[k] : NULL;
    size_t count = 0;
    results[count++] = datum_of(axis ? clv_unique_along(a, *axis, places[0], places[1], places[2])
                                     : clv_unique(a, equal_nan, places[0], places[1], places[2]));
    for (int k = 0; k < UNIQUE_EXTRAS; k++)
        if (wanted[k])
            results[count++] = datum_of(extras[k]);
    return count;
}

static Datum unique(const Invocation *call, const Argument *a) {
    (void)call;
    bool along = a[4].datum && a[4].datum->kind != DATUM_NONE;
    /* A vector is treated as if it had no axis, since NumPy applies equal_nan to it either way. */
    along = along && !(clv_rank(a[0].array) == 1 && (a[4].axis == 0 || a[4].axis == -1));
    Datum results[1 + UNIQUE_EXTRAS];
    size_t count = find_unique(a[0].array, along ? &a[4].axis : NULL, a[5].flag,
                               (bool[]){a[1].flag, a[2].flag, a[3].flag}, results);
    return count == 1 ? results[0] : datum_sequence(DATUM_TUPLE, count, results);
}

static const char *const all_names[] = {"values", "indices", "inverse_indices", "counts", NULL};

/* The array API's forms, which give the results that their rows name. */
static Datum unique_named(const Invocation *call, const Argument *a) {
    const char *const *names = call->function->api.results;
    bool wanted[UNIQUE_EXTRAS] = {false};
    for (const char *const *name = names; *name; name++)
        for (int k = 0; k < UNIQUE_EXTRAS; k++)
            wanted[k] = wanted[k] || strcmp(*name, all_names[k + 1]) == 0;
    Datum results[1 + UNIQUE_EXTRAS];
    size_t count = find_unique(a[0].array, NULL, false, wanted, results);
    return count == 1 ? results[0] : datum_named_tuple(names, results);
}

static Datum isin(const Invocation *call, const Argument *a) {
    (void)call;
    static const char *const kinds[] = {"sort", "table", NULL};
    if (choose_word(&a[4], "kind", kinds) < 0)
        return FAILED_DATUM;
    clv_array *found = clv_isin(a[0].array, a[1].array);
    return datum_of(a[3].flag ? clv_logical_not(found) : found);
}

#define A REQUIRED(a, ARRAY)
#define X REQUIRED(x, ARRAY)
#define PARTING A, REQUIRED(kth, INTEGERS), OPTIONAL(axis, AXIS, -1), OPTIONAL(kind, DATUM, 0)
#define RESULTS(...)                   \
    .results = (const char *const[]) { \
        __VA_ARGS__, NULL              \
    }

/* clang-format off */
const Function order_functions[] = {
    {"partition", partition, {PARTING}, {.partition = clv_partition}},
    {"argpartition", partition, {PARTING}, {.partition = clv_argpartition}},
    {"top_k", top_k,
     {A, REQUIRED(k, INTEGER), KEYWORD(axis, AXIS, -1), KEYWORD(mode, DATUM, 0),
      KEYWORD(sorted, FLAG, true)}, {0}},
    {"lexsort", lexsort, {REQUIRED(keys, DATUM), OPTIONAL(axis, AXIS, -1)}, {0}},

    {"unique", unique,
     {REQUIRED(ar, ARRAY), OPTIONAL(return_index, FLAG, false), OPTIONAL(return_inverse, FLAG, false),
      OPTIONAL(return_counts, FLAG, false), OPTIONAL(axis, AXIS, 0), KEYWORD(equal_nan, FLAG, true),
      KEYWORD(sorted, FLAG, true)}, {0}},
    {"unique_values", unique_named, {X}, {RESULTS("values")}},
    {"unique_counts", unique_named, {X}, {RESULTS("values", "counts")}},
    {"unique_inverse", unique_named, {X}, {RESULTS("values", "inverse_indices")}},
    {"unique_all", unique_named, {X}, {.results = all_names}},
    {"isin", isin,
     {REQUIRED(element, ARRAY), REQUIRED(test_elements, ARRAY), OPTIONAL(assume_unique, FLAG, false),
      OPTIONAL(invert, FLAG, false), KEYWORD(kind, DATUM, 0)}, {0}},
    {0},
};
/* clang-format on */
