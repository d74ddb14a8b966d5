/* NumPy's types that have no clv_dtype, known by their codes: "<M8[D]", "|S5", "<U3".
 *
 * A time is an int64 that remembers its unit. The others are opaque: bytes that can be moved and
 * saved, and not computed with. */
#ifndef CLVIEW_BASE_TYPECODE_H
#define CLVIEW_BASE_TYPECODE_H

#include <clview/types.h>

typedef enum CodeKind {
    CODE_NONE, /* a number, or a record */
    CODE_TIME, /* datetime64 or timedelta64 */
    CODE_TEXT,
    CODE_RAW,
    CODE_LONG_DOUBLE,
    CODE_OBJECTS, /* the bytes are a whole .npy file, which holds a pickle */
} CodeKind;

typedef struct TypeCode {
    CodeKind kind;
    int64_t size;  /* bytes */
    char text[24]; /* as NumPy writes it; a time is in the host's byte order */
} TypeCode;

#define NO_CODE ((TypeCode){CODE_NONE, 0, ""})

#define HOST_BYTE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

/* NO_CODE for the code of a number or of objects, and for anything malformed. */
TypeCode code_parse(const char *text);

TypeCode code_of_objects(int64_t size);

static inline bool code_is_opaque(const TypeCode *code) {
    return code->kind > CODE_TIME;
}

bool code_equal(const TypeCode *a, const TypeCode *b);

/* Whether both are text of one kind, Unicode or bytes, and one byte order. Lengths may differ. */
bool code_is_same_text(const TypeCode *a, const TypeCode *b);

typedef struct CodeText {
    char text[64];
} CodeText;

/* For a message: "text strings ('<U3')". */
CodeText code_text(const TypeCode *code);

/* CLV_ERR_TYPE for an opaque code, with a message that starts "it holds". */
clv_status code_check_computable(const TypeCode *code);

#endif
