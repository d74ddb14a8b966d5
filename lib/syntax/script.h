/* A parsed formula: steps for a stack machine, in the order of the text.
 *
 * Postfix code lets a sum of 100,000 addends or a stack of 1,000 views run without recursion. A
 * script holds no arrays, so one parse serves every later call with the same text and names.
 *
 * Blocks keep their structure. The steps of one lie together, between those that open and close it:
 *
 *     for     iterable FOR    NEXT  target ITEM ASSIGN   body  REPEAT  LEAVE  [else]  PASS
 *     while   WHILE           condition BRANCH           body  REPEAT  LEAVE  [else]  PASS
 *     if      condition BRANCH  body  [JUMP  else]  PASS
 *     def     defaults DEFINE  body  NONE RETURN  PASS */
#ifndef CLVIEW_SYNTAX_SCRIPT_H
#define CLVIEW_SYNTAX_SCRIPT_H

#include "base/hash.h"
#include "base/list.h"
#include "base/object.h"
#include "base/ops.h"
#include "syntax/numeral.h"

enum { MAX_TEXT_BYTES = 1 << 20, MAX_NESTING = 100 };

/* Each step pops `count` values. Those before DO_EXPRESSION then push one; the rest are statements,
 * and push none. */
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
    DO_NOT,
    DO_IS_NONE,
    DO_ITEM, /* what the innermost `for` gives this trip */

    /* These may skip the `skip` steps after them, which leaves the stack as deep as running them.
     *
     *     a and b          a AND b SECOND           a < b < c    a b CHAIN c OPERATOR
     *     a if c else b    c AND a THEN b SECOND */
    DO_AND,    /* skips if its operand is false */
    DO_OR,     /* skips if it is true */
    DO_CHAIN,  /* gives its second operand if `op` holds; else gives False, and skips */
    DO_THEN,   /* gives its second operand, and skips */
    DO_SECOND, /* gives its second operand */

    /* Statements. */
    DO_EXPRESSION,
    DO_ASSIGN, /* one or more targets, the value */
    DO_UPDATE, /* the target, the other operand */
    DO_PASS,
    DO_BRANCH, /* goes to `jump` if its operand is false */
    DO_JUMP,
    DO_FOR,    /* opens a loop, whose DO_LEAVE is at `jump` */
    DO_WHILE,  /* the same */
    DO_NEXT,   /* goes to `jump` if the `for` has no more items */
    DO_REPEAT, /* ends a trip, and goes back to `jump` */
    DO_LEAVE,  /* closes the loop */
    DO_BREAK,  /* closes the loop, and goes to `jump` */
    DO_DEFINE, /* binds the name of a definition, and goes past its body to `jump` */
    DO_RETURN,
} Opcode;

/* Stands for `@`, the one operator that is not elementwise. */
#define OP_MATRIX_PRODUCT OP_COUNT

typedef struct ScriptStep {
    Opcode opcode;
    uint32_t at; /* the byte of the text that its errors point to */
    uint32_t count;
    uint32_t first; /* the first step of its operands, or itself */
    bool written;   /* a subscript or an attribute that the statement assigns to */
    bool prefixed;  /* a name after `np.`, which nothing of the user's hides */

    /* These three are left for lib/formula to set. A step is `in_destination` if it takes a view of
     * what the statement writes, as both parts of `p.x[0] = 1` do. */
    bool in_destination;
    bool iterated;       /* a call whose items are only ever taken one at a time */
    bool differentiates; /* for a statement or a loop: it may ask for a gradient */

    union {
        Numeral number;
        struct {
            uint32_t symbol;
            Op op;         /* DO_OPERATOR, DO_CHAIN, DO_UPDATE */
            uint32_t skip; /* DO_AND to DO_THEN */
        };
    };

    /* Its bytes in the text, with its operands. Some steps that give a value leave both 0. */
    uint32_t begin, end;

    /* Statements alone have these. */
    uint32_t jump;          /* the first step of another statement */
    uint32_t definition;    /* the number of the `def` that it is in, counted from 1; or 0 */
    uint32_t first_release; /* its first entry in the script's `releases` */
    /* The next statement of the same `def` that `differentiates`, or UINT32_MAX. */
    uint32_t next_gradient;
} ScriptStep;

/* A `def`. Its DO_DEFINE has the name as `symbol`, and its body starts at the next step. */
typedef struct Definition {
    uint32_t step;                         /* its DO_DEFINE */
    uint32_t first_local, parameter_count; /* its locals are symbols in a row, parameters first */
    uint32_t local_count;
} Definition;

/* The last use of a local. Its value is not needed from the start of `statement` if `at_start` is
 * set, and otherwise once that has evaluated its operands. */
typedef struct Release {
    uint32_t statement, symbol;
    bool at_start;
} Release;

/* A distinct name or string. Each definition's locals are symbols of their own. */
typedef struct Symbol {
    const char *name;
    uint32_t definition; /* the number of the `def` that it is local to, counted from 1; or 0 */
    bool variable;       /* passed in or assigned, so that it is neither a keyword nor a prefix */
    bool module;         /* imported as a name for NumPy */

    /* The rest are left for lib/formula to set. */
    int64_t argument;       /* its place among the passed-in names, or -1 */
    bool differentiated_by; /* it may hold the variable of a call such as `grad` */
    int64_t output;         /* its place among the names to hand back, or -1 */
    /* What a call of this name means: the first of these four that is set. The last is also the
     * value of a name such as `float32`. */
    const struct Special *special;
    const struct Function *function;
    Op op;           /* OP_COUNT if it is not set */
    clv_dtype dtype; /* DTYPE_NONE if it is not set */
} Symbol;

typedef struct Script {
    Object object;
    char *text;
    LIST_OF(ScriptStep) steps;
    size_t depth, max_depth; /* of the stack */
    size_t call_depth;       /* what the definitions add to that, if all of them run at once */

    Numbering *spellings; /* retained; gives each symbol's number, and holds its name */
    LIST_OF(Symbol) symbols;

    LIST_OF(Definition) definitions;
    size_t loop_count;
    bool strict; /* it has a block or says `np.`, so it runs in strict mode */

    /* The rest are left for lib/formula to set. */
    size_t argument_count, output_count;
    LIST_OF(Release) releases; /* by statement; those of one start at its `first_release` */
    bool writes, differentiates;
    Object *precedent; /* what formula/reuse.c remembers of the last call; retained */
} Script;

/* An empty script for `text`. */
Script *script_new(const char *text);

/* Appends a step, and sets its `first`. */
clv_status script_emit(Script *script, ScriptStep step);

/* The number of the symbol with that spelling, which is added if it is new. */
clv_status script_intern(Script *script, const char *spelling, size_t length, uint32_t *symbol);

/* The symbol with that spelling, or NULL. */
Symbol *script_find(const Script *script, const char *spelling, size_t length);

static inline const char *script_name(const Script *script, const ScriptStep *step) {
    return script->symbols.items[step->symbol].name;
}

/* The last step of the operand before the one that ends at `last`. */
static inline size_t script_previous_operand(const Script *script, size_t last) {
    return (size_t)script->steps.items[last].first - 1;
}

#endif
