/* clv_print: fetches the elements that will be shown, and lays them out in brackets as NumPy does.
 * The whole text is made before any is written, so a failure prints nothing. */
#include "io/print.h"

#include "api/call.h"
#include "api/check.h"
#include "io/numbers.h"
#include "io/quote.h"
#include "os/os.h"

#include <string.h>
#include <utf8proc.h>

enum { ABRIDGE_ABOVE = 1000, EDGE_ITEMS = 3, BOTH_EDGES = 2 * EDGE_ITEMS, LINE_WIDTH = 75 };

/* The fetched part of one array. Along an abridged axis the last items come first. */
typedef struct Excerpt {
    Shape shape;
    int64_t strides[MAX_AXES];
    AxisSet abridged;
    TypeCode code; /* if it is opaque, `numbers` has only the data */
    Numbers numbers;
} Excerpt;

typedef struct Page {
    Text text;
    int margin; /* the column of the array's first bracket */
    int column;
} Page;

static int display_width(const char *text) {
    int width = 0;
    while (*text) {
        int32_t code_point = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &code_point);
        width += length > 0 ? utf8proc_charwidth(code_point) : 1;
        text += length > 0 ? length : 1;
    }
    return width;
}

static void put(Page *page, const char *word) {
    text_append(&page->text, word);
    page->column += display_width(word);
}

static void break_line(Page *page, int blank_lines, int depth) {
    while (!page->text.failed && page->text.characters[page->text.length - 1] == ' ')
        page->text.characters[--page->text.length] = '\0';
    for (int k = 0; k <= blank_lines; k++)
        text_append(&page->text, "\n");
    page->column = page->margin + depth;
    text_format(&page->text, "%*s", page->column, "");
}

/* Puts what goes between two items of `axis`. On the last axis, `width` is that of the second item,
 * which starts a new line if it would not fit. */
static void separate(Page *page, int rank, int axis, size_t width) {
    if (axis < rank - 1)
        break_line(page, rank - 2 - axis, axis + 1);
    else if (page->column + 1 + (int)width > LINE_WIDTH - rank)
        break_line(page, 0, rank);
    else
        put(page, " ");
}

/* Puts the element at `index`, after a separator unless it is the first in its row. */
static void put_element(Page *page, const Excerpt *excerpt, int64_t index, bool first) {
    NumberText number = {""};
    Text quoted = {0};
    const char *word = number.text;
    if (code_is_opaque(&excerpt->code)) {
        const uint8_t *data = excerpt->numbers.data;
        quote_element(&quoted, &excerpt->code, data + index * excerpt->code.size);
        page->text.failed = page->text.failed || quoted.failed;
        word = quoted.failed ? "" : quoted.characters;
    } else if (excerpt->shape.rank == 0) {
        number = number_text(excerpt->numbers.dtype, excerpt->numbers.data);
    } else {
        number = numbers_text(&excerpt->numbers, index);
    }
    if (!first)
        separate(page, excerpt->shape.rank, excerpt->shape.rank - 1, (size_t)display_width(word));
    put(page, word);
}

static void put_axis(Page *page, const Excerpt *excerpt, int axis, int64_t start) {
    int rank = excerpt->shape.rank;
    bool abridged = axes_have(excerpt->abridged, axis);
    put(page, "[");
    for (int64_t k = 0; k < excerpt->shape.dims[axis]; k++) {
        if (abridged && k == EDGE_ITEMS) {
            separate(page, rank, axis, strlen("..."));
            put(page, "...");
        }
        int64_t at =
            start + (abridged ? (k + EDGE_ITEMS) % BOTH_EDGES : k) * excerpt->strides[axis];
        if (axis == rank - 1) {
            put_element(page, excerpt, at, k == 0);
            continue;
        }
        if (k > 0)
            separate(page, rank, axis, 0);
        put_axis(page, excerpt, axis + 1, at);
    }
    put(page, "]");
}

static clv_status fetch(clv_array *a, const TypeCode *code, Excerpt *excerpt) {
    *excerpt = (Excerpt){.shape = *handle_shape(a), .code = *code};
    clv_dtype dtype = clv_dtype_of(a);
    bool large = shape_count(&excerpt->shape) > ABRIDGE_ABOVE;
    for (int axis = 0; large && axis < excerpt->shape.rank; axis++) {
        if (excerpt->shape.dims[axis] <= BOTH_EDGES)
            continue;
        a = clv_slice(clv_roll(a, axis, EDGE_ITEMS), axis, 0, BOTH_EDGES, 1);
        excerpt->shape.dims[axis] = BOTH_EDGES;
        excerpt->abridged |= 1U << axis;
    }
    shape_strides(&excerpt->shape, excerpt->strides);
    size_t count = (size_t)shape_count(&excerpt->shape);
    size_t item_size = code_is_opaque(code) ? (size_t)code->size : clv_dtype_size(dtype);
    void *data = pool_array(count, item_size);
    if (!data)
        return error_status();
    TRY(clv_read(a, dtype, data, count * item_size));
    excerpt->numbers = code_is_opaque(code) ? (Numbers){.data = data}
                                            : numbers_styled(dtype, data, (int64_t)count);
    return CLV_OK;
}

static clv_status put_array(Page *page, clv_array *a, const TypeCode *code, const char *path) {
    if (code_is_opaque(code) && code->kind != CODE_TEXT && code->kind != CODE_RAW) {
        text_format(&page->text, "%s: %s\n", path, code_text(code).text);
        return CLV_OK;
    }
    Excerpt excerpt;
    TRY(fetch(a, code, &excerpt));
    if (path)
        text_format(&page->text, "%s: ", path);
    page->margin = page->column = path ? display_width(path) + 2 : 0;
    if (excerpt.shape.rank == 0)
        put_element(page, &excerpt, 0, true);
    else if (shape_count(&excerpt.shape) == 0)
        put(page, "[]");
    else
        put_axis(page, &excerpt, 0, 0);
    put(page, "\n");
    return CLV_OK;
}

/* `path` is the dotted name of `a` within what is being printed, or NULL for the whole. */
static clv_status put_value(Page *page, clv_array *a, const TypeCode *code, const char *path) {
    if (!a)
        return error_status();
    int64_t count = clv_field_count(a);
    if (code_is_opaque(code) || (count == 0 && clv_dtype_of(a) != CLV_RECORD))
        return put_array(page, a, code, path);
    for (int64_t k = 0; k < count; k++) {
        if (count > ABRIDGE_ABOVE && k == EDGE_ITEMS) {
            put(page, "...\n");
            k = count - EDGE_ITEMS;
        }
        Text inner = {0};
        text_format(&inner, "%s%s%s", path ? path : "", path ? "." : "", clv_field_name(a, k));
        if (!text_string(&inner))
            return error_status();
        TypeCode own = value_field_code(handle_value(a), (size_t)k);
        TRY(put_value(page, handle_field(a, (size_t)k), &own, inner.characters));
    }
    return CLV_OK;
}

const char *print_to_string(clv_array *a) {
    clv_scope scope = clv_scope_begin(clv_context_of(a));
    if (!scope.context)
        return NULL;
    Page page = {0};
    void *locale = os_plain_locale_begin();
    clv_status status = locale ? put_value(&page, a, &NO_CODE, NULL)
                               : error_set(CLV_ERR_MEMORY, "out of host memory");
    if (locale)
        os_plain_locale_end(locale);
    clv_scope_end(scope);
    return status == CLV_OK ? text_string(&page.text) : NULL;
}

clv_status clv_print(clv_array *a, FILE *stream) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return error_status();
    TRY(check_pointer(stream, "the stream"));
    const char *text = print_to_string(a);
    if (!text)
        return error_status();
    /* A buffered write fails only when it is flushed. */
    bool failed_before = ferror(stream);
    if (fputs(text, stream) != EOF && fflush(stream) == 0 && (failed_before || !ferror(stream)))
        return CLV_OK;
    clv_status status = file_error();
    return error_set(status, "can't print: %s", error_message());
}
