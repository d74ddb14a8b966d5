/* Random numbers: stored arrays, or expressions if a stream is given. */
#include "api/store.h"
#include "formula/functions.h"

/* The last two arguments of every row. */
typedef struct Randomness {
    uint64_t seed;
    clv_array *stream; /* NULL if there is none */
} Randomness;

static bool read_randomness(const Argument *a, Randomness *source) {
    const Datum *seed = a[0].datum;
    if (seed->kind != DATUM_INTEGER || seed->integer < 0 || seed->integer > UINT64_MAX) {
        error_set(CLV_ERR_ARGUMENT, "seed must be a host integer from 0 to 2 ** 64 - 1");
        return false;
    }
    *source = (Randomness){(uint64_t)seed->integer, a[1].array};
    return true;
}

static int size_rank(const Argument *size) {
    return size->datum ? size->count : 0;
}

/* From the arguments size, dtype, seed and stream. */
static Datum draw(const Invocation *call, const Argument *a) {
    Randomness source;
    if (!read_randomness(&a[2], &source))
        return FAILED_DATUM;
    clv_dtype dtype = dtype_or(&a[1], CLV_F64);
    int rank = size_rank(&a[0]);
    if (!source.stream)
        return datum_of(
            call->function->api.draw(call->ctx, dtype, rank, a[0].integers, source.seed));
    bool is_normal = call->function->api.draw == clv_random_normal;
    return datum_of((is_normal ? clv_random_normal_stream : clv_random_uniform_stream)(
        call->ctx, dtype, rank, a[0].integers, source.seed, source.stream));
}

static Datum draw_scaled(const Invocation *call, const Argument *a, double offset, double scale) {
    Datum drawn = draw(call, &a[2]);
    if (!drawn.array || (offset == 0 && scale == 1))
        return drawn;
    clv_array *scaled =
        clv_add(clv_num(call->ctx, offset), clv_mul(clv_num(call->ctx, scale), drawn.array));
    if (datum_is_computed(&drawn))
        return datum_of(scaled);
    return clv_assign(drawn.array, scaled) == CLV_OK ? drawn : FAILED_DATUM;
}

static Datum uniform(const Invocation *call, const Argument *a) {
    return draw_scaled(call, a, a[0].real, a[1].real - a[0].real);
}

static Datum normal(const Invocation *call, const Argument *a) {
    if (a[1].real < 0)
        return error_datum(CLV_ERR_ARGUMENT, "scale can't be negative");
    return draw_scaled(call, a, a[0].real, a[1].real);
}

static Datum integers(const Invocation *call, const Argument *a) {
    Randomness source;
    if (!read_randomness(&a[4], &source))
        return FAILED_DATUM;
    clv_dtype dtype = dtype_or(&a[3], CLV_I64);
    int rank = size_rank(&a[2]);
    int64_t low = a[1].datum ? a[0].integer : 0, high = a[1].datum ? a[1].integer : a[0].integer;
    if (!source.stream)
        return datum_of(
            clv_random_integers(call->ctx, dtype, rank, a[2].integers, low, high, source.seed));
    return datum_of(clv_random_integers_stream(call->ctx, dtype, rank, a[2].integers, low, high,
                                               source.seed, source.stream));
}

static Datum random_bits(const Invocation *call, const Argument *a) {
    Randomness source;
    if (!read_randomness(&a[1], &source))
        return FAILED_DATUM;
    int rank = size_rank(&a[0]);
    if (!source.stream)
        return datum_of(clv_random_bits(call->ctx, rank, a[0].integers, source.seed));
    return datum_of(
        clv_random_bits_stream(call->ctx, rank, a[0].integers, source.seed, source.stream));
}

static clv_array *random_order(clv_context *ctx, int64_t count, Randomness source) {
    return source.stream ? clv_random_permutation_stream(ctx, count, source.seed, source.stream)
                         : clv_random_permutation(ctx, count, source.seed);
}

static Datum permutation(const Invocation *call, const Argument *a) {
    Randomness source;
    int64_t count = 0;
    if (!read_randomness(&a[1], &source))
        return FAILED_DATUM;
    if (datum_is_host_number(a[0].datum))
        return datum_to_int64(a[0].datum, "x", &count) == CLV_OK
                   ? datum_of(random_order(call->ctx, count, source))
                   : FAILED_DATUM;
    clv_array *rows = datum_to_array(call->ctx, a[0].datum);
    if ((count = clv_dim(rows, 0)) < 0)
        return FAILED_DATUM;
    return datum_of(copy_as_new_array(clv_take(rows, 0, random_order(call->ctx, count, source))));
}

/* clang-format off */
#define SIZE OPTIONAL(size, INTEGERS, 0)
#define SIZE_AND_DTYPE SIZE, OPTIONAL(dtype, DTYPE, 0)
#define SOURCE {"seed", AS_DATUM, true, true, 0}, KEYWORD(stream, ARRAY, 0)

const Function random_functions[] = {
    {"random", draw, {SIZE_AND_DTYPE, SOURCE}, {.draw = clv_random_uniform}},
    {"standard_normal", draw, {SIZE_AND_DTYPE, SOURCE}, {.draw = clv_random_normal}},
    {"uniform", uniform, {OPTIONAL(low, REAL, 0), OPTIONAL(high, REAL, 1), SIZE_AND_DTYPE, SOURCE},
     {.draw = clv_random_uniform}},
    {"normal", normal, {OPTIONAL(loc, REAL, 0), OPTIONAL(scale, REAL, 1), SIZE_AND_DTYPE, SOURCE},
     {.draw = clv_random_normal}},
    {"integers", integers,
     {REQUIRED(low, INTEGER), OPTIONAL(high, INTEGER, 0), SIZE_AND_DTYPE, SOURCE}, {0}},
    {"permutation", permutation, {REQUIRED(x, DATUM), SOURCE}, {0}},
    {"random_bits", random_bits, {SIZE, SOURCE}, {0}},
    {0},
};
/* clang-format on */
