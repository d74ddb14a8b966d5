/* The parser's place in the text, and what its expressions and statements both need. */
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
    uint32_t definition;   /* 1 more than the number of the one being read, or 0 */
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

/* Whether the current token is such a word, and what follows it can start an operand. So the
 * statement `not = 1` still makes a variable. */
clv_status parser_sees_prefix(const Parser *parser, const char *word, bool *seen);

/* A located error at the current token. */
clv_status parser_expected(const Parser *parser, const char *what);

/* Runs `parse` one level deeper. Every cycle of the descent that a text can repeat does so. */
clv_status parser_nest(Parser *parser, clv_status (*parse)(Parser *parser));

#endif
