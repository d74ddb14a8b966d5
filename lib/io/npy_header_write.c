/* Writes a header as NumPy would, in the oldest format version that can hold it. */
#include "io/npy_header.h"

#include "base/dtype.h"
#include "base/integer.h"
#include "io/literal.h"

#include <inttypes.h>

enum { DATA_ALIGNMENT = 64 };

static void append_padding(Text *text, int64_t bytes) {
    text_format(text, "('', '|V%" PRId64 "')", bytes);
}

static clv_status append_type(Text *text, const NpyType *type) {
    if (type->code.kind != CODE_NONE)
        return literal_append_string(text, type->code.text);
    if (type->dtype != CLV_RECORD) {
        char order = HOST_BYTE_ORDER;
        char letter = "biufc"[dtypes[type->dtype].kind];
        text_format(text, "'%c%c%" PRId64 "'", type->size == 1 ? '|' : order, letter, type->size);
        return CLV_OK;
    }
    int64_t end = 0;
    for (size_t k = 0; k < type->field_count; k++) {
        const NpyField *field = &type->fields[k];
        text_append(text, k == 0 ? "[" : ", ");
        if (field->offset > end) {
            append_padding(text, field->offset - end);
            text_append(text, ", ");
        }
        text_append(text, "(");
        TRY(literal_append_string(text, field->name));
        text_append(text, ", ");
        TRY(append_type(text, &field->type));
        if (field->shape.rank > 0)
            text_format(text, ", %s", shape_text(&field->shape).text);
        text_append(text, ")");
        end = int_max(end, field->offset + shape_count(&field->shape) * field->type.size);
    }
    if (type->size > end) {
        text_append(text, ", ");
        append_padding(text, type->size - end);
    }
    text_append(text, "]");
    return CLV_OK;
}

static int format_version(const Text *dict) {
    for (size_t k = 0; k < dict->length; k++)
        if ((unsigned char)dict->characters[k] >= 0x80)
            return 3;
    return dict->length + DATA_ALIGNMENT > UINT16_MAX ? 2 : 1;
}

clv_status npy_append_header(Text *text, const NpyHeader *header) {
    Text dict = {0};
    text_append(&dict, "{'descr': ");
    TRY(append_type(&dict, &header->type));
    text_format(&dict, ", 'fortran_order': False, 'shape': %s, }", shape_text(&header->shape).text);
    if (header->components)
        text_append(&dict, " " NPY_COMPONENTS_MARK);
    if (!text_string(&dict))
        return error_status();

    int version = format_version(&dict), length_bytes = version == 1 ? 2 : 4;
    int64_t prefix = NPY_MAGIC_BYTES + 2 + length_bytes;
    int64_t length = int_round_up(prefix + (int64_t)dict.length + 1, DATA_ALIGNMENT) - prefix;
    if (length > NPY_MAX_HEADER_BYTES)
        return error_set(CLV_ERR_LIMIT,
                         "its field names need a header of %" PRId64 " bytes; the limit is %d",
                         length, NPY_MAX_HEADER_BYTES);
    char numbers[6] = {(char)version};
    for (int k = 0; k < length_bytes; k++)
        numbers[2 + k] = (char)(length >> 8 * k);
    text_append(text, NPY_MAGIC);
    text_append_bytes(text, numbers, 2 + (size_t)length_bytes);
    text_format(text, "%-*s\n", (int)length - 1, dict.characters);
    return text_string(text) ? CLV_OK : error_status();
}
