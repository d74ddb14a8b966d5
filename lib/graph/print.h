/* A graph as text, for those who work on the library. */
#ifndef CLVIEW_GRAPH_PRINT_H
#define CLVIEW_GRAPH_PRINT_H

#include "graph/walk.h"

#include <stdio.h>

/* A line for each node, which later ones call by its place in the order. */
void graph_print(const Order *order, FILE *stream);

#endif
