#include "problem.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum Input { IN_X, IN_MATRIX, IN_Z, IN_BINS, IN_PLACES, IN_CELLS, IN_A, IN_B } Input;

static const char *const input_names[INPUT_COUNT] = {"x",      "X",     "z", "bins",
                                                     "places", "cells", "A", "B"};

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

Problem problem_of(int rows, int columns, int side, int depth) {
    Problem p = {rows, columns, rows * columns, side, depth, 0};
    /* Steps of the golden ratio stay furthest apart. */
    for (p.step = (int64_t)(0.618034 * p.length); common_divisor(p.step, p.length) != 1;)
        p.step++;
    return p;
}

bool note_failure(Note *note, const char *text) {
    snprintf(note->text, sizeof note->text, "%s", text);
    return false;
}

bool note_library(Note *note) {
    return note_failure(note, clv_last_error());
}

static double element(const Problem *p, Input input, int k) {
    switch (input) {
    case IN_Z:
    case IN_BINS:
        return bin_at(k);
    case IN_PLACES:
        return place_at(p, k);
    case IN_CELLS:
        return cell_at(p, k);
    case IN_A:
        return a_at(k / p->depth, k % p->depth);
    case IN_B:
        return b_at(k / p->side, k % p->side);
    default:
        return x_at(p, k);
    }
}

/* Converted on the host, so that no kernel under test has a part in making it. */
static bool upload(Inputs *inputs, Input input, Note *note) {
    const Problem *p = inputs->problem;
    bool matrix = input == IN_A || input == IN_B;
    bool integers = input == IN_BINS || input == IN_PLACES || input == IN_CELLS;
    int count = matrix ? p->side * p->depth : p->length;
    union {
        float real;
        int32_t integer;
    } *values = malloc((size_t)count * sizeof *values);
    if (!values)
        return note_failure(note, "out of host memory");
    for (int k = 0; k < count; k++)
        if (integers)
            values[k].integer = (int32_t)element(p, input, k);
        else
            values[k].real = (float)element(p, input, k);
    int64_t height = input == IN_A ? p->side : p->depth;
    const int64_t dims[] = {matrix ? height : count, count / height};
    inputs->arrays[input] =
        clv_from_host(inputs->ctx, integers ? CLV_I32 : CLV_F32, matrix ? 2 : 1, dims, values);
    free(values);
    return inputs->arrays[input] || note_library(note);
}

static bool provide(Inputs *inputs, Input input, Note *note) {
    if (inputs->arrays[input])
        return true;
    if (input != IN_MATRIX)
        return upload(inputs, input, note);
    if (!provide(inputs, IN_X, note))
        return false;
    inputs->arrays[input] = clv_reshape(inputs->arrays[IN_X], CLV_DIMS(inputs->problem->rows, -1));
    return inputs->arrays[input] || note_library(note);
}

static bool mentions(const char *formula, const char *name) {
    for (const char *at = formula; (at = strstr(at, name)); at++)
        if ((at == formula || !isalpha((unsigned char)at[-1])) &&
            !isalpha((unsigned char)at[strlen(name)]))
            return true;
    return false;
}

bool inputs_bind(Inputs *inputs, const char *formula, Binding *binding, Note *note) {
    *binding = (Binding){.ctx = inputs->ctx, .formula = formula};
    for (Input input = IN_X; input <= IN_B; input++) {
        if (!mentions(formula, input_names[input]))
            continue;
        if (!provide(inputs, input, note))
            return false;
        size_t length = strlen(binding->names);
        snprintf(binding->names + length, sizeof binding->names - length, "%s%s", length ? "," : "",
                 input_names[input]);
        binding->arrays[binding->count++] = inputs->arrays[input];
    }
    return true;
}
