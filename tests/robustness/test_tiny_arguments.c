/* Each public function refuses NULL, bad axes, sizes that overflow and arrays of two contexts. */
#include "support/support.h"

#include <clview/opencl.h>
#include <math.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define REFUSES_NULL(call) EXPECT_ERROR(call, CLV_ERR_ARGUMENT, "NULL")
#define REFUSES_SIZE(call) EXPECT_ERROR(call, CLV_ERR_LIMIT, "overflow")
#define HUGE_LENGTH ((int64_t)1 << 40)

typedef clv_array *(*Unary)(clv_array *);
typedef clv_array *(*Binary)(clv_array *, clv_array *);
typedef clv_array *(*AlongAxis)(clv_array *, int);
typedef clv_array *(*OverAxes)(clv_array *, int, const int64_t *, bool);
typedef clv_array *(*WithList)(clv_array *, int, const int64_t *);
typedef clv_array *(*Creator)(clv_context *, clv_dtype, int, const int64_t *);

static const Unary unary[] = {
    clv_keep,    clv_alias,         clv_empty_like, clv_zeros_like,    clv_ones_like,
    clv_copy,    clv_transpose,     clv_ravel,      clv_real,          clv_imag,
    clv_nonzero, clv_to_structs,    clv_to_columns, clv_to_components, clv_unlabel,
    clv_sum,     clv_prod,          clv_min,        clv_max,           clv_argmin,
    clv_argmax,  clv_mean,          clv_var,        clv_std,           clv_any,
    clv_all,     clv_count_nonzero, clv_norm,       clv_logsumexp,     clv_stop_gradient};
static const Unary unary_elementwise[] = {
    clv_negative, clv_positive, clv_abs,         clv_sign,          clv_square, clv_reciprocal,
    clv_sqrt,     clv_rsqrt,    clv_cbrt,        clv_conj,          clv_floor,  clv_ceil,
    clv_trunc,    clv_round,    clv_exp,         clv_exp2,          clv_expm1,  clv_log,
    clv_log2,     clv_log10,    clv_log1p,       clv_erf,           clv_sin,    clv_cos,
    clv_tan,      clv_asin,     clv_acos,        clv_atan,          clv_sinh,   clv_cosh,
    clv_tanh,     clv_asinh,    clv_acosh,       clv_atanh,         clv_isnan,  clv_isinf,
    clv_isfinite, clv_signbit,  clv_logical_not, clv_bitwise_invert};
static const Binary binary[] = {clv_full_like, clv_mask,  clv_label_like, clv_matmul,
                                clv_dot,       clv_outer, clv_grad,       clv_inner,
                                clv_vdot,      clv_kron,  clv_cross};
static const Binary binary_elementwise[] = {clv_add,
                                            clv_sub,
                                            clv_mul,
                                            clv_div,
                                            clv_floor_divide,
                                            clv_remainder,
                                            clv_fmod,
                                            clv_pow,
                                            clv_hypot,
                                            clv_minimum,
                                            clv_maximum,
                                            clv_copysign,
                                            clv_nextafter,
                                            clv_logaddexp,
                                            clv_atan2,
                                            clv_equal,
                                            clv_not_equal,
                                            clv_less,
                                            clv_less_equal,
                                            clv_greater,
                                            clv_greater_equal,
                                            clv_logical_and,
                                            clv_logical_or,
                                            clv_logical_xor,
                                            clv_bitwise_and,
                                            clv_bitwise_or,
                                            clv_bitwise_xor,
                                            clv_bitwise_left_shift,
                                            clv_bitwise_right_shift};
static const AlongAxis along_axis[] = {clv_expand_dims, clv_cumsum, clv_cumprod, clv_argsort,
                                       clv_sort};
static const OverAxes over_axes[] = {clv_sum_axes,           clv_prod_axes,   clv_min_axes,
                                     clv_max_axes,           clv_argmin_axes, clv_argmax_axes,
                                     clv_mean_axes,          clv_any_axes,    clv_all_axes,
                                     clv_count_nonzero_axes, clv_norm_axes,   clv_logsumexp_axes};
static const WithList with_axes[] = {clv_squeeze, clv_permute, clv_flip};
static const WithList with_lengths[] = {clv_reshape, clv_broadcast_to, clv_tile};
static const Creator creators[] = {clv_empty, clv_zeros, clv_ones};

static const clv_member byte_member = {.name = "byte", .dtype = CLV_U8};
static const clv_struct byte_struct = {1, 1, &byte_member};

/* Every call that takes two arrays. */
static void expect_pair_refused(clv_array *a, clv_array *b, const char *words) {
#define REFUSED(call) EXPECT_ERROR(call, CLV_ERR_ARGUMENT, words)
    const char *names[] = {"a", "b"};
    for (size_t k = 0; k < COUNT(binary); k++)
        REFUSED(binary[k](a, b));
    for (size_t k = 0; k < COUNT(binary_elementwise); k++)
        REFUSED(binary_elementwise[k](a, b));
    REFUSED(clv_where(a, a, b));
    REFUSED(clv_vjp(a, b, a));
    REFUSED(clv_vjp(a, a, b));
    REFUSED(clv_grad_many(a, 1, &b, &(clv_array *){NULL}));
    REFUSED(clv_call(ctx, "hypot", CLV_ARRAYS(a, b)));
    REFUSED(clv_run(ctx, "a[...] = b", CLV_ARGS(a, b)));
    REFUSED(clv_run_with(ctx, "a[...] = b", CLV_ARGS(a, b), &(clv_run_options){0}));
    REFUSED(clv_formula(ctx, "a + b", CLV_ARGS(a, b)));
    REFUSED(clv_explain_formula(ctx, "a + b", CLV_ARGS(a, b), stdout));
    REFUSED(clv_clip(a, b, b));
    REFUSED(clv_take(a, 0, b));
    REFUSED(clv_take_mode(a, 0, b, CLV_INDEX_CLIP));
    REFUSED(clv_take_along_axis(a, 0, b));
    REFUSED(clv_index(a, 1, &(clv_subscript)CLV_SUB_ARRAY(b)));
    REFUSED(clv_columns(CLV_ARGS(a, b)));
    REFUSED(clv_columns_named(names, CLV_ARRAYS(a, b)));
    REFUSED(clv_components(CLV_ARGS(a, b)));
    REFUSED(clv_components_named(names, CLV_ARRAYS(a, b)));
    REFUSED(clv_assign(a, b));
    REFUSED(clv_assign_many(1, &a, &b));
    REFUSED(clv_update(a, clv_add, b));
    REFUSED(clv_accumulate(a, b));
    REFUSED(clv_explain(a, b, stdout));
    REFUSED(clv_explain_many(1, &a, &b, stdout));
    REFUSED(clv_explain_accumulate(a, b, stdout));
    REFUSED(clv_isclose(a, b, 0, 0, false));
    REFUSED(clv_allclose(a, b, 0, 0, false));
    REFUSED(clv_searchsorted(a, b, false));
    REFUSED(clv_bincount_weighted(a, b, 0));
    REFUSED(clv_concatenate(CLV_ARRAYS(a, b), 0));
    REFUSED(clv_stack(CLV_ARRAYS(a, b), 0));
    REFUSED(clv_pad_with(a, CLV_DIMS(1), b));
    REFUSED(clv_repeat_each(a, 0, b));
#undef REFUSED
}

/* Every call that takes one array and an axis. */
static void expect_axis_refused(clv_array *a, int axis, clv_status status, const char *words) {
#define REFUSED(call) EXPECT_ERROR(call, status, words)
    clv_array *index = ARRAY(CLV_I32, 0);
    for (size_t k = 0; k < COUNT(along_axis); k++)
        REFUSED(along_axis[k](a, axis));
    for (size_t k = 0; k < COUNT(over_axes); k++)
        REFUSED(over_axes[k](a, CLV_DIMS(axis), false));
    for (size_t k = 0; k < COUNT(with_axes); k++)
        REFUSED(with_axes[k](a, CLV_DIMS(axis)));
    REFUSED(clv_var_axes(a, CLV_DIMS(axis), false, 0));
    REFUSED(clv_std_axes(a, CLV_DIMS(axis), false, 0));
    REFUSED(clv_vector_norm(a, CLV_DIMS(axis), false, 1));
    REFUSED(clv_slice(a, axis, 0, 1, 1));
    REFUSED(clv_at(a, axis, 0));
    REFUSED(clv_swapaxes(a, 0, axis));
    REFUSED(clv_moveaxis(a, axis, 0));
    REFUSED(clv_roll(a, axis, 1));
    REFUSED(clv_diagonal(a, 0, 0, axis));
    REFUSED(clv_sliding_window(a, axis, 1));
    REFUSED(clv_take(a, axis, index));
    REFUSED(clv_take_along_axis(a, axis, index));
    REFUSED(clv_concatenate(1, &a, axis));
    REFUSED(clv_stack(1, &a, axis));
    REFUSED(clv_repeat(a, axis, 1));
    REFUSED(clv_repeat_each(a, axis, index));
    ck_assert(clv_dim(a, axis) == -1 && clv_last_status() == status);
#undef REFUSED
}

/* Every call that makes an array of a given shape. */
static void expect_creation_refused(clv_context *context, int rank, const int64_t *dims,
                                    clv_status status, const char *words) {
#define REFUSED(call) EXPECT_ERROR(call, status, words)
    for (size_t k = 0; k < COUNT(creators); k++)
        REFUSED(creators[k](context, CLV_F32, rank, dims));
    REFUSED(clv_full(context, CLV_F32, rank, dims, clv_int(ctx, 1)));
    REFUSED(clv_from_host(context, CLV_U8, rank, dims, "a"));
    REFUSED(clv_structs_zeros(context, &byte_struct, rank, dims));
    REFUSED(clv_structs_from_host(context, &byte_struct, rank, dims, "a"));
    REFUSED(clv_wrap_host(context, CLV_U8, rank, dims, &(char){0}, NULL));
    REFUSED(clv_wrap_host_structs(context, &byte_struct, rank, dims, &(char){0}, NULL));
    REFUSED(clv_wrap_buffer(context, NULL, CLV_U8, rank, dims, 0, NULL));
    REFUSED(clv_wrap_buffer_structs(context, NULL, &byte_struct, rank, dims, 0, NULL));
    REFUSED(clv_random_bits(context, rank, dims, 1));
    REFUSED(clv_random_uniform(context, CLV_F32, rank, dims, 1));
    REFUSED(clv_random_normal(context, CLV_F32, rank, dims, 1));
    REFUSED(clv_random_integers(context, CLV_I32, rank, dims, 0, 2, 1));
#undef REFUSED
}

START_TEST(null_handles) {
    clv_array *a = ARRAY(CLV_I32, 0);
    double item = 0;
    for (size_t k = 0; k < COUNT(unary); k++)
        REFUSES_NULL(unary[k](NULL));
    for (size_t k = 0; k < COUNT(unary_elementwise); k++)
        REFUSES_NULL(unary_elementwise[k](NULL));
    for (size_t k = 0; k < COUNT(with_lengths); k++)
        REFUSES_NULL(with_lengths[k](NULL, CLV_DIMS(1)));
    expect_pair_refused(a, NULL, "NULL");
    expect_pair_refused(NULL, a, "NULL");
    expect_axis_refused(NULL, 0, CLV_ERR_ARGUMENT, "NULL");
    REFUSES_NULL(clv_read(NULL, CLV_F64, &item, sizeof item));
    REFUSES_NULL(clv_write(NULL, CLV_F64, &item, sizeof item));
    REFUSES_NULL(clv_item(NULL, &item));
    REFUSES_NULL(clv_astype(NULL, CLV_F32));
    REFUSES_NULL(clv_reinterpret(NULL, CLV_F32));
    REFUSES_NULL(clv_structs_as(NULL, &byte_struct));
    REFUSES_NULL(clv_label(NULL, 0, NULL));
    REFUSES_NULL(clv_field(NULL, "x"));
    REFUSES_NULL(clv_field_at(NULL, 0));
    REFUSES_NULL(clv_field_name(NULL, 0));
    REFUSES_NULL(clv_bincount(NULL, 0));
    REFUSES_NULL(clv_pad(NULL, CLV_DIMS(1), CLV_PAD_EDGE));
    REFUSES_NULL(clv_explain_copy(NULL, stdout));
    REFUSES_NULL(clv_print(NULL, stdout));
    REFUSES_NULL(clv_save(NULL, "unwritten.npy"));
    REFUSES_NULL(clv_export_buffer(NULL, &(cl_mem){NULL}, &(int64_t){0}, NULL));
    REFUSES_NULL(clv_to_dlpack(NULL));
    REFUSES_NULL(clv_to_dlpack_host(NULL));
    REFUSES_NULL(clv_to_dlpack_versioned(NULL));
    REFUSES_NULL(clv_to_dlpack_host_versioned(NULL));
    REFUSES_NULL(clv_shape(NULL));
    REFUSES_NULL(clv_context_of(NULL));
    ck_assert(clv_rank(NULL) == -1 && clv_size(NULL) == -1 && clv_item_size(NULL) == -1);
    ck_assert(clv_field_count(NULL) == -1 && clv_field_offset(NULL, 0) == -1);
    ck_assert(clv_field_index(NULL, "x") == -1 && clv_dtype_of(NULL) == CLV_RECORD);
    ck_assert(!clv_is_stored(NULL) && !clv_is_host_scalar(NULL) && !clv_record_kind_of(NULL));
}
END_TEST

START_TEST(null_contexts) {
    expect_creation_refused(NULL, CLV_DIMS(1), CLV_ERR_ARGUMENT, "NULL");
    REFUSES_NULL(clv_sync(NULL));
    REFUSES_NULL(clv_arange(NULL, CLV_F32, 0, 1, 1));
    REFUSES_NULL(clv_arange_int(NULL, CLV_F32, 0, 1, 1));
    REFUSES_NULL(clv_linspace(NULL, CLV_F32, 0, 1, 1, true));
    REFUSES_NULL(clv_eye(NULL, CLV_F32, 1, 1, 0));
    REFUSES_NULL(clv_random_permutation(NULL, 1, 1));
    REFUSES_NULL(clv_num(NULL, 1));
    REFUSES_NULL(clv_int(NULL, 1));
    REFUSES_NULL(clv_uint(NULL, 1));
    REFUSES_NULL(clv_bool(NULL, true));
    REFUSES_NULL(clv_complex(NULL, 1, 1));
    REFUSES_NULL(clv_load(NULL, "unread.npy"));
    REFUSES_NULL(clv_run(NULL, "1", NULL, 0, NULL));
    REFUSES_NULL(clv_run_with(NULL, "1", NULL, 0, NULL, &(clv_run_options){0}));
    REFUSES_NULL(clv_formula(NULL, "1", NULL, 0, NULL));
    REFUSES_NULL(clv_explain_formula(NULL, "1", NULL, 0, NULL, stdout));
    REFUSES_NULL(clv_define(NULL, "float f(float x) { return x; }", 0, NULL));
    REFUSES_NULL(clv_call(NULL, "sin", CLV_ARRAYS(clv_int(ctx, 1))));
    REFUSES_NULL(clv_context_describe(NULL, &(clv_device_info){0}));
    REFUSES_NULL(clv_set_pool_limit(NULL, 0));
    REFUSES_NULL(clv_queue(NULL));
    REFUSES_NULL(clv_wait_for_events(NULL, 0, NULL));
    REFUSES_NULL(clv_record_event(NULL, &(cl_event){NULL}));
    REFUSES_NULL(clv_from_dlpack(NULL, NULL));
    REFUSES_NULL(clv_from_dlpack_versioned(NULL, NULL));
    clv_clear_error();
    clv_device_name(NULL);
    ck_assert_int_eq(clv_last_status(), CLV_ERR_ARGUMENT);
    clv_close(NULL);
    clv_release(NULL);
    ck_assert_int_eq(clv_counter(NULL, "handles"), -1);
    clv_scope_end(clv_scope_begin(NULL));
}
END_TEST

START_TEST(null_pointers) {
    clv_array *a = ARRAY(CLV_I32, 0);
    expect_creation_refused(ctx, 1, NULL, CLV_ERR_ARGUMENT, "NULL");
    for (size_t k = 0; k < COUNT(with_lengths); k++) {
        REFUSES_NULL(with_lengths[k](a, 1, NULL));
        REFUSES_NULL(with_axes[k](a, 1, NULL));
    }
    REFUSES_NULL(clv_from_host(ctx, CLV_U8, CLV_DIMS(1), NULL));
    REFUSES_NULL(clv_structs_from_host(ctx, &byte_struct, CLV_DIMS(1), NULL));
    REFUSES_NULL(clv_structs_zeros(ctx, NULL, CLV_DIMS(1)));
    REFUSES_NULL(clv_read(a, CLV_I32, NULL, sizeof(int32_t)));
    REFUSES_NULL(clv_write(a, CLV_I32, NULL, sizeof(int32_t)));
    REFUSES_NULL(clv_item(a, NULL));
    REFUSES_NULL(clv_index(a, 1, NULL));
    REFUSES_NULL(clv_field(a, NULL));
    REFUSES_NULL(clv_label(a, 1, NULL));
    REFUSES_NULL(clv_columns(NULL, 1, &a));
    REFUSES_NULL(clv_columns("a", 1, NULL));
    REFUSES_NULL(clv_columns_named(NULL, 1, &a));
    REFUSES_NULL(clv_assign_many(1, NULL, &a));
    REFUSES_NULL(clv_update(a, NULL, a));
    REFUSES_NULL(clv_explain(a, a, NULL));
    REFUSES_NULL(clv_pad(a, 1, NULL, CLV_PAD_EDGE));
    REFUSES_NULL(clv_concatenate(1, NULL, 0));
    REFUSES_NULL(clv_stack(1, NULL, 0));
    REFUSES_NULL(clv_grad_many(a, 1, NULL, &(clv_array *){NULL}));
    REFUSES_NULL(clv_grad_many(a, 1, &a, NULL));
    REFUSES_NULL(clv_print(a, NULL));
    REFUSES_NULL(clv_save(a, NULL));
    REFUSES_NULL(clv_load(ctx, NULL));
    REFUSES_NULL(clv_run(ctx, NULL, NULL, 0, NULL));
    REFUSES_NULL(clv_run(ctx, "a", NULL, 1, &a));
    REFUSES_NULL(clv_formula(ctx, "a", "a", 1, NULL));
    REFUSES_NULL(clv_explain_formula(ctx, "a", CLV_ARGS(a), NULL));
    REFUSES_NULL(clv_define(ctx, NULL, 0, NULL));
    REFUSES_NULL(clv_define(ctx, "float f(float x) { return x; }", 1, NULL));
    REFUSES_NULL(clv_call(ctx, NULL, 1, &a));
    REFUSES_NULL(clv_call(ctx, "sin", 1, NULL));
    REFUSES_NULL(clv_context_describe(ctx, NULL));
    REFUSES_NULL(clv_export_buffer(a, NULL, &(int64_t){0}, NULL));
    REFUSES_NULL(clv_export_buffer(a, &(cl_mem){NULL}, NULL, NULL));
    REFUSES_NULL(clv_record_event(ctx, NULL));
    REFUSES_NULL(clv_wrap_host(ctx, CLV_U8, CLV_DIMS(1), NULL, NULL));
    REFUSES_NULL(clv_wrap_host_structs(ctx, NULL, CLV_DIMS(1), &(char){0}, NULL));
    REFUSES_NULL(clv_wrap_buffer_structs(ctx, NULL, NULL, CLV_DIMS(1), 0, NULL));
    ck_assert_int_eq(clv_counter(ctx, NULL), -1);
}
END_TEST

START_TEST(bad_axes) {
    clv_array *a = ARRAY(CLV_I32, 0);
    expect_axis_refused(a, 2, CLV_ERR_SHAPE, "axis 2 is out of range");
    expect_axis_refused(a, INT32_MIN, CLV_ERR_SHAPE, "is out of range");
}
END_TEST

START_TEST(bad_sizes) {
    expect_creation_refused(ctx, CLV_DIMS(HUGE_LENGTH, HUGE_LENGTH), CLV_ERR_LIMIT, "overflow");
    expect_creation_refused(ctx, CLV_DIMS(2, -3), CLV_ERR_SHAPE, "negative");
    expect_creation_refused(ctx, -1, NULL, CLV_ERR_ARGUMENT, "negative");
    expect_creation_refused(ctx, CLV_MAX_RANK + 1, (int64_t[CLV_MAX_RANK + 1]){0}, CLV_ERR_LIMIT,
                            "limit of 16");
    clv_array *line = clv_broadcast_to(ARRAY(CLV_I32, 0), CLV_DIMS(HUGE_LENGTH));
    for (size_t k = 0; k < COUNT(with_lengths); k++)
        REFUSES_SIZE(with_lengths[k](line, CLV_DIMS(HUGE_LENGTH, HUGE_LENGTH)));
    REFUSES_SIZE(clv_arange(ctx, CLV_F32, 0, INFINITY, 1));
    REFUSES_SIZE(clv_arange_int(ctx, CLV_I64, INT64_MIN, INT64_MAX, 1));
    REFUSES_SIZE(clv_linspace(ctx, CLV_F32, 0, 1, INT64_MAX, true));
    REFUSES_SIZE(clv_eye(ctx, CLV_F32, HUGE_LENGTH, HUGE_LENGTH, 0));
    REFUSES_SIZE(clv_random_permutation(ctx, INT64_MAX, 1));
    REFUSES_SIZE(clv_sliding_window(line, 0, HUGE_LENGTH / 2));
    REFUSES_SIZE(clv_tile(line, CLV_DIMS(HUGE_LENGTH)));
    REFUSES_SIZE(clv_repeat(line, 0, HUGE_LENGTH));
    REFUSES_SIZE(clv_pad(line, CLV_DIMS(INT64_MAX), CLV_PAD_EDGE));
    REFUSES_SIZE(clv_outer(line, line));
    REFUSES_SIZE(clv_einsum("i,j", CLV_ARRAYS(line, line)));
    REFUSES_SIZE(clv_kron(line, line));
    REFUSES_SIZE(clv_convolve(line, line, CLV_CONVOLVE_FULL));
    REFUSES_SIZE(clv_matmul(clv_expand_dims(line, 1), clv_expand_dims(line, 0)));
    REFUSES_SIZE(clv_bincount(ARRAY(CLV_I64, 0x1p62), 0));
    clv_array *wide = clv_columns("wide, one", CLV_ARRAYS(line, clv_int(ctx, 1)));
    REFUSES_SIZE(clv_broadcast_to(wide, CLV_DIMS(HUGE_LENGTH)));
}
END_TEST

START_TEST(a_count_from_a_failed_query_keeps_its_error) {
    clv_array *a = ARRAY(CLV_F32, 1, 2);
    EXPECT_ERROR(clv_top_k(a, clv_dim(a, 7), 0, true, NULL), CLV_ERR_SHAPE, "axis 7");
    EXPECT_ERROR(clv_fft(a, 0, clv_dim(a, 7), CLV_FFT_BACKWARD), CLV_ERR_SHAPE, "axis 7");
    EXPECT_ERROR(clv_histogram_edges(a, clv_dim(a, 7)), CLV_ERR_SHAPE, "axis 7");
    EXPECT_ERROR(clv_random_integers(ctx, CLV_I32, CLV_DIMS(1), 0, clv_dim(a, 7), 1), CLV_ERR_SHAPE,
                 "axis 7");
}
END_TEST

START_TEST(too_many_axes) {
    clv_array *a = ARRAY(CLV_I32, 0);
    while (clv_rank(a) < CLV_MAX_RANK)
        a = clv_expand_dims(a, 0);
    EXPECT_ERROR(clv_expand_dims(a, 0), CLV_ERR_LIMIT, "limit of 16");
    EXPECT_ERROR(clv_sliding_window(a, 0, 1), CLV_ERR_LIMIT, "limit of 16");
    EXPECT_ERROR(clv_take(a, 0, a), CLV_ERR_LIMIT, "limit of 16");
    EXPECT_ERROR(clv_stack(1, &a, 0), CLV_ERR_LIMIT, "limit of 16");
    EXPECT_ERROR(clv_dot(a, a), CLV_ERR_LIMIT, "16 axes");
    ck_assert_int_eq(clv_rank(clv_matmul(a, a)), CLV_MAX_RANK);
    ck_assert_int_eq(clv_rank(clv_repeat(a, 3, 2)), CLV_MAX_RANK);
}
END_TEST

START_TEST(bad_enumerations) {
    clv_array *a = ARRAY(CLV_I32, 0);
    EXPECT_ERROR(clv_zeros(ctx, (clv_dtype)99, 0, NULL), CLV_ERR_ARGUMENT, "99 is not a clv_dtype");
    EXPECT_ERROR(clv_astype(a, CLV_RECORD), CLV_ERR_TYPE, "numeric");
    EXPECT_ERROR(clv_take_mode(a, 0, a, (clv_index_mode)9), CLV_ERR_ARGUMENT, "clv_index_mode");
    EXPECT_ERROR(clv_pad(a, CLV_DIMS(1), (clv_pad_mode)9), CLV_ERR_ARGUMENT, "clv_pad_mode");
    EXPECT_ERROR(clv_index(a, 1, &(clv_subscript){.kind = (clv_subscript_kind)9}), CLV_ERR_ARGUMENT,
                 "clv_subscript_kind");
}
END_TEST

START_TEST(two_contexts) {
    clv_context *other = clv_open(NULL);
    clv_array *foreign = clv_from_host(other, CLV_BOOL, CLV_DIMS(1), &(bool){true});
    expect_pair_refused(ARRAY(CLV_BOOL, 1), foreign, "different contexts");
    EXPECT_ERROR(clv_full(ctx, CLV_BOOL, CLV_DIMS(1), foreign), CLV_ERR_ARGUMENT,
                 "different contexts");
    EXPECT_ERROR(clv_scope_return(clv_scope_begin(ctx), foreign), CLV_ERR_ARGUMENT,
                 "different contexts");
    clv_close(other);
}
END_TEST

DEVICE_TESTS(null_handles, null_contexts, null_pointers, bad_axes, bad_sizes,
             a_count_from_a_failed_query_keeps_its_error, too_many_axes, bad_enumerations,
             two_contexts)
