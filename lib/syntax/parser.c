/* Recursive descent over this part of Python's grammar:
 *
 *   statement  = list ("=" list)* | list UPDATE list
 *   list       = expression ("," expression)* [","]
 *   expression = unary (BINARY unary)*
 *   unary      = ("-" | "+" | "~") unary | postfix ["**" unary]
 *   postfix    = atom ("[" indices "]" | "." NAME ["(" arguments ")"])*
 *   atom       = NUMBER | STRING | "..." | NAME ["(" arguments ")"] | "(" [list] ")" | "[" [list]
 * "]"
 */
#include "syntax/parser.h"

#include "base/integer.h"
#include "base/text.h"
#include "syntax/lexer.h"
#include "syntax/location.h"

#include <string.h>

typedef struct Parser {
    Script *script;
    Lexer lexer;
    Token previous;
    int nesting;
} Parser;

typedef struct Operator {
    const char *sign, *update;
    int precedence;
    Op op;
} Operator;

enum { COMPARISON = 1, SHOWN_BYTES = 40 };

/* `**` has no precedence here, since parse_unary takes it. */
static const Operator binary_operators[] = {
    {"<", NULL, COMPARISON, OP_LESS},    {"<=", NULL, COMPARISON, OP_LESS_EQUAL},
    {">", NULL, COMPARISON, OP_GREATER}, {">=", NULL, COMPARISON, OP_GREATER_EQUAL},
    {"==", NULL, COMPARISON, OP_EQUAL},  {"!=", NULL, COMPARISON, OP_NOT_EQUAL},
    {"|", "|=", 2, OP_BITWISE_OR},       {"^", "^=", 3, OP_BITWISE_XOR},
    {"&", "&=", 4, OP_BITWISE_AND},      {"<<", "<<=", 5, OP_LEFT_SHIFT},
    {">>", ">>=", 5, OP_RIGHT_SHIFT},    {"+", "+=", 6, OP_ADD},
    {"-", "-=", 6, OP_SUBTRACT},         {"*", "*=", 7, OP_MULTIPLY},
    {"/", "/=", 7, OP_DIVIDE},           {"//", "//=", 7, OP_FLOOR_DIVIDE},
    {"%", "%=", 7, OP_REMAINDER},        {"@", "@=", 7, OP_MATRIX_PRODUCT},
    {"**", "**=", 0, OP_POWER},
};

static const Operator unary_operators[] = {
    {"-", NULL, 0, OP_NEGATIVE},
    {"+", NULL, 0, OP_POSITIVE},
    {"~", NULL, 0, OP_INVERT},
};

/* Python and C that formulas lack. */
static const struct {
    const char *word, *cure;
} absent_words[] = {
    {"and", "write (a) & (b)"},
    {"or", "write (a) | (b)"},
    {"not", "write ~(a)"},
    {"&", "'and' is a single &"},
    {"|", "'or' is a single |"},
    {"//", "comments start with #"},
    {"if", "write where(condition, a, b)"},
    {"for", "formulas have no loops"},
    {"while", "formulas have no loops"},
    {"import", "NumPy's functions need no import and no prefix"},
    {"from", "NumPy's functions need no import and no prefix"},
    {"def", "formulas can't define functions"},
    {"lambda", "formulas can't define functions"},
    {"return", "the last line is the result"},
};

static bool sees(const Parser *parser, const char *spelling) {
    return lexer_sees(&parser->lexer, spelling);
}

static clv_status advance(Parser *parser) {
    parser->previous = parser->lexer.token;
    return lexer_advance(&parser->lexer);
}

static const char *cure_for(const Parser *parser) {
    Lexer before = {.text = parser->lexer.text, .token = parser->previous};
    for (size_t k = 0; k < COUNT_OF(absent_words); k++)
        if (sees(parser, absent_words[k].word) ||
            (before.token.kind == TOKEN_NAME && lexer_sees(&before, absent_words[k].word)))
            return absent_words[k].cure;
    if (sees(parser, ">") && before.token.kind == TOKEN_SIGN && lexer_sees(&before, "-"))
        return "a field follows a dot, as in p.x";
    if (parser->lexer.token.kind == TOKEN_NEWLINE)
        return "to continue a line, put the expression in parentheses";
    return NULL;
}

static clv_status expected(const Parser *parser, const char *what) {
    const char *text = parser->lexer.text;
    Token token = parser->lexer.token;
    const char *cure = cure_for(parser);
    if (token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE)
        error_set(CLV_ERR_SYNTAX, "expected %s, but the line ends", what);
    else
        error_set(CLV_ERR_SYNTAX, "expected %s, but found '%.*s'", what,
                  (int)int_min(token.length, SHOWN_BYTES), text + token.at);
    if (cure)
        error_set(CLV_ERR_SYNTAX, "%s; %s", error_message(), cure);
    return locate_error(text, token.at);
}

static clv_status close_bracket(Parser *parser, uint32_t opened_at) {
    const char *text = parser->lexer.text;
    bool round = text[opened_at] == '(';
    if (sees(parser, round ? ")" : "]"))
        return advance(parser);
    if (parser->lexer.token.kind == TOKEN_END)
        return error_at(text, opened_at, CLV_ERR_SYNTAX, "this '%c' is never closed",
                        text[opened_at]);
    return expected(parser, round ? "',' or ')'" : "',' or ']'");
}

static clv_status emit(Parser *parser, Opcode opcode, uint32_t at, uint32_t count) {
    return script_emit(parser->script, (ScriptStep){.opcode = opcode, .at = at, .count = count});
}

static clv_status emit_operator(Parser *parser, Opcode opcode, uint32_t at, uint32_t count, Op op) {
    return script_emit(parser->script,
                       (ScriptStep){.opcode = opcode, .at = at, .count = count, .op = op});
}

static clv_status emit_named(Parser *parser, Opcode opcode, Token name, uint32_t count) {
    ScriptStep step = {.opcode = opcode, .at = name.at, .count = count};
    TRY(script_intern(parser->script, parser->lexer.text + name.at, name.length, &step.symbol));
    return script_emit(parser->script, step);
}

static ScriptStep *last_step(const Parser *parser) {
    return list_last(&parser->script->steps);
}

static bool ends_list(const Parser *parser) {
    return parser->lexer.token.kind <= TOKEN_NEWLINE || sees(parser, ")") || sees(parser, "]") ||
           sees(parser, ";") || sees(parser, "=");
}

typedef clv_status ParseItem(Parser *parser);

/* Items with commas between them, and perhaps one after. */
static clv_status parse_items(Parser *parser, ParseItem *parse_item, uint32_t *count, bool *comma) {
    *comma = false;
    for (*count = 0; !ends_list(parser);) {
        TRY(parse_item(parser));
        ++*count;
        if (!sees(parser, ","))
            break;
        *comma = true;
        TRY(advance(parser));
    }
    return CLV_OK;
}

/* One item, or a tuple if there is a comma. */
static clv_status parse_tuple(Parser *parser, ParseItem *parse_item) {
    uint32_t at = parser->lexer.token.at;
    uint32_t count = 0;
    bool comma = false;
    TRY(parse_items(parser, parse_item, &count, &comma));
    if (count == 0)
        return expected(parser, "a value");
    return comma ? emit(parser, DO_TUPLE, at, count) : CLV_OK;
}

static clv_status parse_expression(Parser *parser);

static clv_status parse_argument(Parser *parser) {
    Token name = parser->lexer.token;
    Lexer ahead = parser->lexer;
    if (name.kind == TOKEN_NAME)
        TRY(lexer_advance(&ahead));
    if (name.kind != TOKEN_NAME || !lexer_sees(&ahead, "="))
        return parse_expression(parser);
    parser->lexer = ahead;
    TRY(advance(parser));
    TRY(parse_expression(parser));
    return emit_named(parser, DO_KEYWORD, name, 1);
}

static clv_status require_keywords_last(const Parser *parser, uint32_t count) {
    const Script *script = parser->script;
    const ScriptStep *positional = NULL;
    for (size_t last = script->steps.count - 1; count > 0; count--) {
        const ScriptStep *argument = &script->steps.items[last];
        if (argument->opcode != DO_KEYWORD)
            positional = argument;
        else if (positional)
            return error_at(script->text, script->steps.items[positional->first].at, CLV_ERR_SYNTAX,
                            "an argument without a keyword can't follow one with a keyword");
        last = script_previous_operand(script, last);
    }
    return CLV_OK;
}

static clv_status parse_call(Parser *parser, Opcode opcode, Token name) {
    uint32_t opened_at = parser->lexer.token.at;
    uint32_t count = 0;
    bool comma = false;
    TRY(advance(parser));
    TRY(parse_items(parser, parse_argument, &count, &comma));
    TRY(close_bracket(parser, opened_at));
    TRY(require_keywords_last(parser, count));
    return emit_named(parser, opcode, name, count + (opcode == DO_METHOD));
}

static clv_status parse_slice_part(Parser *parser) {
    if (sees(parser, ":") || sees(parser, ",") || ends_list(parser))
        return emit(parser, DO_NONE, parser->lexer.token.at, 0);
    return parse_expression(parser);
}

static clv_status parse_index(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    TRY(sees(parser, ":") ? emit(parser, DO_NONE, at, 0) : parse_expression(parser));
    if (!sees(parser, ":"))
        return CLV_OK;
    TRY(advance(parser));
    TRY(parse_slice_part(parser));
    if (sees(parser, ":")) {
        TRY(advance(parser));
        TRY(parse_slice_part(parser));
    } else {
        TRY(emit(parser, DO_NONE, at, 0));
    }
    return emit(parser, DO_SLICE, at, 3);
}

static clv_status parse_number(Parser *parser) {
    Token token = parser->lexer.token;
    ScriptStep step = {.opcode = DO_NUMBER, .at = token.at};
    PoolMark mark = pool_mark();
    clv_status status = numeral_parse(parser->lexer.text + token.at, token.length, &step.number);
    pool_drain(mark);
    if (status != CLV_OK)
        return locate_error(parser->lexer.text, token.at);
    TRY(script_emit(parser->script, step));
    return advance(parser);
}

static clv_status parse_string(Parser *parser) {
    const char *text = parser->lexer.text;
    Token token = parser->lexer.token;
    Text content = {0};
    for (size_t k = token.at + 1; k + 1 < token.at + token.length; k++) {
        if (text[k] == '\\' && !strchr("\\'\"", text[++k]))
            return error_at(text, k - 1, CLV_ERR_SYNTAX,
                            "only a quote or a backslash can follow a backslash");
        text_append_bytes(&content, text + k, 1);
    }
    const char *spelling = text_string(&content);
    if (!spelling)
        return error_status();
    ScriptStep step = {.opcode = DO_STRING, .at = token.at};
    TRY(script_intern(parser->script, spelling, content.length, &step.symbol));
    TRY(script_emit(parser->script, step));
    return advance(parser);
}

static clv_status parse_brackets(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    bool square = sees(parser, "[");
    uint32_t count = 0;
    bool comma = false;
    TRY(advance(parser));
    TRY(parse_items(parser, parse_expression, &count, &comma));
    TRY(close_bracket(parser, at));
    if (square || comma || count == 0)
        return emit(parser, square ? DO_LIST : DO_TUPLE, at, count);
    return CLV_OK;
}

static clv_status parse_atom(Parser *parser) {
    Token token = parser->lexer.token;
    if (token.kind == TOKEN_NUMBER)
        return parse_number(parser);
    if (token.kind == TOKEN_STRING)
        return parse_string(parser);
    if (sees(parser, "(") || sees(parser, "["))
        return parse_brackets(parser);
    if (token.kind != TOKEN_NAME && !sees(parser, "..."))
        return expected(parser, "a value");
    TRY(advance(parser));
    if (token.kind != TOKEN_NAME)
        return emit(parser, DO_ELLIPSIS, token.at, 0);
    return sees(parser, "(") ? parse_call(parser, DO_CALL, token)
                             : emit_named(parser, DO_LOAD, token, 0);
}

static clv_status parse_subscript(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    TRY(advance(parser));
    if (parser->lexer.token.kind != TOKEN_END)
        TRY(parse_tuple(parser, parse_index));
    TRY(close_bracket(parser, at));
    return emit(parser, DO_SUBSCRIPT, at, 2);
}

static clv_status parse_attribute(Parser *parser) {
    TRY(advance(parser));
    Token name = parser->lexer.token;
    if (name.kind != TOKEN_NAME)
        return expected(parser, "a name after the dot");
    TRY(advance(parser));
    return sees(parser, "(") ? parse_call(parser, DO_METHOD, name)
                             : emit_named(parser, DO_ATTRIBUTE, name, 1);
}

static clv_status parse_postfix(Parser *parser) {
    TRY(parse_atom(parser));
    while (sees(parser, "[") || sees(parser, "."))
        TRY(sees(parser, "[") ? parse_subscript(parser) : parse_attribute(parser));
    return CLV_OK;
}

static clv_status parse_unary(Parser *parser);

static clv_status parse_signed_power(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    for (size_t k = 0; k < COUNT_OF(unary_operators); k++) {
        if (sees(parser, unary_operators[k].sign)) {
            TRY(advance(parser));
            TRY(parse_unary(parser));
            return emit_operator(parser, DO_OPERATOR, at, 1, unary_operators[k].op);
        }
    }
    TRY(parse_postfix(parser));
    if (!sees(parser, "**"))
        return CLV_OK;
    at = parser->lexer.token.at;
    TRY(advance(parser));
    TRY(parse_unary(parser));
    return emit_operator(parser, DO_OPERATOR, at, 2, OP_POWER);
}

/* Every cycle of the descent that the text can repeat passes through here. */
static clv_status parse_unary(Parser *parser) {
    if (parser->nesting > MAX_NESTING)
        return error_at(parser->lexer.text, parser->lexer.token.at, CLV_ERR_LIMIT,
                        "the nesting is deeper than the limit of %d; give the inner parts names",
                        MAX_NESTING);
    parser->nesting++;
    clv_status status = parse_signed_power(parser);
    parser->nesting--;
    return status;
}

static const Operator *find_operator(const Parser *parser, bool update) {
    if (parser->lexer.token.kind != TOKEN_SIGN)
        return NULL;
    for (size_t k = 0; k < COUNT_OF(binary_operators); k++) {
        const char *sign = update ? binary_operators[k].update : binary_operators[k].sign;
        if (sign && sees(parser, sign))
            return &binary_operators[k];
    }
    return NULL;
}

static clv_status parse_binary(Parser *parser, int least_precedence) {
    TRY(parse_unary(parser));
    for (bool compared = false;;) {
        const Operator *found = find_operator(parser, false);
        if (!found || found->precedence < least_precedence)
            return CLV_OK;
        uint32_t at = parser->lexer.token.at;
        if (compared)
            return error_at(parser->lexer.text, at, CLV_ERR_SYNTAX,
                            "comparisons can't be chained, and & and | bind tighter than they do; "
                            "write (a < b) & (b < c)");
        compared = found->precedence == COMPARISON;
        TRY(advance(parser));
        TRY(parse_binary(parser, found->precedence + 1));
        TRY(emit_operator(parser, DO_OPERATOR, at, 2, found->op));
    }
}

static clv_status parse_expression(Parser *parser) {
    return parse_binary(parser, COMPARISON);
}

/* Turns the expression that ends at `last` into the left side of a statement. */
static clv_status make_target(Script *script, size_t last, bool may_unpack) {
    ScriptStep *root = &script->steps.items[last];
    if (may_unpack && (root->opcode == DO_TUPLE || root->opcode == DO_LIST)) {
        size_t item = last - 1;
        for (uint32_t k = 0; k < root->count; k++, item = script_previous_operand(script, item))
            TRY(make_target(script, item, true));
        return CLV_OK;
    }
    if (root->opcode == DO_LOAD)
        root->opcode = DO_TARGET;
    else if (root->opcode == DO_CALL || root->opcode == DO_METHOD)
        return error_at(script->text, root->at, CLV_ERR_SYNTAX,
                        "can't assign to a call; to write through its view, add [...] after it");
    else if (root->opcode != DO_SUBSCRIPT && root->opcode != DO_ATTRIBUTE)
        return error_at(script->text, root->at, CLV_ERR_SYNTAX,
                        "only a name, a subscript or a field can be assigned to");
    root->written = true;
    return CLV_OK;
}

static clv_status parse_statement(Parser *parser) {
    Script *script = parser->script;
    TRY(parse_tuple(parser, parse_expression));
    uint32_t at = parser->lexer.token.at;
    const Operator *update = find_operator(parser, true);
    if (!update && !sees(parser, "="))
        return emit(parser, DO_EXPRESSION, last_step(parser)->at, 1);
    uint32_t count = 1;
    do {
        TRY(make_target(script, script->steps.count - 1, !update));
        TRY(advance(parser));
        TRY(parse_tuple(parser, parse_expression));
        count++;
    } while (!update && sees(parser, "="));
    return update ? emit_operator(parser, DO_UPDATE, at, count, update->op)
                  : emit(parser, DO_ASSIGN, at, count);
}

static bool ends_statement(const Parser *parser) {
    return parser->lexer.token.kind <= TOKEN_NEWLINE || sees(parser, ";");
}

clv_status script_parse(Script *script) {
    Parser parser = {.script = script, .lexer = {.text = script->text}};
    do {
        TRY(advance(&parser));
        if (ends_statement(&parser))
            continue;
        uint32_t begin = parser.lexer.token.at;
        TRY(parse_statement(&parser));
        if (!ends_statement(&parser))
            return expected(&parser, "an operator or the end of the statement");
        last_step(&parser)->begin = begin;
        last_step(&parser)->end = parser.previous.at + parser.previous.length;
    } while (parser.lexer.token.kind != TOKEN_END);
    return CLV_OK;
}
