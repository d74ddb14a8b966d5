#include "syntax/location.h"

#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

enum {
    CONTEXT_BYTES = 60, /* of a long line, shown on each side of the caret */
    CAUSE_BYTES = 3600, /* of a long message, so that the caret still fits */
};

typedef struct QuotedLine {
    char line[2 * CONTEXT_BYTES + 16];
    int caret; /* terminal cells before it */
} QuotedLine;

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

/* Tabs and what is not printable text each take one cell, so that the caret lines up. */
static QuotedLine excerpt_around(const char *line, size_t at) {
    QuotedLine excerpt = {{0}, 0};
    size_t end = strcspn(line, "\r\n");
    size_t from = at > CONTEXT_BYTES ? at - CONTEXT_BYTES : 0;
    while (from > 0 && from < at && continues_character(line[from]))
        from++;
    size_t length = from > 0 ? 3 : 0;
    memset(excerpt.line, '.', length);
    excerpt.caret = (int)length;
    while (from < end && from < at + CONTEXT_BYTES) {
        int32_t code = 0;
        utf8proc_ssize_t bytes =
            utf8proc_iterate((const uint8_t *)line + from, (utf8proc_ssize_t)(end - from), &code);
        bool printable = bytes > 0 && utf8proc_category(code) != UTF8PROC_CATEGORY_CC;
        size_t count = printable ? (size_t)bytes : 1;
        memcpy(excerpt.line + length, printable ? line + from : code == '\t' ? " " : "?", count);
        if (from < at)
            excerpt.caret += printable ? utf8proc_charwidth(code) : 1;
        length += count;
        from += count;
    }
    if (from < end)
        memset(excerpt.line + length, '.', 3);
    return excerpt;
}

static bool ends_line(const char *byte) {
    return byte[0] == '\n' || (byte[0] == '\r' && byte[1] != '\n');
}

size_t line_number(const char *text, size_t at) {
    size_t line = 1;
    for (size_t k = 0; k < at; k++)
        line += ends_line(text + k);
    return line;
}

void spell_for_formula(char *message) {
    static const char prefix[] = "clv_", arguments[] = "(...)";
    for (char *call = message; (call = strstr(call, prefix)); call++) {
        const char *name = call + strlen(prefix);
        const char *end = name + strspn(name, "abcdefghijklmnopqrstuvwxyz_");
        if (strncmp(end, arguments, strlen(arguments)) == 0)
            memmove(call, name, strlen(name) + 1);
    }
}

clv_status locate_error(const char *text, size_t at) {
    size_t start = byte_order_mark_length(text);
    size_t line = 1;
    size_t column = 1;
    at = at < start ? start : at;
    for (size_t k = start; k < at; k++) {
        if (ends_line(text + k)) {
            line++;
            column = 1;
            start = k + 1;
        } else if (!continues_character(text[k])) {
            column++;
        }
    }
    clv_status status = error_status();
    QuotedLine excerpt = excerpt_around(text + start, at - start);
    char cause[CAUSE_BYTES + 1];
    snprintf(cause, sizeof cause, "%.*s", CAUSE_BYTES, error_message());
    spell_for_formula(cause);
    return error_set(status, "line %zu, column %zu: %s\n  %s\n  %*s^", line, column, cause,
                     excerpt.line, excerpt.caret, "");
}
