/* A growing string. A failed append is remembered, so a writer checks once, at the end. */
#ifndef CLVIEW_BASE_TEXT_H
#define CLVIEW_BASE_TEXT_H

#include "base/error.h"

#include <stdarg.h>

/* Starts as {0}, or with a buffer as `characters` and `capacity`. Its memory lasts until the pool
 * is drained. */
typedef struct Text {
    char *characters;
    size_t length, capacity;
    bool failed;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const char *bytes, size_t count);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_format_list(Text *text, const char *format, va_list arguments);

/* The string so far, or NULL if an append failed. */
const char *text_string(const Text *text);

/* Whether `part` occurs in `text`, whatever the case of their letters. */
bool contains_in_any_case(const char *text, const char *part);

/* The bytes that a UTF-8 byte order mark takes at the start of `text`: 3 or 0. */
size_t byte_order_mark_length(const char *text);

#endif
