/* The Python literals in which a .npy header is written. */
#ifndef CLVIEW_IO_LITERAL_H
#define CLVIEW_IO_LITERAL_H

#include "base/text.h"

typedef enum LiteralKind {
    LITERAL_NONE,
    LITERAL_BOOL,
    LITERAL_INTEGER,
    LITERAL_STRING,
    LITERAL_TUPLE,
    LITERAL_LIST,
    LITERAL_DICT,
} LiteralKind;

typedef struct Literal {
    LiteralKind kind;
    int64_t integer;    /* LITERAL_BOOL, LITERAL_INTEGER */
    const char *string; /* UTF-8 */
    size_t count;
    struct Literal *items; /* a dict's alternate between keys and values */
} Literal;

/* Parses one literal, in Latin-1 unless `utf8`, into pool memory. `*comment` is set to the offset
 * of the comment that follows it, or to `size`. */
clv_status literal_parse(const char *text, size_t size, bool utf8, Literal *out, size_t *comment);

/* Appends a UTF-8 string in quotes, with the escapes that Python needs to read it back. */
clv_status literal_append_string(Text *text, const char *string);

#endif
