#include "syntax/cursor.h"

#include "base/integer.h"
#include "syntax/location.h"

#include <stdio.h>
#include <string.h>

enum { SHOWN_BYTES = 40 };

/* Words and signs of Python or C that formulas lack, or that are often misplaced, each with the
 * advice to give when a syntax error is next to it. */
static const struct {
    const char *word, *cure;
} absent_words[] = {
    {"&", "'and' is a single &"},
    {"|", "'or' is a single |"},
    {"//", "comments start with #"},
    {"for", "there are no comprehensions; write a loop"},
    {"in", "there is no test of membership; write any(x == a)"},
    {"lambda", "define a function with def"},
    {"return", "outside a function, the last line is the result"},
    {"else", "it must line up with its if"},
    {"elif", "it must line up with its if"},
    {"global", "a function can write into an outer array, as in u[...] = 0, but can't rebind it"},
    {"assert", "formulas have no assert"},
    {"del", "a value is freed after its last use, so formulas have no del"},
    {"class", "formulas have no classes"},
    {"try", "formulas have no exceptions"},
    {"raise", "formulas have no exceptions"},
    {"with", "formulas have no with"},
};

clv_status parser_advance(Parser *parser) {
    parser->previous = parser->lexer.token;
    return lexer_advance(&parser->lexer);
}

static const char *cure_for(const Parser *parser) {
    Lexer before = {.text = parser->lexer.text, .token = parser->previous};
    for (size_t k = 0; k < COUNT_OF(absent_words); k++)
        if (parser_sees(parser, absent_words[k].word) ||
            (before.token.kind == TOKEN_NAME && lexer_sees(&before, absent_words[k].word)))
            return absent_words[k].cure;
    if (parser_sees(parser, ">") && before.token.kind == TOKEN_SIGN && lexer_sees(&before, "-"))
        return "a field follows a dot, as in p.x";
    if (parser->lexer.token.kind == TOKEN_STRING && before.token.kind == TOKEN_NAME &&
        lexer_sees(&before, "f"))
        return "there are no f-strings; write print('x =', x)";
    if (parser_sees(parser, "(") && before.token.kind == TOKEN_SIGN && lexer_sees(&before, ")"))
        return "only a name can be called; a product needs a *, and a gradient is grad(f(x), x)";
    if (parser->lexer.token.kind == TOKEN_NEWLINE)
        return "to continue a line, put the expression in parentheses";
    return NULL;
}

clv_status parser_expected(const Parser *parser, const char *what) {
    const char *text = parser->lexer.text;
    Token token = parser->lexer.token;
    bool lacks_colon = strcmp(what, "':'") == 0 && token.kind == TOKEN_NEWLINE;
    const char *cure = lacks_colon ? NULL : cure_for(parser);
    if (token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE)
        error_set(CLV_ERR_SYNTAX, "expected %s, but the line ends", what);
    else
        error_set(CLV_ERR_SYNTAX, "expected %s, but found '%.*s'", what,
                  (int)int_min(token.length, SHOWN_BYTES), text + token.at);
    if (cure)
        error_set(CLV_ERR_SYNTAX, "%s; %s", error_message(), cure);
    return locate_error(text, token.at);
}

clv_status parser_take(Parser *parser, const char *spelling) {
    if (parser_sees(parser, spelling))
        return parser_advance(parser);
    char quoted[SHOWN_BYTES];
    snprintf(quoted, sizeof quoted, "'%s'", spelling);
    return parser_expected(parser, quoted);
}

clv_status parser_peek(const Parser *parser, Lexer *ahead) {
    *ahead = parser->lexer;
    return lexer_advance(ahead);
}

const Symbol *parser_symbol(const Parser *parser, Token name) {
    return script_find(parser->script, parser->lexer.text + name.at, name.length);
}

bool parser_sees_word(const Parser *parser, const char *word) {
    if (!parser_sees(parser, word))
        return false;
    const Symbol *symbol = parser_symbol(parser, parser->lexer.token);
    return !symbol || !symbol->variable;
}

clv_status parser_sees_prefix(const Parser *parser, const char *word, bool *seen) {
    *seen = false;
    if (!parser_sees_word(parser, word))
        return CLV_OK;
    Lexer ahead;
    TRY(parser_peek(parser, &ahead));
    *seen = ahead.token.kind == TOKEN_SIGN
                ? ahead.token.length == 1 && strchr("([-+~", ahead.text[ahead.token.at])
                : ahead.token.kind > TOKEN_NEWLINE;
    return CLV_OK;
}

clv_status parser_nest(Parser *parser, clv_status (*parse)(Parser *parser)) {
    if (parser->nesting > MAX_NESTING)
        return error_at(parser->lexer.text, parser->lexer.token.at, CLV_ERR_LIMIT,
                        "the nesting is deeper than the limit of %d; give the inner parts names",
                        MAX_NESTING);
    parser->nesting++;
    clv_status status = parse(parser);
    parser->nesting--;
    return status;
}
