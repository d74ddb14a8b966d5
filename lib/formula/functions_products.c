/* Products of vectors, matrices and tensors, and convolutions. */
#include "base/integer.h"
#include "base/text.h"
#include "formula/functions.h"

/* Appends a list such as [0, ..., 1] as the subscripts "A...B". */
static clv_status spell_sublist(const Datum *list, Text *text) {
    enum { ALPHABET = 26 };
    if (!datum_is_sequence(list))
        return error_set(CLV_ERR_TYPE,
                         "einsum takes a string and then arrays, or a list of subscripts after "
                         "each array, not %s",
                         datum_description(list));
    for (size_t k = 0; k < list->sequence->count; k++) {
        const Datum *item = &list->sequence->items[k];
        if (item->kind == DATUM_ELLIPSIS) {
            text_format(text, "...");
            continue;
        }
        int64_t index;
        TRY(datum_to_int64(item, "a subscript", &index));
        if (index < 0 || index / ALPHABET > 1)
            return error_set(CLV_ERR_ARGUMENT, "a subscript must be from 0 to 51");
        text_format(text, "%c", (index < ALPHABET ? 'A' : 'a') + (int)(index % ALPHABET));
    }
    return CLV_OK;
}

/* For einsum(a, [0, 1], b, [1, 2], [0, 2]), where the last list is optional. */
static const char *spell_sublists(const Sequence *given) {
    Text text = {0};
    for (size_t k = 1; k < given->count; k += 2) {
        text_format(&text, "%s", k > 1 ? "," : "");
        if (spell_sublist(&given->items[k], &text))
            return NULL;
    }
    if (given->count % 2) {
        text_format(&text, "->");
        if (spell_sublist(&given->items[given->count - 1], &text))
            return NULL;
    }
    return text_string(&text);
}

/* The order of the pairs is always chosen here, so `optimize` has nothing to change. */
static Datum einsum(const Invocation *call, const Argument *a) {
    const Sequence *given = a[0].datum->kind == DATUM_TUPLE ? a[0].datum->sequence : NULL;
    if (!given || given->count < 2)
        return error_datum(CLV_ERR_ARGUMENT, "einsum takes subscripts and at least one array");
    bool spelt = given->items[0].kind == DATUM_STRING;
    const char *subscripts = spelt ? given->items[0].string : spell_sublists(given);
    size_t count = spelt ? given->count - 1 : given->count / 2;
    clv_array **arrays = subscripts ? pool_array(count, sizeof(clv_array *)) : NULL;
    if (!arrays)
        return FAILED_DATUM;
    for (size_t k = 0; k < count; k++) {
        arrays[k] =
            converted(datum_to_array(call->ctx, &given->items[spelt ? k + 1 : 2 * k]), &a[1]);
        if (!arrays[k])
            return FAILED_DATUM;
    }
    return datum_of(clv_einsum(subscripts, count, arrays));
}

static Datum tensordot(const Invocation *call, const Argument *a) {
    (void)call;
    const Datum *axes = a[2].datum;
    if (!axes || !datum_is_sequence(axes)) {
        int64_t count = a[2].integer;
        if (axes && datum_to_int64(axes, "axes", &count))
            return FAILED_DATUM;
        /* NumPy takes a negative count as none. */
        count = int_min(int_max(count, 0), INT32_MAX);
        return datum_of(clv_tensordot(a[0].array, a[1].array, (int)count, NULL, NULL));
    }
    if (axes->sequence->count != 2)
        return error_datum(CLV_ERR_ARGUMENT, "axes must be a number, or a pair of lists of axes");
    Argument left = {0}, right = {0};
    if (convert_integers(&axes->sequence->items[0], "axes", &left) ||
        convert_integers(&axes->sequence->items[1], "axes", &right))
        return FAILED_DATUM;
    if (left.count != right.count)
        return error_datum(CLV_ERR_SHAPE, "tensordot can't pair %d axes with %d", left.count,
                           right.count);
    return datum_of(
        clv_tensordot(a[0].array, a[1].array, left.count, left.integers, right.integers));
}

static Datum vecdot(const Invocation *call, const Argument *a) {
    (void)call;
    if (a[2].datum && a[2].datum->kind == DATUM_NONE)
        return error_datum(CLV_ERR_TYPE, "vecdot needs one axis; vdot sums over all");
    clv_array *sums =
        clv_vecdot(converted(a[0].array, &a[4]), converted(a[1].array, &a[4]), a[2].axis);
    return datum_of(a[3].flag ? clv_expand_dims(sums, a[2].axis) : sums);
}

static Datum cross(const Invocation *call, const Argument *a) {
    (void)call;
    enum { AXISA = 2, AXISB, AXISC, AXIS };
    bool one_axis = a[AXIS].datum && a[AXIS].datum->kind != DATUM_NONE;
    clv_array *left = clv_moveaxis(a[0].array, a[one_axis ? AXIS : AXISA].axis, -1);
    clv_array *right = clv_moveaxis(a[1].array, a[one_axis ? AXIS : AXISB].axis, -1);
    clv_array *product = clv_cross(left, right);
    /* Two vectors in a plane give a number, which has no axis to move. */
    if (!product || clv_rank(product) < int_max(clv_rank(left), clv_rank(right)))
        return datum_of(product);
    return datum_of(clv_moveaxis(product, -1, a[one_axis ? AXIS : AXISC].axis));
}

static Datum slide(clv_array *(*function)(clv_array *, clv_array *, clv_convolve_mode),
                   const Argument *a, clv_convolve_mode usual) {
    static const char *const modes[] = {[CLV_CONVOLVE_VALID] = "valid",
                                        [CLV_CONVOLVE_SAME] = "same",
                                        [CLV_CONVOLVE_FULL] = "full",
                                        NULL};
    int mode = a[2].datum ? choose_word(&a[2], "mode", modes) : (int)usual;
    return datum_of(mode < 0 ? NULL : function(a[0].array, a[1].array, (clv_convolve_mode)mode));
}

static Datum convolve(const Invocation *call, const Argument *a) {
    (void)call;
    return slide(clv_convolve, a, CLV_CONVOLVE_FULL);
}

static Datum correlate(const Invocation *call, const Argument *a) {
    (void)call;
    return slide(clv_correlate, a, CLV_CONVOLVE_VALID);
}

#define A REQUIRED(a, ARRAY)
#define B REQUIRED(b, ARRAY)
#define DTYPE KEYWORD(dtype, DTYPE, 0)

/* clang-format off */
const Function product_functions[] = {
    {"matmul", apply_binary, {A, B}, {.binary = clv_matmul}},
    {"dot", apply_binary, {A, B}, {.binary = clv_dot}},
    {"outer", apply_binary, {A, B}, {.binary = clv_outer}},
    {"inner", apply_binary, {A, B}, {.binary = clv_inner}},
    {"vdot", apply_binary, {A, B}, {.binary = clv_vdot}},
    {"kron", apply_binary, {A, B}, {.binary = clv_kron}},
    {"einsum", einsum, {REQUIRED(operands, REST), DTYPE, KEYWORD(optimize, DATUM, 0)}, {0}},
    {"tensordot", tensordot, {A, B, OPTIONAL(axes, DATUM, 2)}, {0}},
    {"vecdot", vecdot, {A, B, KEYWORD(axis, AXIS, -1), KEYWORD(keepdims, FLAG, false), DTYPE}, {0}},
    {"cross", cross,
     {A, B, OPTIONAL(axisa, AXIS, -1), OPTIONAL(axisb, AXIS, -1), OPTIONAL(axisc, AXIS, -1),
      OPTIONAL(axis, AXIS, -1)}, {0}},
    {"convolve", convolve, {A, REQUIRED(v, ARRAY), OPTIONAL(mode, DATUM, 0)}, {0}},
    {"correlate", correlate, {A, REQUIRED(v, ARRAY), OPTIONAL(mode, DATUM, 0)}, {0}},
    {0},
};
/* clang-format on */
