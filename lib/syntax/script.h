/* A parsed formula: steps for a stack machine, in the order of the text.
 *
 * Postfix code lets a sum of 100,000 addends or a stack of 1,000 views run without recursion. A
 * script holds no arrays, so one parse serves every later call with the same text and names. */
#ifndef CLVIEW_SYNTAX_SCRIPT_H
#define CLVIEW_SYNTAX_SCRIPT_H

#include "base/hash.h"
#include "base/list.h"
#include "base/object.h"
#include "base/ops.h"
#include "syntax/numeral.h"

enum { MAX_TEXT_BYTES = 1 << 20, MAX_NESTING = 100 };

/* Each one pops `count` values. All but the statements push one. */
typedef enum Opcode {
    DO_NUMBER,
    DO_STRING,
    DO_NONE, /* a part of a slice that is left out */
    DO_ELLIPSIS,
    DO_LOAD,
    DO_TARGET, /* a name that the statement assigns to */
    DO_TUPLE,
    DO_LIST,
    DO_SLICE,     /* start, stop, step */
    DO_SUBSCRIPT, /* what is indexed, the index */
    DO_ATTRIBUTE,
    DO_KEYWORD, /* labels an argument */
    DO_CALL,
    DO_METHOD, /* a call whose first argument stood before the dot */
    DO_OPERATOR,

    /* Statements. */
    DO_EXPRESSION,
    DO_ASSIGN, /* one or more targets, the value */
    DO_UPDATE, /* the target, the other operand */
} Opcode;

/* Stands for `@`, the one operator that is not elementwise. */
#define OP_MATRIX_PRODUCT OP_COUNT

typedef struct ScriptStep {
    Opcode opcode;
    uint32_t at; /* the byte of the text that its errors point to */
    uint32_t count;
    uint32_t first; /* the first step of its operands, or itself */
    bool written;   /* a subscript or an attribute that the statement assigns to */
    union {
        Numeral number;
        uint32_t symbol;
        struct {
            Op op;               /* DO_OPERATOR, DO_UPDATE */
            uint32_t begin, end; /* a statement's bytes in the text */
        };
    };
} ScriptStep;

/* A distinct name or string. The members after `name` are left for lib/formula to set. */
typedef struct Symbol {
    const char *name;
    int64_t argument;                /* its place among the passed-in names, or -1 */
    int64_t output;                  /* its place among the names to hand back, or -1 */
    const struct Function *function; /* what a call of it means: this, */
    Op op;                           /* or this if it is not OP_COUNT, */
    clv_dtype dtype;                 /* or this type, as a name does too, if not DTYPE_NONE */
} Symbol;

typedef struct Script {
    Object object;
    char *text;
    LIST_OF(ScriptStep) steps;
    size_t depth, max_depth; /* of the stack */

    Numbering *spellings; /* retained; gives each symbol's number, and holds its name */
    LIST_OF(Symbol) symbols;

    size_t argument_count, output_count;
} Script;

/* An empty script for `text`. */
Script *script_new(const char *text);

/* Appends a step, and sets its `first`. */
clv_status script_emit(Script *script, ScriptStep step);

/* The number of the symbol with that spelling, which is added if it is new. */
clv_status script_intern(Script *script, const char *spelling, size_t length, uint32_t *symbol);

static inline const char *script_name(const Script *script, const ScriptStep *step) {
    return script->symbols.items[step->symbol].name;
}

/* The last step of the operand before the one that ends at `last`. */
static inline size_t script_previous_operand(const Script *script, size_t last) {
    return (size_t)script->steps.items[last].first - 1;
}

#endif
