/* Lines and blocks:
 *
 *   line     = (simple ";")* [simple | compound]
 *   compound = "if" expression block ("elif" expression block)* ["else" block]
 *            | ("for" targets "in" list | "while" expression) block ["else" block]
 *            | "def" NAME "(" [parameter ("," parameter)*] ")" ["->" expression] block
 *   parameter = NAME [":" expression] ["=" expression]
 *   block    = ":" (simple (";" simple)* | NEWLINE line+, all indented alike and further)
 *
 * Outside blocks, indentation means nothing. Each function here that takes a line or a block
 * leaves the parser at the first token of the next line that has one. */
#include "syntax/parser.h"

#include "base/integer.h"
#include "base/text.h"
#include "syntax/expressions.h"
#include "syntax/location.h"
#include "syntax/statements.h"

#include <string.h>

/* As in Python, two lines must compare the same way whether a tab is 8 columns wide or 1. */
typedef struct Indent {
    size_t columns, characters;
} Indent;

static Indent line_indent(const Parser *parser) {
    const char *next = parser->lexer.text + parser->line_start;
    Indent indent = {0, 0};
    for (next += byte_order_mark_length(next); *next == ' ' || *next == '\t'; next++) {
        indent.columns += *next == ' ' ? 1 : 8 - indent.columns % 8;
        indent.characters++;
    }
    return indent;
}

static clv_status refuse_here(const Parser *parser, const char *message) {
    return error_at(parser->lexer.text, parser->lexer.token.at, CLV_ERR_SYNTAX, "%s", message);
}

/* The sign of the current line's indentation less `other`. The end of the text has the least. */
static clv_status compare_indent(const Parser *parser, Indent other, int *order) {
    Indent own = line_indent(parser);
    *order = (own.columns > other.columns) - (own.columns < other.columns);
    if (parser->lexer.token.kind == TOKEN_END)
        *order = -1;
    else if (*order != (own.characters > other.characters) - (own.characters < other.characters))
        return refuse_here(parser, "the indentation mixes tabs and spaces; use one or the other");
    return CLV_OK;
}

static clv_status skip_line_ends(Parser *parser) {
    while (parser->lexer.token.kind == TOKEN_NEWLINE) {
        parser->line_start = parser->lexer.token.at + parser->lexer.token.length;
        TRY(parser_advance(parser));
    }
    return CLV_OK;
}

static ScriptStep *step_at(const Parser *parser, uint32_t index) {
    return &parser->script->steps.items[index];
}

/* Emits a statement that belongs to the `if`, loop or `def` whose keyword is at the byte `at`. */
static clv_status emit(Parser *parser, Opcode opcode, uint32_t at, uint32_t count) {
    return parser_emit_statement(parser, (ScriptStep){.opcode = opcode, .at = at, .count = count},
                                 at);
}

static clv_status parse_line(Parser *parser, bool may_open_block);

static clv_status parse_indented_lines(Parser *parser) {
    Indent header = line_indent(parser);
    int order = 0;
    TRY(skip_line_ends(parser));
    TRY(compare_indent(parser, header, &order));
    if (order <= 0)
        return refuse_here(parser, "expected an indented block");
    Indent body = line_indent(parser);
    do {
        TRY(parse_line(parser, true));
        TRY(compare_indent(parser, body, &order));
    } while (order == 0);
    TRY(compare_indent(parser, header, &order));
    return order > 0 ? refuse_here(parser, "this indentation matches no block") : CLV_OK;
}

static clv_status parse_block(Parser *parser) {
    TRY(parser_take(parser, ":"));
    if (parser->lexer.token.kind <= TOKEN_NEWLINE)
        return parser_nest(parser, parse_indented_lines);
    Indent header = line_indent(parser);
    int order = 0;
    TRY(parse_line(parser, false));
    TRY(compare_indent(parser, header, &order));
    return order > 0 ? refuse_here(parser, "this line is indented, but the block ended with the "
                                           "line of its colon")
                     : CLV_OK;
}

/* Whether the line starts with `word`, and lines up with `header`. */
static bool continues_with(const Parser *parser, Indent header, const char *word) {
    Indent own = line_indent(parser);
    return parser_sees_word(parser, word) && own.columns == header.columns &&
           own.characters == header.characters;
}

static clv_status parse_else(Parser *parser, Indent header) {
    if (!continues_with(parser, header, "else"))
        return CLV_OK;
    TRY(parser_advance(parser));
    return parse_block(parser);
}

/* Takes a keyword and its condition. */
static clv_status parse_branch(Parser *parser, uint32_t *branch) {
    uint32_t at = parser->lexer.token.at;
    TRY(parser_advance(parser));
    TRY(parse_expression(parser));
    *branch = parser_next_step(parser);
    return emit(parser, DO_BRANCH, at, 1);
}

static clv_status parse_if(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    Indent header = line_indent(parser);
    LIST_OF(uint32_t) ends = {0};
    do {
        uint32_t branch = 0;
        TRY(parse_branch(parser, &branch));
        TRY(parse_block(parser));
        TRY(list_append(&ends, parser_next_step(parser)));
        TRY(emit(parser, DO_JUMP, at, 0));
        step_at(parser, branch)->jump = parser_next_step(parser);
    } while (continues_with(parser, header, "elif"));
    TRY(parse_else(parser, header));
    for (size_t k = 0; k < ends.count; k++)
        step_at(parser, ends.items[k])->jump = parser_next_step(parser);
    return emit(parser, DO_PASS, at, 0);
}

/* The targets come before the iterable in the text, but after it in the script. So they are parsed
 * once to get past them, and again where their steps belong. */
static clv_status parse_for_header(Parser *parser, uint32_t *open, uint32_t *test) {
    Script *script = parser->script;
    uint32_t at = parser->lexer.token.at;
    size_t start = script->steps.count;
    TRY(parser_advance(parser));
    Parser targets = *parser;
    TRY(parse_loop_targets(parser));
    script->steps.count = start;
    script->depth = 0;
    TRY(parser_take(parser, "in"));
    TRY(parse_list(parser));
    *open = parser_next_step(parser);
    TRY(emit(parser, DO_FOR, at, 1));
    *test = parser_next_step(parser);
    TRY(emit(parser, DO_NEXT, at, 0));
    TRY(parse_loop_targets(&targets));
    TRY(parser_make_target(&targets));
    TRY(script_emit(script, (ScriptStep){.opcode = DO_ITEM, .at = at}));
    return emit(parser, DO_ASSIGN, at, 2);
}

static clv_status parse_loop(Parser *parser) {
    uint32_t at = parser->lexer.token.at;
    Indent header = line_indent(parser);
    uint32_t open = parser_next_step(parser);
    uint32_t test = 0;
    if (parser_sees(parser, "for")) {
        TRY(parse_for_header(parser, &open, &test));
    } else {
        TRY(emit(parser, DO_WHILE, at, 0));
        TRY(parse_branch(parser, &test));
    }
    parser->script->loop_count++;
    OpenLoop loop = {{0}};
    OpenLoop *outer = parser->loop;
    parser->loop = &loop;
    clv_status status = parse_block(parser);
    parser->loop = outer;
    TRY(status);
    uint32_t repeat = parser_next_step(parser);
    TRY(emit(parser, DO_REPEAT, at, 0));
    step_at(parser, repeat)->jump = open + 1;
    step_at(parser, open)->jump = step_at(parser, test)->jump = parser_next_step(parser);
    TRY(emit(parser, DO_LEAVE, at, 0));
    TRY(parse_else(parser, header));
    for (size_t k = 0; k < loop.exits.count; k++) {
        ScriptStep *leaving = step_at(parser, loop.exits.items[k]);
        leaving->jump = leaving->opcode == DO_BREAK ? parser_next_step(parser) : repeat;
    }
    return emit(parser, DO_PASS, at, 0);
}

typedef LIST_OF(uint32_t) Symbols;

static clv_status take_variable(Parser *parser, const char *what, uint32_t *symbol) {
    Token name = parser->lexer.token;
    if (name.kind != TOKEN_NAME)
        return parser_expected(parser, what);
    TRY(script_intern(parser->script, parser->lexer.text + name.at, name.length, symbol));
    parser->script->symbols.items[*symbol].variable = true;
    return parser_advance(parser);
}

/* Takes the sign before an annotation, and the annotation. As in Python, it has no effect. */
static clv_status skip_annotation(Parser *parser, const char *sign) {
    Script *script = parser->script;
    size_t count = script->steps.count, depth = script->depth;
    TRY(parser_take(parser, sign));
    TRY(parse_expression(parser));
    script->steps.count = count;
    script->depth = depth;
    return CLV_OK;
}

static clv_status parse_parameters(Parser *parser, Symbols *names, uint32_t *default_count) {
    TRY(parser_take(parser, "("));
    while (!parser_sees(parser, ")")) {
        uint32_t symbol = 0;
        TRY(take_variable(parser, "the name of a parameter", &symbol));
        TRY(list_append(names, symbol));
        if (parser_sees(parser, ":"))
            TRY(skip_annotation(parser, ":"));
        if (*default_count > 0 || parser_sees(parser, "=")) {
            TRY(parser_take(parser, "="));
            TRY(parse_expression(parser));
            ++*default_count;
        }
        if (!parser_sees(parser, ","))
            break;
        TRY(parser_advance(parser));
    }
    TRY(parser_take(parser, ")"));
    if (!parser_sees(parser, "-"))
        return CLV_OK;
    TRY(parser_advance(parser));
    return skip_annotation(parser, ">");
}

/* Sets `symbol` to the local of the current `def` that has the same name as the symbol `outer`. Its
 * key is the name, a zero byte and the number of the `def`. If there is no such local, one is made
 * if `add` is set; otherwise `symbol` stays as it is. */
static clv_status local_symbol(const Parser *parser, uint32_t outer, bool add, uint32_t *symbol) {
    Script *script = parser->script;
    const char *name = script->symbols.items[outer].name;
    char room[64];
    Text key = {.characters = room, .capacity = sizeof room};
    text_append_bytes(&key, name, strlen(name) + 1);
    text_append_bytes(&key, (const char *)&parser->definition, sizeof parser->definition);
    if (key.failed)
        return error_status();
    if (!add && !script_find(script, key.characters, key.length))
        return CLV_OK;
    TRY(script_intern(script, key.characters, key.length, symbol));
    script->symbols.items[*symbol].definition = parser->definition;
    script->symbols.items[*symbol].variable = true;
    return CLV_OK;
}

/* Gives a `def` symbols of its own for its locals. As in Python, those are its parameters and every
 * name that its body assigns. */
static clv_status separate_locals(Parser *parser, const Symbols *parameters, Definition *made) {
    Script *script = parser->script;
    const ScriptStep *define = step_at(parser, made->step);
    made->first_local = (uint32_t)script->symbols.count;
    made->parameter_count = (uint32_t)parameters->count;
    for (size_t k = 0; k < parameters->count; k++)
        TRY(local_symbol(parser, parameters->items[k], true, &(uint32_t){0}));
    if (script->symbols.count - made->first_local != parameters->count)
        return error_at(script->text, define->at, CLV_ERR_SYNTAX, "two parameters have one name");
    ScriptStep *end = step_at(parser, parser_next_step(parser));
    for (ScriptStep *step = step_at(parser, made->step + 1); step < end; step++)
        if (step->opcode == DO_TARGET)
            TRY(local_symbol(parser, step->symbol, true, &step->symbol));
    for (ScriptStep *step = step_at(parser, made->step + 1); step < end; step++) {
        if ((step->opcode != DO_LOAD && step->opcode != DO_CALL) || step->prefixed)
            continue;
        TRY(local_symbol(parser, step->symbol, false, &step->symbol));
        if (step->opcode == DO_CALL && step->symbol == define->symbol)
            return error_at(script->text, step->at, CLV_ERR_LIMIT,
                            "'%s' calls itself, and formulas have no recursion; write a loop",
                            script_name(script, step));
    }
    made->local_count = (uint32_t)script->symbols.count - made->first_local;
    return CLV_OK;
}

static clv_status parse_definition(Parser *parser) {
    Script *script = parser->script;
    uint32_t at = parser->lexer.token.at;
    if (parser->definition)
        return refuse_here(parser, "a function can't be defined inside another; move it out");
    ScriptStep define = {.opcode = DO_DEFINE, .at = at};
    Symbols parameters = {0};
    TRY(parser_advance(parser));
    TRY(take_variable(parser, "the name of the function", &define.symbol));
    TRY(parse_parameters(parser, &parameters, &define.count));
    Definition made = {.step = parser_next_step(parser)};
    TRY(parser_emit_statement(parser, define, at));

    /* The body's operands go on the stack above those of its callers. */
    size_t callers_depth = script->max_depth;
    OpenLoop *outer = parser->loop;
    script->max_depth = 0;
    parser->loop = NULL;
    parser->definition = (uint32_t)script->definitions.count + 1;
    TRY(parse_block(parser));
    TRY(script_emit(script, (ScriptStep){.opcode = DO_NONE, .at = at}));
    TRY(script_emit(
        script,
        (ScriptStep){.opcode = DO_RETURN, .at = at, .count = 1, .definition = parser->definition}));
    TRY(separate_locals(parser, &parameters, &made));
    parser->definition = 0;
    parser->loop = outer;
    script->call_depth += script->max_depth;
    script->max_depth = callers_depth;

    step_at(parser, made.step)->jump = parser_next_step(parser);
    TRY(list_append(&script->definitions, made));
    return emit(parser, DO_PASS, at, 0);
}

typedef clv_status ParseCompound(Parser *parser);

/* Sets `parse` if a block's keyword starts here, and otherwise leaves it alone. */
static clv_status find_compound(const Parser *parser, ParseCompound **parse) {
    static const struct {
        const char *word;
        ParseCompound *parse;
    } compounds[] = {
        {"if", parse_if}, {"for", parse_loop}, {"while", parse_loop}, {"def", parse_definition}};
    for (size_t k = 0; k < COUNT_OF(compounds); k++) {
        bool seen = false;
        TRY(parser_sees_prefix(parser, compounds[k].word, &seen));
        if (seen)
            *parse = compounds[k].parse;
    }
    return CLV_OK;
}

static clv_status parse_line(Parser *parser, bool may_open_block) {
    while (parser->lexer.token.kind > TOKEN_NEWLINE) {
        ParseCompound *parse_compound = NULL;
        TRY(find_compound(parser, &parse_compound));
        if (parse_compound && !may_open_block)
            return refuse_here(parser, "a block within a block needs a line of its own");
        if (parse_compound) {
            parser->script->strict = true;
            return parse_compound(parser);
        }
        TRY(parser_sees(parser, ";") ? parser_advance(parser) : parse_simple_statement(parser));
    }
    return skip_line_ends(parser);
}

clv_status script_parse(Script *script) {
    Parser parser = {.script = script, .lexer = {.text = script->text}};
    TRY(parser_advance(&parser));
    while (parser.lexer.token.kind != TOKEN_END)
        TRY(parse_line(&parser, true));
    return CLV_OK;
}
