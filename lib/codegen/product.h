/* The kernel of a matrix product. Private to lib/codegen. */
#ifndef CLVIEW_CODEGEN_PRODUCT_H
#define CLVIEW_CODEGEN_PRODUCT_H

#include "codegen/emit.h"

/* Its types, sizes and functions, which stand before the kernel. */
void define_product(Text *text, const KernelCode *code);

void fill_product(Choices *choices, const Blueprint *kernel);

#endif
