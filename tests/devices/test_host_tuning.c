/* Tunings: how they are given, kept and read back. */
#include "api/context.h"
#include "device/state.h"
#include "pose/pose.h"
#include "support/support.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

static char folder[32];

static clv_context *open_cached(clv_options options) {
    options.cache_folder = folder;
    options.cache_bytes = options.cache_bytes ? options.cache_bytes : 1 << 20;
    clv_context *context = clv_open_with(&options);
    ck_assert_msg(context, "%s", clv_last_error());
    return context;
}

static void expect_tuning(clv_options options, int group, int tile, ProductPath products) {
    clv_context *context = open_cached(options);
    Capabilities found = *device_capabilities(context->device);
    clv_close(context);
    ck_assert_int_eq(found.group_size, group);
    ck_assert_int_eq(found.tile_percent, tile);
    ck_assert_int_eq(found.products, products);
}

static void expect_defaults(clv_options options) {
    expect_tuning(options, 256, 0, PRODUCTS_AUTO);
}

static void save(const char *tuning) {
    clv_context *context = open_cached((clv_options){.tuning = tuning});
    EXPECT_OK(clv_save_tuning(context));
    clv_close(context);
}

static void start(void) {
    snprintf(folder, sizeof folder, "/tmp/clview-tuning-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    pose_as(pose_card("rx6800xt"));
}

/* The folder's one file. */
static const char *saved_file(void) {
    static char path[128];
    glob_t found;
    snprintf(path, sizeof path, "%s/*", folder);
    ck_assert(glob(path, 0, NULL, &found) == 0 && found.gl_pathc == 1);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static void finish(void) {
    pose_as(NULL);
    ck_assert(unlink(saved_file()) == 0 && rmdir(folder) == 0);
}

START_TEST(a_kept_tuning_gives_way_to_what_is_asked_for) {
    start();
    expect_defaults((clv_options){0});
    save(" products=generated tile=200  group=64");
    expect_tuning((clv_options){0}, 64, 200, PRODUCTS_GENERATED);
    expect_tuning((clv_options){.products = "auto"}, 64, 200, PRODUCTS_AUTO);
    expect_defaults((clv_options){.tuning = "off"});
    expect_defaults((clv_options){.cache_bytes = CLV_CACHE_OFF});
    setenv("CLVIEW_PRODUCTS", "clblast", 1);
    expect_tuning((clv_options){0}, 64, 200, PRODUCTS_CLBLAST);
    unsetenv("CLVIEW_PRODUCTS");
    setenv("CLVIEW_TUNING", "tile=50", 1);
    expect_tuning((clv_options){0}, 256, 50, PRODUCTS_AUTO);
    expect_tuning((clv_options){.tuning = "group=128"}, 128, 0, PRODUCTS_AUTO);
    unsetenv("CLVIEW_TUNING");
    save("off");
    expect_defaults((clv_options){0});
    finish();
}
END_TEST

START_TEST(a_kept_tuning_is_for_one_card_and_schedule) {
    start();
    save("tile=400");
    expect_defaults((clv_options){.schedule = "cpu"});
    Pose sibling = *pose_card("rx6800xt");
    sibling.board = "AMD Radeon RX 6900 XT";
    pose_as(&sibling);
    expect_defaults((clv_options){0});
    Pose updated = *pose_card("rx6800xt");
    updated.driver = "next year's";
    pose_as(&updated);
    expect_defaults((clv_options){0});
    finish();
}
END_TEST

START_TEST(a_damaged_or_unknown_tuning_is_ignored) {
    start();
    save("tile=400");
    FILE *file = fopen(saved_file(), "r+b");
    ck_assert(file && fseek(file, -4, SEEK_END) == 0 && fputc('2', file) && fclose(file) == 0);
    expect_defaults((clv_options){0});

    /* As a later version might write it, with the right checksum. */
    Digest digest;
    const char *name = strrchr(saved_file(), '/') + 1;
    char high[17] = "";
    memcpy(high, name, 16);
    digest.high64 = strtoull(high, NULL, 16);
    digest.low64 = strtoull(name + 16, NULL, 16);
    clv_context *context = open_cached((clv_options){0});
    ck_assert(binaries_save_bytes(&context->device->binaries, digest, "tile=50", 8));
    expect_tuning((clv_options){0}, 256, 50, PRODUCTS_AUTO);
    ck_assert(binaries_save_bytes(&context->device->binaries, digest, "tile=50 group=3", 16));
    expect_defaults((clv_options){0});
    ck_assert(binaries_save_bytes(&context->device->binaries, digest, "tile=50", 7));
    expect_defaults((clv_options){0});
    clv_close(context);
    finish();
}
END_TEST

static size_t groups_with(const char *tuning) {
    clv_context *context = clv_open_with(&(clv_options){.tuning = tuning, .schedule = "gpu"});
    clv_array *x = clv_empty(context, CLV_F32, CLV_DIMS(1 << 24));
    pose_clear_log();
    EXPECT_OK(clv_run(context, "x += 1", CLV_ARGS(x)));
    clv_close(context);
    size_t count = 0;
    const PoseCommand *launch = pose_log(&count);
    ck_assert(count > 0 && launch->kind == POSE_LAUNCH);
    return launch->groups;
}

START_TEST(tiles_change_the_launch) {
    pose_as(pose_card("rx6800xt"));
    pose_skip_launches(true);
    size_t usual = groups_with("off");
    ck_assert_uint_eq(groups_with("tile=50"), 2 * usual);
    ck_assert_uint_eq(groups_with("tile=400"), usual / 4);
    pose_skip_launches(false);
    pose_as(NULL);
}
END_TEST

START_TEST(wrong_tunings_are_refused) {
    EXPECT_ERROR(clv_open_with(&(clv_options){.tuning = "group=100"}), CLV_ERR_ARGUMENT,
                 "the option tuning must be off, or");
    setenv("CLVIEW_TUNING", "fast", 1);
    EXPECT_ERROR(clv_open(NULL), CLV_ERR_ARGUMENT, "CLVIEW_TUNING");
    unsetenv("CLVIEW_TUNING");
    clv_context *off = clv_open_with(&(clv_options){.cache_bytes = CLV_CACHE_OFF});
    clv_context *barred =
        clv_open_with(&(clv_options){.cache_folder = "/dev/null/cache", .cache_bytes = 1 << 20});
    EXPECT_ERROR(clv_save_tuning(off), CLV_ERR_FILE, "cache is off");
    EXPECT_ERROR(clv_save_tuning(barred), CLV_ERR_FILE, "/dev/null/cache");
    clv_close(off);
    clv_close(barred);
}
END_TEST

HOST_TESTS(a_kept_tuning_gives_way_to_what_is_asked_for, a_kept_tuning_is_for_one_card_and_schedule,
           a_damaged_or_unknown_tuning_is_ignored, tiles_change_the_launch,
           wrong_tunings_are_refused)
