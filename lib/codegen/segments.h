/* The loop nest of a reduction over segments. Private to lib/codegen. */
#ifndef CLVIEW_CODEGEN_SEGMENTS_H
#define CLVIEW_CODEGEN_SEGMENTS_H

#include "codegen/emit.h"

/* What stands before the kernel. */
void define_segments(Text *text, const KernelCode *code);

/* Call it after the holes of the columns and of `write_total` have been filled. */
void fill_segments(Choices *choices, const KernelCode *code);

#endif
