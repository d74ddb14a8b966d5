/* The sources are the library's own, so finding their names takes little of C's grammar. A word is
 * a declared name if it stands outside all brackets, and one of `(;[=,}` follows it. */
#include "codegen/bundle.h"

#include "base/hash.h"

#include <ctype.h>
#include <string.h>

typedef struct Scanner {
    const char *at;
    int braces, parentheses;
    bool in_enum;
    Numbering *names, *macros;
} Scanner;

static size_t word_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

static bool is(const char *word, size_t length, const char *text) {
    return strlen(text) == length && memcmp(word, text, length) == 0;
}

static clv_status scan_directive(Scanner *scanner) {
    const char *at = scanner->at + 1;
    if (is(at, word_length(at), "define")) {
        at += strlen("define ");
        TRY(numbering_add(scanner->macros, at, word_length(at), &(size_t){0}));
    }
    while (*at && (*at != '\n' || at[-1] == '\\'))
        at++;
    scanner->at = at;
    return CLV_OK;
}

static clv_status scan_word(Scanner *scanner) {
    const char *word = scanner->at;
    size_t length = word_length(word);
    scanner->at += length;
    if (scanner->parentheses > 0 || scanner->braces > (scanner->in_enum ? 1 : 0))
        return CLV_OK;
    scanner->in_enum = scanner->in_enum || is(word, length, "enum");
    char next = scanner->at[strspn(scanner->at, " \n")];
    if (!next || !strchr("(;[=,}", next) || word[0] == '_' || isdigit((unsigned char)word[0]))
        return CLV_OK;
    return numbering_add(scanner->names, word, length, &(size_t){0});
}

static void skip_past(Scanner *scanner, const char *end) {
    const char *found = strstr(scanner->at + 2, end);
    scanner->at = found ? found + strlen(end) : strchr(scanner->at, '\0');
}

static clv_status scan_token(Scanner *scanner) {
    const char *at = scanner->at;
    if (*at == '#')
        return scan_directive(scanner);
    if (word_length(at) > 0)
        return scan_word(scanner);
    if (at[0] == '/' && (at[1] == '*' || at[1] == '/')) {
        skip_past(scanner, at[1] == '*' ? "*/" : "\n");
        return CLV_OK;
    }
    scanner->braces += (*at == '{') - (*at == '}');
    scanner->parentheses += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    scanner->in_enum = scanner->in_enum && *at != '}';
    scanner->at++;
    return CLV_OK;
}

static void undefine(Text *program, const Numbering *names) {
    for (size_t k = 0; k < numbering_count(names); k++)
        text_format(program, "#undef %s\n", (const char *)numbering_key(names, k));
}

clv_status bundle_add(Text *program, const char *source, int number) {
    Scanner scanner = {.at = source, .names = numbering_new(), .macros = numbering_new()};
    if (!source || !scanner.names || !scanner.macros)
        return error_status();
    while (*scanner.at)
        TRY(scan_token(&scanner));
    for (size_t k = 0; k < numbering_count(scanner.names); k++) {
        const char *name = numbering_key(scanner.names, k);
        if (numbering_find(scanner.macros, name, strlen(name)) < 0)
            text_format(program, "#define %s %s__%d_\n", name, name, number);
    }
    text_append(program, source);
    text_append(program, "\n");
    undefine(program, scanner.names);
    undefine(program, scanner.macros);
    return text_string(program) ? CLV_OK : error_status();
}
