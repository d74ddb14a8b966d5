/* Assignments, updates, accumulation and their explanations; and the lifetimes of handles. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static int64_t handles(void) {
    return clv_counter(ctx, "handles");
}

START_TEST(assignment_broadcasts_and_converts) {
    clv_array *a = COUNTING(CLV_I16, 2, 2);
    EXPECT_OK(clv_assign(a, clv_reshape(ARRAY(CLV_F32, -1.5, 1e9), CLV_DIMS(1, 1, 2))));
    EXPECT(a, CLV_I16, "(2, 2)", -1, 32767, -1, 32767);
    EXPECT_ERROR(clv_assign(a, COUNTING(CLV_I16, 3)), CLV_ERR_SHAPE,
                 "(3,) does not broadcast to the destination's shape (2, 2)");
    EXPECT_ERROR(clv_assign(a, COUNTING(CLV_I16, 2, 2, 2)), CLV_ERR_SHAPE, "(2, 2, 2)");
    EXPECT_ERROR(clv_assign(a, clv_complex(ctx, 1, 1)), CLV_ERR_TYPE, "imaginary");
    EXPECT_ERROR(clv_assign(clv_negative(a), a), CLV_ERR_READ_ONLY, "clv_copy");
}
END_TEST

START_TEST(several_outputs_read_first) {
    clv_array *u = ARRAY(CLV_F32, 1, 2);
    clv_array *v = ARRAY(CLV_F32, 3, 5);
    clv_array *both[] = {u, v};
    EXPECT_OK(clv_assign_many(2, both, (clv_array *[]){clv_add(u, v), clv_sub(u, v)}));
    EXPECT(u, CLV_F32, "(2,)", 4, 7);
    EXPECT(v, CLV_F32, "(2,)", -2, -3);
    EXPECT_ERROR(clv_assign_many(2, both, (clv_array *[]){v, COUNTING(CLV_F32, 3)}), CLV_ERR_SHAPE,
                 "(3,)");
    EXPECT(u, CLV_F32, "(2,)", 4, 7);
    EXPECT_OK(clv_assign_many(0, NULL, NULL));
}
END_TEST

START_TEST(updates_keep_kind_and_shape) {
    clv_array *a = ARRAY(CLV_I8, 1, 127);
    clv_array *wide = ARRAY(CLV_I64, 2, 1);
    int64_t before = handles();
    EXPECT_OK(clv_update(a, clv_add, wide));
    ck_assert_int_eq(handles(), before);
    EXPECT(a, CLV_I8, "(2,)", 3, -128);
    EXPECT_ERROR(clv_update(a, clv_add, clv_num(ctx, 2.5)), CLV_ERR_TYPE,
                 "float64 can't go into int8");
    EXPECT_ERROR(clv_update(ARRAY(CLV_U8, 1, 2), clv_add, a), CLV_ERR_TYPE,
                 "int16 can't go into uint8");
    EXPECT_ERROR(clv_update(a, clv_add, COUNTING(CLV_I8, 1, 2)), CLV_ERR_SHAPE, "(1, 2)");
    EXPECT_ERROR(clv_update(clv_take(a, 0, ARRAY(CLV_I32, 0, 0)), clv_add, wide), CLV_ERR_REPEATED,
                 "accumulate");
    EXPECT(a, CLV_I8, "(2,)", 3, -128);
}
END_TEST

START_TEST(accumulation_adds_repeats) {
    clv_array *a = ARRAY(CLV_U32, 10, 20, 30);
    clv_array *picked = clv_take(a, 0, ARRAY(CLV_I32, 0, 0, 2));
    EXPECT_OK(clv_accumulate(picked, ARRAY(CLV_I64, 1, 2, -3)));
    EXPECT_OK(clv_accumulate(picked, clv_int(ctx, 100)));
    EXPECT(a, CLV_U32, "(3,)", 213, 20, 127);
    EXPECT_ERROR(clv_accumulate(picked, clv_num(ctx, 0.5)), CLV_ERR_TYPE, "float64");
}
END_TEST

START_TEST(explaining_runs_nothing) {
    clv_array *a = ARRAY(CLV_F32, 1, 2, 3);
    clv_array *reversed = clv_flip(a, CLV_ALL_AXES);
    clv_array *centred = clv_sub(a, clv_mean(a));
    int64_t launches = clv_counter(ctx, "launches");
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    EXPECT_OK(clv_explain(a, reversed, stream));
    EXPECT_OK(clv_explain_many(1, &a, &centred, stream));
    EXPECT_OK(clv_explain_accumulate(a, centred, stream));
    EXPECT_OK(clv_explain_copy(centred, stream));
    EXPECT_ERROR(clv_explain(a, COUNTING(CLV_F32, 2), stream), CLV_ERR_SHAPE, "(2,)");
    fclose(stream);
    ck_assert(strstr(text, "kernel void") && strstr(text, "temporar"));
    free(text);
    ck_assert_int_eq(clv_counter(ctx, "launches"), launches);
    EXPECT(a, CLV_F32, "(3,)", 1, 2, 3);
    EXPECT(centred, CLV_F32, "(3,)", -1, 0, 1);
}
END_TEST

START_TEST(scopes_own_handles) {
    clv_scope outer = clv_scope_begin(ctx);
    clv_int(ctx, 1);
    clv_scope inner = clv_scope_begin(ctx);
    clv_array *kept = clv_keep(clv_int(ctx, 2));
    clv_release(clv_int(ctx, 3));
    clv_array *view = clv_scope_return(inner, clv_at(ARRAY(CLV_F32, 4, 5), 0, 1));
    ck_assert_int_eq(handles(), 3);
    EXPECT(view, CLV_F32, "()", 5);
    ck_assert_ptr_eq(clv_scope_return(clv_scope_begin(ctx), kept), kept);
    clv_scope_end(outer);
    ck_assert_int_eq(handles(), 1);
    EXPECT(kept, CLV_I64, "()", 2);
    clv_release(kept);
}
END_TEST

START_TEST(ended_scopes_are_harmless) {
    clv_scope outer = clv_scope_begin(ctx);
    clv_scope deepest = outer;
    for (int depth = 0; depth < 100; depth++) {
        deepest = clv_scope_begin(ctx);
        clv_int(ctx, depth);
    }
    clv_scope_end(outer);
    ck_assert_int_eq(handles(), 0);
    clv_scope next = clv_scope_begin(ctx);
    clv_alias(clv_int(ctx, 1));
    clv_scope_end(outer);
    clv_scope_end(deepest);
    ck_assert_int_eq(handles(), 2);
    ck_assert_ptr_null(clv_scope_return(next, NULL));
    ck_assert_int_eq(handles(), 0);
}
END_TEST

START_TEST(closing_frees_everything) {
    clv_context *other = clv_open(NULL);
    clv_keep(clv_from_host(other, CLV_U8, CLV_DIMS(2), "ab"));
    clv_scope_begin(other);
    clv_negative(clv_from_host(other, CLV_I8, CLV_DIMS(2), "cd"));
    ck_assert_int_eq(clv_counter(other, "handles"), 3);
    ck_assert_int_eq(clv_counter(other, "bytes_to_device"), 4);
    clv_close(other);
    clv_close(NULL);
}
END_TEST

START_TEST(the_first_error_stands) {
    clv_array *a = ARRAY(CLV_F32, 1);
    EXPECT_ERROR(clv_assign(clv_transpose(clv_at(a, 0, 9)), clv_sum(a)), CLV_ERR_INDEX, "index 9");
    ck_assert_ptr_null(clv_at(a, 0, 9));
    ck_assert_ptr_nonnull(clv_at(a, 0, 0));
    ck_assert_int_eq(clv_last_status(), CLV_ERR_INDEX);
    clv_clear_error();
    ck_assert_str_eq(clv_last_error(), "");
    ck_assert_int_eq(clv_counter(ctx, "lunches"), -1);
    ck_assert_ptr_nonnull(strstr(clv_last_error(), "launches"));
}
END_TEST

DEVICE_TESTS(assignment_broadcasts_and_converts, several_outputs_read_first,
             updates_keep_kind_and_shape, accumulation_adds_repeats, explaining_runs_nothing,
             scopes_own_handles, ended_scopes_are_harmless, closing_frees_everything,
             the_first_error_stands)
