/* Incompressible flow in a periodic square, by a pseudo-spectral method: two shear layers roll up
 * into vortices.
 *
 *     spectral_flow
 *
 * The unknown is the vorticity w, which the flow carries and viscosity spreads. Derivatives are
 * products in Fourier space, and the product of two fields is taken on the grid. The solver is
 * checked against an exact solution, and then by the balance of energy. It saves a picture. */
#include <clview/clview.h>

#include <math.h>
#include <stdlib.h>

enum { SIDE = 128, STEPS_PER_REPORT = 20, REPORTS = 10 };

static const double viscosity = 1e-3, time_step = 0.04;

/* The classical Runge-Kutta steps, on top of the exact decay by viscosity. Modes in the top third
 * of either axis get no advection, since products alias there. */
static const char solver[] = "def advection(W):\n"
                             "    u = fft.irfft2(1j * ky * W * inverse_k2) + drift\n"
                             "    v = fft.irfft2(-1j * kx * W * inverse_k2)\n"
                             "    w_x, w_y = fft.irfft2(1j * kx * W), fft.irfft2(1j * ky * W)\n"
                             "    return -dt * (kept * fft.rfft2(u * w_x + v * w_y))\n"
                             "\n"
                             "W = fft.rfft2(w)\n"
                             "for step in range(steps):\n"
                             "    a = advection(W)\n"
                             "    b = advection(decay * (W + a / 2))\n"
                             "    c = advection(decay * W + b / 2)\n"
                             "    d = advection(decay * (decay * W + c))\n"
                             "    W = decay * (decay * (W + a / 6) + (b + c) / 3) + d / 6\n"
                             "w[...] = fft.irfft2(W)\n";

/* Arrays over the grid or the spectrum. Those that vary along one axis broadcast. */
typedef struct Flow {
    clv_context *ctx;
    clv_array *x, *y, *w;
    clv_array *kx, *ky, *inverse_k2, *kept;
    clv_array *decay; /* in half a step */
} Flow;

static void check(clv_status status) {
    if (status == CLV_OK)
        return;
    fprintf(stderr, "spectral_flow: %s\n", clv_last_error());
    exit(EXIT_FAILURE);
}

static double number(clv_array *a) {
    double value = 0;
    check(clv_item(a, &value));
    return value;
}

static Flow flow_at_rest(clv_context *ctx) {
    clv_array *x = clv_linspace(ctx, CLV_F32, 0, 2 * M_PI, SIDE, false);
    clv_array *kx = clv_copy(clv_rfftfreq(ctx, CLV_F32, SIDE, 1.0 / SIDE));
    clv_array *ky = clv_expand_dims(clv_copy(clv_fftfreq(ctx, CLV_F32, SIDE, 1.0 / SIDE)), 1);
    clv_array *k2 = clv_formula(ctx, "kx ** 2 + ky ** 2", CLV_ARGS(kx, ky));
    clv_array *top = clv_num(ctx, SIDE / 3.0), *rate = clv_num(ctx, viscosity * time_step / 2);
    return (Flow){.ctx = ctx,
                  .x = x,
                  .y = clv_expand_dims(x, 1),
                  .w = clv_zeros(ctx, CLV_F32, CLV_DIMS(SIDE, SIDE)),
                  .kx = kx,
                  .ky = ky,
                  .inverse_k2 = clv_formula(ctx, "copy(where(k2 > 0, 1 / k2, 0))", CLV_ARGS(k2)),
                  .kept = clv_formula(ctx, "maximum(kx, abs(ky)) < top", CLV_ARGS(kx, ky, top)),
                  .decay = clv_formula(ctx, "copy(exp(-rate * k2))", CLV_ARGS(rate, k2))};
}

/* Takes STEPS_PER_REPORT steps, in a uniform current of `speed` along x. */
static void advance(const Flow *flow, double speed) {
    clv_context *ctx = flow->ctx;
    clv_scope scope = clv_scope_begin(ctx);
    check(clv_run(ctx, solver, "w, kx, ky, inverse_k2, kept, decay, drift, dt, steps",
                  CLV_ARRAYS(flow->w, flow->kx, flow->ky, flow->inverse_k2, flow->kept, flow->decay,
                             clv_num(ctx, speed), clv_num(ctx, time_step),
                             clv_int(ctx, STEPS_PER_REPORT))));
    clv_scope_end(scope);
}

/* Taylor and Green's vortices keep their shape as they drift and fade. */
static clv_array *exact_vortices(const Flow *flow, double speed, double time) {
    clv_array *x = flow->x, *y = flow->y, *moved = clv_num(flow->ctx, speed * time);
    clv_array *size = clv_num(flow->ctx, exp(-(2 * 2 + 3 * 3) * viscosity * time));
    return clv_formula(flow->ctx, "size * sin(2 * (x - moved)) * sin(3 * y)",
                       CLV_ARGS(x, y, moved, size));
}

static double error_of_exact_solution(const Flow *flow) {
    const double speed = 0.5;
    check(clv_assign(flow->w, exact_vortices(flow, speed, 0)));
    advance(flow, speed);
    clv_array *w = flow->w, *exact = exact_vortices(flow, speed, STEPS_PER_REPORT * time_step);
    return number(clv_formula(flow->ctx, "abs(w - exact).max()", CLV_ARGS(w, exact)));
}

/* Half the mean of the stream function times the vorticity. */
static double energy(const Flow *flow) {
    clv_array *w = flow->w, *inverse_k2 = flow->inverse_k2;
    return number(clv_formula(flow->ctx, "mean(w * fft.irfft2(fft.rfft2(w) * inverse_k2)) / 2",
                              CLV_ARGS(w, inverse_k2)));
}

/* The rate at which viscosity turns energy into heat. */
static double dissipation(const Flow *flow) {
    return viscosity * number(clv_mean(clv_mul(flow->w, flow->w)));
}

/* Gives the energy that was lost, over the heat that was made. */
static double roll_up_shear_layers(const Flow *flow) {
    clv_array *x = flow->x, *y = flow->y, *w = flow->w;
    check(clv_run(flow->ctx,
                  "w[...] = 5 / cosh(5 * (y - 1.5 * pi)) ** 2 - 5 / cosh(5 * (y - 0.5 * pi)) ** 2"
                  " + 0.05 * cos(x)",
                  CLV_ARGS(x, y, w)));
    double start = energy(flow), interval = STEPS_PER_REPORT * time_step, heat = 0;
    for (int report = 1; report <= REPORTS; report++) {
        heat += interval / 2 * dissipation(flow);
        advance(flow, 0);
        heat += interval / 2 * dissipation(flow);
        printf("time %.1f: energy %.5f, heat %.5f\n", report * interval, energy(flow), heat);
    }
    return (start - energy(flow)) / heat;
}

int main(void) {
    clv_context *ctx = clv_open(NULL);
    Flow flow = flow_at_rest(ctx);
    double error = error_of_exact_solution(&flow);
    printf("On %s, drifting vortices are within %.1e of the exact ones\n", clv_device_name(ctx),
           error);
    double balance = roll_up_shear_layers(&flow);
    printf("The energy lost is %.4f of the heat made\n", balance);
    if (!(error < 1e-4 && fabs(balance - 1) < 0.01)) {
        fprintf(stderr, "spectral_flow: the solution is wrong\n");
        return EXIT_FAILURE;
    }
    check(clv_save_picture(flow.w, "diverging", NAN, NAN, "spectral_flow.png"));
    printf("Saved spectral_flow.png\n");
    clv_close(ctx);
    return EXIT_SUCCESS;
}
