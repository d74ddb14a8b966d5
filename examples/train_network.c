/* Trains a small network to tell three interleaved spirals apart.
 *
 * The parameters are one component vector, so Adam updates them as a plain vector while the model
 * reads them by name. One statement holds the loss, its gradient and the update, and an epoch of
 * them is captured once.
 *
 *     train_network [parameters.npy]
 */
#include <clview/clview.h>

#include <stdlib.h>

enum { POINTS = 1536, CLASSES = 3, HIDDEN = 32, BATCH = 64, EPOCHS = 60, EPOCHS_PER_REPORT = 10 };

typedef struct Training {
    clv_array *points, *labels;
    clv_array *parameters, *mean, *variance; /* the last two are Adam's, of the gradient */
    clv_array *loss;                         /* of the latest batch */
    clv_array *order;                        /* of the points in this epoch */
    clv_array *steps; /* so far; on the device, since it changes between runs */
} Training;

static clv_array *normal(clv_context *ctx, int64_t rows, int64_t columns, uint64_t seed) {
    return clv_random_normal(ctx, CLV_F32, CLV_DIMS(rows, columns), seed);
}

static clv_array *spirals(clv_context *ctx, clv_array *labels, uint64_t seed) {
    clv_array *radius = clv_linspace(ctx, CLV_F32, 0.15, 1, POINTS, true);
    clv_array *noise = normal(ctx, POINTS, 2, seed);
    return clv_formula(ctx,
                       "angle = 4 * radius + 2 * pi / 3 * labels.astype(float32)\n"
                       "copy(radius[:, None] * cos(angle[:, None] - array([0, pi / 2], float32))\n"
                       "     + 0.02 * noise)",
                       CLV_ARGS(labels, radius, noise));
}

static Training set_up(clv_context *ctx) {
    clv_array *w1 = normal(ctx, 2, HIDDEN, 1);
    clv_array *b1 = clv_zeros(ctx, CLV_F32, CLV_DIMS(HIDDEN));
    clv_array *w2 = clv_mul(normal(ctx, HIDDEN, CLASSES, 2), clv_num(ctx, 0.1));
    /* Trained as its logarithm, since a step could take the temperature itself through zero. */
    clv_array *log_temperature = clv_num(ctx, 0);
    clv_array *parameters = clv_components(CLV_ARGS(w1, b1, w2, log_temperature));
    clv_array *labels =
        clv_copy(clv_remainder(clv_arange_int(ctx, CLV_I32, 0, POINTS, 1), clv_int(ctx, CLASSES)));
    return (Training){.points = spirals(ctx, labels, 3),
                      .labels = labels,
                      .parameters = parameters,
                      .mean = clv_zeros_like(parameters),
                      .variance = clv_zeros_like(parameters),
                      .loss = clv_zeros(ctx, CLV_F32, 0, NULL),
                      .order = clv_zeros(ctx, CLV_I32, CLV_DIMS(POINTS)),
                      .steps = clv_zeros(ctx, CLV_F32, 0, NULL)};
}

static clv_array *scores(clv_context *ctx, clv_array *p, clv_array *x) {
    return clv_formula(ctx, "tanh(x @ p.w1 + p.b1) @ p.w2 / exp(p.log_temperature)",
                       CLV_ARGS(p, x));
}

static void step(clv_context *ctx, const Training *training, clv_array *batch) {
    clv_array *p = training->parameters, *m = training->mean, *v = training->variance;
    clv_array *latest = training->loss, *t = training->steps;
    /* The batch is known to be in range, and clipping needs no check, so the host never waits. */
    clv_array *z = scores(ctx, p, clv_take_mode(training->points, 0, batch, CLV_INDEX_CLIP));
    clv_array *labels = clv_take_mode(training->labels, 0, batch, CLV_INDEX_CLIP);
    clv_array *classes = clv_arange_int(ctx, CLV_I32, 0, CLASSES, 1);
    clv_run(ctx,
            "t += 1\n"
            "right = sum(where(labels[:, None] == classes, z, 0), axis=1)\n"
            "loss = mean(logsumexp(z, axis=1) - right)\n"
            "g = grad(loss, p)\n"
            "m1 = 0.9 * m + 0.1 * g\n"
            "v1 = 0.999 * v + 0.001 * g * g\n"
            "rate = 0.01 * sqrt(1 - 0.999 ** t) / (1 - 0.9 ** t)\n"
            "latest, m, v, p = loss, m1, v1, p - rate * m1 / (sqrt(v1) + 1e-8)\n",
            CLV_ARGS(p, m, v, latest, t, z, labels, classes));
}

/* NULL if any of its calls failed. */
static clv_program *capture_epoch(clv_context *ctx, const Training *training) {
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *batches = clv_reshape(training->order, CLV_DIMS(POINTS / BATCH, BATCH));
    clv_capture_begin(ctx);
    clv_array *number = clv_loop_begin(ctx, POINTS / BATCH);
    step(ctx, training, clv_take(batches, 0, number));
    clv_loop_end(ctx);
    clv_scope_end(scope);
    return clv_capture_end(ctx);
}

static clv_status run_epoch(clv_context *ctx, Training *training, clv_program *epoch, int number) {
    clv_array *order = clv_random_permutation(ctx, POINTS, (uint64_t)number);
    clv_status status = clv_assign(training->order, order);
    clv_release(order);
    return status ? status : clv_program_run(epoch);
}

/* `steady` tells whether the epochs after the first built no kernel and kept no memory. */
static clv_status train(clv_context *ctx, Training *training, bool *steady) {
    clv_program *epoch = capture_epoch(ctx, training);
    if (!epoch || run_epoch(ctx, training, epoch, 1))
        return clv_last_status();
    int64_t builds = clv_counter(ctx, "builds"), bytes = clv_counter(ctx, "device_bytes");
    for (int done = 2; done <= EPOCHS; done++) {
        double loss = 0;
        bool report = done % EPOCHS_PER_REPORT == 0;
        if (run_epoch(ctx, training, epoch, done) || (report && clv_item(training->loss, &loss)))
            return clv_last_status();
        if (report)
            printf("epoch %2d: loss %.4f\n", done, loss);
    }
    builds = clv_counter(ctx, "builds") - builds;
    bytes = clv_counter(ctx, "device_bytes") - bytes;
    printf("after the first epoch: %lld kernels built, %lld more bytes on the device\n",
           (long long)builds, (long long)bytes);
    *steady = builds == 0 && bytes == 0;
    return CLV_OK;
}

/* Scores the parameters as they come back from the file, on points that training never saw. */
static clv_status test(clv_context *ctx, const char *path, clv_array *labels, double *accuracy) {
    clv_array *parameters = clv_load(ctx, path);
    clv_array *z = scores(ctx, parameters, spirals(ctx, labels, 4));
    clv_array *hits = clv_equal(clv_argmax_axes(z, CLV_DIMS(1), false), labels);
    double temperature = 0;
    if (clv_item(clv_exp(clv_field(parameters, "log_temperature")), &temperature) ||
        clv_item(clv_mean(clv_astype(hits, CLV_F32)), accuracy))
        return clv_last_status();
    printf("%s: temperature %.3f, accuracy %.1f%%\n", path, temperature, 100 * *accuracy);
    return CLV_OK;
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "network.npy";
    clv_context *ctx = clv_open(NULL);
    Training training = set_up(ctx);
    bool steady = false;
    double accuracy = 0;
    if (train(ctx, &training, &steady) || clv_save(training.parameters, path) ||
        test(ctx, path, training.labels, &accuracy))
        fprintf(stderr, "%s\n", clv_last_error());
    clv_close(ctx);
    return steady && accuracy >= 0.97 ? EXIT_SUCCESS : EXIT_FAILURE;
}
