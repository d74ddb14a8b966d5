/* Fourier transforms against their definition, and what their calls cost and refuse. The judge
 * compares all of numpy.fft's arguments with NumPy. */
#include "device/device.h"
#include "support/formulas.h"

#include <complex.h>
#include <math.h>

static clv_array *noise(clv_dtype dtype, int rank, const int64_t *dims) {
    static double parts[8192];
    uint64_t state = 1;
    size_t count = 2;
    for (int axis = 0; axis < rank; axis++)
        count *= (size_t)dims[axis];
    ck_assert(count <= sizeof parts / sizeof *parts);
    for (size_t k = 0; k < count; k++)
        parts[k] = (double)test_random(&state, 1025) / 512 - 1;
    return clv_reshape(test_array(dtype, count, parts), rank, dims);
}

static double complex *on_host(clv_array *a) {
    size_t bytes = (size_t)clv_size(a) * sizeof(double complex);
    double complex *values = malloc(bytes);
    EXPECT_OK(clv_read(a, CLV_C128, values, bytes));
    return values;
}

/* `a` has three axes, and the middle one is transformed. */
static void check_against_sums(clv_array *a, bool inverse) {
    int64_t length = clv_dim(a, 1), inner = clv_dim(a, 2);
    double complex *x = on_host(a);
    double complex *y = on_host((inverse ? clv_ifft : clv_fft)(a, 1, CLV_NONE, CLV_FFT_BACKWARD));
    double turn = (inverse ? 2 : -2) * M_PI / (double)length, worst = 0;
    for (int64_t at = 0; at < clv_size(a); at++) {
        int64_t k = at / inner % length;
        double complex sum = 0;
        for (int64_t j = 0; j < length; j++)
            sum += x[at + (j - k) * inner] * cexp(turn * (double)(j * k % length) * I);
        double error = cabs(y[at] * (inverse ? (double)length : 1) - sum) / sqrt((double)length);
        worst = error > worst || isnan(error) ? error : worst;
    }
    free(x);
    free(y);
    ck_assert_double_lt(worst, clv_dtype_of(a) == CLV_C64 ? 2e-6 : 4e-15);
}

START_TEST(agrees_with_the_definition) {
    check_against_sums(noise(CLV_C64, CLV_DIMS(3, 30, 1)), false);
    check_against_sums(noise(CLV_C128, CLV_DIMS(2, 17, 3)), true);
    check_against_sums(clv_at(noise(CLV_C64, CLV_DIMS(2, 1, 7, 3)), 0, 1), true);
    test_capabilities()->wide_indices = true;
    check_against_sums(clv_at(noise(CLV_C64, CLV_DIMS(2, 1, 7, 3)), 0, 1), false);
}
END_TEST

/* Oclgrind's local memory holds 512 rows. */
START_TEST(long_lines_go_through_scratch_memory) {
    check_against_sums(noise(CLV_C64, CLV_DIMS(1, 576, 2)), false);
}
END_TEST

/* Such a line has kernels that VkFFT itself never releases. */
START_TEST(closing_frees_every_plan) {
    int64_t objects = device_live_objects();
    clv_context *other = clv_open(NULL);
    double total = 0;
    EXPECT_OK(clv_item(
        clv_formula(other, "fft.fft(ones((257, 2), complex64), axis=0)[0, 1].real", NULL, 0, NULL),
        &total));
    ck_assert_double_eq_tol(total, 257, 1e-3);
    clv_close(other);
    ck_assert_int_eq(device_live_objects(), objects);
}
END_TEST

START_TEST(writes_into_its_destination_and_plans_once) {
    clv_array *x = noise(CLV_C128, CLV_DIMS(2, 16, 16)), *y = clv_zeros_like(x);
    EXPECT_OK(clv_run(ctx, "y[1] = fft.fft2(x[0])", CLV_ARGS(x, y)));
    int64_t builds = clv_counter(ctx, "builds"), launches = clv_counter(ctx, "launches");
    int64_t allocated = clv_counter(ctx, "bytes_allocated");
    EXPECT_OK(clv_run(ctx, "y[0] = fft.fft2(x[1])", CLV_ARGS(x, y)));
    ck_assert_int_eq(clv_counter(ctx, "builds"), builds);
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches + 2);
    ck_assert_int_eq(clv_counter(ctx, "bytes_allocated"), allocated);
    EXPECT_OK(clv_run(ctx, "y[...] = fft.ifft2(y)", CLV_ARGS(y)));
    EXPECT_NEAR(clv_formula(ctx, "abs(y[::-1] - x).max()", CLV_ARGS(x, y)), 1e-15, CLV_F64, "()",
                0);
}
END_TEST

START_TEST(lines_do_not_mix) {
    GIVES("fft.rfft(array([[nan, 1, 1, 1], [1, 2, 3, 4]]))[1].real", "float64 [10.0, -2.0, -2.0]");
}
END_TEST

START_TEST(takes_fields_and_loops) {
    GIVES("p = structs(columns(a=arange(4.0), b=zeros(4, int8))); fft.rfft(p.a).imag",
          "float64 [0.0, 2.0, 0.0]");
    GIVES("z = arange(4) + 0j\nfor k in range(6): z = fft.fft(z, norm='ortho')\nz.real",
          "float64 [0.0, 3.0, 2.0, 1.0]");
}
END_TEST

START_TEST(shifts_are_views) {
    GIVES("x = zeros(5, int64); fft.fftshift(x)[2] = 7; x", "int64 [7, 0, 0, 0, 0]");
}
END_TEST

START_TEST(users_names_hide_them) {
    GIVES("fft = arange(3); fft.sum()", "int64 3");
    GIVES("def rfft(x): return x + 1\nrfft(2)", "int64 3");
    GIVES("fftfreq = 2; np.fft.fftfreq(fftfreq)", "float64 [0.0, -0.5]");
}
END_TEST

START_TEST(refuses_bad_arguments) {
    REFUSES("fft.fft(2.0)", CLV_ERR_SHAPE, "axis");
    REFUSES("fft.fft(ones(4), 0)", CLV_ERR_SHAPE, "at least 1");
    REFUSES("fft.fft(ones(4), 2 ** 62)", CLV_ERR_LIMIT, "");
    REFUSES("fft.irfft(ones(1))", CLV_ERR_SHAPE, "at least 1");
    REFUSES("fft.rfft(ones(4) * 1j)", CLV_ERR_TYPE, "real numbers");
    REFUSES("fft.fft(ones(4), norm='unit')", CLV_ERR_ARGUMENT, "'ortho'");
    REFUSES("fft.fft2(ones((2, 2)), s=(2,))", CLV_ERR_SHAPE, "for 2 axes");
    REFUSES("fft.fftfreq(4, dtype=int32)", CLV_ERR_TYPE, "int32");
    EXPECT_ERROR(clv_fft(ARRAY(CLV_F32, 1, 2), 0, 2, (clv_fft_norm)3), CLV_ERR_ARGUMENT, "norm");
    test_capabilities()->fp64 = false;
    EXPECT_ERROR(clv_copy(clv_fft(ARRAY(CLV_C128, 1, 2, 3, 4), 0, 2, CLV_FFT_BACKWARD)),
                 CLV_ERR_UNSUPPORTED, "fp64");
}
END_TEST

DEVICE_TESTS(agrees_with_the_definition, long_lines_go_through_scratch_memory,
             closing_frees_every_plan, writes_into_its_destination_and_plans_once, lines_do_not_mix,
             takes_fields_and_loops, shifts_are_views, users_names_hide_them, refuses_bad_arguments)
