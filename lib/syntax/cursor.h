/* The parser's place in the text, and the helpers that parsing expressions and statements share.
 *
 * The parser descends recursively, one token ahead, and appends steps to the script as it goes.
 * Each error that it sets already has its line and column. */
#ifndef CLVIEW_SYNTAX_CURSOR_H
#define CLVIEW_SYNTAX_CURSOR_H

#include "syntax/lexer.h"
#include "syntax/script.h"

typedef struct Parser {
    Script *script;
    Lexer lexer;
    Token previous;
    int nesting;
    uint32_t line_start;   /* the first byte of the line that the statement began on */
    uint32_t definition;   /* the number of the `def` being read, counted from 1; 0 outside any */
    struct OpenLoop *loop; /* the innermost one being read, or NULL */
} Parser;

static inline bool parser_sees(const Parser *parser, const char *spelling) {
    return lexer_sees(&parser->lexer, spelling);
}

static inline ScriptStep *parser_last_step(const Parser *parser) {
    return list_last(&parser->script->steps);
}

static inline uint32_t parser_next_step(const Parser *parser) {
    return (uint32_t)parser->script->steps.count;
}

clv_status parser_advance(Parser *parser);

/* Moves past the token that must come next. */
clv_status parser_take(Parser *parser, const char *spelling);

/* A lexer at the token after the current one. */
clv_status parser_peek(const Parser *parser, Lexer *ahead);

/* The symbol that a token spells, or NULL if there is none yet. */
const Symbol *parser_symbol(const Parser *parser, Token name);

/* Whether the current token is `word`, and has not become the name of a variable. */
bool parser_sees_word(const Parser *parser, const char *word);

/* Like parser_sees_word, but the next token must also be able to start an operand. So `not x` is a
 * negation, while `not = 1` assigns to a variable named `not`. */
clv_status parser_sees_prefix(const Parser *parser, const char *word, bool *seen);

/* Sets a syntax error, "expected `what`, but found ...", that points to the current token. */
clv_status parser_expected(const Parser *parser, const char *what);

/* Runs `parse`, unless the text nests deeper than MAX_NESTING. Each rule that can contain itself
 * recurses through this function, so no text can overflow the C stack. */
clv_status parser_nest(Parser *parser, clv_status (*parse)(Parser *parser));

#endif
