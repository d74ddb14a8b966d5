/* Splitting a formula into tokens, by Python's rules.
 *
 * Indentation is left to the parser, and no word is reserved: C programs name their arrays `in` and
 * `lambda`. Line ends inside brackets or after a backslash are blanks. */
#ifndef CLVIEW_SYNTAX_LEXER_H
#define CLVIEW_SYNTAX_LEXER_H

#include "base/error.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its quotes */
    TOKEN_SIGN,   /* an operator or punctuation */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    uint32_t at, length; /* in bytes */
} Token;

/* Initialise it as {text}, and call lexer_advance for the first token. */
typedef struct Lexer {
    const char *text;
    Token token;       /* the current one */
    int open_brackets; /* after the current token */
} Lexer;

/* Moves on to the next token. */
clv_status lexer_advance(Lexer *lexer);

/* Whether the current token is spelt so. */
bool lexer_sees(const Lexer *lexer, const char *spelling);

/* The length of the name that `text` starts with; 0 if there is none. */
size_t name_length(const char *text);

#endif
