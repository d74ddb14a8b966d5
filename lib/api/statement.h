/* Statements over whole values: allocating, assigning and copying arrays and records alike.
 *
 * Each function passes a failed value on. */
#ifndef CLVIEW_API_STATEMENT_H
#define CLVIEW_API_STATEMENT_H

#include "base/list.h"
#include "exec/exec.h"
#include "graph/pairing.h"

/* The assignments that pair_values finds, gathered to run as one. */
typedef struct Statement {
    Pairing pairing;
    LIST_OF(Assignment) pairs;
    Assignment first[4]; /* spares small statements an allocation */
} Statement;

void statement_start(Statement *statement, const Executor *executor, PairRule rule);

clv_status assign_value(Executor *executor, Value destination, Value source);

/* Assigns to a destination that was just allocated, and returns it. */
Value initialise(Executor *executor, Value destination, Value source);

/* Dense structs: with zero bytes, and with those at `data`. */
Value zeroed_structs(Executor *executor, const Layout *layout, const Shape *shape);
Value upload_structs(Executor *executor, const Layout *layout, const Shape *shape,
                     const void *data);

/* Dense, with the shape, types, names and kind of storage of `like`. Only structs are zeroed, for
 * the sake of their padding. */
Value allocate_like(Executor *executor, Value like);

Value copy_value(Executor *executor, Value value);

/* Adds the pairs of copy_value to a statement that will only be explained, so with no memory. */
clv_status pair_with_temporaries(Statement *statement, Value value);

/* Copies the fields of `records` into new structs, by name. Their padding is zero. */
Value copy_to_structs(Executor *executor, Value records, const Layout *layout);

#endif
