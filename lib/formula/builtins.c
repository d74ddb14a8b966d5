#include "formula/builtins.h"

#include "base/integer.h"

#include <string.h>

static const Function *const subjects[] = {
    creation_functions, view_functions,     reduction_functions, join_functions,
    value_functions,    product_functions,  segment_functions,   statistics_functions,
    order_functions,    calculus_functions, grid_functions,      special_functions,
    type_functions,     fourier_functions,  random_functions,    linalg_functions,
    gradient_functions};

const Function *builtin_at(size_t index) {
    for (size_t k = 0; k < COUNT_OF(subjects); k++)
        for (const Function *row = subjects[k]; row->name; row++)
            if (index-- == 0)
                return row;
    return NULL;
}

const Function *builtin_find(const char *name) {
    for (size_t k = 0; k < COUNT_OF(subjects); k++)
        for (const Function *row = subjects[k]; row->name; row++)
            if (row->name[0] == name[0] && strcmp(row->name, name) == 0)
                return row;
    return NULL;
}
