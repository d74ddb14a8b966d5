#include "base/varying.h"

#include <string.h>

Counter *counter_new(int64_t trip_count) {
    Counter *counter = object_new(sizeof *counter, NULL);
    if (counter)
        counter->trip_count = trip_count;
    return counter;
}

Scalar varying_at(const Varying *varying, int64_t trip, const Scalar *row) {
    if (varying->column == CYCLE)
        return (Scalar){.integer = (varying->first + trip) % varying->step};
    Scalar value = varying->column == NO_COLUMN ? (Scalar){.integer = 0} : row[varying->column];
    value.integer = (int64_t)((uint64_t)value.integer + (uint64_t)varying->first +
                              (uint64_t)varying->step * (uint64_t)trip);
    return value;
}

static int copy_words(uint32_t *words, const void *bytes, size_t count) {
    memcpy(words, bytes, count);
    return (int)(count / sizeof *words);
}

int scalar_to_words(clv_dtype dtype, Scalar value, uint32_t *words) {
    size_t parts = (size_t)dtype_parts(dtype);
    if (dtypes[dtype].kind < KIND_FLOAT)
        return dtypes[dtype].size == 8 ? copy_words(words, &value.integer, 8)
                                       : copy_words(words, &(uint32_t){(uint32_t)value.integer}, 4);
    if (dtype_needs_fp64(dtype))
        return copy_words(words, (double[]){value.real, value.imag}, parts * sizeof(double));
    return copy_words(words, (float[]){(float)value.real, (float)value.imag},
                      parts * sizeof(float));
}
