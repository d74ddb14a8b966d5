#include "codegen/emit.h"

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    os_format(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase swizzle(clv_dtype dtype, int lanes, int first, int step) {
    Phrase result = {".s"};
    int parts = dtype_parts(dtype);
    for (int k = 0; k < lanes * parts; k++) {
        int lane = (first + k / parts * step) & (lanes - 1);
        result.text[2 + k] = "0123456789abcdef"[lane * parts + k % parts];
    }
    return result;
}

Phrase first_lane(const KernelCode *code, clv_dtype dtype) {
    return code->lanes > 1 ? swizzle(dtype, 1, 0, 0) : (Phrase){""};
}

Phrase to_all_lanes(const KernelCode *code, clv_dtype dtype) {
    bool repeats = code->lanes > 1 && dtypes[dtype].kind == KIND_COMPLEX;
    return repeats ? swizzle(dtype, code->lanes, 0, 0) : (Phrase){""};
}

int next_output(const KernelCode *code, int from) {
    while (from < code->count && code->instructions[from].kind != OUTPUT)
        from++;
    return from;
}
