/* Checking a formula against the same work in plain C. */
#ifndef CLVIEW_TOOL_CHECKS_H
#define CLVIEW_TOOL_CHECKS_H

#include "problem.h"

/* The plain C has one of three forms. The first gives element k of the result. So does the second,
 * which is asked for each in order, and keeps what it likes in `carried`. The third writes the
 * whole result over zeros, and returns false if memory ran out. */
typedef double Element(const Problem *p, int k);
typedef double Running(const Problem *p, int k, double *carried);
typedef bool Fill(const Problem *p, double *result);

typedef struct Check {
    const char *name, *formula;
    int count;
    double tolerance; /* relative to the greater of 1 and the value */
    Element *element;
    Running *running;
    Fill *fill;
} Check;

/* `result` may be NULL, after a failure of the library. */
bool check_result(const Check *check, const Problem *p, clv_array *result, Note *note);

#endif
