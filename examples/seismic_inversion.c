/* Finds a hidden lens of fast rock from the echoes that a ring of receivers recorded.
 *
 *     seismic_inversion
 *
 * The waves of several shots are stepped in place. The gradient of their misfit passes back through
 * every step, and descent with momentum follows it. The picture has the true speeds beside the
 * found ones. */
#include <clview/clview.h>

#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 40, ROUNDS_PER_REPORT = 10 };

/* Four shots on a grid of 48 by 48. Speeds are in cells a step, and the rim absorbs. */
static const char survey[] =
    "y, x = indices((48, 48), float32)\n"
    "edge = minimum(minimum(x, 47 - x), minimum(y, 47 - y))\n"
    "fade = copy(1 - 0.004 * maximum(7 - edge, 0) ** 2)\n"
    "corners = array([[10, 10], [10, 37], [37, 10], [37, 37]], float32)[:, :, None, None]\n"
    "shots = copy(float32((y == corners[:, 0]) & (x == corners[:, 1])))\n"
    "phase = ((arange(110, dtype=float32) - 16) / 5) ** 2\n"
    "pulse = copy((1 - 2 * phase) * exp(-phase))\n"
    "bumps = copy(exp(-((x[0, :, None] - linspace(12, 36, 6, dtype=float32)) / 5) ** 2))\n"
    "truth = copy(0.5 + 0.06 * exp(-((x - 26) ** 2 + (y - 21) ** 2) / 40))\n";

#define WAVES                                                                    \
    "now, before = zeros_like(shots), zeros_like(shots)\n"                       \
    "echoes = zeros((len(pulse), 4, 2, 32), float32)\n"                          \
    "for t in range(len(pulse)):\n"                                              \
    "    after = 2 * now - before + pulse[t] * shots\n"                          \
    "    after[:, 1:-1, 1:-1] += speed[1:-1, 1:-1] ** 2 * (\n"                   \
    "        now[:, 2:, 1:-1] + now[:, :-2, 1:-1] + now[:, 1:-1, 2:]\n"          \
    "        + now[:, 1:-1, :-2] - 4 * now[:, 1:-1, 1:-1])\n"                    \
    "    echoes[t] = now[:, 8::31, 8:40] + now[:, 8:40, 8::31].swapaxes(1, 2)\n" \
    "    before, now = fade * now, fade * after\n"

/* The speeds are sought as a sum of 6 by 6 smooth bumps. */
static const char fitting[] =
    "speed = store(0.5 + bumps @ heights @ bumps.T)\n" WAVES
    "loss, slope = value_and_grad(sum((echoes - recorded) ** 2), heights)\n"
    "misfit[...], found[...] = loss, speed\n"
    "scale[...] = maximum(scale, abs(slope).max())\n"
    "drift[...] = 0.8 * drift + slope / scale\n"
    "heights -= 0.004 * drift\n";

static void check(clv_status status) {
    if (status == CLV_OK)
        return;
    fprintf(stderr, "seismic_inversion: %s\n", clv_last_error());
    exit(EXIT_FAILURE);
}

static double number(clv_array *a) {
    double value = 0;
    check(clv_item(a, &value));
    return value;
}

static double distance(clv_context *ctx, clv_array *speed, clv_array *truth) {
    return number(clv_formula(ctx, "norm(speed - truth)", CLV_ARGS(speed, truth)));
}

int main(void) {
    clv_context *ctx = clv_open(NULL);
    clv_array *made[5];
    clv_run_options wanted = {
        .output_names = "fade, shots, pulse, bumps, truth", .output_count = 5, .outputs = made};
    check(clv_run_with(ctx, survey, NULL, 0, NULL, &wanted));
    clv_array *fade = made[0], *shots = made[1], *pulse = made[2], *bumps = made[3],
              *truth = made[4];
    clv_array *recorded = clv_formula(ctx, WAVES "copy(echoes)", "fade, shots, pulse, speed",
                                      CLV_ARRAYS(fade, shots, pulse, truth));

    clv_array *found = clv_full_like(truth, clv_num(ctx, 0.5));
    clv_array *heights = clv_zeros(ctx, CLV_F32, CLV_DIMS(6, 6)), *drift = clv_zeros_like(heights);
    clv_array *misfit = clv_zeros(ctx, CLV_F32, 0, NULL), *scale = clv_zeros_like(misfit);
    double first_distance = distance(ctx, found, truth), first_misfit = 0;
    for (int round = 0; round <= ROUNDS; round++) {
        check(clv_run(
            ctx, fitting,
            CLV_ARGS(fade, shots, pulse, bumps, recorded, heights, drift, scale, misfit, found)));
        if (round == 0)
            first_misfit = number(misfit);
        if (round % ROUNDS_PER_REPORT == 0)
            printf("round %2d: misfit %.5f\n", round, number(misfit));
    }

    double left = distance(ctx, found, truth) / first_distance;
    printf("On %s, %.0f%% of the error in the speeds is left\n", clv_device_name(ctx), 100 * left);
    if (!(number(misfit) < 0.02 * first_misfit && left < 0.4)) {
        fprintf(stderr, "seismic_inversion: the fit is poor\n");
        return EXIT_FAILURE;
    }
    clv_array *picture = clv_formula(ctx, "hstack([truth, found]).repeat(6, 0).repeat(6, 1)",
                                     CLV_ARGS(truth, found));
    check(clv_save_picture(picture, "diverging", 0.44, 0.56, "seismic_inversion.png"));
    printf("Saved seismic_inversion.png\n");
    clv_close(ctx);
    return EXIT_SUCCESS;
}
