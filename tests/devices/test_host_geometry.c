/* The launches of large statements, on a device that poses as a GPU of 132 units. Most are logged
 * and not made: other tests check what they compute. */
#include "base/integer.h"
#include "pose/pose.h"
#include "support/support.h"

#include <string.h>

enum { LENGTH = 1 << 24, WARP = 32, ITEMS_PER_UNIT = 256 };

static const Pose *card;
static clv_context *gpu;
static clv_array *x, *y, *h, *u, *i;

static void open_card(int64_t deterministic) {
    pose_as(card = pose_card("h100"));
    gpu = clv_open_with(&(clv_options){.schedule = "auto", .deterministic = deterministic});
    ck_assert_msg(gpu, "%s", clv_last_error());
    x = clv_empty(gpu, CLV_F32, CLV_DIMS(LENGTH));
    y = clv_empty(gpu, CLV_F32, CLV_DIMS(LENGTH));
    h = clv_empty(gpu, CLV_F16, CLV_DIMS(LENGTH));
    u = clv_empty(gpu, CLV_U32, CLV_DIMS(LENGTH));
    i = u;
}

static void close_card(void) {
    pose_skip_launches(false);
    clv_close(gpu);
    pose_as(NULL);
}

/* Indices that are new to the library, in no order and below `bound`. */
static void make_indices(int64_t bound) {
    enum { COUNT = 1 << 20 };
    static int32_t values[COUNT];
    uint64_t state = 1;
    for (size_t k = 0; k < COUNT; k++)
        values[k] = (int32_t)test_random(&state, bound);
    i = clv_from_host(gpu, CLV_I32, CLV_DIMS(COUNT), values);
    EXPECT_OK(clv_sync(gpu));
}

static const char *describe_log(void) {
    static char text[2048];
    size_t count = 0, used = 0;
    const PoseCommand *log = pose_log(&count);
    for (size_t k = 0; k < count && used < sizeof text - 64; k++)
        if (log[k].kind == POSE_LAUNCH || log[k].kind == POSE_READ)
            used += (size_t)snprintf(text + used, sizeof text - used,
                                     log[k].kind == POSE_READ ? " read" : " %zux%zu", log[k].groups,
                                     log[k].group_size);
    text[used] = '\0';
    return text;
}

static bool fills_device(const PoseCommand *launch) {
    return launch->groups >= card->units &&
           launch->groups * launch->group_size >= (size_t)ITEMS_PER_UNIT * card->units;
}

/* `small` is how many launches may leave the device idle: those that merge partial results. */
static void expect_geometry(const char *text, size_t launches, size_t small, size_t reads) {
    pose_clear_log();
    EXPECT_OK(clv_run(gpu, text, CLV_ARGS(x, y, h, u, i)));
    size_t count = 0, filling = 0, narrow = 0, made = pose_count(POSE_LAUNCH, NULL);
    const PoseCommand *log = pose_log(&count);
    for (const PoseCommand *launch = log; launch < log + count; launch++) {
        filling += launch->kind == POSE_LAUNCH && fills_device(launch);
        narrow += launch->kind == POSE_LAUNCH && launch->group_size < WARP;
    }
    bool right = made <= launches && filling > 0 && made - filling <= small && narrow == 0 &&
                 pose_count(POSE_READ, NULL) <= reads;
    ck_assert_msg(right, "%s:%s", text, describe_log());
}

static void expect_launches(const char *text, size_t launches, size_t small) {
    pose_skip_launches(true);
    expect_geometry(text, launches, small, 0);
    pose_skip_launches(false);
}

/* In the only launch of the last statement. */
static size_t elements_for_each_item(void) {
    size_t count = 0;
    const PoseCommand *launch = pose_log(&count);
    while (launch->kind != POSE_LAUNCH)
        launch++;
    return LENGTH / (launch->groups * launch->group_size);
}

START_TEST(masks_and_gathers) {
    open_card(0);
    expect_launches("y[x > 0.5] = 0", 1, 0);
    make_indices(LENGTH);
    expect_geometry("y[:len(i)] = x[i]", 2, 0, 1);
    expect_launches("y[:len(i)] = x[i]", 1, 0);
    close_card();
}
END_TEST

START_TEST(scans) {
    open_card(0);
    expect_launches("y[:] = cumsum(x)", 3, 1);
    expect_launches("y[:] = cumprod(x)", 4, 1);
    expect_launches("y.reshape(4, -1)[:] = cumsum(x.reshape(4, -1), axis=1)", 3, 1);
    expect_launches("y.reshape(-1, 16)[:] = cumsum(x.reshape(-1, 16), axis=1)", 1, 0);
    expect_launches("y.reshape(-1, 4)[:] = cumsum(x.reshape(-1, 4), axis=0)", 3, 1);
    expect_launches("y.reshape(-1, 4)[:] = cumprod(x.reshape(-1, 4), axis=0)", 4, 1);
    expect_launches("y.reshape(4096, -1)[:] = cumsum(x.reshape(4096, -1), axis=0)", 3, 1);
    close_card();
}
END_TEST

START_TEST(few_long_rows_and_many_short_ones) {
    open_card(0);
    expect_launches("y[0], y[1] = min(x), max(x)", 3, 2);
    expect_launches("y[:4] = sum(x.reshape(4, -1), axis=1)", 3, 2);
    expect_launches("y[:4] = sum(x[:2**20].reshape(4, -1), axis=1)", 3, 2);
    expect_launches("y[:4] = sum(x[:2**20].reshape(-1, 4), axis=0)", 3, 2);
    expect_launches("y[:4096] = sum(x.reshape(-1, 4096), axis=0)", 2, 1);
    expect_launches("y.reshape(4, -1)[:] = softmax(x.reshape(4, -1), axis=1)", 5, 2);
    expect_launches("y.reshape(-1, 256)[:] = softmax(x.reshape(-1, 256), axis=1)", 1, 0);
    expect_launches("y[:16384] = sum(x.reshape(16384, -1), axis=1)", 1, 0);
    ck_assert_uint_ge(elements_for_each_item(), 32);
    close_card();
}
END_TEST

START_TEST(products) {
    open_card(0);
    expect_launches("X = x.reshape(-1, 8); y[:64].reshape(8, 8)[:] = X.T @ X", 3, 2);
    expect_launches("X = x.reshape(-1, 32); y[:1024].reshape(32, 32)[:] = X.T @ X", 3, 2);
    expect_launches("y[:4] = x.reshape(4, -1) @ x[:2**22]", 3, 2);
    expect_launches("A = x.reshape(-1, 8, 8); y.reshape(A.shape)[1:] = A[1:] @ A[:-1, ::-1]", 1, 0);
    expect_launches("A = x.reshape(-1, 32, 32)[:257]\n"
                    "y.reshape(-1, 32, 32)[:256] = A[1:] @ A[:-1].transpose(0, 2, 1)",
                    1, 0);
    close_card();
}
END_TEST

START_TEST(the_tiles_of_a_transpose_are_full) {
    const char *const statements[] = {
        "y.reshape(-1, 8, 8)[:] = x.reshape(-1, 8, 8).transpose(0, 2, 1)",
        "y.reshape(8, -1)[:] = x.reshape(-1, 8).T", "y.reshape(-1, 8)[:] = x.reshape(8, -1).T",
        "y.reshape(4096, -1)[:] = x.reshape(4096, -1).T"};
    open_card(0);
    for (size_t k = 0; k < COUNT_OF(statements); k++) {
        expect_launches(statements[k], 1, 0);
        ck_assert_uint_ge(elements_for_each_item(), 4);
    }
    close_card();
}
END_TEST

START_TEST(sorts) {
    open_card(0);
    expect_launches("y[:] = sort(x)", 13, 0);
    expect_launches("y.reshape(4, -1)[:] = sort(x.reshape(4, -1), axis=1)", 13, 0);
    expect_launches("y.reshape(-1, 64)[:] = sort(x.reshape(-1, 64), axis=1)", 1, 0);
    close_card();
}
END_TEST

START_TEST(scatter_adds) {
    open_card(0);
    make_indices(1 << 16);
    expect_geometry("add.at(y[:2**16], i, x[:len(i)])", 4, 1, 2);
    expect_launches("add.at(y[:2**16], i, x[:len(i)])", 1, 0);
    expect_launches("add.at(h[:2**16], i, h[-len(i):])", 3, 2);
    expect_launches("add.at(u.view(uint8)[:2**16], i, 1)", 3, 2);
    expect_launches("minimum.at(h[:2**16], i, h[-len(i):])", 19, 2);
    close_card();
}
END_TEST

START_TEST(deterministic_scatter_adds_sort) {
    char text[1 << 18] = "";
    open_card(1);
    make_indices(1 << 16);
    clv_array *loss = clv_formula(gpu, "sum(x[:2**16][i] ** 2)", CLV_ARGS(x, i));
    FILE *stream = fmemopen(text, sizeof text - 1, "w");
    EXPECT_OK(clv_explain(y, clv_grad(loss, x), stream));
    fclose(stream);
    ck_assert(strstr(text, "sort by a digit") && !strstr(text, "scatter-add;"));
    expect_launches("add.at(y[:2**16], i, x[:len(i)])", 20, 3);
    close_card();
}
END_TEST

HOST_TESTS(masks_and_gathers, scans, few_long_rows_and_many_short_ones, products,
           the_tiles_of_a_transpose_are_full, sorts, scatter_adds, deterministic_scatter_adds_sort)
