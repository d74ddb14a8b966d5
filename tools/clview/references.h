/* The plain C for the formulas that several checks have. */
#ifndef CLVIEW_TOOL_REFERENCES_H
#define CLVIEW_TOOL_REFERENCES_H

#include "checks.h"

Element unchanged;      /* x */
Element reversed_triad; /* x + 2 * x[::-1] */
Element transposed;     /* X.T */
Element in_first_bin;   /* x[bins == 0] */
Element total;          /* sum(x) */
Element row_sum;        /* sum(X, axis=1) */
Element column_sum;     /* sum(X, axis=0) */
Running less_row_peak;  /* X - max(X, axis=1, keepdims=True) */
Running running_bins;   /* cumsum(z) */
Element sorted;         /* sort(x) */
Element vector_product; /* A @ B[:, 0] */
Fill matrix_product;    /* A @ B */
Fill bin_counts;        /* bincount(bins, minlength=11) */

/* A[row, :depth] @ B[:depth, column] */
double dot(int row, int column, int depth);

#endif
