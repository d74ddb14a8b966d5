/* What stands before a generated kernel: its types, macros and functions. */
#ifndef CLVIEW_CODEGEN_PRELUDE_H
#define CLVIEW_CODEGEN_PRELUDE_H

#include "codegen/emit.h"

/* `word_macro` defines WORD. If it is NULL, the words are the kernel's last argument. */
void emit_prelude(const Emitter *emitter, const char *word_macro);

/* The elements from one row of a staged tile to the next. Padding spreads a column over the banks
 * of local memory, or over the sets of a cache. */
static inline int stage_pitch(const KernelCode *code) {
    enum { BANKS = 32 };
    bool few_rows = code_is_for_gpu(code) && code->stage_rows < BANKS;
    return code->stage_columns + (few_rows ? BANKS / code->stage_rows : code->lanes);
}

#endif
