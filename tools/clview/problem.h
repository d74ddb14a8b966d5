/* The inputs of the self-test and the benchmark.
 *
 * Each element follows from its position, so plain C needs no copy to check a result against. */
#ifndef CLVIEW_TOOL_PROBLEM_H
#define CLVIEW_TOOL_PROBLEM_H

#include <clview/clview.h>

enum { BINS = 11, CELL_TERMS = 64 };

/* The sizes of the inputs. */
typedef struct Problem {
    int rows, columns, length; /* of X, and of the vectors */
    int side, depth;           /* A has `side` rows and `depth` columns, and B the reverse */
    int64_t step;              /* between neighbours in `places` */
} Problem;

Problem problem_of(int rows, int columns, int side, int depth);

/* The input `places` is a permutation that scatters neighbours widely. */
static inline int place_at(const Problem *p, int k) {
    return (int)(k * p->step % p->length);
}

/* The same order in eighths, so that short sums are exact. X is x as a matrix. */
static inline double x_at(const Problem *p, int k) {
    return (float)place_at(p, k) / 8;
}

/* The input `bins`, and as floats `z`. */
static inline int bin_at(int k) {
    return (k % BINS) * (k % BINS) % BINS;
}

/* The input `cells` has each of its values CELL_TERMS times. */
static inline int cell_at(const Problem *p, int k) {
    return place_at(p, k) / CELL_TERMS;
}

/* Small whole numbers, so that products are exact. A's rows repeat after 7, and B's columns after
 * 5, which no tile's side is a multiple of. */
enum { A_PERIOD = 7, B_PERIOD = 5 };

static inline int a_at(int row, int column) {
    return (row + 2 * column) % A_PERIOD + column % 3;
}

static inline int b_at(int row, int column) {
    return (3 * row + column) % B_PERIOD - row % 2;
}

/* Why something failed; empty if it did not. */
typedef struct Note {
    char text[1024];
} Note;

/* Each returns false. The second takes the library's last error. */
bool note_failure(Note *note, const char *text);
bool note_library(Note *note);

enum { INPUT_COUNT = 8 };

/* The inputs on one device. It starts with its first two members set. */
typedef struct Inputs {
    clv_context *ctx;
    const Problem *problem;
    clv_array *arrays[INPUT_COUNT]; /* each is NULL until a formula names it */
} Inputs;

/* A formula with the inputs that it names. */
typedef struct Binding {
    clv_context *ctx;
    const char *formula;
    char names[64];
    size_t count;
    clv_array *arrays[INPUT_COUNT];
} Binding;

/* Uploads the inputs that are missing. They belong to the innermost scope. */
bool inputs_bind(Inputs *inputs, const char *formula, Binding *binding, Note *note);

static inline clv_array *binding_evaluate(const Binding *binding) {
    return clv_formula(binding->ctx, binding->formula, binding->names, binding->count,
                       binding->arrays);
}

#endif
