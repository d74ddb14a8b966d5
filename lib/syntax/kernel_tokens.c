#include "syntax/kernel_tokens.h"

#include "base/integer.h"
#include "base/list.h"

#include <string.h>

enum { LONGEST_QUOTE = 120 };

static const char NAME_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

typedef LIST_OF(KernelToken) Tokens;

/* The bytes of a comment that starts at `at`, or 0. */
static size_t comment_length(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] != '/' || at[1] != '*')
        return 0;
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
}

/* The bytes of a space, a comment or an escaped line break that starts at `at`, or 0. */
static size_t blank_length(const char *at) {
    if (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n')
        return at[1] == '\r' ? 3 : 2;
    return *at && strchr(" \t\r\n\f\v", *at) ? 1 : comment_length(at);
}

static size_t token_length(const char *at) {
    size_t length = strspn(at, NAME_CHARACTERS);
    if (length || !*at)
        return length;
    if (*at == '-' && (at[1] == '>' || at[1] == '-'))
        return 2;
    if (*at != '\'' && *at != '"')
        return 1;
    for (length = 1; at[length] && at[length] != '\n' && at[length] != *at; length++)
        length += at[length] == '\\' && at[length + 1];
    return length + (at[length] == *at);
}

static clv_status split(const char *at, Tokens *tokens) {
    for (bool starts_line = true, in_directive = false;; starts_line = false) {
        for (size_t blank; (blank = blank_length(at)); at += blank)
            starts_line = starts_line || *at == '\n';
        in_directive = *at && (starts_line ? *at == '#' : in_directive);
        KernelToken token = {at, token_length(at), starts_line, .in_directive = in_directive};
        TRY(list_append(tokens, token));
        if (!token.length)
            return CLV_OK;
        at += token.length;
    }
}

static clv_status match_brackets(const KernelText *text, const Tokens *tokens) {
    static const char opening[] = "([{";
    static const char *const closing[] = {"\")\"", "\"]\"", "\"}\""};
    LIST_OF(KernelToken *) open = {0};
    for (KernelToken *token = tokens->items; token < tokens->items + tokens->count; token++) {
        if (token->in_directive)
            continue;
        if (kernel_token_in(token, opening))
            TRY(list_append(&open, token));
        if (token->length && !kernel_token_in(token, ")]}"))
            continue;
        if (open.count == 0)
            return token->length ? kernel_expected(text, "a declaration", token) : CLV_OK;
        KernelToken *opener = open.items[--open.count];
        const char *wanted = closing[strchr(opening, *opener->start) - opening];
        if (*token->start != wanted[1])
            return kernel_expected(text, wanted, token);
        opener->closing = token;
    }
    return CLV_OK;
}

clv_status kernel_tokenize(const char *source, KernelText *text) {
    Tokens tokens = {0};
    source += byte_order_mark_length(source);
    TRY(split(source, &tokens));
    const KernelToken *next = list_last(&tokens);
    for (size_t k = tokens.count; k-- > 0;) {
        tokens.items[k].next = next;
        next = tokens.items[k].in_directive ? next : &tokens.items[k];
    }
    *text = (KernelText){source, tokens.items, tokens.count, next};
    return match_brackets(text, &tokens);
}

bool kernel_token_is(const KernelToken *token, const char *word) {
    return strlen(word) == token->length && memcmp(token->start, word, token->length) == 0;
}

bool kernel_token_in(const KernelToken *token, const char *marks) {
    return token->length == 1 && strchr(marks, *token->start);
}

bool kernel_token_is_name(const KernelToken *token) {
    return token->length && strchr(NAME_CHARACTERS, *token->start) &&
           !strchr("0123456789", *token->start);
}

const char *kernel_token_string(const KernelToken *token) {
    Text string = {0};
    text_append_bytes(&string, token->start, token->length);
    return text_string(&string);
}

void kernel_append_gap(Text *out, const KernelText *text, const KernelToken *token) {
    const char *at = token == text->all ? text->source : token[-1].start + token[-1].length;
    while (at < token->start) {
        const char *end = at + blank_length(at);
        if (*at != '/')
            text_append_bytes(out, at, (size_t)(end - at));
        /* A comment becomes a space and its line breaks, so lines keep their numbers. The breaks
         * are escaped, so that they don't end a directive. */
        for (const char *inside = at; *at == '/' && inside < end; inside++)
            text_append(out, *inside == '\n' ? "\\\n" : inside == at ? " " : "");
        at = end;
    }
}

int kernel_line_at(const char *source, const char *at) {
    int line = 1;
    for (; source < at; source++)
        line += *source == '\n';
    return line;
}

const char *kernel_quote_line(const char *source, int line) {
    source += byte_order_mark_length(source);
    for (; line > 1 && *source; source++)
        line -= *source == '\n';
    source += strspn(source, " \t");
    size_t length = strcspn(source, "\r\n");
    Text quote = {0};
    text_append_bytes(&quote, source, (size_t)int_min((int64_t)length, LONGEST_QUOTE));
    return quote.failed ? "" : text_string(&quote);
}

clv_status kernel_blame(const KernelText *text, const KernelToken *token) {
    /* The end of the text may lie on a blank line. */
    token -= !token->length && token > text->all;
    int line = kernel_line_at(text->source, token->start);
    const char *quote = kernel_quote_line(text->source, line);
    return error_set(error_status(), "line %d: %s\n  %s", line, error_message(), quote);
}

clv_status kernel_expected(const KernelText *text, const char *what, const KernelToken *found) {
    if (found->length)
        error_set(CLV_ERR_SYNTAX, "expected %s, but found \"%.*s\"", what,
                  (int)int_min((int64_t)found->length, LONGEST_QUOTE), found->start);
    else
        error_set(CLV_ERR_SYNTAX, "expected %s, but the text ends", what);
    return kernel_blame(text, found);
}
