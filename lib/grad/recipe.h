/* Recipes: the formulas in which the table of operations gives derivatives.
 *
 * A recipe has numbers, operators, calls of operations by name, and the variables g, a, b, c and y.
 * Recipes are the library's own text, so their names are assumed to be known. */
#ifndef CLVIEW_GRAD_RECIPE_H
#define CLVIEW_GRAD_RECIPE_H

#include "graph/node.h"

typedef struct Ingredients {
    Node *cotangent;              /* g */
    Node *operands[MAX_OP_ARITY]; /* a, b, c */
    Node *result;                 /* y */
} Ingredients;

/* The members of a Derivative. */
typedef enum RecipeKind {
    RECIPE_VALUE,
    RECIPE_CONDITION,
    RECIPE_COMPLEX_VALUE,
    RECIPE_KINDS
} RecipeKind;

/* The graph of a recipe that `op` has for one of its operands. */
Node *recipe_build(Op op, size_t operand, RecipeKind kind, const Ingredients *ingredients);

/* a * b, without a node for a product by the literal 1 that every backward pass starts from. */
Node *recipe_multiply(Node *a, Node *b);

#endif
