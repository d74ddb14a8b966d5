#include "syntax/numeral.h"

#include "base/integer.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

/* Exponents are clamped to MAX_EXPONENT. That is so far outside the range of a double that even the
 * longest run of digits in a formula can't bring the number back into it. */
enum { MAX_EXPONENT = 100000000, SHOWN_BYTES = 60 };

typedef struct DigitReader {
    const char *next, *end;
} DigitReader;

static bool take(DigitReader *reader, char one, char other) {
    bool found = reader->next < reader->end && (*reader->next == one || *reader->next == other);
    reader->next += found;
    return found;
}

static bool is_digit_of(const char *at, const char *end, int base) {
    if (at >= end)
        return false;
    int letter = (unsigned char)*at | 0x20;
    return (*at >= '0' && *at <= '9' && *at - '0' < base) ||
           (base == 16 && letter >= 'a' && letter <= 'f');
}

/* Appends a run of digits without the underscores between them, and returns their count. */
static int64_t take_digits(DigitReader *reader, int base, Text *digits) {
    int64_t count = 0;
    for (;; count++) {
        const char *digit =
            reader->next + (count > 0 && reader->next < reader->end && *reader->next == '_');
        if (!is_digit_of(digit, reader->end, base))
            return count;
        text_append_bytes(digits, digit, 1);
        reader->next = digit + 1;
    }
}

static int take_base(DigitReader *reader) {
    DigitReader after = *reader;
    if (!take(&after, '0', '0'))
        return 10;
    int base = take(&after, 'x', 'X')   ? 16
               : take(&after, 'o', 'O') ? 8
               : take(&after, 'b', 'B') ? 2
                                        : 10;
    if (base != 10) {
        take(&after, '_', '_');
        *reader = after;
    }
    return base;
}

static bool take_exponent(DigitReader *reader, int64_t *exponent) {
    bool negative = take(reader, '-', '-');
    if (!negative)
        take(reader, '+', '+');
    const char *digit = reader->next;
    Text unused = {0};
    bool found = take_digits(reader, 10, &unused) > 0;
    for (*exponent = 0; digit < reader->end && digit < reader->next; digit++)
        if (*digit != '_')
            *exponent = int_min(*exponent * 10 + (*digit - '0'), MAX_EXPONENT);
    *exponent = negative ? -*exponent : *exponent;
    return found;
}

static clv_status convert_integer(const char *digits, int base, Numeral *number) {
    Wide value = 0;
    for (const char *digit = digits; *digit; digit++) {
        value = value * base + (*digit <= '9' ? *digit - '0' : (*digit | 0x20) - 'a' + 10);
        if (value > UINT64_MAX)
            return error_set(CLV_ERR_LIMIT,
                             "this integer needs more than 64 bits; write it as a float");
    }
    if (base == 10 && digits[0] == '0' && value != 0)
        return error_set(CLV_ERR_SYNTAX,
                         "an integer can't start with 0; leave it out, or write 0o for octal");
    number->integer = (uint64_t)value;
    return CLV_OK;
}

clv_status numeral_parse(const char *text, size_t length, Numeral *number) {
    DigitReader reader = {text, text + length};
    Text digits = {0};
    int base = take_base(&reader);
    bool valid = take_digits(&reader, base, &digits) > 0;
    *number = (Numeral){.kind = NUMERAL_INTEGER};
    int64_t decimals = 0;
    int64_t exponent = 0;
    if (base == 10 && take(&reader, '.', '.')) {
        number->kind = NUMERAL_REAL;
        decimals = take_digits(&reader, 10, &digits);
        valid = valid || decimals > 0;
    }
    if (base == 10 && take(&reader, 'e', 'E')) {
        number->kind = NUMERAL_REAL;
        valid = take_exponent(&reader, &exponent) && valid;
    }
    if (base == 10 && take(&reader, 'j', 'J'))
        number->kind = NUMERAL_IMAGINARY;
    if (!valid || reader.next != reader.end)
        return error_set(CLV_ERR_SYNTAX,
                         "'%.*s' is not a number; numbers look like 12, 1.5, 2e-3, 0xff or 3j, "
                         "and products need a *",
                         (int)int_min((int64_t)length, SHOWN_BYTES), text);

    /* strtod takes its decimal point from the locale, so 1.25 is passed to it as 125e-2. */
    if (number->kind != NUMERAL_INTEGER)
        text_format(&digits, "e%" PRId64, exponent - decimals);
    const char *plain = text_string(&digits);
    if (!plain)
        return error_status();
    if (number->kind == NUMERAL_INTEGER)
        return convert_integer(plain, base, number);
    number->real = strtod(plain, NULL);
    return CLV_OK;
}
