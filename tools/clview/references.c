#include "references.h"

#include <math.h>

double unchanged(const Problem *p, int k) {
    return x_at(p, k);
}

double reversed_triad(const Problem *p, int k) {
    return x_at(p, k) + 2 * x_at(p, p->length - 1 - k);
}

double transposed(const Problem *p, int k) {
    return x_at(p, k % p->rows * p->columns + k / p->rows);
}

double in_first_bin(const Problem *p, int k) {
    return x_at(p, k * BINS);
}

static double sum_of(const Problem *p, int first, int count, int stride) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += x_at(p, first + i * stride);
    return sum;
}

double total(const Problem *p, int k) {
    return sum_of(p, k, p->length, 1);
}

double row_sum(const Problem *p, int k) {
    return sum_of(p, k * p->columns, p->columns, 1);
}

double column_sum(const Problem *p, int k) {
    return sum_of(p, k, p->rows, p->columns);
}

double sorted(const Problem *p, int k) {
    (void)p;
    return (float)k / 8;
}

double dot(int row, int column, int depth) {
    int sum = 0;
    for (int i = 0; i < depth; i++)
        sum += a_at(row, i) * b_at(i, column);
    return sum;
}

double vector_product(const Problem *p, int k) {
    return dot(k, 0, p->depth);
}

double less_row_peak(const Problem *p, int k, double *peak) {
    if (k % p->columns == 0) {
        *peak = 0;
        for (int column = 0; column < p->columns; column++)
            *peak = fmax(*peak, x_at(p, k + column));
    }
    return (float)(x_at(p, k) - *peak);
}

double running_bins(const Problem *p, int k, double *sum) {
    (void)p;
    return *sum += bin_at(k);
}

bool matrix_product(const Problem *p, double *result) {
    for (int row = 0; row < p->side; row++)
        for (int column = 0; column < p->side; column++)
            result[row * p->side + column] =
                row < A_PERIOD && column < B_PERIOD
                    ? dot(row, column, p->depth)
                    : result[row % A_PERIOD * p->side + column % B_PERIOD];
    return true;
}

bool bin_counts(const Problem *p, double *result) {
    for (int k = 0; k < p->length; k++)
        result[bin_at(k)]++;
    return true;
}
