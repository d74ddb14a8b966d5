/* The Gray-Scott reaction on a periodic grid, integrated by RK4.
 *
 *     reaction_diffusion [STEPS]
 *
 * Both concentrations live in one component vector. The equations see its named grids, and the
 * integrator sees a plain vector, so it would serve any other system unchanged.
 * It saves the last state, and a picture of the pattern. */
#include <clview/clview.h>

#include <math.h>
#include <stdlib.h>

enum {
    SIDE = 128,
    CELLS = SIDE * SIDE,
    SIZE = 2 * CELLS,
    CHECKED_STEPS = 20,
    STEPS_PER_REPORT = 500
};

static const double diffusion_u = 0.16, diffusion_v = 0.08, feed_rate = 0.035, kill_rate = 0.06;
static const double time_step = 1.5;

static void check(clv_status status) {
    if (status == CLV_OK)
        return;
    fprintf(stderr, "reaction_diffusion: %s\n", clv_last_error());
    exit(EXIT_FAILURE);
}

/* A roll is a view that wraps round, which is all that periodic boundaries need. */
static clv_array *laplacian(clv_context *ctx, clv_array *f) {
    return clv_formula(ctx,
                       "roll(f, 1, 0) + roll(f, -1, 0) + roll(f, 1, 1) + roll(f, -1, 1) - 4 * f",
                       CLV_ARGS(f));
}

static clv_array *rate(clv_context *ctx, clv_array *s) {
    clv_array *spread_u = clv_mul(clv_num(ctx, diffusion_u), laplacian(ctx, clv_field(s, "u")));
    clv_array *spread_v = clv_mul(clv_num(ctx, diffusion_v), laplacian(ctx, clv_field(s, "v")));
    clv_array *feed = clv_num(ctx, feed_rate), *kill = clv_num(ctx, kill_rate);
    return clv_formula(ctx,
                       "reaction = s.u * s.v ** 2\n"
                       "components(u=spread_u - reaction + feed * (1 - s.u),\n"
                       "           v=spread_v + reaction - (feed + kill) * s.v)",
                       CLV_ARGS(s, spread_u, spread_v, feed, kill));
}

static void runge_kutta_step(clv_context *ctx, clv_array *s) {
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *dt = clv_num(ctx, time_step), *half_dt = clv_num(ctx, time_step / 2);
    clv_array *k1 = rate(ctx, s);
    clv_array *k2 = rate(ctx, clv_add(s, clv_mul(half_dt, k1)));
    clv_array *k3 = rate(ctx, clv_add(s, clv_mul(half_dt, k2)));
    clv_array *k4 = rate(ctx, clv_add(s, clv_mul(dt, k3)));
    check(
        clv_run(ctx, "s += dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)", CLV_ARGS(s, dt, k1, k2, k3, k4)));
    clv_scope_end(scope);
}

/* The step is planned once, however many times it runs. */
static void advance(clv_context *ctx, clv_array *s, long steps) {
    check(clv_capture_begin(ctx));
    clv_release(clv_loop_begin(ctx, steps));
    runge_kutta_step(ctx, s);
    check(clv_loop_end(ctx));
    clv_program *program = clv_capture_end(ctx);
    check(clv_program_run(program));
    clv_program_free(program);
}

/* One seed is in a corner, so the pattern crosses the boundaries from the first step. */
static clv_array *initial_state(clv_context *ctx) {
    clv_array *u = clv_ones(ctx, CLV_F32, CLV_DIMS(SIDE, SIDE)), *v = clv_zeros_like(u);
    clv_array *s = clv_components(CLV_ARGS(u, v));
    check(
        clv_run(ctx, "s.v[:12, :8] = 0.25; s.v[70:78, 50:66] = 0.25; s.u -= 2 * s.v", CLV_ARGS(s)));
    return s;
}

static double host_laplacian(const double *f, int cell) {
    int row = cell / SIDE * SIDE, column = cell % SIDE;
    return f[(cell + SIDE) % CELLS] + f[(cell + CELLS - SIDE) % CELLS] +
           f[row + (column + 1) % SIDE] + f[row + (column + SIDE - 1) % SIDE] - 4 * f[cell];
}

static void host_step(double *s) {
    static const double advances[] = {0, 0.5, 0.5, 1}, weights[] = {1, 2, 2, 1};
    static double stage[SIZE], k[SIZE], total[SIZE];
    for (int n = 0; n < 4; n++) {
        for (int i = 0; i < SIZE; i++)
            stage[i] = s[i] + advances[n] * time_step * k[i];
        const double *u = stage, *v = stage + CELLS;
        for (int i = 0; i < CELLS; i++) {
            double reaction = u[i] * v[i] * v[i];
            k[i] = diffusion_u * host_laplacian(u, i) - reaction + feed_rate * (1 - u[i]);
            k[CELLS + i] =
                diffusion_v * host_laplacian(v, i) + reaction - (feed_rate + kill_rate) * v[i];
        }
        for (int i = 0; i < SIZE; i++)
            total[i] = (n ? total[i] : 0) + weights[n] * k[i];
    }
    for (int i = 0; i < SIZE; i++)
        s[i] += time_step / 6 * total[i];
}

/* Takes the first steps on the device and in plain C, and says whether they agree. */
static bool first_steps_agree(clv_context *ctx, clv_array *s) {
    static float device[SIZE];
    static double host[SIZE];
    check(clv_read(s, CLV_F32, device, sizeof device));
    for (int i = 0; i < SIZE; i++)
        host[i] = device[i];
    advance(ctx, s, CHECKED_STEPS);
    for (int step = 0; step < CHECKED_STEPS; step++)
        host_step(host);
    check(clv_read(s, CLV_F32, device, sizeof device));
    for (int i = 0; i < SIZE; i++)
        if (!(fabs(device[i] - host[i]) < 1e-5))
            return false;
    return true;
}

int main(int argc, char **argv) {
    char *rest = "";
    long steps = argc > 1 ? strtol(argv[1], &rest, 10) : 2000;
    if (argc > 2 || *rest || steps < CHECKED_STEPS) {
        fprintf(stderr, "usage: reaction_diffusion [STEPS], with at least %d steps\n",
                CHECKED_STEPS);
        return 2;
    }
    clv_context *ctx = clv_open(NULL);
    clv_array *s = initial_state(ctx);
    if (!first_steps_agree(ctx, s)) {
        fprintf(stderr, "reaction_diffusion: the device's first steps differ from plain C\n");
        return EXIT_FAILURE;
    }
    printf("The first %d steps on %s agree with plain C\n", CHECKED_STEPS, clv_device_name(ctx));

    for (long step = CHECKED_STEPS; step < steps;) {
        long count = STEPS_PER_REPORT - step % STEPS_PER_REPORT;
        count = count < steps - step ? count : steps - step;
        advance(ctx, s, count);
        step += count;
        clv_array *covered = clv_formula(ctx, "mean((s.v > 0.2).astype(float32))", CLV_ARGS(s));
        double share = 0;
        check(clv_item(covered, &share));
        clv_release(covered);
        printf("step %5ld: the pattern covers %4.1f%% of the grid\n", step, 100 * share);
    }
    check(clv_save(s, "reaction_diffusion.npz"));
    check(clv_save_picture(clv_field(s, "v"), "viridis", NAN, NAN, "reaction_diffusion.png"));
    printf("Saved reaction_diffusion.npz and reaction_diffusion.png\n");
    clv_close(ctx);
    return EXIT_SUCCESS;
}
