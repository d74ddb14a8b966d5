#include "base/typecode.h"

#include "base/error.h"
#include "base/integer.h"
#include "base/shape.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* Nothing, or a unit in brackets: "[D]", "[25ms]". */
static bool is_time_unit(const char *text) {
    static const char *const units[] = {"Y]",  "M]",  "W]",  "D]",  "h]",  "m]", "s]",
                                        "ms]", "us]", "ns]", "ps]", "fs]", "as]"};
    if (text[0] != '[')
        return text[0] == '\0';
    size_t digits = strspn(text + 1, DIGITS);
    for (size_t k = 0; digits <= 10 && k < COUNT_OF(units); k++)
        if (strcmp(text + 1 + digits, units[k]) == 0)
            return true;
    return false;
}

static CodeKind kind_of(char letter, int64_t count, const char *rest) {
    if (letter == 'M' || letter == 'm')
        return count == 8 && is_time_unit(rest) ? CODE_TIME : CODE_NONE;
    if (*rest != '\0' || count > MAX_ELEMENTS / 4)
        return CODE_NONE;
    if (letter == 'f' || letter == 'c') {
        int64_t parts = letter == 'c' ? 2 : 1;
        return count == 12 * parts || count == 16 * parts ? CODE_LONG_DOUBLE : CODE_NONE;
    }
    if (letter == 'S' || letter == 'U')
        return CODE_TEXT;
    return letter == 'V' ? CODE_RAW : CODE_NONE;
}

TypeCode code_parse(const char *text) {
    const char *start = text + (*text != '\0' && strchr("<>|=", *text));
    if (*start == '\0' || strspn(start + 1, DIGITS) == 0)
        return NO_CODE;
    char letter = (char)(*start == 'a' ? 'S' : *start);
    char *rest = NULL;
    int64_t count = strtoll(start + 1, &rest, 10);
    TypeCode code = {.kind = kind_of(letter, count, rest)};
    if (code.kind == CODE_NONE)
        return NO_CODE;
    char order = HOST_BYTE_ORDER;
    if (letter == 'S' || letter == 'V')
        order = '|';
    else if (code.kind != CODE_TIME && (*text == '<' || *text == '>'))
        order = *text;
    code.size = letter == 'U' ? 4 * count : count;
    int length =
        snprintf(code.text, sizeof code.text, "%c%c%" PRId64 "%s", order, letter, count, rest);
    return (size_t)length < sizeof code.text ? code : NO_CODE;
}

TypeCode code_of_objects(int64_t size) {
    return (TypeCode){CODE_OBJECTS, size, "|O"};
}

bool code_equal(const TypeCode *a, const TypeCode *b) {
    return a->size == b->size && strcmp(a->text, b->text) == 0;
}

bool code_is_same_text(const TypeCode *a, const TypeCode *b) {
    return a->kind == CODE_TEXT && strncmp(a->text, b->text, 2) == 0;
}

CodeText code_text(const TypeCode *code) {
    static const char *const contents[] = {[CODE_TIME] = "times",
                                           [CODE_TEXT] = "text strings",
                                           [CODE_RAW] = "raw bytes",
                                           [CODE_LONG_DOUBLE] = "long doubles",
                                           [CODE_OBJECTS] = "Python objects"};
    CodeText out = {"numbers"};
    if (code->kind != CODE_NONE)
        snprintf(out.text, sizeof out.text, "%s ('%s')", contents[code->kind], code->text);
    return out;
}

clv_status code_check_computable(const TypeCode *code) {
    if (!code_is_opaque(code))
        return CLV_OK;
    return error_set(CLV_ERR_TYPE,
                     "it holds %s, which clview can only move and save with their record",
                     code_text(code).text);
}
