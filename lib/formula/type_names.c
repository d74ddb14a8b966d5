#include "formula/type_names.h"

#include "base/integer.h"
#include "base/typecode.h"

#include <string.h>

clv_dtype dtype_named(const char *name) {
    static const struct {
        const char *name;
        clv_dtype dtype;
    } aliases[] = {{"int", CLV_I64},    {"float", CLV_F64},  {"complex", CLV_C128},
                   {"bool_", CLV_BOOL}, {"int_", CLV_I64},   {"intp", CLV_I64},
                   {"half", CLV_F16},   {"single", CLV_F32}, {"double", CLV_F64}};
    for (size_t k = 0; k < COUNT_OF(aliases); k++)
        if (strcmp(name, aliases[k].name) == 0)
            return aliases[k].dtype;
    return dtype_by_name(name);
}

clv_dtype dtype_spelt(const char *string) {
    /* In the order of clv_dtype. */
    static const char letters[] = "?bhilBHILefdFD";
    static const char *const codes[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", "c8", "c16"};
    const char *code = string + (*string == HOST_BYTE_ORDER || *string == '=' || *string == '|');
    for (size_t k = 0; k < COUNT_OF(codes); k++)
        if (strcmp(code, codes[k]) == 0 || (code[0] == letters[k] && !code[1]))
            return (clv_dtype)k;
    return dtype_named(string);
}
