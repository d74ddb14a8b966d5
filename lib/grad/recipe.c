/* An operator-precedence parser that builds nodes as it goes. */
#include "grad/recipe.h"

#include "graph/elementwise.h"

#include <string.h>

enum { MAX_DEPTH = 16 };

typedef enum Binding { BIND_BRACKET, BIND_SUM, BIND_PRODUCT, BIND_SIGN } Binding;

/* An open bracket holds the operation that it calls, or OP_COUNT. */
typedef struct Pending {
    Op op;
    Binding binding;
} Pending;

typedef struct Parser {
    const char *at;
    Node *values[MAX_DEPTH];
    Pending pending[MAX_DEPTH];
    int value_count, pending_count;
} Parser;

static bool is_neutral(const Node *one, const Node *other) {
    return one->literal && dtypes[one->dtype].kind == KIND_FLOAT && one->value.real == 1 &&
           one->dtype == other->dtype && one->weak == other->weak;
}

Node *recipe_multiply(Node *a, Node *b) {
    return a && b && is_neutral(a, b) ? b : node_binary(OP_MULTIPLY, a, b);
}

static bool is_true(const Node *node) {
    return node && node->constant &&
           number_to_scalar(number_from_scalar(node->dtype, node->value), CLV_BOOL).integer;
}

static void apply(Parser *parser, Op op) {
    parser->value_count -= ops[op].arity - 1;
    Node **operands = &parser->values[parser->value_count - 1];
    if (op == OP_MULTIPLY)
        *operands = recipe_multiply(operands[0], operands[1]);
    else if (op == OP_LOGICAL_OR && is_true(operands[0]))
        *operands = node_cast(operands[0], CLV_BOOL);
    else
        *operands = node_apply(op, operands);
}

static void apply_pending(Parser *parser, Binding weakest) {
    while (parser->pending_count && parser->pending[parser->pending_count - 1].binding >= weakest)
        apply(parser, parser->pending[--parser->pending_count].op);
}

static void push_pending(Parser *parser, Op op, Binding binding) {
    parser->pending[parser->pending_count++] = (Pending){op, binding};
}

/* Not strtod, which follows the locale. */
static Node *read_number(Parser *parser) {
    int64_t digits = 0;
    double scale = 1;
    bool fraction = false;
    for (; *parser->at == '.' || (*parser->at >= '0' && *parser->at <= '9'); parser->at++) {
        if (*parser->at == '.') {
            fraction = true;
        } else {
            digits = 10 * digits + (*parser->at - '0');
            scale *= fraction ? 10 : 1;
        }
    }
    return node_real((double)digits / scale);
}

static Node *variable(char letter, const Ingredients *ingredients) {
    if (letter == 'g')
        return ingredients->cotangent;
    return letter == 'y' ? ingredients->result : ingredients->operands[letter - 'a'];
}

/* Reads signs and opening brackets, up to and including a number or a variable. */
static void read_operand(Parser *parser, const Ingredients *ingredients) {
    for (;; parser->at++) {
        size_t length = strcspn(parser->at, " (),-");
        if (parser->at[length] == '(') {
            push_pending(parser, op_find(parser->at, length), BIND_BRACKET);
            parser->at += length;
        } else if (*parser->at == '-') {
            push_pending(parser, OP_NEGATIVE, BIND_SIGN);
        } else if (*parser->at != ' ') {
            break;
        }
    }
    parser->values[parser->value_count++] =
        *parser->at <= '9' ? read_number(parser) : variable(*parser->at++, ingredients);
}

/* Reads closing brackets, up to and including an operator or a comma. False at the end. */
static bool read_operator(Parser *parser) {
    for (; *parser->at == ' ' || *parser->at == ')'; parser->at++) {
        if (*parser->at == ' ')
            continue;
        apply_pending(parser, BIND_SUM);
        Op called = parser->pending[--parser->pending_count].op;
        if (called != OP_COUNT)
            apply(parser, called);
    }
    char symbol = *parser->at++;
    bool product = symbol == '*' || symbol == '/';
    apply_pending(parser, product ? BIND_PRODUCT : BIND_SUM);
    if (product)
        push_pending(parser, symbol == '*' ? OP_MULTIPLY : OP_DIVIDE, BIND_PRODUCT);
    else if (symbol == '+' || symbol == '-')
        push_pending(parser, symbol == '+' ? OP_ADD : OP_SUBTRACT, BIND_SUM);
    return symbol != '\0';
}

Node *recipe_build(const char *recipe, const Ingredients *ingredients) {
    Parser parser = {.at = recipe};
    do
        read_operand(&parser, ingredients);
    while (read_operator(&parser));
    return parser.values[0];
}
