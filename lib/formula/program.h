/* A parsed formula: instructions for a stack machine, in the order of the text.
 *
 * Postfix code lets a sum of 100,000 addends or a stack of 1,000 views run without recursion. A
 * program holds no arrays, so one parse serves every later call with the same text and names. */
#ifndef CLVIEW_FORMULA_PROGRAM_H
#define CLVIEW_FORMULA_PROGRAM_H

#include "base/object.h"
#include "base/ops.h"
#include "formula/numeral.h"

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

typedef struct Instruction {
    Opcode opcode;
    uint32_t at; /* the byte of the text that its errors point to */
    uint32_t count;
    uint32_t first; /* the first instruction of its operands, or itself */
    bool written;   /* a subscript or an attribute that the statement assigns to */
    union {
        Numeral number;
        uint32_t symbol;
        struct {
            Op op;               /* DO_OPERATOR, DO_UPDATE */
            uint32_t begin, end; /* a statement's bytes in the text */
        };
    };
} Instruction;

/* A distinct name or string. The members after `name` are set by program_compile. */
typedef struct Symbol {
    const char *name;
    int64_t argument;                /* its place among the passed-in names, or -1 */
    int64_t output;                  /* its place among the names to hand back, or -1 */
    const struct Function *function; /* what a call of it means: this, */
    Op op;                           /* or this if it is not OP_COUNT, */
    clv_dtype dtype;                 /* or this type, as a name does too, if not CLV_RECORD */
} Symbol;

typedef struct Program {
    Object object;
    char *text;
    Instruction *code;
    size_t length, capacity;
    size_t depth, max_depth; /* of the stack */

    Symbol *symbols;
    size_t symbol_count;
    char *spellings; /* the symbols' names, one after another */
    size_t spellings_length;
    uint32_t *buckets; /* a hash table of symbol numbers plus one */
    size_t bucket_count;

    size_t argument_count, output_count;
} Program;

/* An empty program for `text`, with room for its symbols and for those of `extra_bytes` more. */
Program *program_new(const char *text, size_t extra_bytes);

/* Appends an instruction, and sets its `first`. */
clv_status program_emit(Program *program, Instruction instruction);

/* The number of the symbol with that spelling, which is added if it is new. */
clv_status program_intern(Program *program, const char *spelling, size_t length, uint32_t *symbol);

static inline const char *program_name(const Program *program, const Instruction *instruction) {
    return program->symbols[instruction->symbol].name;
}

/* The last instruction of the operand before the one that ends at `last`. */
static inline size_t program_previous_operand(const Program *program, size_t last) {
    return (size_t)program->code[last].first - 1;
}

#endif
