/* A one-dimensional electrostatic particle-in-cell step, on the program's own array of structs.
 *
 * Each step deposits charge on a grid, finds the field, pushes the particles, drops those that
 * reach a wall, and sorts the rest by cell. The same step in plain C checks the result. */
#include <clview/clview.h>

#include <math.h>
#include <stdlib.h>

enum { COUNT = 100000, CELLS = 64, STEPS = 5 };

/* Positions are in cells. */
struct particle {
    float x, v, charge;
    int32_t id;
    int16_t cell;
};

static const clv_member members[] = {
    CLV_MEMBER(struct particle, x, CLV_F32),      CLV_MEMBER(struct particle, v, CLV_F32),
    CLV_MEMBER(struct particle, charge, CLV_F32), CLV_MEMBER(struct particle, id, CLV_I32),
    CLV_MEMBER(struct particle, cell, CLV_I16),
};
static const clv_struct particle_type = CLV_STRUCT(struct particle, members);

static const float time_step = 0.25F;

/* Returns the survivors, as a new array. */
static clv_array *step(clv_array *P) {
    clv_context *ctx = clv_context_of(P);
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *dt = clv_num(ctx, time_step), *cells = clv_int(ctx, CELLS);
    const char *text = "density = zeros(cells + 1, dtype=float32)\n"
                       "w = P.x - P.cell\n"
                       "accumulate(density[:-1][P.cell], P.charge * (1 - w))\n"
                       "accumulate(density[1:][P.cell], P.charge * w)\n"
                       /* By Gauss's law: half of the charge to the left less that to the right. */
                       "field = cumsum(density) - density / 2 - sum(density) / 2\n"
                       "P.v += dt * ((1 - w) * field[:-1][P.cell] + w * field[1:][P.cell])\n"
                       "P.x += dt * P.v\n"
                       "P.cell = P.x\n"
                       "alive = P[(P.x >= 0) & (P.x < cells)]\n"
                       "copy(alive[argsort(alive.cell)])\n";
    return clv_scope_return(scope, clv_formula(ctx, text, CLV_ARGS(P, dt, cells)));
}

static bool is_alive(const struct particle *p) {
    return p->x >= 0 && p->x < CELLS;
}

/* The dead stay in place here, so that a particle's id is its index. */
static void step_on_host(struct particle *particles) {
    double density[CELLS + 1] = {0}, field[CELLS + 1], total = 0, left = 0;
    for (struct particle *p = particles; p < particles + COUNT; p++) {
        if (!is_alive(p))
            continue;
        double w = p->x - floorf(p->x);
        density[(int)p->x] += p->charge * (1 - w);
        density[(int)p->x + 1] += p->charge * w;
        total += p->charge;
    }
    for (int node = 0; node <= CELLS; node++) {
        left += density[node];
        field[node] = left - density[node] / 2 - total / 2;
    }
    for (struct particle *p = particles; p < particles + COUNT; p++) {
        if (!is_alive(p))
            continue;
        double w = p->x - floorf(p->x);
        p->v += time_step * (float)((1 - w) * field[(int)p->x] + w * field[(int)p->x + 1]);
        p->x += time_step * p->v;
    }
}

static bool agrees(const struct particle *found, int64_t count, const struct particle *expected) {
    int64_t survivors = 0;
    for (int k = 0; k < COUNT; k++)
        survivors += is_alive(&expected[k]);
    for (int64_t k = 0; k < count; k++) {
        const struct particle *p = &found[k], *twin = &expected[p->id];
        bool close = fabsf(p->x - twin->x) < 1e-3F && fabsf(p->v - twin->v) < 1e-3F;
        if (!close || p->cell != (int)p->x || (k > 0 && p->cell < found[k - 1].cell))
            return false;
    }
    /* Rounding may decide the fate of a particle that ends a step right at a wall. */
    return llabs(count - survivors) <= 2;
}

int main(void) {
    static struct particle particles[COUNT], result[COUNT];
    for (int k = 0; k < COUNT; k++) {
        float x = (float)(CELLS * fmod(k * 0.6180339887, 1));
        particles[k] = (struct particle){x, 4 * sinf((float)k), 8.0F / COUNT, k, (int16_t)x};
    }

    clv_context *ctx = clv_open(NULL);
    clv_array *P = clv_structs_from_host(ctx, &particle_type, CLV_DIMS(COUNT), particles);
    for (int k = 1; k <= STEPS && P; k++) {
        clv_array *survivors = step(P);
        clv_release(P);
        P = survivors;
        step_on_host(particles);
        if (P)
            printf("step %d: %lld particles\n", k, (long long)clv_size(P));
    }

    bool right = false;
    if (clv_read(P, CLV_RECORD, result, (size_t)clv_size(P) * sizeof *result)) {
        fprintf(stderr, "%s\n", clv_last_error());
    } else {
        right = agrees(result, clv_size(P), particles);
        printf("the particles %s the host's\n", right ? "agree with" : "differ from");
    }
    clv_close(ctx);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
