/* What a user's OpenCL C declares at its top level, and the signatures of its functions. Their
 * bodies are left to the OpenCL compiler. */
#ifndef CLVIEW_SYNTAX_KERNEL_OUTLINE_H
#define CLVIEW_SYNTAX_KERNEL_OUTLINE_H

#include "base/function.h"
#include "base/hash.h"
#include "base/list.h"
#include "syntax/kernel_tokens.h"

/* A function, a prototype, or a declaration of types or constants. */
typedef struct KernelItem {
    const KernelToken *first, *last;
    const KernelToken *name; /* NULL unless it is a function or a prototype; "(" follows it */
    const KernelToken *body; /* the "{" of a function, or NULL */
} KernelItem;

typedef struct Outline {
    KernelText text;
    LIST_OF(KernelItem) items;
    Numbering *names; /* of its macros, types and constants */
    bool has_directives;
} Outline;

clv_status outline_read(const char *source, Outline *outline);

/* A parameter with empty brackets, such as `const float grid[][]`. */
typedef struct ArrayParameter {
    const KernelToken *name, *end; /* `end` is the "," or ")" after it */
    clv_dtype dtype;
    int rank; /* 0 for any other parameter, of which only `end` is known */
} ArrayParameter;

/* Reads the parameter that starts at `first`. */
clv_status outline_parameter(const KernelText *text, const KernelToken *first,
                             ArrayParameter *parameter);

/* The signature of a function that is to be registered. Its names are in the pool. */
clv_status outline_signature(const KernelText *text, const KernelItem *function,
                             Signature *signature);

/* The first token from `token` on that is not `static`, `inline` or an attribute. */
const KernelToken *outline_skip_specifiers(const KernelToken *token);

#endif
