/* Random numbers: stored arrays from a seed, and expressions from a seed and a stream. */
#include "graph/random.h"

#include "api/call.h"
#include "api/check.h"
#include "api/statement.h"
#include "graph/elementwise.h"
#include "graph/order.h"
#include "graph/sequence.h"

#include <inttypes.h>

typedef struct Draw Draw;

struct Draw {
    Node *(*distribution)(const Draw *draw, const Shape *shape, Node *key);
    clv_dtype dtype;
    int rank;
    const int64_t *dims;
    uint64_t seed;
    int64_t low, high; /* of integers */
};

static Node *bits(const Draw *draw, const Shape *shape, Node *key) {
    (void)draw;
    return random_bits(shape, key);
}

static clv_status check_real(clv_dtype dtype) {
    if (dtypes[dtype].kind != KIND_FLOAT)
        return error_set(CLV_ERR_TYPE, "this takes a real floating type, not %s",
                         dtypes[dtype].name);
    return CLV_OK;
}

static Node *uniform(const Draw *draw, const Shape *shape, Node *key) {
    return check_real(draw->dtype) ? NULL : random_uniform(draw->dtype, shape, key);
}

static Node *normal(const Draw *draw, const Shape *shape, Node *key) {
    return check_real(draw->dtype) ? NULL : random_normal(draw->dtype, shape, key);
}

static Node *integers(const Draw *draw, const Shape *shape, Node *key) {
    clv_dtype dtype = draw->dtype;
    int64_t low = draw->low, high = draw->high;
    if (!dtype_is_integer(dtype))
        return error_null(CLV_ERR_TYPE, "this takes an integer type, not %s", dtypes[dtype].name);
    if (low >= high) {
        error_unless_passed_on(high < 0, CLV_ERR_ARGUMENT,
                               "there are no integers from %" PRId64 " up to %" PRId64, low, high);
        return NULL;
    }
    Node *least = node_cast(node_weak_integer(low), dtype);
    if (!node_cast(node_weak_integer(high - 1), dtype))
        return NULL;
    Node *steps = random_below((uint64_t)high - (uint64_t)low, shape, key);
    return node_binary(OP_ADD, least, node_cast(steps, dtype));
}

/* Sorts random 64-bit keys. The generator gives another value for each position, so no two keys are
 * equal. */
static Node *permutation(const Draw *draw, const Shape *shape, Node *key) {
    return node_argsort(bits(draw, shape, key), 0);
}

static Node *numbers(const Draw *draw, Node *stream) {
    Shape shape;
    if (check_dtype(draw->dtype) || check_shape(draw->rank, draw->dims, &shape))
        return NULL;
    Node *key = random_key(draw->seed, stream);
    return key ? draw->distribution(draw, &shape, key) : NULL;
}

static clv_array *stored(clv_context *ctx, Draw draw) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    return call_return(&call, copy_value(call.executor, value_plain(numbers(&draw, NULL))));
}

static clv_array *streamed(clv_context *ctx, Draw draw, clv_array *stream) {
    CALL(call);
    Node *number = call_begin_in(&call, ctx, 1, &stream) ? handle_node(stream) : NULL;
    if (!number)
        return NULL;
    if (!dtype_is_integer(number->dtype))
        return error_null(CLV_ERR_TYPE, "a stream must be an integer, but this one is %s",
                          dtypes[number->dtype].name);
    if (number->shape.rank > 0)
        return error_null(CLV_ERR_SHAPE, "a stream must be a scalar, but this one has shape %s",
                          shape_text(&number->shape).text);
    return call_return_node(&call, numbers(&draw, number));
}

clv_array *clv_random_bits(clv_context *ctx, int rank, const int64_t *dims, uint64_t seed) {
    return stored(ctx, (Draw){bits, CLV_U64, rank, dims, .seed = seed});
}

clv_array *clv_random_uniform(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                              uint64_t seed) {
    return stored(ctx, (Draw){uniform, dtype, rank, dims, .seed = seed});
}

clv_array *clv_random_normal(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                             uint64_t seed) {
    return stored(ctx, (Draw){normal, dtype, rank, dims, .seed = seed});
}

clv_array *clv_random_integers(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                               int64_t low, int64_t high, uint64_t seed) {
    return stored(ctx, (Draw){integers, dtype, rank, dims, seed, low, high});
}

clv_array *clv_random_permutation(clv_context *ctx, int64_t count, uint64_t seed) {
    return stored(ctx, (Draw){permutation, CLV_I64, 1, &count, .seed = seed});
}

clv_array *clv_random_bits_stream(clv_context *ctx, int rank, const int64_t *dims, uint64_t seed,
                                  clv_array *stream) {
    return streamed(ctx, (Draw){bits, CLV_U64, rank, dims, .seed = seed}, stream);
}

clv_array *clv_random_uniform_stream(clv_context *ctx, clv_dtype dtype, int rank,
                                     const int64_t *dims, uint64_t seed, clv_array *stream) {
    return streamed(ctx, (Draw){uniform, dtype, rank, dims, .seed = seed}, stream);
}

clv_array *clv_random_normal_stream(clv_context *ctx, clv_dtype dtype, int rank,
                                    const int64_t *dims, uint64_t seed, clv_array *stream) {
    return streamed(ctx, (Draw){normal, dtype, rank, dims, .seed = seed}, stream);
}

clv_array *clv_random_integers_stream(clv_context *ctx, clv_dtype dtype, int rank,
                                      const int64_t *dims, int64_t low, int64_t high, uint64_t seed,
                                      clv_array *stream) {
    return streamed(ctx, (Draw){integers, dtype, rank, dims, seed, low, high}, stream);
}

clv_array *clv_random_permutation_stream(clv_context *ctx, int64_t count, uint64_t seed,
                                         clv_array *stream) {
    return streamed(ctx, (Draw){permutation, CLV_I64, 1, &count, .seed = seed}, stream);
}
