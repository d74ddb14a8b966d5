/* Numbers as NumPy prints them: the fewest digits that identify each, at most eight after the
 * point, and aligned with one another. The thread's locale must be "C". */
#ifndef CLVIEW_IO_NUMBERS_H
#define CLVIEW_IO_NUMBERS_H

#include <clview/types.h>

typedef struct NumberText {
    char text[80];
} NumberText;

typedef struct RealStyle {
    bool scientific, always_signed;
    int whole_width, fraction_width, exponent_width;
} RealStyle;

/* Elements on the host, and the one style that they share. */
typedef struct Numbers {
    clv_dtype dtype;
    const void *data;
    int integer_width;
    RealStyle real, imaginary;
} Numbers;

Numbers numbers_styled(clv_dtype dtype, const void *data, int64_t count);
NumberText numbers_text(const Numbers *numbers, int64_t index);

/* One element that stands alone, with all its digits: "0.0", "(1+2j)". */
NumberText number_text(clv_dtype dtype, const void *data);

#endif
