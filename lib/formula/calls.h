/* Calling a function by its name, unless the text defines it with `def`. It may be a function that
 * the user registered in OpenCL C, which hides the others; a special; a row of formula/functions.h;
 * an elementwise operation; or a type, which converts its argument. */
#ifndef CLVIEW_FORMULA_CALLS_H
#define CLVIEW_FORMULA_CALLS_H

#include "formula/machine.h"

/* A special is a built-in function that needs the running machine, as `print`, `range` and `fill`
 * do. The rows of formula/functions.h get only their arguments. */
typedef struct Special {
    const char *name; /* a method of the binary functions starts with its dot, as ".reduce" does */
    Datum (*apply)(Machine *machine, const ScriptStep *step, const Datum *arguments);
    bool writes;   /* into its first argument */
    bool iterates; /* it takes the items of its arguments one at a time */
    int variant;   /* for an `apply` that serves several */
} Special;

/* The special with that number, or NULL past the last. */
const Special *special_at(size_t index);

/* Sets what a call of the symbol means, and says whether there is any such built-in function. */
bool look_up_function(Symbol *symbol);

bool is_user_function(const clv_context *ctx, const char *name);

/* Whether a step is an operator or a built-in function that works element by element. */
bool step_is_elementwise(const Machine *machine, const ScriptStep *step);

/* The last step of the argument that a call of a built-in function writes into, or NULL. */
const ScriptStep *call_writes(const Script *script, const ScriptStep *call);

Datum call_builtin(Machine *machine, const ScriptStep *step, const Datum *arguments);

#endif
