/* A reading is a node as one kernel sees it, through all the views between the two. A stencil's
 * kernel has several readings of one node, each at another shift.
 *
 * lib/group and lib/plan both follow a graph with these functions, so a kernel holds what grouping
 * expected. */
#ifndef CLVIEW_GRAPH_READING_H
#define CLVIEW_GRAPH_READING_H

#include "graph/node.h"

/* The most inputs of a NODE_CHOICE, and the most slices that a kernel unrolls. */
enum { MAX_CHOICES = 32 };

typedef struct Reading {
    Node *node;
    const Map *at; /* the node's position for each of the kernel's coordinates; NULL: the same */
} Reading;

/* Equal readings have equal maps, since a map that moves nothing is left out. */
Reading reading_of(Node *node, const Map *at);

/* `map`, which has the node's shape, as seen from the kernel's coordinates. */
const Map *reading_through(Reading reading, const Map *map);

/* The readings of a fused node's inputs. */
typedef struct Readings {
    int count;
    Reading items[MAX_CHOICES];
    /* For a choice that depends on the position: its result is the number of an item. */
    const Map *selector;
} Readings;

clv_status reading_inputs(Reading reading, Readings *inputs);

/* Adds to `key` all that tells this reading from others. */
clv_status reading_add_to_key(Reading reading, Key *key);

#endif
