/* Captured programs: their meaning, what they refuse, and what a run may not do. */
#include "support/support.h"

#include <clview/opencl.h>
#include <string.h>

static clv_program *program_of(const char *text, const char *names, size_t count,
                               clv_array *const *values) {
    EXPECT_OK(clv_capture_begin(ctx));
    clv_run(ctx, text, names, count, values);
    return clv_capture_end(ctx);
}

static clv_program *end_capture(void) {
    clv_program *program = clv_capture_end(ctx);
    ck_assert_msg(program, "%s", clv_last_error());
    return program;
}

static int64_t growth_of_run(clv_program *program, const char *counter) {
    int64_t before = clv_counter(ctx, counter);
    EXPECT_OK(clv_program_run(program));
    return clv_counter(ctx, counter) - before;
}

START_TEST(a_run_makes_the_calls_again) {
    clv_array *x = ARRAY(CLV_F32, 1, 2), *y = ARRAY(CLV_F32, 0, 0);
    clv_array *doubled = clv_add(x, x), *total = clv_sum(x);
    EXPECT(clv_mul(total, x), CLV_F32, "(2,)", 3, 6);
    clv_program *program = program_of("y += total; x[1:] += x[:-1]", CLV_ARGS(x, y, total));
    EXPECT(doubled, CLV_F32, "(2,)", 2, 4);
    EXPECT(y, CLV_F32, "(2,)", 0, 0);
    ck_assert_int_eq(growth_of_run(program, "builds"), 0);
    EXPECT_ERROR(clv_copy(doubled), CLV_ERR_STALE, "stale");
    ck_assert_int_eq(growth_of_run(program, "bytes_allocated"), 0);
    ck_assert_int_eq(growth_of_run(program, "bytes_to_host"), 0);
    EXPECT(x, CLV_F32, "(2,)", 1, 5);
    clv_release(x);
    EXPECT_OK(clv_program_run(program));
    EXPECT(y, CLV_F32, "(2,)", 18, 18);
    clv_program_free(program);
    EXPECT_ERROR(clv_program_run(program), CLV_ERR_ARGUMENT, "released");
}
END_TEST

START_TEST(own_arrays_start_afresh) {
    clv_array *x = ARRAY(CLV_F32, 0, 0), *given = ARRAY(CLV_F32, 0, 0);
    float bytes[] = {1, 2};
    EXPECT_OK(clv_capture_begin(ctx));
    clv_array *own = clv_from_host(ctx, CLV_F32, CLV_DIMS(2), bytes), *zeros = clv_zeros_like(x);
    clv_write(given, CLV_F32, bytes, sizeof bytes);
    clv_run(ctx, "own *= 10; zeros += 100; x += own + zeros + given; given *= 0",
            CLV_ARGS(x, own, zeros, given));
    clv_program *program = end_capture();
    bytes[0] = 7;
    EXPECT(given, CLV_F32, "(2,)", 0, 0);
    EXPECT_OK(clv_program_run(program));
    EXPECT_OK(clv_program_run(program));
    EXPECT(x, CLV_F32, "(2,)", 222, 244);
    EXPECT(own, CLV_F32, "(2,)", 10, 20);
    clv_program_free(program);
}
END_TEST

START_TEST(computed_derivatives_can_be_read_after_each_run) {
    clv_array *x = ARRAY(CLV_F32, 1, 2), *u = clv_zeros_like(x), *loss, *direct;
    EXPECT_OK(clv_capture_begin(ctx));
    clv_assign(u, clv_mul(x, x));
    clv_array *through_write = clv_grad(clv_sum(u), x), *lazy = clv_sum(u);
    clv_array *jacobian = clv_jacobian(u, x);
    clv_value_and_grad(clv_sum(clv_mul(x, x)), 1, &x, &loss, &direct);
    clv_program *program = end_capture();
    EXPECT_OK(clv_program_run(program));
    EXPECT(loss, CLV_F32, "()", 5);
    EXPECT_OK(clv_assign(x, ARRAY(CLV_F32, 3, 4)));
    EXPECT_OK(clv_program_run(program));
    EXPECT(loss, CLV_F32, "()", 25);
    EXPECT(direct, CLV_F32, "(2,)", 6, 8);
    EXPECT(through_write, CLV_F32, "(2,)", 6, 8);
    EXPECT(jacobian, CLV_F32, "(2, 2)", 6, 0, 0, 8);
    EXPECT_ERROR(clv_copy(lazy), CLV_ERR_STALE, "make that copy inside the capture");
    clv_program_free(program);
}
END_TEST

START_TEST(loops_nest_and_index) {
    enum { SIZE = 7, STEPS = 5 };
    clv_array *u = COUNTING(CLV_I32, SIZE), *pulse = COUNTING(CLV_I32, 2 * STEPS);
    EXPECT_OK(clv_capture_begin(ctx));
    clv_array *outer = clv_loop_begin(ctx, 2), *t = clv_loop_begin(ctx, STEPS);
    clv_run(ctx,
            "u[1:-1] += u[2:] - 2 * u[:-2]; u[0] = pulse[2 * t + 1] + t; u[-1] = pulse[t + outer]",
            CLV_ARGS(u, pulse, t, outer));
    clv_loop_end(ctx);
    clv_run(ctx, "u[outer - 1] += 1", CLV_ARGS(u, outer));
    clv_loop_end(ctx);
    clv_loop_begin(ctx, 0);
    clv_assign(u, clv_int(ctx, 0));
    clv_loop_end(ctx);
    clv_program *program = end_capture();
    EXPECT_OK(clv_program_run(program));

    double wanted[SIZE] = {0, 1, 2, 3, 4, 5, 6}, old[SIZE];
    for (int n = 0; n < 2; n++) {
        for (int step = 0; step < STEPS; step++) {
            memcpy(old, wanted, sizeof old);
            for (int k = 1; k < SIZE - 1; k++)
                wanted[k] += old[k + 1] - 2 * old[k - 1];
            wanted[0] = 3 * step + 1;
            wanted[SIZE - 1] = step + n;
        }
        wanted[n ? 0 : SIZE - 1]++;
    }
    EXPECT_VALUES(u, 0, CLV_I32, "(7,)", SIZE, wanted);
    clv_program_free(program);
}
END_TEST

START_TEST(a_small_loop_is_one_launch) {
    clv_array *u = COUNTING(CLV_F32, 4), *pulse = COUNTING(CLV_F32, 30);
    EXPECT_OK(clv_capture_begin(ctx));
    clv_array *t = clv_loop_begin(ctx, 30);
    clv_run(ctx, "u[1:] = u[:-1]; u[0] = pulse[t]", CLV_ARGS(u, pulse, t));
    clv_loop_end(ctx);
    clv_program *program = end_capture();
    ck_assert_int_eq(growth_of_run(program, "launches"), 1);
    ck_assert_int_eq(growth_of_run(program, "bytes_to_device"), 0);
    EXPECT(u, CLV_F32, "(4,)", 29, 28, 27, 26);
    static char report[1 << 16];
    FILE *stream = fmemopen(report, sizeof report - 1, "w");
    EXPECT_OK(clv_program_explain(program, stream));
    clv_program_free(program);
    program = program_of("pulse[1:] = pulse[:-1]", CLV_ARGS(pulse));
    EXPECT_OK(clv_program_explain(program, stream));
    fclose(stream);
    ck_assert(strstr(report, "loop of 30 trips, inside its kernel") && strstr(report, "because"));
    clv_program_free(program);
}
END_TEST

START_TEST(indices_are_checked_again_if_they_changed) {
    clv_array *x = ARRAY(CLV_F32, 10, 20, 30), *y = ARRAY(CLV_F32, 0, 0, 0);
    clv_array *at = ARRAY(CLV_I32, 0, 1);
    EXPECT(clv_take(x, 0, at), CLV_F32, "(2,)", 10, 20);
    clv_program *program = program_of("y[at] += x[at]", CLV_ARGS(x, y, at));
    ck_assert_int_gt(growth_of_run(program, "bytes_to_host"), 0);
    ck_assert_int_eq(growth_of_run(program, "bytes_to_host"), 0);
    EXPECT_OK(clv_assign(at, ARRAY(CLV_I32, -1, 0)));
    EXPECT_OK(clv_program_run(program));
    EXPECT_OK(clv_assign(at, ARRAY(CLV_I32, 1, 3)));
    EXPECT_ERROR(clv_program_run(program), CLV_ERR_INDEX, "index 3 at position 1");
    EXPECT_ERROR(clv_program_run(program), CLV_ERR_INDEX, "index 3");
    EXPECT_OK(clv_assign(at, ARRAY(CLV_I32, 1, 1)));
    EXPECT_ERROR(clv_program_run(program), CLV_ERR_REPEATED, "more than once");
    EXPECT(y, CLV_F32, "(3,)", 30, 40, 30);
    clv_program_free(program);

    EXPECT_OK(clv_capture_begin(ctx));
    clv_array *t = clv_loop_begin(ctx, 4);
    clv_run(ctx, "y[t] = x[at[0]]; at[...] = (at + 1) % 3", CLV_ARGS(x, y, at, t));
    clv_loop_end(ctx);
    program = end_capture();
    EXPECT_ERROR(clv_program_run(program), CLV_ERR_INDEX, "index 3");
    EXPECT(y, CLV_F32, "(3,)", 20, 30, 10);
    clv_program_free(program);
}
END_TEST

START_TEST(masks_keep_their_count) {
    clv_array *x = ARRAY(CLV_F32, 1, 2, 3), *y = ARRAY(CLV_F32, 0, 0),
              *m = ARRAY(CLV_BOOL, 1, 0, 1);
    clv_program *program = program_of(
        "y[...] = x[m]; big = x > 2; x[big] = x[big] * 2; x[x < 2] = 0", CLV_ARGS(x, y, m));
    EXPECT_OK(clv_program_run(program));
    EXPECT_OK(clv_assign(m, ARRAY(CLV_BOOL, 0, 1, 1)));
    EXPECT_OK(clv_program_run(program));
    EXPECT(y, CLV_F32, "(2,)", 2, 6);
    EXPECT(x, CLV_F32, "(3,)", 0, 2, 12);
    EXPECT_OK(clv_assign(m, ARRAY(CLV_BOOL, 1, 1, 1)));
    EXPECT_ERROR(clv_program_run(program), CLV_ERR_SHAPE, "had 2");
    clv_program_free(program);
}
END_TEST

#define EXPECT_REFUSED(call, status, words)                \
    do {                                                   \
        EXPECT_OK(clv_capture_begin(ctx));                 \
        (void)(call);                                      \
        clv_clear_error();                                 \
        EXPECT_ERROR(clv_capture_end(ctx), status, words); \
    } while (0)

START_TEST(refusals_name_the_call) {
    clv_array *x = ARRAY(CLV_F32, 1, 2), *i = ARRAY(CLV_I32, 1, 2);
    cl_event event = NULL;
    EXPECT_REFUSED(clv_item(clv_sum(x), &(double){0}), CLV_ERR_CAPTURE, "clv_item is refused");
    EXPECT_REFUSED(clv_print(x, stdout), CLV_ERR_CAPTURE, "clv_print");
    EXPECT_REFUSED(clv_mask(x, clv_greater(x, i)), CLV_ERR_CAPTURE, "clv_mask");
    EXPECT_REFUSED(clv_nonzero(x), CLV_ERR_CAPTURE, "clv_nonzero");
    EXPECT_REFUSED(clv_record_event(ctx, &event), CLV_ERR_CAPTURE, "clv_record_event");
    EXPECT_REFUSED(clv_capture_begin(ctx), CLV_ERR_CAPTURE, "don't nest");
    EXPECT_REFUSED(clv_loop_end(ctx), CLV_ERR_CAPTURE, "no loop is open");
    EXPECT_REFUSED(clv_loop_begin(ctx, 2), CLV_ERR_CAPTURE, "still open");
    EXPECT_REFUSED(clv_loop_begin(ctx, -1), CLV_ERR_ARGUMENT, "-1 trips");
    EXPECT_REFUSED(clv_run(ctx, "x += 1\nif x[0] > 0: x += 1", CLV_ARGS(x)), CLV_ERR_CAPTURE,
                   "line 2");
    EXPECT_REFUSED(clv_run(ctx, "x + 1", CLV_ARGS(x)), CLV_ERR_STRICT, "strict mode");
    EXPECT_OK(clv_capture_begin(ctx));
    clv_assign(x, NULL);
    clv_clear_error();
    EXPECT_ERROR(clv_capture_end(ctx), CLV_ERR_CAPTURE, "has been cleared");
    EXPECT_ERROR(clv_loop_begin(ctx, 1), CLV_ERR_CAPTURE, "needs a capture");
    EXPECT_ERROR(clv_capture_end(ctx), CLV_ERR_CAPTURE, "needs a capture");
    EXPECT(x, CLV_F32, "(2,)", 1, 2);
}
END_TEST

static void read_what_later_trips_spoil(clv_array *x) {
    clv_array *before = clv_add(x, x);
    clv_loop_begin(ctx, 2);
    clv_assign(x, before);
    clv_loop_end(ctx);
}

static void differentiate_in_loop(clv_array *u, clv_array *c, const char *text) {
    clv_array *g = clv_zeros_like(u), *h = clv_zeros_like(u);
    clv_loop_begin(ctx, 3);
    clv_run(ctx, text, CLV_ARGS(u, c, g, h));
    clv_loop_end(ctx);
}

START_TEST(later_trips_count_too) {
    clv_array *x = ARRAY(CLV_F32, 1, 2), *older = clv_add(x, x), *c = ARRAY(CLV_F32, 3, 4);
    EXPECT_REFUSED(read_what_later_trips_spoil(x), CLV_ERR_STALE, "stale");
    EXPECT_REFUSED((clv_assign(x, c), clv_assign(c, older)), CLV_ERR_STALE, "stale");
    EXPECT_REFUSED(differentiate_in_loop(x, c, "g[...] = grad(sum(h * c), c); h += c"),
                   CLV_ERR_GRADIENT, "earlier trips");
    EXPECT_REFUSED(
        differentiate_in_loop(x, c, "g[...] = grad(sum(u * c), c); u[...] = h; h[...] = c"),
        CLV_ERR_GRADIENT, "earlier trips");
}
END_TEST

START_TEST(takes_own_functions_buffers_and_routines) {
    EXPECT_OK(clv_define(ctx, "float twice(float x) { return 2 * x; }", 0, NULL));
    clv_array *x = ARRAY(CLV_F32, 3, 1, 2), *y = ARRAY(CLV_F32, 0, 0, 0);
    cl_mem buffer = NULL;
    int64_t offset = 0;
    EXPECT_OK(clv_export_buffer(x, &buffer, &offset, NULL));
    clv_array *wrapped = clv_wrap_buffer(ctx, buffer, CLV_F32, CLV_DIMS(3), offset, NULL);
    clv_program *program = program_of("y[...] = cumsum(twice(wrapped)[argsort(wrapped)])\n"
                                      "y += grad(sum(sort(wrapped) * arange(3)), wrapped)",
                                      CLV_ARGS(wrapped, y));
    EXPECT_OK(clv_program_run(program));
    EXPECT(y, CLV_F32, "(3,)", 4, 6, 13);
    clEnqueueWriteBuffer(clv_queue(ctx), buffer, CL_TRUE, 0, 4, &(float){0}, 0, NULL, NULL);
    EXPECT_OK(clv_program_run(program));
    EXPECT(y, CLV_F32, "(3,)", 0, 3, 8);
    clv_program_free(program);
}
END_TEST

static int stop_at_three(void *data, const clv_progress *progress) {
    *(int64_t *)data = progress->trip_count;
    return progress->trips_done >= 3;
}

START_TEST(a_callback_cancels_and_closing_frees) {
    int64_t trip_count = 0;
    clv_context *own =
        clv_open_with(&(clv_options){.progress = stop_at_three, .progress_data = &trip_count});
    clv_array *x = clv_zeros(own, CLV_I32, CLV_DIMS(1));
    clv_capture_begin(own);
    clv_loop_begin(own, INT64_MAX);
    clv_run(own, "x += 1", CLV_ARGS(x));
    clv_loop_end(own);
    EXPECT_ERROR(clv_program_run(clv_capture_end(own)), CLV_ERR_CANCELLED, "cancelled");
    ck_assert(trip_count == INT64_MAX);
    EXPECT(x, CLV_I32, "(1,)", 3);
    clv_capture_begin(own);
    clv_assign(x, clv_loop_begin(own, 2));
    clv_close(own);
}
END_TEST

DEVICE_TESTS(a_run_makes_the_calls_again, own_arrays_start_afresh,
             computed_derivatives_can_be_read_after_each_run, loops_nest_and_index,
             a_small_loop_is_one_launch, indices_are_checked_again_if_they_changed,
             masks_keep_their_count, refusals_name_the_call, later_trips_count_too,
             takes_own_functions_buffers_and_routines, a_callback_cancels_and_closing_frees)
