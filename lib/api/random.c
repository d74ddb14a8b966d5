/* Stored arrays of random numbers. */
#include "graph/random.h"

#include "api/call.h"
#include "api/check.h"
#include "api/statement.h"
#include "graph/elementwise.h"
#include "graph/order.h"
#include "graph/sequence.h"

#include <inttypes.h>

static bool begin(Call *call, clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                  Shape *shape) {
    return call_begin_in(call, ctx, 0, NULL) && !check_dtype(dtype) &&
           !check_shape(rank, dims, shape);
}

static clv_array *return_stored(Call *call, Node *numbers) {
    return call_return(call, copy_value(call->executor, value_plain(numbers)));
}

clv_array *clv_random_bits(clv_context *ctx, int rank, const int64_t *dims, uint64_t seed) {
    CALL(call);
    Shape shape;
    if (!begin(&call, ctx, CLV_U64, rank, dims, &shape))
        return NULL;
    return return_stored(&call, random_bits(&shape, seed));
}

static clv_array *random_reals(Node *(*distribution)(clv_dtype, const Shape *, uint64_t),
                               clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                               uint64_t seed) {
    CALL(call);
    Shape shape;
    if (!begin(&call, ctx, dtype, rank, dims, &shape))
        return NULL;
    if (dtypes[dtype].kind != KIND_FLOAT)
        return call_return(&call,
                           error_value(CLV_ERR_TYPE, "this takes a real floating type, not %s",
                                       dtypes[dtype].name));
    return return_stored(&call, distribution(dtype, &shape, seed));
}

clv_array *clv_random_uniform(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                              uint64_t seed) {
    return random_reals(random_uniform, ctx, dtype, rank, dims, seed);
}

clv_array *clv_random_normal(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                             uint64_t seed) {
    return random_reals(random_normal, ctx, dtype, rank, dims, seed);
}

static Node *integers_between(clv_dtype dtype, const Shape *shape, int64_t low, int64_t high,
                              uint64_t seed) {
    if (!dtype_is_integer(dtype))
        return error_null(CLV_ERR_TYPE, "this takes an integer type, not %s", dtypes[dtype].name);
    if (low >= high)
        return error_null(CLV_ERR_ARGUMENT, "there are no integers from %" PRId64 " up to %" PRId64,
                          low, high);
    Node *least = node_cast(node_weak_integer(low), dtype);
    if (!node_cast(node_weak_integer(high - 1), dtype))
        return NULL;
    Node *steps = random_below((uint64_t)high - (uint64_t)low, shape, seed);
    return node_binary(OP_ADD, least, node_cast(steps, dtype));
}

clv_array *clv_random_integers(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                               int64_t low, int64_t high, uint64_t seed) {
    CALL(call);
    Shape shape;
    if (!begin(&call, ctx, dtype, rank, dims, &shape))
        return NULL;
    return return_stored(&call, integers_between(dtype, &shape, low, high, seed));
}

/* The generator is one-to-one in its counter, so no two keys tie. */
clv_array *clv_random_permutation(clv_context *ctx, int64_t count, uint64_t seed) {
    CALL(call);
    Shape shape;
    if (!begin(&call, ctx, CLV_I64, 1, &count, &shape))
        return NULL;
    return return_stored(&call, node_argsort(random_bits(&shape, seed), 0));
}
