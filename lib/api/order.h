/* What the functions that are built on searching share. */
#ifndef CLVIEW_API_ORDER_H
#define CLVIEW_API_ORDER_H

#include "exec/exec.h"

/* searchsorted, in the type that NumPy compares the two in. Passes NULL on. */
Node *search_sorted(const Executor *executor, Node *sorted, Node *values, bool right);

#endif
