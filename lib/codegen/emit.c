#include "codegen/emit.h"

Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase swizzle(int lanes, int first, int step) {
    Phrase result = {".s"};
    for (int k = 0; k < lanes; k++)
        result.text[2 + k] = "0123456789abcdef"[(first + k * step) & (lanes - 1)];
    return result;
}

int next_output(const KernelCode *code, int from) {
    while (from < code->count && code->instructions[from].kind != OUTPUT)
        from++;
    return from;
}
