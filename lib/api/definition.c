/* Takes a user's function apart. Only its signature is understood here: the body is checked for
 * balanced braces, so that it can't spill into the kernel around it. */
#include "api/definition.h"

#include "base/dtype.h"
#include "base/text.h"

#include <string.h>

typedef struct Token {
    const char *start;
    size_t length; /* 0 at the end of the text */
} Token;

typedef struct Definition {
    Token name, body;
    int arity;
    Token parameter_names[MAX_OPERANDS];
    clv_dtype parameters[MAX_OPERANDS];
    clv_dtype result;
} Definition;

static const char NAME_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

static const char *skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/"))
            at = strstr(at + 2, "*/") + 2;
        else
            return at;
    }
}

static Token token_after(Token token) {
    const char *at = skip_blanks(token.start + token.length);
    size_t length = strspn(at, NAME_CHARACTERS);
    if (*at == '\'' && at[1] && at[2] == '\'')
        return (Token){at, 3};
    return (Token){at, length || !*at ? length : 1};
}

static bool is(Token token, const char *text) {
    return strlen(text) == token.length && memcmp(token.start, text, token.length) == 0;
}

static clv_status expected(const char *what, Token found) {
    if (!found.length)
        return error_set(CLV_ERR_SYNTAX, "expected %s, but the function's text ends", what);
    return error_set(CLV_ERR_SYNTAX, "expected %s in the function's text, at \"%.24s\"", what,
                     found.start);
}

static clv_dtype named_type(Token token) {
    if (is(token, "bool"))
        return CLV_BOOL;
    FOR_EACH_DTYPE (dtype)
        if (dtype != CLV_BOOL && dtype != CLV_F16 && is(token, dtypes[dtype].cl_value))
            return dtype;
    return DTYPE_NONE;
}

static void skip_qualifiers(Token *token) {
    while (is(*token, "const") || is(*token, "static") || is(*token, "inline"))
        *token = token_after(*token);
}

/* Reads "type name", and leaves `token` after it. */
static clv_status read_declaration(Token *token, clv_dtype *dtype, Token *name) {
    skip_qualifiers(token);
    bool is_unsigned = is(*token, "unsigned");
    if (is_unsigned)
        *token = token_after(*token);
    *dtype = named_type(*token);
    if (*dtype == DTYPE_NONE && !is_unsigned)
        return expected("a scalar type such as float, double, int or bool", *token);
    if (*dtype != DTYPE_NONE)
        *token = token_after(*token);
    if (is_unsigned)
        *dtype = *dtype == DTYPE_NONE ? CLV_U32 : dtype_find(KIND_UNSIGNED, dtypes[*dtype].size);
    skip_qualifiers(token);
    *name = *token;
    if (*dtype == DTYPE_NONE || !strspn(name->start, NAME_CHARACTERS) ||
        strspn(name->start, "0123456789"))
        return expected("a name", *name);
    *token = token_after(*token);
    return CLV_OK;
}

static clv_status read_parameters(Token *token, Definition *definition) {
    if (!is(*token, "("))
        return expected("\"(\"", *token);
    do {
        if (definition->arity == MAX_OPERANDS)
            return error_set(CLV_ERR_LIMIT, "a function can have at most %d parameters",
                             MAX_OPERANDS);
        *token = token_after(*token);
        int k = definition->arity++;
        TRY(read_declaration(token, &definition->parameters[k], &definition->parameter_names[k]));
    } while (is(*token, ","));
    if (!is(*token, ")"))
        return expected("\",\" or \")\"", *token);
    *token = token_after(*token);
    return CLV_OK;
}

static clv_status read_body(Token token, Token *body) {
    if (!is(token, "{"))
        return expected("\"{\"", token);
    body->start = token.start + 1;
    for (size_t depth = 1; depth;) {
        token = token_after(token);
        if (!token.length)
            return expected("\"}\"", token);
        depth = depth + is(token, "{") - is(token, "}");
    }
    body->length = (size_t)(token.start - body->start);
    token = token_after(token);
    if (is(token, ";"))
        token = token_after(token);
    return token.length ? expected("nothing after the one function", token) : CLV_OK;
}

static void release_others(void *self) {
    UserFunction *function = self;
    for (int k = 0; k < function->arity; k++)
        object_release(function->derivatives[k]);
    object_release(function->older);
}

static const char *keep_string(char **room, Token token) {
    char *string = memcpy(*room, token.start, token.length);
    *room += token.length + 1;
    return string;
}

static UserFunction *function_new(const Definition *definition) {
    size_t bytes = definition->name.length + definition->body.length + 2;
    for (int k = 0; k < definition->arity; k++)
        bytes += definition->parameter_names[k].length + 1;
    UserFunction *function = object_new(sizeof *function + bytes, release_others);
    if (!function)
        return NULL;
    char *room = function->text;
    function->name = keep_string(&room, definition->name);
    function->body = keep_string(&room, definition->body);
    function->arity = definition->arity;
    function->result = definition->result;
    for (int k = 0; k < definition->arity; k++) {
        function->parameter_names[k] = keep_string(&room, definition->parameter_names[k]);
        function->parameters[k] = definition->parameters[k];
    }
    return function;
}

UserFunction *function_parse(const char *source) {
    Definition definition = {0};
    Token token = token_after((Token){source, byte_order_mark_length(source)});
    if (read_declaration(&token, &definition.result, &definition.name) != CLV_OK ||
        read_parameters(&token, &definition) != CLV_OK ||
        read_body(token, &definition.body) != CLV_OK)
        return NULL;
    return function_new(&definition);
}

static Token whole(const char *string) {
    return (Token){string, strlen(string)};
}

UserFunction *function_derivative(const UserFunction *function, int index, const char *expression) {
    if (strpbrk(expression, "{};"))
        return error_null(CLV_ERR_SYNTAX, "the derivative of %s by %s must be one expression",
                          function->name, function->parameter_names[index]);
    Text name = {0};
    Text body = {0};
    text_format(&name, "the derivative of %s by %s", function->name,
                function->parameter_names[index]);
    text_format(&body, "return %s\n;", expression);
    if (name.failed || body.failed)
        return NULL;
    Definition definition = {.name = whole(text_string(&name)),
                             .body = whole(text_string(&body)),
                             .arity = function->arity,
                             .result = function->result};
    for (int k = 0; k < function->arity; k++) {
        definition.parameter_names[k] = whole(function->parameter_names[k]);
        definition.parameters[k] = function->parameters[k];
    }
    return function_new(&definition);
}
