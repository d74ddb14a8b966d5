/* Arrays as PNG pictures: a matrix through a colour map, or three or four channels as they are. */
#include "api/call.h"
#include "api/check.h"
#include "io/colours.h"
#include "io/replace.h"

#include <math.h>
#include <png.h>

/* libpng's own limit. */
enum { MAX_SIDE = 1000000 };

/* The values that stand for levels 0 and 1. */
typedef struct Range {
    double low, high;
} Range;

typedef struct Picture {
    const Shape *shape;
    const double *values;
    size_t count; /* of pixels */
    int channels; /* values in each pixel */
    ColourMap map;
    Range range;
    png_uint_32 format;
    png_byte *bytes;
} Picture;

static clv_status check_picture(clv_array *a, const char *colour_map, ColourMap *map) {
    clv_dtype dtype = clv_dtype_of(a);
    const Shape *shape = handle_shape(a);
    bool has_channels = shape->rank == 3 && (shape->dims[2] == 3 || shape->dims[2] == 4);
    if (shape->rank != 2 && !has_channels)
        return error_set(CLV_ERR_SHAPE,
                         "a picture needs a 2-d array, or a third axis of 3 or 4 channels, but the "
                         "shape is %s",
                         shape_text(shape).text);
    if (dtype == CLV_RECORD || dtypes[dtype].kind == KIND_COMPLEX)
        return error_set(CLV_ERR_TYPE, "a picture needs real numbers; take %s",
                         dtype == CLV_RECORD ? "one field" : "abs(), .real or .imag");
    if (shape_count(shape) == 0 || shape->dims[0] > MAX_SIDE || shape->dims[1] > MAX_SIDE)
        return error_set(CLV_ERR_SHAPE, "each side of a picture needs 1 to %d elements", MAX_SIDE);
    return colour_map_parse(colour_map, map);
}

static Range natural_range(const Picture *picture, clv_dtype dtype) {
    if (picture->channels > 1)
        return (Range){0, dtype_is_integer(dtype) ? 255 : 1};
    Range range = {INFINITY, -INFINITY};
    for (size_t k = 0; k < picture->count; k++)
        if (isfinite(picture->values[k]))
            range =
                (Range){fmin(range.low, picture->values[k]), fmax(range.high, picture->values[k])};
    double reach = fmax(-range.low, range.high);
    return picture->map.centred ? (Range){-reach, reach} : range;
}

static double level_of(double value, Range range) {
    if (!isfinite(value))
        return value > 0;
    /* Halved, since the distance between two finite numbers can overflow. */
    double width = range.high / 2 - range.low / 2;
    if (width > 0)
        return fmin(fmax((value / 2 - range.low / 2) / width, 0), 1);
    return value < range.low ? 0 : value > range.high ? 1 : 0.5;
}

static bool has_nan(const double *values, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (isnan(values[k]))
            return true;
    return false;
}

/* Sets the bytes and their format, which has no more channels than the picture needs. */
static void paint(Picture *picture) {
    size_t channels = (size_t)picture->channels;
    bool mapped = channels == 1, grey = mapped && picture->map.grey;
    bool alpha = channels == 4 || has_nan(picture->values, picture->count * channels);
    picture->format = (grey ? 0 : PNG_FORMAT_FLAG_COLOR) | (alpha ? PNG_FORMAT_FLAG_ALPHA : 0);
    png_byte *next = picture->bytes;
    for (size_t k = 0; k < picture->count; k++) {
        const double *pixel = picture->values + k * channels;
        for (int channel = 0; channel < (grey ? 1 : 3); channel++) {
            double level = level_of(pixel[mapped ? 0 : channel], picture->range);
            *next++ = mapped ? colour_map_at(&picture->map, level, channel)
                             : (png_byte)lround(255 * level);
        }
        double opacity = channels == 4 ? level_of(pixel[3], picture->range) : 1;
        if (alpha)
            *next++ = has_nan(pixel, channels) ? 0 : (png_byte)lround(255 * opacity);
    }
}

static clv_status write_png(FILE *stream, bool fresh, const void *contents) {
    (void)fresh;
    const Picture *picture = contents;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->shape->dims[1],
                       .height = (png_uint_32)picture->shape->dims[0],
                       .format = picture->format};
    if (png_image_write_to_stdio(&image, stream, 0, picture->bytes, 0, NULL))
        return CLV_OK;
    return ferror(stream) ? file_error() : error_set(CLV_ERR_MEMORY, "%s", image.message);
}

static clv_status save_picture(clv_array *a, const char *colour_map, Range given,
                               const char *path) {
    Picture picture = {.shape = handle_shape(a)};
    TRY(check_picture(a, colour_map, &picture.map));
    if (isinf(given.low) || isinf(given.high) || given.low >= given.high)
        return error_set(CLV_ERR_ARGUMENT, "the range %g to %g is not finite and rising", given.low,
                         given.high);
    size_t size = (size_t)shape_count(picture.shape);
    picture.channels = picture.shape->rank == 3 ? (int)picture.shape->dims[2] : 1;
    picture.count = size / (size_t)picture.channels;
    double *values = pool_array(size, sizeof *values);
    picture.bytes = values ? pool_array(picture.count, 4) : NULL;
    TRY(picture.bytes ? clv_read(a, CLV_F64, values, size * sizeof *values) : error_status());
    picture.values = values;
    Range natural = natural_range(&picture, clv_dtype_of(a));
    picture.range = (Range){isnan(given.low) ? natural.low : given.low,
                            isnan(given.high) ? natural.high : given.high};
    paint(&picture);
    return file_replace(path, write_png, &picture);
}

clv_status clv_save_picture(clv_array *a, const char *colour_map, double low, double high,
                            const char *png_path) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return error_status();
    TRY(check_pointer(png_path, "the path"));
    clv_status status = save_picture(a, colour_map, (Range){low, high}, png_path);
    return status ? error_set(status, "can't save '%s': %s", png_path, error_message()) : CLV_OK;
}

clv_status clv_picture_check(clv_array *a, const char *colour_map) {
    CALL(call);
    ColourMap map;
    return call_begin_on(&call, a) ? check_picture(a, colour_map, &map) : error_status();
}
