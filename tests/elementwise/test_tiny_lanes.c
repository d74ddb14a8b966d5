/* The OpenCL C of each operation and conversion, at each lane width, must give what the host's
 * evaluation gives. The two are written apart, and NumPy judges the first. */
#include "api/call.h"
#include "base/arithmetic.h"
#include "base/integer.h"
#include "codegen/functions.h"
#include "codegen/template.h"
#include "graph/promotion.h"
#include "support/support.h"

#include <math.h>
#include <string.h>

enum { COUNT = 16, MAX_USES = OP_COUNT + DTYPE_COUNT };

static const double FIRST[COUNT] = {0,  1,    -1,  2,   -7,     7,   0.5,      -2.5,
                                    -7, 0.25, 100, 3e4, -32768, 1.5, INFINITY, NAN};
static const double SECOND[COUNT] = {0, 3, -3, 5, 2, -2, 0.25, 2, -2, -1, 0, 9, -1, 1.5, 1, 1};

typedef struct Batch {
    clv_dtype dtype;
    int lanes;
    size_t count;
    FunctionUse uses[MAX_USES];
} Batch;

static void list_uses(Batch *batch) {
    TypeKind kind = dtypes[batch->dtype].kind;
    for (Op op = OP_ADD; op < OP_COUNT; op++)
        if (ops[op].code[kind])
            batch->uses[batch->count++] =
                (FunctionUse){op, batch->dtype, result_type(op, batch->dtype), NULL};
    for (clv_dtype to = CLV_BOOL; to < CLV_RECORD; to++) {
        bool complex_result = dtypes[to].kind == KIND_COMPLEX;
        if (complex_result ? batch->lanes <= MAX_COMPLEX_LANES : kind != KIND_COMPLEX)
            batch->uses[batch->count++] = (FunctionUse){OP_CAST, batch->dtype, to, NULL};
    }
}

/* Numbers cross as Scalars, which kernels see as two longs or two doubles. */
static const char *carrier(clv_dtype dtype) {
    if (dtypes[dtype].kind == KIND_COMPLEX)
        return "double2";
    return dtypes[dtype].kind == KIND_FLOAT ? "double" : "long";
}

static void write_operand(Text *text, const Batch *batch, char name, int first) {
    const char *scalar = dtypes[batch->dtype].cl_value;
    TypeName type = vector_type(scalar, batch->lanes);
    text_format(text, "%s %c = (%s)(", type.text, name, type.text);
    for (int lane = 0; lane < batch->lanes; lane++)
        text_format(text, "%sconvert_%s(*(global %s *)(data + %d + i))", lane ? ", " : "", scalar,
                    carrier(batch->dtype), first + lane);
    text_append(text, ");\n");
}

static bool is_for_cpu(void) {
    return device_capabilities(ctx->device)->schedule == SCHEDULE_CPU;
}

static const char *kernel_source(const Batch *batch) {
    Text text = {0};
    Templates templates = {.source = &text, .lanes = batch->lanes, .for_cpu = is_for_cpu()};
    functions_define(&templates, 1U << CLV_F64, batch->count, batch->uses);
    text_format(&text, "kernel void run(global long2 *data) {\nint i = get_global_id(0) * %d;\n",
                batch->lanes);
    text_format(&text, "i += i / %d * %zu;\n", COUNT, (batch->count + 1) * COUNT);
    write_operand(&text, batch, 'a', 0);
    write_operand(&text, batch, 'b', COUNT);
    for (size_t k = 0; k < batch->count; k++) {
        const FunctionUse *use = &batch->uses[k];
        const char *scalar = dtypes[use->result].cl_value;
        text_format(&text,
                    "{ %s y = %s(%s); for (int k = 0; k < %d; k++)\n"
                    "*(global %s *)(data + %zu + i + k) = convert_%s(((%s *)&y)[k]); }\n",
                    vector_type(scalar, batch->lanes).text, function_name(use).text,
                    ops[use->op].arity == 1 ? "a" : "a, b", batch->lanes, carrier(use->result),
                    (k + 2) * COUNT, carrier(use->result), scalar);
    }
    text_append(&text, "}\n");
    return text_string(&text);
}

static Scalar operand(clv_dtype dtype, double value, double other) {
    if (dtypes[dtype].kind != KIND_COMPLEX)
        return number_to_scalar(fabs(value) < 1e9 && dtype_is_integer(dtype)
                                    ? number_integer((Wide)value)
                                    : number_real(value),
                                dtype);
    /* Off the branch cuts, and small enough for every function to be finite. */
    Number number = {.dtype = CLV_C128, .real = fmod(isfinite(value) ? value : 3, 4.5)};
    number.imag = fmod(isfinite(other) ? other : 3, 4.5) + 0.125;
    return number_to_scalar(number, dtype);
}

static bool near(double got, double want, double slack) {
    return got == want || (isnan(got) && isnan(want)) || fabs(got - want) <= slack;
}

static void check_result(const FunctionUse *use, int lanes, Scalar a, Scalar b, Scalar got) {
    Number x = number_from_scalar(use->operand, a);
    Number y = number_from_scalar(use->operand, b);
    Number exact = use->op == OP_CAST ? x : op_evaluate(use->op, x, y);
    if (exact.integer == WIDE_OVERFLOW)
        return;
    Scalar want = number_to_scalar(exact, use->result);
    bool right = got.integer == want.integer;
    if (dtypes[use->result].kind >= KIND_FLOAT) {
        clv_dtype real = dtypes[use->result].real;
        double tolerance = real == CLV_F64 ? 1e-13 : real == CLV_F32 ? 1e-5 : 1e-3;
        bool must_be_exact = use->op == OP_CAST || use->op == OP_NEXTAFTER || isinf(want.real);
        double slack = must_be_exact ? 0 : tolerance * hypot(want.real, want.imag);
        right = near(got.real, want.real, slack) &&
                (real == use->result || near(got.imag, want.imag, slack));
    }
    ck_assert_msg(right, "%s(%g, %g) at %d lanes: %g or %lld, not %g or %lld",
                  function_name(use).text, x.real + (double)x.integer, y.real + (double)y.integer,
                  lanes, got.real, (long long)got.integer, want.real, (long long)want.integer);
}

/* `data` has two rows of operands and a row for each result, `blocks` times over. */
static void run_batch(const Batch *batch, Scalar (*data)[COUNT], int blocks) {
    int64_t bytes = blocks * (int64_t)((batch->count + 2) * sizeof *data);
    const char *source = kernel_source(batch);
    Program *program = device_build_program(ctx->device, source, strlen(source), source);
    ck_assert_msg(program, "%.1500s", clv_last_error());
    Storage *storage = device_allocate(ctx->device, bytes);
    EXPECT_OK(device_write(ctx->device, storage, 0, data, bytes));
    Launch launch = {.buffers = &storage,
                     .buffer_count = 1,
                     .groups = blocks * COUNT / batch->lanes,
                     .group_size = 1};
    EXPECT_OK(device_launch(ctx->device, program, &launch));
    EXPECT_OK(device_read(ctx->device, storage, 0, data, bytes));
}

/* Returns the operands and then the results, a row for each. */
static const Scalar *check_batch(clv_dtype dtype, int lanes) {
    Batch batch = {.dtype = dtype, .lanes = lanes};
    list_uses(&batch);
    Scalar(*data)[COUNT] = pool_array(batch.count + 2, sizeof *data);
    for (int i = 0; i < COUNT; i++) {
        data[0][i] = operand(dtype, FIRST[i], SECOND[i]);
        data[1][i] = operand(dtype, SECOND[i], FIRST[i]);
    }
    run_batch(&batch, data, 1);
    for (size_t k = 0; k < batch.count; k++)
        for (int i = 0; i < COUNT; i++)
            check_result(&batch.uses[k], lanes, data[0][i], data[1][i], data[k + 2][i]);
    return data[0];
}

START_TEST(every_type_at_one_lane) {
    for (clv_dtype dtype = CLV_BOOL; dtype < CLV_RECORD; dtype++)
        check_batch(dtype, 1);
}
END_TEST

START_TEST(every_real_type_in_vectors) {
    for (clv_dtype dtype = CLV_BOOL; dtype <= CLV_F64; dtype++)
        for (int lanes = 2; lanes <= COUNT; lanes *= 2)
            if (dtype >= CLV_F32 || lanes == 2 << (dtype % 4))
                check_batch(dtype, lanes);
}
END_TEST

START_TEST(floats_have_the_same_bits_at_one_lane_and_at_many) {
    for (clv_dtype dtype = CLV_F32; dtype <= CLV_F64; dtype++) {
        Batch batch = {.dtype = dtype, .lanes = COUNT};
        list_uses(&batch);
        const Scalar *one = check_batch(dtype, 1);
        const Scalar *many = check_batch(dtype, COUNT);
        for (size_t k = 0; k < batch.count && batch.uses[k].op != OP_CAST; k++)
            for (size_t at = (k + 2) * COUNT; at < (k + 3) * COUNT; at++)
                ck_assert_msg(one[at].integer == many[at].integer ||
                                  (isnan(one[at].real) && isnan(many[at].real)),
                              "%s: %a, then %a", function_name(&batch.uses[k]).text, one[at].real,
                              many[at].real);
    }
}
END_TEST

/* Every pair of these parts, with a second operand drawn from the same pairs. */
static const Scalar *run_on_special_values(const Batch *batch) {
    static const double parts[COUNT] = {0,     -0.0,   1,  -1,  2,    -3,       5,         0.125,
                                        1e-35, -1e-20, 30, -89, 3e38, INFINITY, -INFINITY, NAN};
    size_t rows = batch->count + 2;
    Scalar(*data)[COUNT] = pool_array(rows * COUNT, sizeof *data);
    for (size_t block = 0; block < COUNT; block++)
        for (size_t i = 0; i < COUNT; i++) {
            data[block * rows][i] = (Scalar){.real = parts[i], .imag = parts[(i + block) % COUNT]};
            data[block * rows + 1][i] =
                (Scalar){.real = parts[block], .imag = i % 2 ? 0 : parts[(i * 3 + block) % COUNT]};
        }
    run_batch(batch, data, COUNT);
    return data[0];
}

static bool same_number(double a, double b) {
    return (a == b && !signbit(a) == !signbit(b)) || (isnan(a) && isnan(b));
}

static void compare_with_one_lane(clv_dtype dtype, int lanes) {
    Batch batch = {.dtype = dtype, .lanes = 1};
    list_uses(&batch);
    const Scalar *one = run_on_special_values(&batch);
    batch.lanes = lanes;
    const Scalar *many = run_on_special_values(&batch);
    size_t rows = batch.count + 2;
    for (size_t at = 0; at < rows * COUNT * COUNT; at++) {
        size_t row = at / COUNT % rows;
        if (row < 2)
            continue;
        const FunctionUse *use = &batch.uses[row - 2];
        const Scalar *a = &one[at - row * COUNT];
        bool same = use->result == CLV_BOOL ? one[at].integer == many[at].integer
                                            : same_number(one[at].real, many[at].real);
        if (use->result == dtype)
            same = same && same_number(one[at].imag, many[at].imag);
        if (!same)
            ck_abort_msg("%s(%g, %g): (%a, %a), then (%a, %a)", function_name(use).text, a->real,
                         a->imag, one[at].real, one[at].imag, many[at].real, many[at].imag);
    }
}

START_TEST(so_do_complex_numbers_at_their_special_values) {
    compare_with_one_lane(CLV_C64, MAX_COMPLEX_LANES);
    compare_with_one_lane(CLV_C128, 4);
}
END_TEST

DEVICE_TESTS(every_type_at_one_lane, every_real_type_in_vectors,
             floats_have_the_same_bits_at_one_lane_and_at_many,
             so_do_complex_numbers_at_their_special_values)
