/* The instructions that only calls of the user's functions need. */
#include "codegen/emit.h"

static void emit_words(Text *text, uint32_t first, int count) {
    for (int k = 0; k < count; k++)
        text_format(text, "%s(long)WIDE_WORD(%u)", k ? ", " : "{", first + 2 * (uint32_t)k);
    text_append(text, "}, ");
}

void emit_array(const Emitter *emitter, int k) {
    const Instruction *array = &emitter->code->instructions[k];
    int rank = array->op;
    text_format(emitter->text, ARRAY_TYPE_FORMAT " v%d = {%s + i%d, ", dtypes[array->dtype].tag,
                rank, k, buffer_pointer(array).text, array->address.base);
    emit_words(emitter->text, array->word, rank);
    emit_words(emitter->text, array->word + 2 * (uint32_t)rank, rank);
    text_format(emitter->text, "(global clview_index_fault *)b%d, 0, 0};\n",
                emitter->code->fault_buffer);
}

void emit_result(const Emitter *emitter, const Instruction *result) {
    static const char *const selectors[2][2] = {{""}, {".s0", ".s1"}};
    int parts = dtype_parts((clv_dtype)result->dtype);
    text_format(emitter->text, "(%s)(", value_type(emitter->code, result->dtype).text);
    for (int k = 0; k < emitter->code->lanes * parts; k++)
        text_format(emitter->text, "%sv%d.r%u[%d]%s", k ? ", " : "", result->operands[0],
                    result->word, k / parts, selectors[parts - 1][k % parts]);
    text_append(emitter->text, ")");
}
