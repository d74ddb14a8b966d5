#include "formula/print.h"

#include "base/dtype.h"
#include "base/text.h"
#include "io/print.h"
#include "syntax/script.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static clv_status append_array(Text *text, clv_array *array) {
    const char *printed = print_to_string(array);
    if (!printed)
        return error_status();
    size_t length = strlen(printed);
    text_append_bytes(text, printed, length - (length > 0)); /* without the line's end */
    return CLV_OK;
}

static void append_integer(Text *text, Wide value) {
    const Wide half = (Wide)1000000000 * 1000000000;
    int64_t high = (int64_t)(value / half);
    int64_t low = (int64_t)(value % half);
    if (high)
        text_format(text, "%" PRId64 "%018" PRId64, high, low < 0 ? -low : low);
    else
        text_format(text, "%" PRId64, low);
}

static clv_status append_datum(Text *text, const Datum *datum, int depth) {
    if (depth > MAX_NESTING || text->length > 16 * (size_t)MAX_TEXT_BYTES)
        return error_set(CLV_ERR_LIMIT, "the lists are too long or too deep to print");
    if (datum->kind == DATUM_ARRAY)
        return append_array(text, datum->array);
    if (datum_is_sequence(datum)) {
        size_t count = datum->sequence->count;
        text_append(text, datum->kind == DATUM_LIST ? "[" : "(");
        for (size_t k = 0; k < count; k++) {
            text_append(text, k ? ", " : "");
            TRY(append_datum(text, &datum->sequence->items[k], depth + 1));
        }
        text_append(text, datum->kind == DATUM_LIST ? "]" : count == 1 ? ",)" : ")");
    } else if (datum->kind == DATUM_STRING) {
        text_format(text, depth ? "'%s'" : "%s", datum->string);
    } else if (datum->kind == DATUM_INTEGER) {
        append_integer(text, datum->integer);
    } else if (datum->kind == DATUM_BOOL) {
        text_append(text, datum->integer ? "True" : "False");
    } else {
        text_append(text, datum->kind == DATUM_TYPE ? dtypes[datum->dtype].name
                                                    : datum_description(datum));
    }
    return CLV_OK;
}

clv_status print_data(FILE *stream, size_t count, const Datum *data) {
    const char *separator = " ";
    const char *end = "\n";
    for (; count > 0 && data[count - 1].keyword; count--) {
        const Datum *option = &data[count - 1];
        bool separates = strcmp(option->keyword, "sep") == 0;
        if (strcmp(option->keyword, "flush") == 0)
            continue;
        if (!separates && strcmp(option->keyword, "end") != 0)
            return error_set(CLV_ERR_NAME, "print has no argument '%s'", option->keyword);
        if (option->kind != DATUM_STRING)
            return error_set(CLV_ERR_TYPE, "%s must be a string", option->keyword);
        *(separates ? &separator : &end) = option->string;
    }
    Text line = {0};
    for (size_t k = 0; k < count; k++) {
        text_append(&line, k ? separator : "");
        TRY(append_datum(&line, &data[k], 0));
    }
    text_append(&line, end);
    if (!text_string(&line))
        return error_status();
    if (fputs(text_string(&line), stream) < 0 || fflush(stream) != 0)
        return error_set(CLV_ERR_FILE, "can't print: %s", strerror(errno));
    return CLV_OK;
}
