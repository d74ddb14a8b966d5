/* A matrix as a grey PNG: its least finite value is black, its greatest white, and NaN clear. */
#include "tool.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

/* libpng's own limit. */
enum { MAX_SIDE = 1000000 };

Exit picture_check(clv_array *a, const char *path) {
    clv_dtype dtype = clv_dtype_of(a);
    if (clv_rank(a) != 2)
        return fail(EXIT_FAILED, "%s: a picture needs a 2-d result, and this one is %d-d", path,
                    clv_rank(a));
    if (dtype == CLV_RECORD || dtype == CLV_C64 || dtype == CLV_C128)
        return fail(EXIT_FAILED, "%s: a picture needs real numbers; take %s", path,
                    dtype == CLV_RECORD ? "one field" : "abs(), .real or .imag");
    if (clv_size(a) == 0 || clv_dim(a, 0) > MAX_SIDE || clv_dim(a, 1) > MAX_SIDE)
        return fail(EXIT_FAILED, "%s: each side of a picture needs 1 to %d elements", path,
                    MAX_SIDE);
    return EXIT_OK;
}

/* Returns whether the pixels have an alpha byte, which they do only if there is a NaN. */
static bool shade(const double *values, size_t count, png_byte *pixels) {
    double low = INFINITY;
    double high = -INFINITY;
    bool alpha = false;
    for (size_t k = 0; k < count; k++) {
        alpha = alpha || isnan(values[k]);
        low = isfinite(values[k]) ? fmin(low, values[k]) : low;
        high = isfinite(values[k]) ? fmax(high, values[k]) : high;
    }
    for (size_t k = 0; k < count; k++) {
        double value = values[k];
        /* Halved, since the range of two finite numbers can overflow. */
        double level = !isfinite(value)     ? value > 0
                       : high / 2 > low / 2 ? (value / 2 - low / 2) / (high / 2 - low / 2)
                                            : 0.5;
        *pixels++ = (png_byte)lround(255 * level);
        if (alpha)
            *pixels++ = isnan(value) ? 0 : 255;
    }
    return alpha;
}

static Exit write_png(png_image *image, const png_byte *pixels, const char *path) {
    char *encoded = NULL;
    size_t bytes = 0;
    FILE *memory = open_memstream(&encoded, &bytes);
    bool done = memory && png_image_write_to_stdio(image, memory, 0, pixels, 0, NULL);
    done = memory && fclose(memory) == 0 && done;
    Exit code = EXIT_OK;
    if (!done)
        code =
            fail(EXIT_DEVICE, "%s: %s", path, *image->message ? image->message : "out of memory");
    else if (clv_save_bytes(encoded, bytes, path) != CLV_OK)
        code = fail_from_file();
    free(encoded);
    return code;
}

Exit picture_save(clv_array *a, const char *path) {
    size_t count = (size_t)clv_size(a);
    double *values = calloc(count, sizeof *values);
    png_byte *pixels = calloc(count, 2);
    Exit code = EXIT_OK;
    if (!values || !pixels) {
        code = fail(EXIT_DEVICE, "%s: out of memory", path);
    } else if (clv_read(a, CLV_F64, values, count * sizeof *values) != CLV_OK) {
        code = fail_from_library(path);
    } else {
        png_image image = {.version = PNG_IMAGE_VERSION,
                           .width = (png_uint_32)clv_dim(a, 1),
                           .height = (png_uint_32)clv_dim(a, 0),
                           .format =
                               shade(values, count, pixels) ? PNG_FORMAT_GA : PNG_FORMAT_GRAY};
        code = write_png(&image, pixels, path);
    }
    free(values);
    free(pixels);
    return code;
}
