/* Finding the expressions that a write would make stale, before it is made. */
#ifndef CLVIEW_GRAPH_READERS_H
#define CLVIEW_GRAPH_READERS_H

#include "base/hash.h"
#include "graph/node.h"

/* Adds the address of each fresh node that may read elements of `written`, a stored node. */
clv_status readers_add(Numbering *readers, const Node *written);

#endif
