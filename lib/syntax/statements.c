/*   simple = list ("=" list)* | list UPDATE list | "pass" | "break" | "continue" | "return" [list]
 *          | "import" "numpy" ["as" NAME] | "from" "numpy" ("." NAME)* "import" names */
#include "syntax/statements.h"

#include "syntax/expressions.h"
#include "syntax/location.h"

clv_status parser_emit_statement(Parser *parser, ScriptStep step, uint32_t begin) {
    uint32_t end = parser->previous.at + parser->previous.length;
    step.begin = begin;
    step.end = end > begin ? end : begin;
    step.definition = parser->definition;
    return script_emit(parser->script, step);
}

static bool ends_statement(const Parser *parser) {
    return parser->lexer.token.kind <= TOKEN_NEWLINE || parser_sees(parser, ";");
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
    if (root->opcode == DO_CALL || root->opcode == DO_METHOD)
        return error_at(script->text, root->at, CLV_ERR_SYNTAX,
                        "can't assign to a call; to write through its view, add [...] after it");
    if (root->opcode == DO_LOAD && !root->prefixed) {
        root->opcode = DO_TARGET;
        script->symbols.items[root->symbol].variable = true;
    } else if (root->opcode != DO_SUBSCRIPT && root->opcode != DO_ATTRIBUTE)
        return error_at(script->text, root->at, CLV_ERR_SYNTAX,
                        "only a name, a subscript or a field can be assigned to");
    root->written = true;
    return CLV_OK;
}

clv_status parser_make_target(Parser *parser) {
    return make_target(parser->script, parser->script->steps.count - 1, true);
}

static clv_status parse_assignment(Parser *parser, ScriptStep *step) {
    TRY(parse_list(parser));
    bool update = parser_sees_update(parser, &step->op);
    step->count = 1;
    if (!update && !parser_sees(parser, "=")) {
        step->opcode = DO_EXPRESSION;
        step->at = parser_last_step(parser)->at;
        return CLV_OK;
    }
    step->opcode = update ? DO_UPDATE : DO_ASSIGN;
    step->at = parser->lexer.token.at;
    do {
        TRY(make_target(parser->script, parser->script->steps.count - 1, !update));
        TRY(parser_advance(parser));
        TRY(parse_list(parser));
        step->count++;
    } while (!update && parser_sees(parser, "="));
    return CLV_OK;
}

static clv_status parse_return(Parser *parser, ScriptStep *step) {
    step->opcode = DO_RETURN;
    step->count = 1;
    TRY(parser_advance(parser));
    return ends_statement(parser)
               ? script_emit(parser->script, (ScriptStep){.opcode = DO_NONE, .at = step->at})
               : parse_list(parser);
}

static clv_status parse_loop_exit(Parser *parser, ScriptStep *step) {
    if (!parser->loop)
        return error_at(parser->lexer.text, step->at, CLV_ERR_SYNTAX, "this is not inside a loop");
    step->opcode = parser_sees(parser, "break") ? DO_BREAK : DO_JUMP;
    TRY(list_append(&parser->loop->exits, parser_next_step(parser)));
    return parser_advance(parser);
}

static clv_status take_name(Parser *parser) {
    return parser->lexer.token.kind == TOKEN_NAME ? parser_advance(parser)
                                                  : parser_expected(parser, "a name");
}

/* Every function is known without an import, so `from numpy import ...` is parsed and ignored. */
static clv_status parse_imported_names(Parser *parser) {
    while (parser_sees(parser, ".")) {
        TRY(parser_advance(parser));
        TRY(take_name(parser));
    }
    TRY(parser_take(parser, "import"));
    if (parser_sees(parser, "*"))
        return parser_advance(parser);
    TRY(take_name(parser));
    while (parser_sees(parser, ",")) {
        TRY(parser_advance(parser));
        TRY(take_name(parser));
    }
    return CLV_OK;
}

static clv_status parse_import(Parser *parser) {
    bool from = parser_sees(parser, "from");
    TRY(parser_advance(parser));
    if (!parser_sees(parser, "numpy"))
        return error_at(parser->lexer.text, parser->lexer.token.at, CLV_ERR_SYNTAX,
                        "only numpy can be imported; drop this line, and call functions such as "
                        "sqrt and erf with no prefix");
    TRY(parser_advance(parser));
    if (from)
        return parse_imported_names(parser);
    if (!parser_sees(parser, "as"))
        return CLV_OK;
    TRY(parser_advance(parser));
    Token name = parser->lexer.token;
    uint32_t symbol = 0;
    TRY(take_name(parser));
    TRY(script_intern(parser->script, parser->lexer.text + name.at, name.length, &symbol));
    parser->script->symbols.items[symbol].module = true;
    return CLV_OK;
}

/* Sets `seen` if the current token is `word` and is a whole statement. It never clears it. */
static clv_status sees_alone(const Parser *parser, const char *word, bool *seen) {
    if (*seen || !parser_sees_word(parser, word))
        return CLV_OK;
    Parser ahead = *parser;
    TRY(parser_advance(&ahead));
    *seen = ends_statement(&ahead);
    return CLV_OK;
}

clv_status parse_simple_statement(Parser *parser) {
    uint32_t begin = parser->lexer.token.at;
    ScriptStep step = {.opcode = DO_PASS, .at = begin};
    bool imports = false;
    bool exits = false;
    bool passes = false;
    if (parser_sees_word(parser, "import") || parser_sees_word(parser, "from")) {
        Lexer ahead;
        TRY(parser_peek(parser, &ahead));
        imports = ahead.token.kind == TOKEN_NAME;
    }
    TRY(sees_alone(parser, "break", &exits));
    TRY(sees_alone(parser, "continue", &exits));
    TRY(sees_alone(parser, "pass", &passes));
    TRY(imports                                               ? parse_import(parser)
        : exits                                               ? parse_loop_exit(parser, &step)
        : passes                                              ? parser_advance(parser)
        : parser->definition && parser_sees(parser, "return") ? parse_return(parser, &step)
                                                              : parse_assignment(parser, &step));
    if (!ends_statement(parser))
        return parser_expected(parser, "an operator or the end of the statement");
    return parser_emit_statement(parser, step, begin);
}
