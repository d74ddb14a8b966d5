/* Building a user's function once as it is registered, in a kernel that calls it and each of its
 * derivatives. A fault in it then shows at once, with the user's own line and names. */
#ifndef CLVIEW_API_TRIAL_H
#define CLVIEW_API_TRIAL_H

#include "base/function.h"
#include "base/text.h"
#include "exec/exec.h"

enum { MAX_DERIVATIVES = MAX_RESULTS * MAX_OPERANDS };

/* A function of the module: the one to register, or a derivative. */
typedef struct ModuleFunction {
    const char *name, *symbol;
    const char *expression; /* of a derivative */
    int first_line;         /* where that expression starts in the whole text */
    int result, parameter;
    UserFunction *function;
} ModuleFunction;

/* A function that is being registered. `whole` is its `source`, followed by its derivatives. */
typedef struct Registration {
    UserFunction *newest;
    const char *source;
    uint32_t id; /* of the main function; its derivatives count down from it */
    Signature signature;
    Text whole;
    int lines_before; /* how many lines of the trial program come before `whole` */
    int count;
    ModuleFunction members[1 + MAX_DERIVATIVES];
    UserFunction *derivatives[MAX_RESULTS][MAX_OPERANDS];
} Registration;

/* The program is cached under its own text, so registering the function again costs no build. */
clv_status trial_build(const Executor *executor, Registration *registration);

#endif
