/* A recursive-descent parser for untrusted text. Time and memory are linear in its length, and
 * nesting is bounded. */
#include "io/literal.h"

#include "base/integer.h"
#include "base/list.h"
#include "base/object.h"

#include <clview/records.h>
#include <string.h>
#include <utf8proc.h>

/* Each level of a record takes a list and a tuple. */
enum { MAX_NESTING = 2 * CLV_MAX_NESTING + 4 };

typedef struct Reader {
    const char *start, *at, *end;
    bool utf8;
    int nesting;
} Reader;

static clv_status parse_value(Reader *reader, Literal *out);

static clv_status malformed(const Reader *reader, const char *problem) {
    return error_set(CLV_ERR_FORMAT, "the header is damaged at its byte %td: %s",
                     reader->at - reader->start, problem);
}

static char peek(const Reader *reader) {
    if (reader->at == reader->end)
        return '\0';
    return *reader->at;
}

static bool is_one_of(char character, const char *set) {
    return character != '\0' && strchr(set, character);
}

static void skip_space(Reader *reader) {
    while (is_one_of(peek(reader), " \t\r\n"))
        reader->at++;
}

static bool accept(Reader *reader, const char *word) {
    skip_space(reader);
    size_t length = strlen(word);
    if ((size_t)(reader->end - reader->at) < length || memcmp(reader->at, word, length) != 0)
        return false;
    reader->at += length;
    return true;
}

/* Reads up to `limit` digits, and returns how many there were. Too large a value gives -1. */
static int parse_digits(Reader *reader, int base, int limit, int64_t *value) {
    static const char digits[] = "0123456789abcdef";
    int count = 0;
    for (*value = 0; count < limit; count++, reader->at++) {
        char character = peek(reader);
        const char *digit =
            memchr(digits, character >= 'A' ? character | 0x20 : character, (size_t)base);
        if (!digit)
            break;
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit - digits, value))
            return -1;
    }
    return count;
}

static clv_status parse_integer(Reader *reader, Literal *out) {
    bool negative = accept(reader, "-");
    out->kind = LITERAL_INTEGER;
    int count = parse_digits(reader, 10, INT32_MAX, &out->integer);
    if (count <= 0)
        return malformed(reader, count < 0 ? "a number is too large" : "expected a value");
    if (negative)
        out->integer = -out->integer;
    accept(reader, "L"); /* as Python 2 wrote long integers */
    return CLV_OK;
}

/* What follows a backslash. */
static clv_status parse_escape(Reader *reader, int32_t *code_point) {
    static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";
    char letter = peek(reader);
    int64_t value = '\\';
    if (is_one_of(letter, letters)) {
        reader->at++;
        value = (unsigned char)meanings[strchr(letters, letter) - letters];
    } else if (is_one_of(letter, "xuU")) {
        reader->at++;
        int length = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
        if (parse_digits(reader, 16, length, &value) != length)
            return malformed(reader, "an escape is cut short");
    } else if (is_one_of(letter, "01234567")) {
        parse_digits(reader, 8, 3, &value);
    }
    *code_point = (int32_t)int_min(value, INT32_MAX);
    return CLV_OK;
}

static clv_status parse_character(Reader *reader, int32_t *code_point) {
    if (peek(reader) == '\\') {
        reader->at++;
        return parse_escape(reader, code_point);
    }
    utf8proc_ssize_t length = 1;
    *code_point = (unsigned char)*reader->at;
    if (reader->utf8)
        length =
            utf8proc_iterate((const uint8_t *)reader->at, reader->end - reader->at, code_point);
    if (length < 0)
        return malformed(reader, "a name is not valid UTF-8");
    reader->at += length;
    return CLV_OK;
}

static clv_status parse_string(Reader *reader, Literal *out) {
    char quote = *reader->at++;
    const char *close = reader->at;
    while (close < reader->end && *close != quote)
        close += *close == '\\' && close + 1 < reader->end ? 2 : 1;
    if (close == reader->end)
        return malformed(reader, "a string is not closed");

    /* A Latin-1 byte takes at most two in UTF-8, and every escape shrinks. */
    uint8_t *decoded = pool_array(2 * (size_t)(close - reader->at) + 1, 1);
    if (!decoded)
        return error_status();
    *out = (Literal){.kind = LITERAL_STRING, .string = (const char *)decoded};
    while (reader->at < close) {
        int32_t code_point = 0;
        TRY(parse_character(reader, &code_point));
        if (code_point == 0 || !utf8proc_codepoint_valid(code_point))
            return malformed(reader, "a name holds NUL or an invalid character");
        decoded += utf8proc_encode_char(code_point, decoded);
    }
    reader->at++;
    return CLV_OK;
}

typedef LIST_OF(Literal) Literals;

static clv_status append_item(Reader *reader, Literals *items) {
    TRY(list_append(items, (Literal){0}));
    return parse_value(reader, list_last(items));
}

static clv_status parse_sequence(Reader *reader, LiteralKind kind, const char *close,
                                 Literal *out) {
    if (++reader->nesting > MAX_NESTING)
        return error_set(CLV_ERR_LIMIT, "the header nests brackets more than %d deep", MAX_NESTING);
    Literals items = {0};
    bool comma = true;
    out->kind = kind;
    while (!accept(reader, close)) {
        if (!comma)
            return malformed(reader, "expected a comma or a closing bracket");
        TRY(append_item(reader, &items));
        if (kind == LITERAL_DICT) {
            if (!accept(reader, ":"))
                return malformed(reader, "expected a colon");
            TRY(append_item(reader, &items));
        }
        comma = accept(reader, ",");
    }
    out->items = items.items;
    out->count = items.count;
    if (kind == LITERAL_TUPLE && out->count == 1 && !comma)
        *out = out->items[0];
    reader->nesting--;
    return CLV_OK;
}

static clv_status parse_value(Reader *reader, Literal *out) {
    *out = (Literal){.kind = LITERAL_NONE};
    if (accept(reader, "("))
        return parse_sequence(reader, LITERAL_TUPLE, ")", out);
    if (accept(reader, "["))
        return parse_sequence(reader, LITERAL_LIST, "]", out);
    if (accept(reader, "{"))
        return parse_sequence(reader, LITERAL_DICT, "}", out);
    if (accept(reader, "None"))
        return CLV_OK;
    out->integer = accept(reader, "True");
    if (out->integer || accept(reader, "False")) {
        out->kind = LITERAL_BOOL;
        return CLV_OK;
    }
    accept(reader, "u"); /* as Python 2 wrote Unicode strings */
    return is_one_of(peek(reader), "'\"") ? parse_string(reader, out) : parse_integer(reader, out);
}

clv_status literal_parse(const char *text, size_t size, bool utf8, Literal *out, size_t *comment) {
    Reader reader = {.start = text, .at = text, .end = text + size, .utf8 = utf8};
    TRY(parse_value(&reader, out));
    skip_space(&reader);
    if (reader.at < reader.end && peek(&reader) != '#')
        return malformed(&reader, "text follows its end");
    *comment = (size_t)(reader.at - text);
    return CLV_OK;
}

clv_status literal_append_string(Text *text, const char *string) {
    text_append(text, "'");
    for (const char *at = string; *at;) {
        int32_t code_point = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)at, -1, &code_point);
        if (length < 0)
            return error_set(CLV_ERR_NAME, "the name '%s' is not valid UTF-8", string);
        if (code_point == '\'' || code_point == '\\')
            text_format(text, "\\%c", code_point);
        else if (code_point < ' ' || code_point == 0x7f)
            text_format(text, "\\x%02x", code_point);
        else
            text_append_bytes(text, at, (size_t)length);
        at += length;
    }
    text_append(text, "'");
    return CLV_OK;
}
