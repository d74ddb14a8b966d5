/* Gives meaning to a header's literals. The file is untrusted: every size is checked for overflow
 * here, so that the loader can multiply them freely. */
#include "io/npy_header.h"

#include "base/dtype.h"
#include "base/integer.h"
#include "base/object.h"
#include "io/literal.h"

#include <stdlib.h>
#include <string.h>

static clv_status parse_type(const Literal *description, NpyType *type);

static clv_status damaged(const char *problem) {
    return error_set(CLV_ERR_FORMAT, "the header is damaged: %s", problem);
}

static size_t text_offset(const uint8_t *file) {
    return file[NPY_MAGIC_BYTES] == 1 ? 10 : 12;
}

clv_status npy_header_length(const void *bytes, size_t size, size_t *length) {
    const uint8_t *file = bytes;
    if (size == 0)
        return error_set(CLV_ERR_FORMAT, "the file is empty");
    if (memcmp(file, NPY_MAGIC, size < NPY_MAGIC_BYTES ? size : NPY_MAGIC_BYTES) != 0)
        return error_set(CLV_ERR_FORMAT,
                         "it is not a .npy file: it does not start with \\x93NUMPY");
    if (size < NPY_PREFIX_BYTES)
        return error_set(CLV_ERR_FORMAT, "the file is truncated inside its header");
    int major = file[NPY_MAGIC_BYTES], minor = file[NPY_MAGIC_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0)
        return error_set(CLV_ERR_FORMAT,
                         "it has format version %d.%d; clview reads 1.0, 2.0 and 3.0", major,
                         minor);
    size_t text_bytes = 0;
    for (size_t at = text_offset(file); at-- > NPY_MAGIC_BYTES + 2;)
        text_bytes = text_bytes << 8 | file[at];
    if (text_bytes > NPY_MAX_HEADER_BYTES)
        return error_set(CLV_ERR_LIMIT, "its header has %zu bytes; the limit is %d", text_bytes,
                         NPY_MAX_HEADER_BYTES);
    *length = text_offset(file) + text_bytes;
    return *length < NPY_PREFIX_BYTES ? damaged("it is empty") : CLV_OK;
}

/* Appends the axes of a tuple, or the one axis of an integer. */
static clv_status append_axes(const Literal *axes, Shape *shape) {
    bool tuple = axes->kind == LITERAL_TUPLE;
    for (size_t k = 0; k < (tuple ? axes->count : 1); k++) {
        const Literal *length = tuple ? &axes->items[k] : axes;
        if (length->kind != LITERAL_INTEGER || length->integer < 0)
            return damaged("a shape is not a tuple of lengths");
        if (shape->rank == CLV_MAX_RANK)
            return error_set(CLV_ERR_LIMIT, "it has more than %d axes", CLV_MAX_RANK);
        shape->dims[shape->rank++] = length->integer;
    }
    return shape_check(shape);
}

/* *total += count * size */
static clv_status add_bytes(int64_t *total, int64_t count, int64_t size) {
    int64_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > MAX_ELEMENTS - *total)
        return error_set(CLV_ERR_LIMIT, "its header describes more than 2^57 bytes");
    *total += bytes;
    return CLV_OK;
}

static const char *skip_byte_order(const char *code) {
    return code + (*code != '\0' && strchr("<>|=", *code));
}

/* The size in a code such as "f4" or "M8[ns]", or -1. */
static int64_t size_in_code(const char *code) {
    if (code[0] == '\0' || code[1] < '0' || code[1] > '9')
        return -1;
    char *rest = NULL;
    int64_t size = strtoll(code + 1, &rest, 10);
    return *rest == '\0' || (*rest == '[' && strchr("Mm", code[0])) ? size : -1;
}

static clv_dtype find_dtype(const char *code) {
    static const char letters[] = "biufcMm";
    static const TypeKind kinds[] = {KIND_BOOL,    KIND_SIGNED, KIND_UNSIGNED, KIND_FLOAT,
                                     KIND_COMPLEX, KIND_SIGNED, KIND_SIGNED};
    /* NumPy writes none of these spellings, but reads them, and other writers use them. */
    static const struct {
        const char *code;
        clv_dtype dtype;
    } aliases[] = {{"?", CLV_BOOL}, {"b", CLV_I8},  {"h", CLV_I16}, {"i", CLV_I32}, {"q", CLV_I64},
                   {"B", CLV_U8},   {"H", CLV_U16}, {"I", CLV_U32}, {"Q", CLV_U64}, {"e", CLV_F16},
                   {"f", CLV_F32},  {"d", CLV_F64}, {"F", CLV_C64}, {"D", CLV_C128}};
    for (size_t k = 0; k < COUNT_OF(aliases); k++)
        if (strcmp(code, aliases[k].code) == 0)
            return aliases[k].dtype;
    int64_t size = size_in_code(code);
    const char *letter = strchr(letters, code[0]);
    if (size < 0 || size > 16 || !letter)
        return dtype_by_name(code);
    return dtype_find(kinds[letter - letters], (int)size);
}

static clv_status parse_element_type(const char *text, NpyType *type) {
    const char *letters = skip_byte_order(text);
    TypeCode code = letters[0] == 'O' ? code_of_objects(0) : code_parse(text);
    if (code_is_opaque(&code)) {
        *type = (NpyType){.code = code, .dtype = CLV_U8, .size = code.size};
        return CLV_OK;
    }
    clv_dtype dtype = find_dtype(letters);
    if (dtype == DTYPE_NONE)
        return error_set(CLV_ERR_FORMAT,
                         "it holds an unknown type ('%.40s'), which clview can't load", text);
    bool swapped = (*text == '<' || *text == '>') && *text != HOST_BYTE_ORDER;
    *type = (NpyType){.code = code, .dtype = dtype, .swapped = swapped, .size = dtypes[dtype].size};
    return CLV_OK;
}

static bool is_pair(const Literal *literal) {
    return literal->kind == LITERAL_TUPLE && literal->count == 2;
}

/* An entry is (name, type) or (name, type, shape). The name may be (title, name), and the type may
 * be (type, shape). Padding, which is unnamed raw bytes, leaves the field's name NULL. */
static clv_status parse_field(const Literal *entry, NpyField *field) {
    if ((entry->kind != LITERAL_TUPLE && entry->kind != LITERAL_LIST) || entry->count < 2 ||
        entry->count > 3)
        return damaged("a field is not (name, type) or (name, type, shape)");
    const Literal *name = is_pair(&entry->items[0]) ? &entry->items[0].items[1] : &entry->items[0];
    if (name->kind != LITERAL_STRING)
        return damaged("a field's name is not a string");

    *field = (NpyField){0};
    if (entry->count == 3)
        TRY(append_axes(&entry->items[2], &field->shape));
    const Literal *type = &entry->items[1];
    for (; is_pair(type); type = &type->items[0])
        TRY(append_axes(&type->items[1], &field->shape));

    const char *code = type->kind == LITERAL_STRING ? skip_byte_order(type->string) : "";
    if (name->string[0] == '\0' && code[0] == 'V' && size_in_code(code) >= 0) {
        field->type.size = size_in_code(code);
        return CLV_OK;
    }
    field->name = name->string;
    if (parse_type(type, &field->type) != CLV_OK)
        return error_set(error_status(), "field '%.80s': %s", field->name, error_message());
    return CLV_OK;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static clv_status check_names_differ(const NpyType *type) {
    const char **names = pool_array(type->field_count, sizeof *names);
    if (!names)
        return error_status();
    for (size_t k = 0; k < type->field_count; k++)
        names[k] = type->fields[k].name;
    qsort(names, type->field_count, sizeof *names, compare_names);
    for (size_t k = 1; k < type->field_count; k++)
        if (strcmp(names[k - 1], names[k]) == 0)
            return error_set(CLV_ERR_FORMAT, "it has two fields named '%.80s'", names[k]);
    return CLV_OK;
}

static clv_status parse_type(const Literal *description, NpyType *type) {
    if (description->kind == LITERAL_STRING)
        return parse_element_type(description->string, type);
    if (description->kind != LITERAL_LIST)
        return damaged("a type is neither a string nor a list of fields");
    *type =
        (NpyType){.dtype = CLV_RECORD, .fields = pool_array(description->count, sizeof(NpyField))};
    if (!type->fields)
        return error_status();
    for (size_t k = 0; k < description->count; k++) {
        NpyField *field = &type->fields[type->field_count];
        TRY(parse_field(&description->items[k], field));
        field->offset = type->size;
        TRY(add_bytes(&type->size, shape_count(&field->shape), field->type.size));
        type->field_count += field->name != NULL;
    }
    if (type->field_count == 0)
        return error_set(CLV_ERR_FORMAT, "it holds records with no fields");
    return check_names_differ(type);
}

static bool holds_objects(const NpyType *type) {
    for (size_t k = 0; k < type->field_count; k++)
        if (holds_objects(&type->fields[k].type))
            return true;
    return type->code.kind == CODE_OBJECTS;
}

static const Literal *find_entry(const Literal *dict, const char *key) {
    for (size_t k = 0; dict->kind == LITERAL_DICT && k < dict->count; k += 2)
        if (dict->items[k].kind == LITERAL_STRING && strcmp(dict->items[k].string, key) == 0)
            return &dict->items[k + 1];
    return NULL;
}

clv_status npy_parse_header(const void *bytes, size_t size, NpyHeader *header) {
    const uint8_t *file = bytes;
    size_t length = 0, comment = 0;
    TRY(npy_header_length(file, size, &length));
    if (size < length)
        return error_set(CLV_ERR_FORMAT, "the file is truncated inside its header");
    const char *text = (const char *)file + text_offset(file);
    size_t text_bytes = length - text_offset(file), mark_bytes = strlen(NPY_COMPONENTS_MARK);
    Literal dict;
    TRY(literal_parse(text, text_bytes, file[NPY_MAGIC_BYTES] == 3, &dict, &comment));

    const Literal *type = find_entry(&dict, "descr"), *shape = find_entry(&dict, "shape");
    const Literal *order = find_entry(&dict, "fortran_order");
    if (!type || !shape || !order || dict.count != 6)
        return damaged("its keys must be 'descr', 'fortran_order' and 'shape'");
    if (order->kind != LITERAL_BOOL)
        return damaged("'fortran_order' is neither True nor False");
    *header = (NpyHeader){
        .fortran_order = order->integer,
        .components = text_bytes - comment >= mark_bytes &&
                      memcmp(text + comment, NPY_COMPONENTS_MARK, mark_bytes) == 0,
    };
    TRY(append_axes(shape, &header->shape));
    TRY(parse_type(type, &header->type));
    header->pickled = holds_objects(&header->type);
    return add_bytes(&header->data_bytes, shape_count(&header->shape), header->type.size);
}
