/* Recursive descent over this part of Python's grammar:
 *
 *   list       = expression ("," expression)* [","]
 *   expression = either ["if" either "else" expression]
 *   either     = both ("or" both)*
 *   both       = negation ("and" negation)*
 *   negation   = "not" negation | binary ["is" ["not"] "None"] | binary (COMPARISON binary)*
 *   binary     = unary (BINARY unary)*
 *   unary      = ("-" | "+" | "~") unary | postfix ["**" unary]
 *   postfix    = atom ("[" indices "]" | "." NAME ["(" arguments ")"])*
 *   atom       = NUMBER | STRING | "..." | name | "(" [list] ")" | "[" [list] "]"
 *   name       = (MODULE ".")* NAME ["." UFUNC_METHOD] ["(" arguments ")"] */
#include "syntax/expressions.h"

#include "base/integer.h"
#include "base/text.h"
#include "syntax/location.h"

#include <string.h>

typedef struct Operator {
    const char *sign, *update;
    int precedence;
    Op op;
} Operator;

enum { COMPARISON = 1 };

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

static clv_status close_bracket(Parser *parser, uint32_t opened_at) {
    const char *text = parser->lexer.text;
    bool round = text[opened_at] == '(';
    if (parser_sees(parser, round ? ")" : "]"))
        return parser_advance(parser);
    if (parser->lexer.token.kind == TOKEN_END)
        return error_at(text, opened_at, CLV_ERR_SYNTAX, "this '%c' is never closed",
                        text[opened_at]);
    return parser_expected(parser, round ? "',' or ')'" : "',' or ']'");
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

/* Notes that the text of the last step reaches from the byte `begin` to the last token taken, so
 * that errors can quote it. */
static void mark_text(const Parser *parser, uint32_t begin) {
    ScriptStep *step = parser_last_step(parser);
    step->begin = begin;
    step->end = parser->previous.at + parser->previous.length;
}

static bool ends_list(const Parser *parser) {
    return parser->lexer.token.kind <= TOKEN_NEWLINE || parser_sees(parser, ")") ||
           parser_sees(parser, "]") || parser_sees(parser, ";") || parser_sees(parser, "=");
}

typedef clv_status ParseItem(Parser *parser);

/* Items with commas between them, and perhaps one after. */
static clv_status parse_items(Parser *parser, ParseItem *parse_item, uint32_t *count, bool *comma) {
    *comma = false;
    for (*count = 0; !ends_list(parser);) {
        TRY(parse_item(parser));
        ++*count;
        if (!parser_sees(parser, ","))
            break;
        *comma = true;
        TRY(parser_advance(parser));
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
        return parser_expected(parser, "a value");
    return comma ? emit(parser, DO_TUPLE, at, count) : CLV_OK;
}

static clv_status parse_argument(Parser *parser) {
    Token name = parser->lexer.token;
    Lexer ahead = parser->lexer;
    if (name.kind == TOKEN_NAME)
        TRY(lexer_advance(&ahead));
    if (name.kind != TOKEN_NAME || !lexer_sees(&ahead, "="))
        return parse_expression(parser);
    parser->lexer = ahead;
    TRY(parser_advance(parser));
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

static clv_status parse_arguments(Parser *parser, uint32_t *count) {
    uint32_t opened_at = parser->lexer.token.at;
    bool comma = false;
    TRY(parser_advance(parser));
    TRY(parse_items(parser, parse_argument, count, &comma));
    TRY(close_bracket(parser, opened_at));
    return require_keywords_last(parser, *count);
}

static clv_status parse_slice_part(Parser *parser) {
    if (parser_sees(parser, ":") || parser_sees(parser, ",") || ends_list(parser))
        return emit(parser, DO_NONE, parser->lexer.token.at, 0);
    return parse_expression(parser);
}

static clv_status parse_index(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    TRY(parser_sees(parser, ":") ? emit(parser, DO_NONE, at, 0) : parse_expression(parser));
    if (!parser_sees(parser, ":"))
        return CLV_OK;
    TRY(parser_advance(parser));
    TRY(parse_slice_part(parser));
    if (parser_sees(parser, ":")) {
        TRY(parser_advance(parser));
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
    return parser_advance(parser);
}

static clv_status parse_string(Parser *parser) {
    const char *text = parser->lexer.text;
    Token token = parser->lexer.token;
    size_t quotes = token.length > 2 && text[token.at + 1] == text[token.at] ? 3 : 1;
    Text content = {0};
    for (size_t k = token.at + quotes; k + quotes < token.at + token.length; k++) {
        bool escaped = text[k] == '\\' && quotes == 1;
        if (escaped && !strchr("\\'\"nt", text[++k]))
            return error_at(text, k - 1, CLV_ERR_SYNTAX,
                            "only a quote or a backslash can follow a backslash, or n or t");
        text_append_bytes(&content,
                          escaped && text[k] == 'n'   ? "\n"
                          : escaped && text[k] == 't' ? "\t"
                                                      : text + k,
                          1);
    }
    const char *spelling = text_string(&content);
    if (!spelling)
        return error_status();
    ScriptStep step = {.opcode = DO_STRING, .at = token.at};
    TRY(script_intern(parser->script, spelling, content.length, &step.symbol));
    TRY(script_emit(parser->script, step));
    return parser_advance(parser);
}

static clv_status parse_brackets(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    bool square = parser_sees(parser, "[");
    uint32_t count = 0;
    bool comma = false;
    TRY(parser_advance(parser));
    TRY(parse_items(parser, parse_expression, &count, &comma));
    TRY(close_bracket(parser, at));
    if (square || comma || count == 0)
        return emit(parser, square ? DO_LIST : DO_TUPLE, at, count);
    return CLV_OK;
}

static bool spelt_as_one_of(const Parser *parser, Token name, const char *const *words) {
    Lexer lexer = {.text = parser->lexer.text, .token = name};
    while (*words && !lexer_sees(&lexer, *words))
        words++;
    return *words;
}

/* Moves past a dot and the name after it. */
static clv_status take_member(Parser *parser, Token *name) {
    TRY(parser_advance(parser));
    *name = parser->lexer.token;
    return name->kind == TOKEN_NAME ? parser_advance(parser)
                                    : parser_expected(parser, "a name after the dot");
}

/* Skips prefixes such as `np.` and `linalg.`, and leaves `name` at the last part. Most prefixes are
 * dropped, since `np.linalg.solve` is just `solve`. One that changes the meaning is appended to
 * `spelling`, as in `linalg.trace`, `random.normal` and `add.reduce`. */
static clv_status take_prefixes(Parser *parser, Token *name, Text *spelling, bool *prefixed) {
    static const char *const numpy[] = {"np", "numpy", NULL};
    static const char *const modules[] = {"linalg", "fft", "lib", "stride_tricks", NULL};
    static const char *const unlike_in_linalg[] = {"trace", "diagonal", NULL};
    const char *text = parser->lexer.text;
    const Symbol *symbol = parser_symbol(parser, *name);
    if (!parser_sees(parser, ".") || (symbol && symbol->variable))
        return CLV_OK;
    bool qualified = (symbol && symbol->module) || spelt_as_one_of(parser, *name, numpy);
    if (qualified)
        TRY(take_member(parser, name));
    parser->script->strict |= qualified;
    for (; parser_sees(parser, ".") && spelt_as_one_of(parser, *name, modules); qualified = true) {
        TRY(take_member(parser, name));
        if (spelt_as_one_of(parser, *name, unlike_in_linalg))
            text_append(spelling, "linalg.");
    }
    static const char *const foreign[] = {"random", "ma", "polynomial", "testing", "emath", NULL};
    if (parser_sees(parser, ".") && (op_find(text + name->at, name->length) != OP_COUNT ||
                                     (qualified && spelt_as_one_of(parser, *name, foreign)))) {
        text_format(spelling, "%.*s.", (int)name->length, text + name->at);
        TRY(take_member(parser, name));
    }
    *prefixed = qualified;
    return CLV_OK;
}

static clv_status parse_name(Parser *parser) {
    Token name = parser->lexer.token;
    ScriptStep step = {.opcode = DO_LOAD};
    char room[64];
    Text spelling = {.characters = room, .capacity = sizeof room};
    TRY(parser_advance(parser));
    TRY(take_prefixes(parser, &name, &spelling, &step.prefixed));
    text_append_bytes(&spelling, parser->lexer.text + name.at, name.length);
    if (spelling.failed)
        return error_status();
    if (parser_sees(parser, "(")) {
        step.opcode = DO_CALL;
        TRY(parse_arguments(parser, &step.count));
    }
    step.at = name.at;
    TRY(script_intern(parser->script, spelling.characters, spelling.length, &step.symbol));
    return script_emit(parser->script, step);
}

static clv_status parse_atom(Parser *parser) {
    Token token = parser->lexer.token;
    if (token.kind == TOKEN_NUMBER)
        return parse_number(parser);
    if (token.kind == TOKEN_STRING)
        return parse_string(parser);
    if (parser_sees(parser, "(") || parser_sees(parser, "["))
        return parse_brackets(parser);
    if (token.kind == TOKEN_NAME)
        return parse_name(parser);
    if (!parser_sees(parser, "..."))
        return parser_expected(parser, "a value");
    TRY(parser_advance(parser));
    return emit(parser, DO_ELLIPSIS, token.at, 0);
}

static clv_status parse_subscript(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    TRY(parser_advance(parser));
    if (parser->lexer.token.kind != TOKEN_END)
        TRY(parse_tuple(parser, parse_index));
    TRY(close_bracket(parser, at));
    return emit(parser, DO_SUBSCRIPT, at, 2);
}

static clv_status parse_attribute(Parser *parser) {
    TRY(parser_advance(parser));
    Token name = parser->lexer.token;
    if (name.kind != TOKEN_NAME)
        return parser_expected(parser, "a name after the dot");
    TRY(parser_advance(parser));
    if (!parser_sees(parser, "("))
        return emit_named(parser, DO_ATTRIBUTE, name, 1);
    uint32_t count = 0;
    TRY(parse_arguments(parser, &count));
    return emit_named(parser, DO_METHOD, name, count + 1);
}

static clv_status parse_postfix(Parser *parser) {
    uint32_t begin = parser->lexer.token.at;
    TRY(parse_atom(parser));
    mark_text(parser, begin);
    while (parser_sees(parser, "[") || parser_sees(parser, ".")) {
        TRY(parser_sees(parser, "[") ? parse_subscript(parser) : parse_attribute(parser));
        mark_text(parser, begin);
    }
    return CLV_OK;
}

static clv_status parse_unary(Parser *parser);

static clv_status parse_signed_power(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    for (size_t k = 0; k < COUNT_OF(unary_operators); k++) {
        if (parser_sees(parser, unary_operators[k].sign)) {
            TRY(parser_advance(parser));
            TRY(parse_unary(parser));
            return emit_operator(parser, DO_OPERATOR, at, 1, unary_operators[k].op);
        }
    }
    TRY(parse_postfix(parser));
    if (!parser_sees(parser, "**"))
        return CLV_OK;
    at = parser->lexer.token.at;
    TRY(parser_advance(parser));
    TRY(parse_unary(parser));
    return emit_operator(parser, DO_OPERATOR, at, 2, OP_POWER);
}

static clv_status parse_unary(Parser *parser) {
    uint32_t begin = parser->lexer.token.at;
    TRY(parser_nest(parser, parse_signed_power));
    mark_text(parser, begin);
    return CLV_OK;
}

static const Operator *find_operator(const Parser *parser, bool update) {
    if (parser->lexer.token.kind != TOKEN_SIGN)
        return NULL;
    for (size_t k = 0; k < COUNT_OF(binary_operators); k++) {
        const char *sign = update ? binary_operators[k].update : binary_operators[k].sign;
        if (sign && parser_sees(parser, sign))
            return &binary_operators[k];
    }
    return NULL;
}

bool parser_sees_update(const Parser *parser, Op *op) {
    const Operator *found = find_operator(parser, true);
    if (found)
        *op = found->op;
    return found;
}

static clv_status parse_binary(Parser *parser, int least_precedence) {
    uint32_t begin = parser->lexer.token.at;
    TRY(parse_unary(parser));
    for (;;) {
        const Operator *found = find_operator(parser, false);
        if (!found || found->precedence < least_precedence)
            return CLV_OK;
        uint32_t at = parser->lexer.token.at;
        TRY(parser_advance(parser));
        TRY(parse_binary(parser, found->precedence + 1));
        TRY(emit_operator(parser, DO_OPERATOR, at, 2, found->op));
        mark_text(parser, begin);
    }
}

/* Sets the `skip` of step `from` to cover every step that has been emitted after it. */
static void skip_to_here(const Parser *parser, uint32_t from) {
    parser->script->steps.items[from].skip = parser_next_step(parser) - from - 1;
}

static clv_status parse_is_none(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    TRY(parser_advance(parser));
    bool negated = parser_sees(parser, "not");
    if (negated)
        TRY(parser_advance(parser));
    TRY(parser_take(parser, "None"));
    TRY(emit(parser, DO_IS_NONE, at, 1));
    return negated ? emit(parser, DO_NOT, at, 1) : CLV_OK;
}

static const Operator *find_comparison(const Parser *parser) {
    const Operator *found = find_operator(parser, false);
    return found && found->precedence == COMPARISON ? found : NULL;
}

static clv_status parse_comparison(Parser *parser) {
    uint32_t begin = parser->lexer.token.at;
    TRY(parse_binary(parser, COMPARISON + 1));
    if (parser_sees(parser, "is"))
        return parse_is_none(parser);
    LIST_OF(uint32_t) links = {0};
    for (const Operator *found; (found = find_comparison(parser));) {
        uint32_t at = parser->lexer.token.at;
        TRY(parser_advance(parser));
        TRY(parse_binary(parser, COMPARISON + 1));
        bool chained = find_comparison(parser);
        if (chained)
            TRY(list_append(&links, parser_next_step(parser)));
        TRY(emit_operator(parser, chained ? DO_CHAIN : DO_OPERATOR, at, 2, found->op));
        if (!chained)
            mark_text(parser, begin);
    }
    for (size_t k = 0; k < links.count; k++)
        skip_to_here(parser, links.items[k]);
    return CLV_OK;
}

static clv_status parse_negation(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    bool negates = false;
    TRY(parser_sees_prefix(parser, "not", &negates));
    if (!negates)
        return parse_comparison(parser);
    TRY(parser_advance(parser));
    TRY(parser_nest(parser, parse_negation));
    return emit(parser, DO_NOT, at, 1);
}

static clv_status parse_lazy(Parser *parser, const char *word, Opcode test, ParseItem *parse_item) {
    TRY(parse_item(parser));
    while (parser_sees(parser, word)) {
        uint32_t at = parser->lexer.token.at;
        uint32_t from = parser_next_step(parser);
        TRY(emit(parser, test, at, 1));
        TRY(parser_advance(parser));
        TRY(parse_item(parser));
        TRY(emit(parser, DO_SECOND, at, 2));
        skip_to_here(parser, from);
    }
    return CLV_OK;
}

static clv_status parse_both(Parser *parser) {
    return parse_lazy(parser, "and", DO_AND, parse_negation);
}

static clv_status parse_either(Parser *parser) {
    return parse_lazy(parser, "or", DO_OR, parse_both);
}

static void reverse_steps(ScriptStep *steps, uint32_t from, uint32_t to) {
    for (; from + 1 < to; from++, to--) {
        ScriptStep step = steps[from];
        steps[from] = steps[to - 1];
        steps[to - 1] = step;
    }
}

/* Swaps the last two operands, which start at the steps `first` and `second`. In `a if c else b`,
 * the condition is written second but must run first. */
static void swap_operands(Script *script, uint32_t first, uint32_t second) {
    ScriptStep *steps = script->steps.items;
    uint32_t end = (uint32_t)script->steps.count;
    for (uint32_t k = first; k < end; k++)
        steps[k].first =
            k < second ? steps[k].first + (end - second) : steps[k].first - (second - first);
    reverse_steps(steps, first, second);
    reverse_steps(steps, second, end);
    reverse_steps(steps, first, end);
    script->max_depth++;
}

clv_status parse_expression(Parser *parser) {
    uint32_t first = parser_next_step(parser);
    TRY(parse_either(parser));
    if (!parser_sees(parser, "if"))
        return CLV_OK;
    uint32_t at = parser->lexer.token.at;
    uint32_t condition = parser_next_step(parser);
    TRY(parser_advance(parser));
    TRY(parse_either(parser));
    TRY(emit(parser, DO_AND, at, 1));
    swap_operands(parser->script, first, condition);
    uint32_t then = parser_next_step(parser);
    TRY(emit(parser, DO_THEN, at, 2));
    skip_to_here(parser, first + (then - condition) - 1);
    TRY(parser_take(parser, "else"));
    TRY(parser_nest(parser, parse_expression));
    TRY(emit(parser, DO_SECOND, at, 2));
    skip_to_here(parser, then);
    return CLV_OK;
}

clv_status parse_list(Parser *parser) {
    return parse_tuple(parser, parse_expression);
}

clv_status parse_loop_targets(Parser *parser) {
    return parse_tuple(parser, parse_unary);
}
