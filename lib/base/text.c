#include "base/text.h"

#include "base/list.h"

#include <string.h>

/* Where `count` more characters and a terminator go, or NULL. */
static char *extend(Text *text, size_t count) {
    if (text->failed)
        return NULL;
    if (text->length + count >= text->capacity) {
        /* Spares short texts several steps of growth. */
        size_t more = count + 64;
        text->failed = list_grow(&text->characters, 1, text->length, more, &text->capacity, false);
        if (text->failed)
            return NULL;
    }
    char *end = text->characters + text->length;
    text->length += count;
    end[count] = '\0';
    return end;
}

void text_append_bytes(Text *text, const char *bytes, size_t count) {
    char *end = extend(text, count);
    if (end && count)
        memcpy(end, bytes, count);
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_format_list(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int count = os_format(NULL, 0, format, again);
    va_end(again);
    char *end = count > 0 ? extend(text, (size_t)count) : NULL;
    if (end)
        os_format(end, (size_t)count + 1, format, arguments);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text) {
    if (text->failed)
        return NULL;
    return text->characters ? text->characters : "";
}

bool contains_in_any_case(const char *text, const char *part) {
    for (size_t length = strlen(part); strncasecmp(text, part, length) != 0; text++)
        if (!*text)
            return false;
    return true;
}

size_t byte_order_mark_length(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
