/* What stands before a generated kernel: its types, macros and functions. */
#ifndef CLVIEW_CODEGEN_PRELUDE_H
#define CLVIEW_CODEGEN_PRELUDE_H

#include "codegen/emit.h"

/* `word_macro` defines WORD. If it is NULL, the words are the kernel's last argument. */
void emit_prelude(const Emitter *emitter, const char *word_macro);

/* The elements from one row of a staged tile to the next. Padding spreads a column over the banks
 * of local memory, or over the sets of a cache. */
static inline int stage_pitch(const KernelCode *code) {
    return code->stage_columns + code->lanes;
}

#endif
