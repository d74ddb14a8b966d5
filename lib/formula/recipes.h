/* Recipes: how to work out, for later trips, the host numbers of a traced trip that may change,
 * such as the loop's index or `t` in `t += dt`.
 *
 * Such a number keeps its present value, so all code works on it as on any other. Its Datum also
 * names its recipe. Where kernels can take the number as an argument, a varying node
 * (base/varying.h) stands in for it. Any other use, such as a slice's bound, pins the number: the
 * trace is then valid only for trips in which it has the same value. */
#ifndef CLVIEW_FORMULA_RECIPES_H
#define CLVIEW_FORMULA_RECIPES_H

#include "exec/tape.h"
#include "formula/datum.h"
#include "syntax/script.h"

enum { MAX_RECIPES = 256 };

/* A Datum that is a host number, without its handle. */
typedef struct HostNumber {
    DatumKind kind;
    Number number;
} HostNumber;

typedef enum RecipeKind {
    RECIPE_LINE,     /* the integer `value` + `step` * trip; with no step, any constant */
    RECIPE_CARRIED,  /* what recipe operands[0] gave in the trip before */
    RECIPE_OPERATOR, /* `op` of the operands */
    RECIPE_CALL,     /* the built-in function that `call` names */
} RecipeKind;

typedef struct Recipe {
    RecipeKind kind;
    HostNumber value; /* in the traced trip */
    Wide step;
    Op op;
    const ScriptStep *call;
    int operand_count, operands[MAX_OPERANDS];
    bool pinned;
} Recipe;

/* A varying number that kernels take as an argument: its recipe, and the type that they need. */
typedef struct Column {
    int recipe;
    clv_dtype dtype;
} Column;

typedef struct Recipes {
    Tape *tape;
    /* items[k] is named first_name + k in a Datum. No two traces share a name, so a number from an
     * earlier trace counts as having no recipe. */
    uint64_t first_name;
    bool unrepeatable; /* the next trip may do something else, whatever the numbers are */
    int count;
    Recipe items[MAX_RECIPES];
    Column columns[MAX_COLUMNS]; /* one for each number in the `row` of the tape's counter */
} Recipes;

HostNumber host_number_of(const Datum *datum);
Datum host_number_datum(clv_context *ctx, const HostNumber *number);
bool host_numbers_equal(const HostNumber *a, const HostNumber *b);

/* The rest accept NULL for `recipes`, when no trip is traced. */

/* The place of a datum's recipe, or -1. */
int recipe_of(const Recipes *recipes, const Datum *datum);

/* Like recipe_of, but a host number without a recipe gets a constant one. -1 if there is no
 * room. */
int recipe_for(Recipes *recipes, const Datum *number);

/* Gives `number` a recipe. Without room for it, the trip is unrepeatable. */
void recipes_add(Recipes *recipes, Recipe recipe, Datum *number);

/* The integer `value`, with a recipe that adds `step` to it in each trip. */
Datum recipes_line(Recipes *recipes, Wide value, Wide step);

/* Gives `result` a recipe: `call` on the operands, or if that is NULL, the operator `op`. If it or
 * an operand is no host number, this pins the operands instead. `recipes` is not NULL. */
void recipes_note(Recipes *recipes, Op op, const ScriptStep *call, size_t count,
                  const Datum *operands, Datum *result);

/* Pins each number in `data`, including those inside tuples and lists. */
void recipes_pin(Recipes *recipes, size_t count, const Datum *data);

/* A 0-d array of that type, which stands for a varying number in every trip. If the datum is no
 * such number, or does not fit the type, it is pinned and returned as it is. */
Datum recipes_operand(Recipes *recipes, clv_context *ctx, const Datum *datum, clv_dtype dtype);

/* The subscript as a tuple in which 0-d arrays stand for the varying integers. Its other parts are
 * pinned. DATUM_NONE if no integer in it varies. */
Datum recipes_index(Recipes *recipes, clv_context *ctx, const Datum *index);

#endif
