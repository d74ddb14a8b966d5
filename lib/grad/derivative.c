#include "grad/derivative.h"

#include "graph/elementwise.h"
#include "syntax/parser.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_DERIVATIVE_STEPS = 64 };

/* Applies `op` to the values on top of a stack. For OP_COUNT it pushes the variable `letter`, or if
 * that is 0, `number`. */
typedef struct DerivativeStep {
    Op op;
    char letter;
    double number;
    bool imaginary;
} DerivativeStep;

/* Parsed at its first use, once for the process. */
typedef struct ParsedDerivative {
    atomic_size_t count; /* 0 until then */
    DerivativeStep steps[MAX_DERIVATIVE_STEPS];
} ParsedDerivative;

static ParsedDerivative parsed_derivatives[OP_COUNT][MAX_OP_ARITY][DERIVATIVE_MEMBERS];
static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;

static DerivativeStep translate(const Script *script, const ScriptStep *step) {
    if (step->opcode == DO_OPERATOR)
        return (DerivativeStep){.op = step->op};
    if (step->opcode == DO_NUMBER) {
        bool whole = step->number.kind == NUMERAL_INTEGER;
        return (DerivativeStep){OP_COUNT, 0,
                                whole ? (double)step->number.integer : step->number.real,
                                step->number.kind == NUMERAL_IMAGINARY};
    }
    const char *name = script_name(script, step);
    return step->opcode == DO_CALL ? (DerivativeStep){.op = op_find(name, strlen(name))}
                                   : (DerivativeStep){.op = OP_COUNT, .letter = name[0]};
}

static clv_status parse(const char *text, ParsedDerivative *parsed) {
    Script *script = script_new(text);
    TRY(script ? script_parse(script) : error_status());
    /* The last step only ends the statement. */
    size_t count = script->steps.count - 1;
    if (count > MAX_DERIVATIVE_STEPS)
        return error_set(CLV_ERR_LIMIT, "the derivative %s is too long", text);
    for (size_t k = 0; k < count; k++)
        parsed->steps[k] = translate(script, &script->steps.items[k]);
    parsed->count = count;
    return CLV_OK;
}

static const ParsedDerivative *find_parsed(Op op, size_t operand, DerivativeMember member) {
    ParsedDerivative *parsed = &parsed_derivatives[op][operand][member];
    if (parsed->count)
        return parsed;
    const Derivative *texts = &ops[op].derivatives[operand];
    const char *const by_member[DERIVATIVE_MEMBERS] = {texts->value, texts->condition,
                                                       texts->complex_value};
    pthread_mutex_lock(&parsing);
    bool ready = parsed->count || !parse(by_member[member], parsed);
    pthread_mutex_unlock(&parsing);
    return ready ? parsed : NULL;
}

static bool is_neutral(const Node *one, const Node *other) {
    return one->literal && dtypes[one->dtype].kind == KIND_FLOAT && one->value.real == 1 &&
           one->dtype == other->dtype && one->weak == other->weak;
}

Node *chain_multiply(Node *a, Node *b) {
    return a && b && is_neutral(a, b) ? b : node_binary(OP_MULTIPLY, a, b);
}

static bool is_true(const Node *node) {
    return node && node->constant &&
           number_to_scalar(number_from_scalar(node->dtype, node->value), CLV_BOOL).integer;
}

static Node *apply(Op op, Node *const *operands) {
    if (op == OP_MULTIPLY)
        return chain_multiply(operands[0], operands[1]);
    if (op == OP_CONJ)
        return node_conjugate(operands[0]);
    if (op == OP_LOGICAL_OR && is_true(operands[0]))
        return node_cast(operands[0], CLV_BOOL);
    return node_apply(op, operands);
}

static Node *leaf_of(const DerivativeStep *step, const DerivativeInputs *inputs) {
    if (step->imaginary)
        return node_weak(CLV_C128, (Scalar){.real = 0, .imag = step->number});
    if (!step->letter)
        return node_real(step->number);
    if (step->letter == 'g')
        return inputs->cotangent;
    return step->letter == 'y' ? inputs->result : inputs->operands[step->letter - 'a'];
}

Node *derivative_build(Op op, size_t operand, DerivativeMember member,
                       const DerivativeInputs *inputs) {
    const ParsedDerivative *parsed = find_parsed(op, operand, member);
    if (!parsed)
        return NULL;
    Node *stack[MAX_DERIVATIVE_STEPS] = {NULL};
    Node **top = stack;
    for (const DerivativeStep *step = parsed->steps; step < parsed->steps + parsed->count; step++) {
        if (step->op != OP_COUNT)
            top -= ops[step->op].arity;
        *top = step->op == OP_COUNT ? leaf_of(step, inputs) : apply(step->op, top);
        top++;
    }
    return stack[0];
}
