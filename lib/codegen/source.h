/* From the description of a kernel to its OpenCL C. */
#ifndef CLVIEW_CODEGEN_SOURCE_H
#define CLVIEW_CODEGEN_SOURCE_H

#include "plan/kernel.h"

/* In pool memory. It depends on nothing but the kernel's code and its user's functions. */
const char *kernel_source(const Blueprint *kernel);

/* The same as the function `run_step`, of its buffers and then of the arrays `words` and `varying`,
 * from which `word_macro` defines WORD. The kernel must use no local memory. */
const char *step_source(const Blueprint *kernel, const char *word_macro);

#endif
