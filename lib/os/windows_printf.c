/* os_format for Windows, whose printf lacks numbered arguments. Each conversion is printed alone.
 */
#include "os/os.h"

#include <string.h>

enum { MAX_NUMBERED = 9 };

/* Such as "%2$5d", whose index is 1 and whose plain form is "%5d". */
typedef struct PrintfConversion {
    int index;
    bool is_real;
    char plain[16];
} PrintfConversion;

/* Every argument takes 64 bits, so that an int or a pointer can be passed on as an integer. */
typedef union PrintfArgument {
    int64_t integer;
    double real;
} PrintfArgument;
_Static_assert(sizeof(void *) == sizeof(PrintfArgument), "only 64-bit Windows is supported");

/* Returns the length of the numbered conversion at `at`, or 0 if none starts there. */
static size_t parse_conversion(const char *at, PrintfConversion *out) {
    if (at[0] != '%' || at[1] < '1' || at[1] > '9' || at[2] != '$')
        return 0;
    size_t modifiers = strspn(at + 3, "+- #.0123456789hljzt");
    *out =
        (PrintfConversion){.index = at[1] - '1', .is_real = strchr("aefgAEFG", at[3 + modifiers])};
    snprintf(out->plain, sizeof out->plain, "%%%.*s", (int)modifiers + 1, at + 3);
    return modifiers + 4;
}

/* Fetches the numbered arguments, and returns how many there are. */
static int fetch_numbered(const char *format, va_list arguments, PrintfArgument *values) {
    bool is_real[MAX_NUMBERED] = {false};
    int count = 0;
    for (const char *at = format; (at = strchr(at, '%')); at += at[1] == '%' ? 2 : 1) {
        PrintfConversion conversion;
        if (parse_conversion(at, &conversion) == 0)
            continue;
        is_real[conversion.index] = conversion.is_real;
        count = conversion.index < count ? count : conversion.index + 1;
    }
    for (int k = 0; k < count; k++)
        values[k] = is_real[k] ? (PrintfArgument){.real = va_arg(arguments, double)}
                               : (PrintfArgument){.integer = va_arg(arguments, int64_t)};
    return count;
}

int os_format(char *out, size_t bytes, const char *format, va_list arguments) {
    PrintfArgument values[MAX_NUMBERED];
    if (fetch_numbered(format, arguments, values) == 0)
        return vsnprintf(out, bytes, format, arguments);
    size_t length = 0;
    for (const char *at = format; *at;) {
        char *end = length < bytes ? out + length : NULL;
        size_t room = end ? bytes - length : 0;
        PrintfConversion next;
        size_t taken = parse_conversion(at, &next);
        if (taken == 0) {
            int text = *at == '%' ? 1 : (int)strcspn(at, "%");
            length += (size_t)snprintf(end, room, "%.*s", text, at);
            taken = (size_t)text + (at[0] == '%' && at[1] == '%');
        } else if (next.is_real) {
            length += (size_t)snprintf(end, room, next.plain, values[next.index].real);
        } else {
            length += (size_t)snprintf(end, room, next.plain, values[next.index].integer);
        }
        at += taken;
    }
    return (int)length;
}
