/* The little language in which the table of operations gives derivatives.
 *
 * A recipe has decimal numbers, + - * / and brackets, calls of operations by name, and the
 * variables g, a, b, c and y. Recipes are the library's own text, so they are assumed well formed.
 */
#ifndef CLVIEW_GRAD_RECIPE_H
#define CLVIEW_GRAD_RECIPE_H

#include "graph/node.h"

typedef struct Ingredients {
    Node *cotangent;              /* g */
    Node *operands[MAX_OP_ARITY]; /* a, b, c */
    Node *result;                 /* y */
} Ingredients;

Node *recipe_build(const char *recipe, const Ingredients *ingredients);

/* a * b, without a node for a product by the literal 1 that every backward pass starts from. */
Node *recipe_multiply(Node *a, Node *b);

#endif
