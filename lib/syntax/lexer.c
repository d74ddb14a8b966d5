#include "syntax/lexer.h"

#include "base/integer.h"
#include "base/text.h"
#include "syntax/location.h"

#include <string.h>
#include <utf8proc.h>

/* Longer signs come before those that they start with. */
static const char *const signs[] = {
    "**=", "//=", "<<=", ">>=", "...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=",
    "*=",  "/=",  "%=",  "&=",  "|=",  "^=", "@=", "+",  "-",  "*",  "/",  "%",  "&",  "|",  "^",
    "~",   "@",   "<",   ">",   "=",   "(",  ")",  "[",  "]",  ",",  ":",  ";",  ".",
};

/* What word processors, web pages and other languages put in place of a formula's own signs. */
static const struct {
    const char *characters, *cure;
} lookalikes[] = {
    {"−–—‐‑", "write a plain minus sign, -"},
    {"×·⋅∗", "write *"},
    {"÷∕⁄", "write /"},
    {"‘’“”„`´", "write a straight quote, ' or \""},
    {"…", "write three dots, ..."},
    {"≤", "write <="},
    {"≥", "write >="},
    {"≠", "write !="},
    {"²³", "write a power, as in x ** 2"},
    {"!", "write ~ for 'not', and != for 'differs'"},
    {"?", "write where(condition, a, b)"},
    {"{}", "lists are written [1, 2], and records columns(a=x, b=y)"},
    {"\\", "a backslash continues a line only as its last character"},
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* The bytes of the character at `text`, or 0 if they are not UTF-8. */
static size_t decode(const char *text, int32_t *code) {
    utf8proc_ssize_t bytes =
        utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), code);
    return bytes > 0 ? (size_t)bytes : 0;
}

size_t name_length(const char *text) {
    for (size_t length = 0;;) {
        int32_t code = 0;
        size_t bytes = decode(text + length, &code);
        if (!bytes)
            return length;
        utf8proc_category_t category = utf8proc_category(code);
        bool starts =
            code == '_' || (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO);
        bool follows = category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_MN ||
                       category == UTF8PROC_CATEGORY_MC;
        if (!starts && !(follows && length > 0))
            return length;
        length += bytes;
    }
}

/* Takes in every letter and dot that clings to the digits, so that `2x` is one bad number. */
static size_t number_length(const char *text) {
    bool hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    size_t length = 0;
    for (;;) {
        size_t letters = name_length(text + length);
        char next = text[length];
        bool exponent_sign = (next == '+' || next == '-') && !hexadecimal &&
                             (text[length - 1] == 'e' || text[length - 1] == 'E');
        if (letters)
            length += letters;
        else if (is_digit(next) || next == '.' || exponent_sign)
            length++;
        else
            return length;
    }
}

/* The length of a string with its quotes. It is 0 if the string is not closed on its line, or, for
 * triple quotes, anywhere in the text. */
static size_t string_length(const char *text) {
    if (text[1] == text[0] && text[2] == text[0]) {
        const char *end = strstr(text + 3, text[0] == '"' ? "\"\"\"" : "'''");
        return end ? (size_t)(end - text) + 3 : 0;
    }
    for (size_t k = 1; text[k] && text[k] != '\n' && text[k] != '\r'; k++) {
        if (text[k] == text[0])
            return k + 1;
        if (text[k] == '\\' && (text[k + 1] == '\\' || text[k + 1] == text[0]))
            k++;
    }
    return 0;
}

static size_t sign_length(const char *text) {
    for (size_t k = 0; k < COUNT_OF(signs); k++)
        if (signs[k][0] == text[0] && strncmp(text, signs[k], strlen(signs[k])) == 0)
            return strlen(signs[k]);
    return 0;
}

static size_t line_end_length(const char *text) {
    if (text[0] == '\r')
        return text[1] == '\n' ? 2 : 1;
    return text[0] == '\n';
}

static size_t skip_blanks(const Lexer *lexer, size_t at) {
    for (;;) {
        const char *next = lexer->text + at;
        if (*next == ' ' || *next == '\t' || *next == '\f')
            at++;
        else if (*next == '#')
            at += strcspn(next, "\r\n");
        else if (byte_order_mark_length(next))
            at += byte_order_mark_length(next);
        else if (*next == '\\' && line_end_length(next + 1 + strspn(next + 1, " \t")))
            at += strcspn(next, "\r\n") + line_end_length(next + strcspn(next, "\r\n"));
        else if (lexer->open_brackets > 0 && line_end_length(next))
            at += line_end_length(next);
        else
            return at;
    }
}

static clv_status refuse_character(const char *text) {
    if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
        return error_set(CLV_ERR_SYNTAX, "the text is UTF-16; save it as UTF-8");
    int32_t code = 0;
    char character[5] = {0};
    memcpy(character, text, decode(text, &code));
    if (!character[0])
        return error_set(CLV_ERR_SYNTAX, "the byte 0x%02X is not UTF-8; save the text as UTF-8",
                         (unsigned char)*text);
    if (code == '"' || code == '\'')
        return error_set(CLV_ERR_SYNTAX, "this quote is not closed on its line");
    for (size_t k = 0; k < COUNT_OF(lookalikes); k++)
        if (strstr(lookalikes[k].characters, character))
            return error_set(CLV_ERR_SYNTAX, "unexpected '%s' (U+%04X); %s", character,
                             (unsigned)code, lookalikes[k].cure);
    if (utf8proc_category(code) == UTF8PROC_CATEGORY_ZS)
        return error_set(CLV_ERR_SYNTAX,
                         "unexpected non-breaking or typographic space (U+%04X); write a plain one",
                         (unsigned)code);
    if (utf8proc_category(code) > UTF8PROC_CATEGORY_ZS)
        return error_set(CLV_ERR_SYNTAX, "unexpected invisible character U+%04X; delete it",
                         (unsigned)code);
    return error_set(CLV_ERR_SYNTAX, "unexpected '%s' (U+%04X)", character, (unsigned)code);
}

/* 0 if no token starts here. */
static size_t measure_token(const char *text, TokenKind *kind) {
    if (line_end_length(text)) {
        *kind = TOKEN_NEWLINE;
        return line_end_length(text);
    }
    if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
        *kind = TOKEN_NUMBER;
        return number_length(text);
    }
    if (text[0] == '"' || text[0] == '\'') {
        *kind = TOKEN_STRING;
        return string_length(text);
    }
    size_t length = name_length(text);
    *kind = length ? TOKEN_NAME : TOKEN_SIGN;
    return length ? length : sign_length(text);
}

clv_status lexer_advance(Lexer *lexer) {
    size_t at = skip_blanks(lexer, lexer->token.at + lexer->token.length);
    const char *next = lexer->text + at;
    lexer->token = (Token){TOKEN_END, (uint32_t)at, 0};
    if (!*next)
        return CLV_OK;
    lexer->token.length = (uint32_t)measure_token(next, &lexer->token.kind);
    if (!lexer->token.length) {
        refuse_character(next);
        return locate_error(lexer->text, at);
    }
    lexer->open_brackets += (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
    return CLV_OK;
}

bool lexer_sees(const Lexer *lexer, const char *spelling) {
    const Token *token = &lexer->token;
    return strncmp(lexer->text + token->at, spelling, token->length) == 0 &&
           spelling[token->length] == '\0';
}
