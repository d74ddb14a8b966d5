/* A graph as text, for those who work on the library. */
#ifndef CLVIEW_GRAPH_PRINT_H
#define CLVIEW_GRAPH_PRINT_H

#include "graph/walk.h"

#include <stdio.h>

/* Prints a line for each node, named by its place in the order: n0, n1 and so on. */
void graph_print(const Order *order, FILE *stream);

#endif
