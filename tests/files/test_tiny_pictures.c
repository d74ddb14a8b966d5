/* Pictures, read back with libpng, and exact items. */
#include "support/support.h"

#include <math.h>
#include <png.h>
#include <unistd.h>

static clv_array *row(clv_array *values) {
    return clv_expand_dims(values, 0);
}

/* The picture's bytes as an array of (rows, columns, channels). */
static clv_array *drawn(clv_array *a, const char *colour_map, double low, double high) {
    char path[] = "picture-XXXXXX";
    close(mkstemp(path));
    clv_status status = clv_save_picture(a, colour_map, low, high, path);
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t bytes[64];
    if (status == CLV_OK) {
        ck_assert(png_image_begin_read_from_file(&image, path));
        ck_assert(PNG_IMAGE_SIZE(image) <= sizeof bytes);
        ck_assert(png_image_finish_read(&image, NULL, bytes, 0, NULL));
    }
    unlink(path);
    int64_t channels = PNG_IMAGE_PIXEL_CHANNELS(image.format);
    return status
               ? NULL
               : clv_from_host(ctx, CLV_U8, CLV_DIMS(image.height, image.width, channels), bytes);
}

START_TEST(matrices_go_through_a_colour_map) {
    EXPECT(drawn(clv_transpose(COUNTING(CLV_I32, 2, 3)), NULL, NAN, NAN), CLV_U8, "(3, 2, 1)", 0,
           153, 51, 204, 102, 255);
    EXPECT(drawn(row(ARRAY(CLV_F32, NAN, 7, INFINITY)), "grey", NAN, NAN), CLV_U8, "(1, 3, 2)", 0,
           0, 128, 255, 255, 255);
    EXPECT(drawn(row(ARRAY(CLV_F32, -1, 1, 3, 9)), "#000000, #C80000,#c86400", 0, 4), CLV_U8,
           "(1, 4, 3)", 0, 0, 0, 100, 0, 0, 200, 50, 0, 200, 100, 0);
    EXPECT(drawn(row(ARRAY(CLV_F32, 0, 5)), "diverging", NAN, NAN), CLV_U8, "(1, 2, 3)", 255, 255,
           255, 160, 20, 32);
    EXPECT(drawn(row(ARRAY(CLV_F32, 1, 5)), NULL, 0, NAN), CLV_U8, "(1, 2, 1)", 51, 255);
}
END_TEST

START_TEST(channels_are_kept) {
    EXPECT(drawn(COUNTING(CLV_U8, 1, 2, 3), NULL, NAN, NAN), CLV_U8, "(1, 2, 3)", 0, 1, 2, 3, 4, 5);
    EXPECT(drawn(row(row(ARRAY(CLV_F32, 0.2, 2, -1, 0.4))), NULL, NAN, NAN), CLV_U8, "(1, 1, 4)",
           51, 255, 0, 102);
}
END_TEST

START_TEST(unfit_pictures_are_refused) {
    clv_array *a = COUNTING(CLV_F32, 2, 2);
    EXPECT_ERROR(drawn(COUNTING(CLV_F32, 2, 2, 2), NULL, NAN, NAN), CLV_ERR_SHAPE, "(2, 2, 2)");
    EXPECT_ERROR(drawn(clv_astype(a, CLV_C64), NULL, NAN, NAN), CLV_ERR_TYPE, "real numbers");
    EXPECT_ERROR(drawn(a, NULL, 1, 1), CLV_ERR_ARGUMENT, "rising");
    EXPECT_ERROR(clv_picture_check(clv_slice(a, 0, 0, 0, 1), NULL), CLV_ERR_SHAPE, "each side");
    EXPECT_ERROR(clv_picture_check(a, "jet"), CLV_ERR_NAME, "'jet'");
    EXPECT_ERROR(clv_picture_check(a, "#000000"), CLV_ERR_ARGUMENT, "2 to 256");
    EXPECT_ERROR(clv_picture_check(a, "#000000,#fff"), CLV_ERR_ARGUMENT, "'#fff'");
    EXPECT_ERROR(clv_save_picture(a, NULL, NAN, NAN, "absent/a.png"), CLV_ERR_FILE, "absent/a.png");
}
END_TEST

START_TEST(integer_items_are_exact) {
    const uint64_t values[] = {INT64_MAX, (uint64_t)INT64_MAX + 2};
    clv_array *large = clv_from_host(ctx, CLV_U64, CLV_DIMS(2), values);
    int64_t item = 0;
    EXPECT_OK(clv_item_int(clv_at(large, 0, 0), &item));
    ck_assert_int_eq(item, INT64_MAX);
    EXPECT_OK(clv_item_int(clv_astype(clv_at(large, 0, 1), CLV_I64), &item));
    ck_assert_int_eq(item, INT64_MIN + 1);
    EXPECT_OK(clv_item_int(clv_int(ctx, INT64_MAX - 1), &item));
    ck_assert_int_eq(item, INT64_MAX - 1);
    EXPECT_ERROR(clv_item_int(clv_at(large, 0, 1), &item), CLV_ERR_LIMIT, "9223372036854775809");
    EXPECT_ERROR(clv_item_int(large, &item), CLV_ERR_SHAPE, "(2,)");
    EXPECT_ERROR(clv_item_int(ARRAY(CLV_F32, 1), &item), CLV_ERR_TYPE, "float32");
}
END_TEST

DEVICE_TESTS(matrices_go_through_a_colour_map, channels_are_kept, unfit_pictures_are_refused,
             integer_items_are_exact)
