/* Arithmetic on sizes and strides. */
#ifndef CLVIEW_BASE_INTEGER_H
#define CLVIEW_BASE_INTEGER_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline int64_t int_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t int_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t int_abs(int64_t a) {
    return a < 0 ? -a : a;
}

/* For a >= 0 and b > 0. */
static inline int64_t int_divide_up(int64_t a, int64_t b) {
    return a / b + (a % b != 0);
}

static inline int64_t int_round_up(int64_t a, int64_t multiple) {
    return int_divide_up(a, multiple) * multiple;
}

/* In [0, b), for b > 0. */
static inline int64_t int_modulo(int64_t a, int64_t b) {
    return a % b + (a % b < 0 ? b : 0);
}

/* Not negative; 0 only if both are. */
static inline int64_t int_gcd(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return int_abs(a);
}

/* The least n with 2^n >= a. */
static inline int int_log2_up(int64_t a) {
    return a <= 1 ? 0 : 64 - __builtin_clzll((unsigned long long)(a - 1));
}

/* The greatest power of two that is at most `value`, within [low, high]. */
static inline int int_power_within(int64_t value, int low, int high) {
    int power = low;
    while (power < high && 2 * (int64_t)power <= value)
        power *= 2;
    return power;
}

#endif
