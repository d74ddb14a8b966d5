#include "formulas.h"

#include "base/dtype.h"
#include "base/object.h"
#include "base/shape.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef union Element {
    int64_t integer;
    uint64_t unsigned_integer;
    double real;
} Element;

static void append_real(Text *text, double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.8g", isnan(value) ? fabs(value) : value);
    text_format(text, "%s%s", digits, strpbrk(digits, ".en") ? "" : ".0");
}

static void append_nested(Text *text, TypeKind kind, int rank, const int64_t *dims,
                          const Element **next) {
    if (rank > 0) {
        for (int64_t k = 0; k < dims[0]; k++) {
            text_append(text, k ? ", " : "[");
            append_nested(text, kind, rank - 1, dims + 1, next);
        }
        text_append(text, "]");
        return;
    }
    Element element = *(*next)++;
    if (kind == KIND_BOOL)
        text_append(text, element.integer ? "True" : "False");
    else if (kind == KIND_SIGNED)
        text_format(text, "%" PRId64, element.integer);
    else if (kind == KIND_UNSIGNED)
        text_format(text, "%" PRIu64, element.unsigned_integer);
    else
        append_real(text, element.real);
    if (kind == KIND_COMPLEX) {
        text_append(text, signbit((*next)->real) ? "" : "+");
        append_real(text, (*next)++->real);
        text_append(text, "j");
    }
}

static const char *describe(clv_array *a) {
    static const clv_dtype widest[KIND_COUNT] = {CLV_I64, CLV_I64, CLV_U64, CLV_F64, CLV_C128};
    clv_dtype dtype = clv_dtype_of(a);
    if (dtype == CLV_RECORD)
        return a ? "a record" : clv_last_error();
    TypeKind kind = dtypes[dtype].kind;
    Shape shape = {.rank = clv_rank(a)};
    memcpy(shape.dims, clv_shape(a), (size_t)shape.rank * sizeof *shape.dims);
    size_t bytes = (size_t)clv_size(a) * clv_dtype_size(widest[kind]);
    Element *elements = pool_array(bytes, 1);
    if (clv_read(a, widest[kind], elements, bytes) != CLV_OK)
        return clv_last_error();
    Text text = {0};
    const Element *next = elements;
    text_format(&text, "%s ", clv_dtype_name(dtype));
    if (bytes)
        append_nested(&text, kind, shape.rank, shape.dims, &next);
    else
        text_append(&text, shape_text(&shape).text);
    return text_string(&text);
}

void expect_answer(const char *file, int line, const char *text, const char *answer) {
    int64_t handles = clv_counter(ctx, "handles");
    clv_array *value = clv_formula(ctx, text, NULL, 0, NULL);
    const char *actual = describe(value);
    ck_assert_msg(strcmp(actual, answer) == 0, "%s:%d: %.200s\ngave %.600s\nnot  %s", file, line,
                  text, actual, answer);
    clv_release(value);
    ck_assert_msg(clv_counter(ctx, "handles") == handles, "%s:%d: left a handle", file, line);
}

void expect_refusal(const char *file, int line, const char *text, clv_status status,
                    const char *words) {
    int64_t handles = clv_counter(ctx, "handles");
    clv_clear_error();
    expect_error(file, line, !clv_formula(ctx, text, NULL, 0, NULL), status, words);
    ck_assert_msg(clv_counter(ctx, "handles") == handles, "%s:%d: left a handle", file, line);
}
