/* Solves Poisson's equation on the unit square with linear finite elements and conjugate gradients.
 *
 * No matrix is assembled. The operator gathers the values at each triangle's corners, multiplies by
 * that triangle's 3 x 3 stiffness, and adds the products back to the corners. */
#include <clview/clview.h>

#include <math.h>
#include <stdlib.h>

enum { CELLS = 64, SIDE = CELLS + 1, NODES = SIDE * SIDE, TRIANGLES = 2 * CELLS * CELLS };
enum { MAX_STEPS = 1000, STEPS_PER_CHECK = 20 };

typedef struct {
    clv_array *corners;   /* (TRIANGLES, 3) node numbers, anticlockwise */
    clv_array *stiffness; /* (TRIANGLES, 3, 3) */
    clv_array *inside;    /* 1 at each free node, 0 on the boundary */
    clv_array *load, *exact;
} Problem;

static clv_array *triangulate(clv_context *ctx) {
    static int32_t corners[TRIANGLES][3];
    for (int t = 0; t < TRIANGLES; t++) {
        int32_t node = t / 2 / CELLS * SIDE + t / 2 % CELLS;
        corners[t][0] = node;
        corners[t][1] = t % 2 ? node + SIDE + 1 : node + 1;
        corners[t][2] = t % 2 ? node + SIDE : node + SIDE + 1;
    }
    return clv_from_host(ctx, CLV_I32, CLV_DIMS(TRIANGLES, 3), corners);
}

/* The load is that of a known solution, and the nodes are bent so that no two triangles match. */
static clv_status set_up(clv_context *ctx, Problem *problem) {
    clv_array *corners = triangulate(ctx), *side = clv_int(ctx, SIDE);
    clv_array *stiffness = clv_zeros(ctx, CLV_F32, CLV_DIMS(TRIANGLES, 3, 3));
    clv_array *inside = clv_zeros(ctx, CLV_F32, CLV_DIMS(NODES));
    clv_array *load = clv_zeros_like(inside), *exact = clv_zeros_like(inside);
    *problem = (Problem){corners, stiffness, inside, load, exact};
    return clv_run(ctx,
                   "inside.reshape(side, side)[1:-1, 1:-1] = 1\n"
                   "node = arange(side * side, dtype=float32)\n"
                   "s, t = node % side / (side - 1), node // side / (side - 1)\n"
                   "bend = 0.03 * sin(2 * pi * s) * sin(2 * pi * t)\n"
                   "x, y = copy(s + bend), copy(t + bend)\n"
                   "exact = inside * sin(pi * x) * sin(2 * pi * y)\n"
                   /* The edge that faces each corner. */
                   "dx = x[corners][:, [2, 0, 1]] - x[corners][:, [1, 2, 0]]\n"
                   "dy = y[corners][:, [2, 0, 1]] - y[corners][:, [1, 2, 0]]\n"
                   "area = (dx[:, :1] * dy[:, 1:2] - dy[:, :1] * dx[:, 1:2]) / 2\n"
                   "dots = dx[:, :, None] * dx[:, None] + dy[:, :, None] * dy[:, None]\n"
                   "stiffness = dots / (4 * area[:, None])\n"
                   "accumulate(load[corners], 5 * pi**2 * exact[corners] * area / 3)\n",
                   CLV_ARGS(corners, side, stiffness, inside, load, exact));
}

/* The stiffness matrix times `v`. The index array is checked in the first run only. */
static clv_array *apply(const Problem *problem, clv_array *v) {
    clv_array *at_corners = clv_expand_dims(clv_take(v, 0, problem->corners), 1);
    clv_array *forces = clv_sum_axes(clv_mul(problem->stiffness, at_corners), CLV_DIMS(2), false);
    clv_array *product = clv_zeros_like(v);
    if (clv_accumulate(clv_take(product, 0, problem->corners), forces))
        return NULL;
    return clv_mul(product, problem->inside);
}

/* One step. Its scalars stay on the device, so it can be captured. */
static void step(const Problem *problem, clv_array *u, clv_array *r, clv_array *p) {
    clv_context *ctx = clv_context_of(u);
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *Ap = apply(problem, p);
    clv_run(ctx,
            "before = copy(dot(r, r))\n"
            "alpha = before / dot(p, Ap)\n"
            "u, r = u + alpha * p, r - alpha * Ap\n"
            "p = r + dot(r, r) / before * p\n",
            CLV_ARGS(u, r, p, Ap));
    clv_scope_end(scope);
}

static clv_status solve(clv_context *ctx, double *error) {
    Problem problem;
    if (set_up(ctx, &problem))
        return clv_last_status();
    clv_array *u = clv_zeros_like(problem.load), *r = clv_copy(problem.load), *p = clv_copy(r);
    clv_capture_begin(ctx);
    clv_loop_begin(ctx, STEPS_PER_CHECK);
    step(&problem, u, r, p);
    clv_loop_end(ctx);
    clv_program *some_steps = clv_capture_end(ctx); /* NULL if any of those calls failed */

    double residual = 1;
    for (int steps = STEPS_PER_CHECK; steps <= MAX_STEPS && residual > 1e-5;
         steps += STEPS_PER_CHECK) {
        if (clv_program_run(some_steps))
            return clv_last_status();
        if (clv_item(clv_div(clv_norm(r), clv_norm(problem.load)), &residual))
            return clv_last_status();
        printf("step %3d: relative residual %.1e\n", steps, residual);
    }
    return clv_item(clv_max(clv_abs(clv_sub(u, problem.exact))), error);
}

int main(void) {
    clv_context *ctx = clv_open(NULL);
    double error = INFINITY, allowed = 8.0 / (CELLS * CELLS); /* the method is of second order */
    if (solve(ctx, &error))
        fprintf(stderr, "%s\n", clv_last_error());
    else
        printf("largest error %.1e, of %.1e allowed\n", error, allowed);
    clv_close(ctx);
    return error <= allowed ? EXIT_SUCCESS : EXIT_FAILURE;
}
