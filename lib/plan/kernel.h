/* The description of one generated kernel: what lib/plan makes and lib/codegen reads.
 *
 * Every kernel walks three linear coordinates. `column` is the innermost loop axis, `depth` runs
 * over the other reduced axes, and `row` over all the rest. That space is cut into tiles, and a
 * group works through one tile at a time. The body is a list of instructions in SSA form. It takes
 * several neighbouring columns at once, one in each lane of its vectors.
 *
 * A reduction keeps running totals. Some need several numbers, such as a value and its position,
 * and each of those is a stream.
 *
 * A kernel that stores may also have folds: reductions over the columns, whose totals its outputs
 * or other folds use. It then makes passes along each row: as many as the longest chain of folds,
 * and a last one for the outputs.
 *
 * KernelCode holds all that the source depends on, and its bytes are the program's cache key.
 * Sizes, strides, offsets and scalars are not in it: they are `words`, passed at each launch. */
#ifndef CLVIEW_PLAN_KERNEL_H
#define CLVIEW_PLAN_KERNEL_H

#include "base/capabilities.h"
#include "base/function.h"
#include "base/reduction.h"
#include "base/storage.h"
#include "base/varying.h"

enum {
    MAX_INSTRUCTIONS = 1 << 15,
    MAX_WORDS = 1 << 15,
    MAX_BUFFERS = 120,
    MAX_FUNCTIONS = 1 << 11,
    MAX_PATCHES = 1 << 12,
    MAX_OUTPUTS = 64,
    MAX_FOLDS = 15,
    MOST_GROUPS = 1 << 16, /* in a launch; with more tiles than this, each group takes several */
    /* The most that the private and local arrays of a kernel hold. */
    MAX_ACCUMULATOR_VECTORS = 320,
    MAX_FOLDED_VECTORS = 1024,
    LONGEST_RUN = 256, /* of additions to one accumulator, which bounds the error of a sum */
    LOCAL_BIN_BYTES = 16384,
    FAULT_WORDS = 3, /* of 64 bits, in the record of a bad index */
};

/* The loop that an instruction belongs in: the outermost one in which it is constant. */
typedef enum Level { LEVEL_KERNEL, LEVEL_ROW, LEVEL_DEPTH, LEVEL_COLUMN } Level;

typedef enum InstructionKind {
    /* Indices are vectors at LEVEL_COLUMN, and scalars outside it. Instruction 0 is INDEX_ZERO. */
    INDEX_ZERO,
    INDEX_WORD,       /* from `word` */
    INDEX_COORDINATE, /* of its level */
    INDEX_ADD,
    INDEX_SUBTRACT,
    INDEX_MULTIPLY,
    INDEX_DIVIDE, /* operand 0 by a multiplier and a shift */
    INDEX_MODULO, /* operand 0 into the extent operand 1 */
    INDEX_CLAMP,
    INDEX_LOAD,
    /* Values are always vectors. */
    VALUE_WORD,
    VALUE_LOAD,
    VALUE_INDEX,   /* the offset in `address`, as a number */
    VALUE_PRODUCT, /* an element of the kernel's matrix product */
    VALUE_APPLY,   /* `op`; for OP_USER, `word` is the function's id */
    VALUE_RESULT,  /* result number `word` of the call in operand 0, which `has_results` */
    /* No vector, but a struct for an array of rank `op` that starts at `address`. Its lengths and
     * then its strides are 64-bit words, from `word`. */
    VALUE_ARRAY,
    /* Operand 0 reduced over the columns by the Reduction `op`, from the identity operand 1. It
     * goes to all lanes, and to `address`. */
    VALUE_FOLD,
    /* Operand 0 goes to `address`, where the bool operand 1 holds if there is one. In a reduction
     * it is stream `word` of the Reduction `op`, and operand 1 is the identity. In a sum, of
     * either kind, an operand 2 multiplies the term. Among elements that may repeat, `op` is the
     * Reduction that merges it with what is there. */
    OUTPUT,
} InstructionKind;

/* How the offset moves from one column to the next. */
typedef enum Pattern {
    PATTERN_NOWHERE, /* an output that is not stored */
    PATTERN_SAME,
    PATTERN_UNIT,
    PATTERN_REVERSE,
    PATTERN_SPACED,  /* by `stride`, and the elements between may be read */
    PATTERN_WOVEN,   /* by `stride`; that many outputs, its strands, fill each other's gaps */
    PATTERN_STRIDED, /* by `step` */
    PATTERN_STAGED,  /* by `step`, and by 1 from row to row: read through a transposed tile */
    PATTERN_RUNS,    /* `base` is a vector, mostly of consecutive offsets */
    PATTERN_INDEXED, /* `base` is a vector; it counts from the offset `step`, if that is not 0 */
} Pattern;

typedef struct Address {
    uint8_t buffer;
    uint8_t pattern;
    bool packed;   /* misaligned, so offsets count bytes and not elements */
    bool streamed; /* an output that the kernel does not read, so it may bypass the cache */
    uint8_t stride;
    uint8_t strand;      /* which of the woven outputs this is */
    uint16_t base, step; /* index instructions */
    uint16_t ahead;      /* the index instruction of the distance to prefetch at, or 0 for none */
} Address;

typedef struct Instruction {
    uint8_t kind, level, dtype, op;
    uint32_t word;
    Address address;
    uint16_t operands[MAX_OPERANDS];
    uint16_t skips;   /* bit p is set if pass p has no need of it */
    bool kept;        /* later passes take the value that the first one computed */
    bool aligned;     /* GPU: each whole vector at `address` starts at a multiple of its size */
    uint8_t stage;    /* the passes that must end before its value is known */
    bool has_results; /* a call whose value is a struct of several */
    uint8_t unused[2];
} Instruction;

_Static_assert(sizeof(Instruction) == 28 + 2 * MAX_OPERANDS, "padding would enter the cache key");

/* The two passes of a reduction that runs down its depth: before that loop, and inside it. */
enum { PART_STEADY, PART_CHANGING };

/* The passes of a matrix product, each a body of its own: see product.c. The first two outputs are
 * its operands, and go nowhere else. */
enum { PHASE_LEFT, PHASE_RIGHT, PHASE_RESULT, PHASE_COUNT };

/* What a kernel does with its outputs. */
typedef enum Action {
    ACTION_STORE,
    ACTION_REDUCE,
    /* Adding to elements that may repeat: */
    ACTION_ADD_PRIVATE, /* each group to its own copy of dense bins */
    ACTION_ADD_OWNED,   /* each group sees all the work, and adds what falls in its own range */
    ACTION_ADD_ATOMIC,
    ACTION_ADD_LOCAL, /* to dense bins in local memory, and those atomically to the destination */
} Action;

/* Index-sized words that say how the work is cut up, in this order from `tiling_word`. */
typedef enum TilingField {
    TILING_TILES,
    TILING_COLUMNS,
    TILING_TILE_COLUMNS,
    TILING_COLUMN_TILES,
    TILING_ROWS,
    TILING_TILE_ROWS,
    TILING_SHIFT,      /* GPU: log2 of the items that lie side by side along the columns */
    TILING_STREAM,     /* whether streamed outputs bypass the cache */
    TILING_ROW_PERIOD, /* staged kernels: tiles don't cross multiples of this many rows */
    TILING_DEPTH,
    TILING_TILE_DEPTH,
    TILING_DEPTH_TILES,
    TILING_SPAN,  /* offsets in one partial result, copy of the bins or owned range; tiles in one
                     matrix */
    TILING_FIRST, /* where the first owned range starts */
    TILING_COUNT
} TilingField;

/* Which kernel of a reduction over segments it is. A piece is one of the equal parts that the axis
 * is cut into, so that the work of a long segment can be shared. */
typedef enum SegmentStage {
    SEGMENTS_NONE,
    SEGMENTS_ALONE,       /* reduces each segment from its terms */
    SEGMENTS_PIECES,      /* reduces each piece that lies within a segment, and marks which did */
    SEGMENTS_FROM_PIECES, /* reduces each segment from its marked pieces and its other terms */
} SegmentStage;

/* The first buffers of such a kernel. SEGMENTS_ALONE has only the bounds. */
enum { BUFFER_OF_BOUNDS, BUFFER_OF_PIECES, BUFFER_OF_MARKS };

/* Its index-sized words, in this order from `segment_word`. */
typedef enum SegmentField {
    SEGMENT_PARTS, /* the results along the axis: segments, or pieces */
    SEGMENT_BOUNDS,
    SEGMENT_FIRST_BOUND, /* within its buffer */
    SEGMENT_LENGTH,      /* of the axis */
    SEGMENT_LEAST,       /* the fewest terms of a segment: 0 or 1 */
    SEGMENT_PIECE_BITS,  /* log2 of the terms in a piece */
    SEGMENT_RUN,         /* the most terms that are added plainly: a power of two, within a piece */
    SEGMENT_ROW_SLOTS,   /* the totals that one piece has for one row, and for all */
    SEGMENT_SLOTS,
    SEGMENT_FIELD_COUNT
} SegmentField;

/* CPU: the most vectors of columns in a tile, where the segments run down the depth. */
enum { SEGMENT_VECTORS = 64 };

/* It has no padding that is left unset, since its bytes are a key. */
typedef struct KernelCode {
    uint8_t generated; /* 0, where the keys of hand-written kernels have a letter */
    uint8_t schedule, action;
    uint8_t lanes;
    uint8_t buffer_count, fold_passes;
    bool deep; /* nothing is reduced, but the axis next to the columns loops as the depth */
    bool wide; /* 64-bit indices */
    bool reduces_columns; /* else a reduction keeps the column axis */
    bool runs_down;       /* CPU: such a reduction has the depth as its innermost loop */
    bool peeled;          /* a short first vector aligns the rest of the first output's */
    bool costly;          /* one body serves whole vectors and the tail: two would compile slowly */
    bool compensated;     /* as in Work */
    bool words_in_buffer; /* they don't fit in the arguments, and follow as one more buffer */
    bool reports_faults;  /* it has a VALUE_ARRAY, and notes a bad index in its `fault_buffer` */
    uint8_t fault_buffer;
    bool is_product;
    uint8_t segments;   /* a SegmentStage */
    bool wide_bounds;   /* those of the segments are int64 */
    bool transposed[2]; /* the columns of that operand's body run down its matrices */
    uint8_t product_rows, product_lanes; /* CPU: the sums in registers are two vectors wide */
    uint16_t stage_rows, stage_columns;  /* of the tiles of staged operands, or 0 */
    uint16_t group_size;
    uint16_t word_count, tiling_word, segment_word;
    uint16_t count;
    Instruction instructions[];
} KernelCode;

/* All that a kernel's source is written from. */
typedef struct Blueprint {
    const KernelCode *code;
    int function_count;
    const UserFunction *const *functions;
} Blueprint;

typedef struct Kernel {
    KernelCode *code;
    int function_count;
    const UserFunction *functions[MAX_FUNCTIONS]; /* that OP_USER instructions name by their ids */
    Storage *buffers[MAX_BUFFERS];
    uint32_t words[MAX_WORDS];
    int patch_count;
    Patch patches[MAX_PATCHES];
    int64_t tiling[TILING_COUNT];
    int64_t groups;
    int64_t parts; /* a reduction writes this many partial results, one after the other */
} Kernel;

static inline size_t kernel_key_bytes(const KernelCode *code) {
    return offsetof(KernelCode, instructions) + code->count * sizeof(Instruction);
}

static inline bool instruction_is_index(const Instruction *instruction) {
    return instruction->kind < VALUE_WORD;
}

static inline int instruction_first_pass(const Instruction *instruction) {
    return __builtin_ctz(~(unsigned)instruction->skips);
}

/* Whether it is one stream of a running total: see reduction_streams. */
static inline bool instruction_is_total(const KernelCode *code, const Instruction *instruction) {
    return instruction->kind == VALUE_FOLD ||
           (instruction->kind == OUTPUT && code->action == ACTION_REDUCE);
}

/* Whether it leaves a minimum or a maximum in elements that may repeat. */
static inline bool instruction_keeps_extreme(const KernelCode *code,
                                             const Instruction *instruction) {
    return code->action > ACTION_REDUCE && instruction->kind == OUTPUT &&
           instruction->op != REDUCE_SUM;
}

static inline int kernel_stream_count(const KernelCode *code) {
    int count = 0;
    for (int k = 0; k < code->count; k++)
        count += instruction_is_total(code, &code->instructions[k]);
    return count;
}

static inline bool kernel_has_totals(const KernelCode *code) {
    return code->action == ACTION_REDUCE || code->fold_passes;
}

/* CPU: how many vectors of columns a reduction across them has room for. */
static inline int kernel_accumulators(const KernelCode *code) {
    int streams = kernel_stream_count(code);
    return MAX_ACCUMULATOR_VECTORS / (streams > 2 ? streams / 2 : 1);
}

static inline bool instruction_uses_memory(const Instruction *instruction) {
    return instruction->kind == INDEX_LOAD || instruction->kind == VALUE_LOAD ||
           instruction->kind == VALUE_FOLD ||
           (instruction->kind == OUTPUT && instruction->address.pattern != PATTERN_NOWHERE);
}

#endif
