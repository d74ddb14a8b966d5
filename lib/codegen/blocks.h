/* Assembling a kernel from the blocks of cl_kernels/loops.cl and lanes.cl.
 *
 * A block runs from its line `// @block NAME` to the next empty line. A line `// @NAME` in it is a
 * hole. What is chosen for NAME goes there, at that indentation; by default the block NAME does,
 * or nothing if there is none. What goes in may have holes of its own. */
#ifndef CLVIEW_CODEGEN_BLOCKS_H
#define CLVIEW_CODEGEN_BLOCKS_H

#include "base/text.h"

enum { MAX_CHOICES = 32 };

typedef struct Choice {
    const char *hole;
    Text text;
} Choice;

/* Starts as {0}. */
typedef struct Choices {
    int count;
    Choice items[MAX_CHOICES];
} Choices;

/* The text for a hole, to append whole lines to. */
Text *choices_text(Choices *choices, const char *hole);

/* Appends a block to what is chosen for a hole. */
void choices_block(Choices *choices, const char *hole, const char *block);

/* Appends the block with its holes filled. `choices` may be NULL. */
void blocks_write(Text *source, const char *block, int indent, const Choices *choices);

#endif
