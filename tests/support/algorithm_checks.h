/* Runs a hand-written algorithm on seeded data, and compares the result with plain C. */
#ifndef CLVIEW_TESTS_ALGORITHM_CHECKS_H
#define CLVIEW_TESTS_ALGORITHM_CHECKS_H

#include "command/routine.h"
#include "exec/indices.h"

/* The test context's executor, planning as for a device with other numbers; 0 keeps the real one.
 * Few units and small groups bring out the paths of long arrays on short ones. */
Executor *executor_like(int compute_units, int group_size);
Executor *executor_with_local_bytes(int compute_units, int group_size, int64_t local_bytes);

void check_scan(Executor *executor, clv_dtype dtype, Reduction reduction, Lines lines);
void check_argsort(Executor *executor, clv_dtype dtype, Lines lines);
void check_sort(Executor *executor, clv_dtype dtype, Lines lines);
void check_placement(Executor *executor, clv_dtype dtype, Lines lines);
void check_search(Executor *executor, clv_dtype dtype, int64_t length, int64_t count);

/* Captures `count` distinct values below `length` in random order, and again with one repeat. */
void check_distinctness(Executor *executor, int64_t count, int64_t length);
void check_count_of_repeats(Executor *executor, int64_t count, int64_t extent);

/* A mask in which about one element of `period` is true. */
void check_mask(Executor *executor, int64_t count, int64_t period);

void check_last_occurrences(Executor *executor, int64_t count, int64_t extent);

void expect_table(Executor *executor, const Table *table, int64_t count, const int64_t *values);

#endif
