/* Random losses over random stacks of views, reductions, scans, sorts, joins and products, against
 * finite differences. A loss is drawn again from its seed at each point. */
#include "support/differences.h"

enum { ELEMENTS = 24, ROUNDS = 16, LARGEST = 96 };

static int any_axis(uint64_t *state, clv_array *a) {
    return (int)test_random(state, clv_rank(a));
}

static clv_array *random_reshape(uint64_t *state, clv_array *a) {
    int64_t rows = 1 + test_random(state, 4);
    while (clv_size(a) % rows)
        rows--;
    if (clv_size(a) % (2 * rows) == 0 && test_random(state, 2))
        return clv_reshape(a, CLV_DIMS(rows, -1, 2));
    return clv_reshape(a, CLV_DIMS(rows, -1));
}

static clv_array *random_take(uint64_t *state, clv_array *a, int axis, bool as_mask) {
    double picks[LARGEST * 3];
    size_t count = (size_t)clv_dim(a, axis);
    for (size_t i = 0; i < count; i++)
        picks[i] = as_mask ? (double)(i == 0 || test_random(state, 3))
                           : (double)test_random(state, (int64_t)count);
    if (as_mask)
        return clv_mask(clv_swapaxes(a, 0, axis), test_array(CLV_BOOL, count, picks));
    return clv_take(a, axis, test_array(CLV_I32, count, picks));
}

static clv_array *random_view(uint64_t *state, clv_array *a) {
    int axis = any_axis(state, a);
    int other = any_axis(state, a);
    int64_t length = clv_dim(a, axis);
    int64_t cut = test_random(state, (length + 1) / 2);
    bool may_grow = clv_size(a) <= LARGEST / 2 && clv_rank(a) < 4;
    switch (test_random(state, 10)) {
    case 0:
        return clv_slice(a, axis, cut, CLV_NONE, 1 + test_random(state, 2));
    case 1:
        return clv_slice(a, axis, length - 1 - cut, CLV_NONE, -1);
    case 2:
        return clv_transpose(a);
    case 3:
        return clv_roll(a, axis, cut + 1);
    case 4:
        return random_take(state, a, axis, false);
    case 5:
        return random_take(state, a, axis, true);
    case 6:
        return axis != other ? clv_diagonal(a, 0, axis, other) : clv_ravel(a);
    case 7:
        return may_grow && length > 1 ? clv_sliding_window(a, axis, 2) : a;
    case 8:
        return may_grow ? clv_broadcast_to(clv_ravel(a), CLV_DIMS(2, clv_size(a))) : a;
    default:
        return random_reshape(state, a);
    }
}

/* Each keeps at least one axis, and values of about the same size. */
static clv_array *random_operation(uint64_t *state, clv_array *a) {
    static const char *const texts[] = {
        "sin(a)",
        "a * a[::-1]",
        "where(a > 0.3, sqrt(a), a * a)",
        "a - mean(a, axis=k, keepdims=True)",
        "a * max(a, axis=k, keepdims=True)",
        "a + prod(a, axis=k, keepdims=True)",
        "a - logsumexp(a, axis=k, keepdims=True)",
        "a * var(a) + norm(a + 2) / 8",
        "cumsum(a, axis=k) / 4",
        "cumprod(tanh(a), axis=k)",
        "sort(a, axis=k)",
        "concatenate([a, cos(a)], axis=k)[::2]",
        "m = a.reshape(a.shape[0], -1); tanh(m @ m[:2].T)",
        "p = pad(ravel(a), 1); p[2:] - 2 * p[1:-1] * p[:-2]",
        "a + roll(a, 1, axis=k) * a.ravel()[0]",
    };
    clv_array *k = clv_int(ctx, any_axis(state, a));
    return clv_formula(ctx, texts[test_random(state, sizeof texts / sizeof *texts)],
                       CLV_ARGS(a, k));
}

static clv_array *random_term(uint64_t *state, clv_array *x) {
    clv_array *a = random_reshape(state, x);
    for (int64_t steps = 2 + test_random(state, 5); steps > 0; steps--) {
        a = test_random(state, 3) ? random_view(state, a) : random_operation(state, a);
        ck_assert_msg(a, "%s", clv_last_error());
    }
    clv_array *weights = random_vector(state, clv_size(a), 0.5, 1.5);
    return clv_sum(clv_sin(clv_mul(a, clv_reshape(weights, clv_rank(a), clv_shape(a)))));
}

static clv_array *random_loss(clv_array *x, const void *argument) {
    uint64_t state = *(const uint64_t *)argument;
    clv_array *first = random_term(&state, x);
    return test_random(&state, 3) ? first : clv_mul(first, random_term(&state, x));
}

START_TEST(gradients_match_differences) {
    NEEDS_FP64();
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        clv_scope scope = clv_scope_begin(ctx);
        char label[32];
        snprintf(label, sizeof label, "seed %d", (int)seed);
        uint64_t state = ~seed;
        expect_derivatives(random_loss, &seed, random_vector(&state, ELEMENTS, -1, 1), ~seed + 99,
                           label);
        clv_scope_end(scope);
    }
}
END_TEST

/* The gradient by a view must be that view of the gradient by the whole. */
START_TEST(any_view_can_be_the_variable) {
    NEEDS_FP64();
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        uint64_t state = seed * 1000;
        clv_array *x = random_vector(&state, ELEMENTS, -1, 1);
        clv_array *loss = clv_add(random_term(&state, x), clv_sum(x));
        clv_array *pair[] = {x, clv_copy(clv_grad(loss, x))};
        for (int k = 0; k < 2; k++) {
            uint64_t same = state;
            pair[k] = random_view(&same, random_view(&same, random_reshape(&same, pair[k])));
        }
        double got[LARGEST];
        size_t count = (size_t)clv_size(pair[0]);
        EXPECT_OK(clv_read(clv_grad(loss, pair[0]), CLV_F64, got, count * sizeof *got));
        double want[LARGEST];
        EXPECT_OK(clv_read(pair[1], CLV_F64, want, count * sizeof *want));
        for (size_t i = 0; i < count; i++)
            ck_assert_double_eq_tol(got[i], want[i], 1e-10);
    }
}
END_TEST

DEVICE_TESTS(gradients_match_differences, any_view_can_be_the_variable)
