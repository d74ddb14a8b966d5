/* libFuzzer's entry to the parser of .npy headers. Needs no device. */
#include "base/dtype.h"
#include "base/object.h"
#include "io/npy_header.h"

#include <stdlib.h>

/* Loading trusts that fields are in order, apart, and inside their struct. */
static bool is_sound(const NpyType *type) {
    if (code_is_opaque(&type->code))
        return type->size == type->code.size && type->field_count == 0;
    if (type->dtype != CLV_RECORD)
        return type->size == dtypes[type->dtype].size;
    int64_t end = 0;
    for (size_t k = 0; k < type->field_count; k++) {
        const NpyField *field = &type->fields[k];
        if (field->offset < end || !is_sound(&field->type))
            return false;
        end = field->offset + shape_count(&field->shape) * field->type.size;
    }
    return type->field_count > 0 && end <= type->size;
}

/* What is loaded can be saved, and loaded again. Only the header's length may stand in the way. */
static bool survives_saving(const NpyHeader *header) {
    Text text = {0};
    NpyHeader again;
    clv_status status = npy_append_header(&text, header);
    if (status != CLV_OK)
        return status == CLV_ERR_LIMIT;
    return npy_parse_header(text.characters, text.length, &again) == CLV_OK &&
           again.data_bytes == header->data_bytes && shape_equal(&again.shape, &header->shape) &&
           again.type.field_count == header->type.field_count;
}

static void check_header(const void *bytes, size_t size) {
    NpyHeader header;
    error_clear();
    bool right = npy_parse_header(bytes, size, &header) == CLV_OK
                     ? is_sound(&header.type) && survives_saving(&header)
                     : error_message()[0] != '\0';
    if (!right)
        abort();
}

/* The input is tried as a file, and then as a header's text behind a prefix of the right length,
 * which mutation alone seldom keeps. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PoolMark mark = pool_mark();
    check_header(data, size);
    for (char version = 2; version <= 3; version++) {
        const char prefix[] = {version, 0, (char)size, (char)(size >> 8U), (char)(size >> 16U), 0};
        Text file = {0};
        text_append(&file, NPY_MAGIC);
        text_append_bytes(&file, prefix, sizeof prefix);
        text_append_bytes(&file, (const char *)data, size);
        if (!file.failed)
            check_header(file.characters, file.length);
    }
    pool_drain(mark);
    return 0;
}
