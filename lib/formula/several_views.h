/* The functions that give a list or a tuple of views. */
#ifndef CLVIEW_FORMULA_SEVERAL_VIEWS_H
#define CLVIEW_FORMULA_SEVERAL_VIEWS_H

#include "formula/machine.h"

typedef enum SeveralViews {
    VIEWS_SPLIT,
    VIEWS_ARRAY_SPLIT,
    VIEWS_HSPLIT,
    VIEWS_VSPLIT,
    VIEWS_UNSTACK,
    VIEWS_BROADCAST,
} SeveralViews;

Datum several_views_call(const Machine *machine, SeveralViews kind, size_t count,
                         const Datum *arguments);

#endif
