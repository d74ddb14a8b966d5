/* The host numbers of a traced trip that may differ in the next, and how to work them out again.
 *
 * Such a number keeps its present value, so everything works on it as on any other. Its Datum also
 * names its recipe. A use that can take other values gets a varying node in its place. Any other
 * use pins it: the trace then holds only for trips in which it has that same value. */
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

/* A number that kernels take, as this type. */
typedef struct Column {
    int recipe;
    clv_dtype dtype;
} Column;

typedef struct Recipes {
    Tape *tape;
    uint64_t first_name; /* what a Datum calls the first; names are never used twice */
    bool unrepeatable;   /* the next trip may do something else, whatever the numbers are */
    int count;
    Recipe items[MAX_RECIPES];
    Column columns[MAX_COLUMNS]; /* of the tape's counter */
} Recipes;

HostNumber host_number_of(const Datum *datum);
Datum host_number_datum(clv_context *ctx, const HostNumber *number);
bool host_numbers_equal(const HostNumber *a, const HostNumber *b);

/* The rest accept NULL for `recipes`, when no trip is traced. */

/* The place of a datum's recipe, or -1. */
int recipe_of(const Recipes *recipes, const Datum *datum);

/* The same, but any other host number gets one as a constant. -1 if there is no room. */
int recipe_for(Recipes *recipes, const Datum *number);

/* Gives `number` a recipe. Without room for it, the trip is unrepeatable. */
void recipes_add(Recipes *recipes, Recipe recipe, Datum *number);

/* For an integer that grows by `step` from trip to trip. */
Datum recipes_line(Recipes *recipes, Wide value, Wide step);

/* Notes that `result` is what an operator, or else `call`, gave. Unless all are host
 * numbers, the operands are pinned. `recipes` is not NULL. */
void recipes_note(Recipes *recipes, Op op, const ScriptStep *call, size_t count,
                  const Datum *operands, Datum *result);

/* Pins the numbers among them, and in their tuples and lists. */
void recipes_pin(Recipes *recipes, size_t count, const Datum *data);

/* A 0-d array of that type in place of a varying number, where every value that the type holds will
 * do. Anything else is pinned, and returned as it is. */
Datum recipes_operand(Recipes *recipes, clv_context *ctx, const Datum *datum, clv_dtype dtype);

/* A subscript with its varying integers as such arrays, and all else pinned. DATUM_NONE if it has
 * none. */
Datum recipes_index(Recipes *recipes, clv_context *ctx, const Datum *index);

#endif
