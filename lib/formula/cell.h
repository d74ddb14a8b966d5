/* Cells: the identity of a computed array.
 *
 * In NumPy `t = x + 1` is an array, which other names and views can share. Here it starts as an
 * expression, and is stored only if it must be. Everything that shares it shares its cell and the
 * cell's one handle, so storing it changes them all. A view of it has a cell that remembers how to
 * take the same view again.
 *
 * A cell is held while a name that will be read again reaches it. */
#ifndef CLVIEW_FORMULA_CELL_H
#define CLVIEW_FORMULA_CELL_H

#include "graph/record.h"

#include <clview/clview.h>

/* How a view was taken from its base: by an attribute, by a function, or if both are NULL, by a
 * subscript. */
typedef struct ViewRecipe {
    const char *attribute;
    const struct Function *function;
    struct Sequence *operands; /* with None for the base, which is item `place` */
    size_t place;
} ViewRecipe;

typedef struct Cell {
    Object object;
    clv_array *array;
    bool scalar;    /* NumPy would give a scalar, so `+=` rebinds the name */
    bool read_only; /* it was passed in */

    /* A pick is a view of stored elements that NumPy would have copied, such as `x[i]` or
     * `x[mask]`. In strict mode it has a cell too, with these retained loads of its elements. They
     * go stale when the elements are written, which is how a later read is caught. */
    Leaves picked;

    struct Cell *base; /* what it is a view of, until that is stored; retained */
    ViewRecipe recipe; /* its operands are retained */
    struct Cell *views, *previous_view, *next_view;

    size_t holders;  /* how many held sequences and held views refer to it */
    uint64_t serial; /* grows in the order that cells were first held */
    bool listed;     /* it is in the `lazy` list of the Holdings */
    struct Cell *prev, *next;
} Cell;

/* The held cells of a running text. */
typedef struct Holdings {
    Cell *lazy; /* those that are neither stored nor views of another */
    uint64_t last_serial;
    size_t pick_count;
} Holdings;

/* Each cell gets a handle of its own for `array`. */
Cell *cell_new(clv_array *array);
Cell *cell_new_pick(clv_array *array);
Cell *cell_new_view(clv_array *array, Cell *base, ViewRecipe recipe);

/* Add and remove a holder. A view that is held holds its base. */
void cell_hold(Cell *cell, Holdings *holdings);
void cell_unhold(Cell *cell, Holdings *holdings);

/* Gives a cell another value with the same elements. It is then a view of no other cell. */
void cell_replace(Cell *cell, Value value, Holdings *holdings);

/* The cell at the end of the chain of bases. */
Cell *cell_root(Cell *cell);

#endif
