#include "grad/recipe.h"

#include "graph/elementwise.h"
#include "syntax/parser.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_RECIPE_STEPS = 64 };

/* Applies `op` to the values on top of a stack. For OP_COUNT it pushes the variable `letter`, or if
 * that is 0, `number`. */
typedef struct RecipeStep {
    Op op;
    char letter;
    double number;
    bool imaginary;
} RecipeStep;

/* Parsed at its first use, once for the process. */
typedef struct Recipe {
    atomic_size_t count; /* 0 until then */
    RecipeStep steps[MAX_RECIPE_STEPS];
} Recipe;

static Recipe recipes[OP_COUNT][MAX_OP_ARITY][RECIPE_KINDS];
static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;

static RecipeStep translate(const Script *script, const ScriptStep *step) {
    if (step->opcode == DO_OPERATOR)
        return (RecipeStep){.op = step->op};
    if (step->opcode == DO_NUMBER) {
        bool whole = step->number.kind == NUMERAL_INTEGER;
        return (RecipeStep){OP_COUNT, 0, whole ? (double)step->number.integer : step->number.real,
                            step->number.kind == NUMERAL_IMAGINARY};
    }
    const char *name = script_name(script, step);
    return step->opcode == DO_CALL ? (RecipeStep){.op = op_find(name, strlen(name))}
                                   : (RecipeStep){.op = OP_COUNT, .letter = name[0]};
}

static clv_status parse(const char *text, Recipe *recipe) {
    Script *script = script_new(text);
    TRY(script ? script_parse(script) : error_status());
    /* The last step only ends the statement. */
    size_t count = script->steps.count - 1;
    if (count > MAX_RECIPE_STEPS)
        return error_set(CLV_ERR_LIMIT, "the derivative %s is too long", text);
    for (size_t k = 0; k < count; k++)
        recipe->steps[k] = translate(script, &script->steps.items[k]);
    recipe->count = count;
    return CLV_OK;
}

static const Recipe *find_recipe(Op op, size_t operand, RecipeKind kind) {
    Recipe *recipe = &recipes[op][operand][kind];
    if (recipe->count)
        return recipe;
    const Derivative *texts = &ops[op].derivatives[operand];
    const char *const by_kind[RECIPE_KINDS] = {texts->value, texts->condition,
                                               texts->complex_value};
    pthread_mutex_lock(&parsing);
    bool ready = recipe->count || !parse(by_kind[kind], recipe);
    pthread_mutex_unlock(&parsing);
    return ready ? recipe : NULL;
}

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

static Node *apply(Op op, Node *const *operands) {
    if (op == OP_MULTIPLY)
        return recipe_multiply(operands[0], operands[1]);
    if (op == OP_CONJ)
        return node_conjugate(operands[0]);
    if (op == OP_LOGICAL_OR && is_true(operands[0]))
        return node_cast(operands[0], CLV_BOOL);
    return node_apply(op, operands);
}

static Node *ingredient(const RecipeStep *step, const Ingredients *ingredients) {
    if (step->imaginary)
        return node_weak(CLV_C128, (Scalar){.real = 0, .imag = step->number});
    if (!step->letter)
        return node_real(step->number);
    if (step->letter == 'g')
        return ingredients->cotangent;
    return step->letter == 'y' ? ingredients->result : ingredients->operands[step->letter - 'a'];
}

Node *recipe_build(Op op, size_t operand, RecipeKind kind, const Ingredients *ingredients) {
    const Recipe *recipe = find_recipe(op, operand, kind);
    if (!recipe)
        return NULL;
    Node *stack[MAX_RECIPE_STEPS] = {NULL};
    Node **top = stack;
    for (const RecipeStep *step = recipe->steps; step < recipe->steps + recipe->count; step++) {
        if (step->op != OP_COUNT)
            top -= ops[step->op].arity;
        *top = step->op == OP_COUNT ? ingredient(step, ingredients) : apply(step->op, top);
        top++;
    }
    return stack[0];
}
