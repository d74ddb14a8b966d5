/* Released handles, closed contexts, threads and forks. tests/judge/judge_misuse.py puts the same
 * mistakes to every public function. */
#include "api/claim.h"
#include "api/handle.h"
#include "support/support.h"

#include <malloc.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RELEASED(call) EXPECT_ERROR(call, CLV_ERR_ARGUMENT, "was released")
/* For a call that returns nothing. */
#define STATUS_OF(call) ((call), clv_last_status())

static double item(clv_array *a) {
    double value = -1;
    EXPECT_OK(clv_item(a, &value));
    return value;
}

START_TEST(a_released_handle_never_becomes_another_array) {
    clv_scope scope = clv_scope_begin(ctx);
    clv_array *ended = clv_num(ctx, 1);
    clv_scope_end(scope);
    size_t heap = mallinfo2().uordblks;
    for (int step = 0; step < 100000; step++) {
        clv_array *newer = clv_num(ctx, step);
        if (newer == ended || clv_rank(ended) != -1)
            ck_abort_msg("the handle came back at step %d", step);
        clv_release(newer);
    }
    ck_assert_uint_lt(mallinfo2().uordblks, heap + 100000);
    clv_array *live = clv_num(ctx, 7);
    RELEASED(clv_add(live, ended));
    RELEASED(clv_keep(ended));
    RELEASED(STATUS_OF(clv_release(ended)));
    RELEASED(clv_index(ARRAY(CLV_F32, 1), 1, &(clv_subscript)CLV_SUB_ARRAY(ended)));
    RELEASED(clv_run(ctx, "live + ended", CLV_ARGS(live, ended)));
    RELEASED(clv_scope_return(clv_scope_begin(ctx), ended));
    ck_assert(item(live) == 7);
    EXPECT_ERROR(clv_copy((clv_array *)&scope), CLV_ERR_ARGUMENT, "not a handle");
}
END_TEST

START_TEST(a_slot_retires_with_its_last_generation) {
    clv_array *first = clv_num(ctx, 1);
    Slot *slot = handle_slot(first);
    slot->bits |= (((uint64_t)1 << 31) - 1) << 31;
    clv_array *last = (clv_array *)slot->bits; // NOLINT(performance-no-int-to-ptr)
    ck_assert(item(last) == 1);
    clv_release(last);
    ck_assert_ptr_ne(handle_slot(clv_num(ctx, 2)), slot);
    RELEASED(clv_copy(first));
    RELEASED(clv_copy(last));
}
END_TEST

START_TEST(many_handles_keep_their_values) {
    enum { COUNT = 10000 };
    static clv_array *handles[COUNT];
    for (int k = 0; k < COUNT; k++)
        handles[k] = clv_num(ctx, k);
    for (int k = 0; k < COUNT; k += 2)
        clv_release(handles[k]);
    for (int k = 0; k < COUNT; k++)
        ck_assert(k % 2 ? item(handles[k]) == k : clv_num(ctx, -1) && !clv_alias(handles[k]));
}
END_TEST

START_TEST(ending_a_scope_again_spares_newer_ones) {
    clv_scope old = clv_scope_begin(ctx);
    clv_scope_end(old);
    clv_scope_begin(ctx);
    clv_array *a = clv_num(ctx, 3);
    EXPECT_OK(STATUS_OF(clv_scope_end(old)));
    ck_assert(item(a) == 3);
}
END_TEST

START_TEST(a_closed_context_says_so_and_its_handles_stay_released) {
    clv_context *closed = clv_open(NULL);
    clv_scope scope = clv_scope_begin(closed);
    clv_array *a = clv_num(closed, 1);
    clv_close(closed);
    bool reused = false;
    for (int k = 0; k < RESTING_CONTEXTS && !reused; k++) {
        EXPECT_ERROR(clv_num(closed, 1), CLV_ERR_ARGUMENT, "was closed");
        EXPECT_ERROR(STATUS_OF(clv_close(closed)), CLV_ERR_ARGUMENT, "was closed");
        EXPECT_ERROR(STATUS_OF(clv_scope_end(scope)), CLV_ERR_ARGUMENT, "was closed");
        clv_context *newer = clv_open(NULL);
        clv_scope_begin(newer);
        clv_array *b = clv_num(newer, 2);
        reused = newer == closed;
        ck_assert(!reused || k > RESTING_CONTEXTS / 2);
        clv_scope_end(scope);
        RELEASED(clv_copy(a));
        ck_assert(item(b) == 2);
        clv_close(newer);
    }
    ck_assert(reused);
}
END_TEST

typedef struct Visit {
    clv_array *array;
    int refusals;
} Visit;

static void *visit(void *argument) {
    Visit *own = argument;
    clv_array *twice = clv_add(own->array, own->array);
    own->refusals += !twice && strstr(clv_last_error(), "another thread");
    return twice;
}

static clv_array *visit_from_thread(Visit *own) {
    pthread_t thread;
    void *result = NULL;
    if (pthread_create(&thread, NULL, visit, own) == 0)
        pthread_join(thread, &result);
    return result;
}

static Visit during_update;
static clv_status closing;

static clv_array *add_while_visited(clv_array *a, clv_array *b) {
    visit_from_thread(&during_update);
    closing = STATUS_OF(clv_close(ctx));
    return clv_add(a, b);
}

START_TEST(threads_may_take_turns_but_not_meet) {
    clv_array *x = ARRAY(CLV_F32, 1, 2);
    during_update = (Visit){clv_num(ctx, 4), 0};
    EXPECT_OK(clv_update(x, add_while_visited, x));
    ck_assert_int_eq(during_update.refusals, 1);
    ck_assert_int_eq(closing, CLV_ERR_ARGUMENT);
    EXPECT(x, CLV_F32, "(2,)", 2, 4);
    ck_assert(item(visit_from_thread(&during_update)) == 8);
}
END_TEST

/* Gives its argument if each call was either right or refused. */
static void *race(void *argument) {
    for (int step = 0; step < 20000; step++) {
        clv_clear_error();
        clv_array *twice = clv_add(argument, argument);
        double value = 0;
        if (clv_item(twice, &value) ? !strstr(clv_last_error(), "another thread") : value != 6)
            return NULL;
        clv_release(twice);
    }
    return argument;
}

START_TEST(racing_threads_get_the_answer_or_an_error) {
    clv_array *three = clv_num(ctx, 3);
    pthread_t threads[3];
    void *results[3];
    for (int k = 0; k < 3; k++)
        ck_assert_int_eq(pthread_create(&threads[k], NULL, race, three), 0);
    for (int k = 0; k < 3; k++)
        pthread_join(threads[k], &results[k]);
    ck_assert(results[0] && results[1] && results[2]);
}
END_TEST

START_TEST(a_forked_child_gets_errors) {
    clv_array *x = ARRAY(CLV_F32, 1, 2);
    pid_t child = fork();
    if (child == 0) {
        bool refused = !clv_copy(x) && strstr(clv_last_error(), "forked");
        clv_clear_error();
        _exit(refused && STATUS_OF(clv_close(ctx)) == CLV_ERR_DEVICE ? 0 : 1);
    }
    int status = -1;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    EXPECT(x, CLV_F32, "(2,)", 1, 2);
}
END_TEST

static clv_array *missing(void) {
    return clv_load(ctx, "no/such/file.npy");
}

START_TEST(a_failed_query_keeps_the_first_error) {
#define KEPT(call) EXPECT_ERROR(call, CLV_ERR_FILE, "no/such/file.npy")
    clv_array *x = COUNTING(CLV_F32, 2, 2);
    clv_array *a;
    KEPT((a = missing(), clv_zeros(ctx, clv_dtype_of(a), clv_rank(a), clv_shape(a))));
    KEPT((a = missing(), clv_random_normal(ctx, CLV_F32, clv_rank(a), clv_shape(a), 1)));
    KEPT((a = missing(), clv_reshape(x, CLV_DIMS(clv_dim(a, 0), clv_dim(a, 1)))));
    KEPT(clv_ones(ctx, CLV_F32, 2, clv_shape(missing())));
    KEPT(clv_eye(ctx, CLV_F32, clv_dim(missing(), 0), 2, 0));
    KEPT(clv_linspace(ctx, CLV_F32, 0, 1, clv_size(missing()), true));
    KEPT(clv_astype(x, clv_dtype_of(missing())));
    KEPT(clv_repeat(x, 0, clv_size(missing())));
    KEPT(clv_sliding_window(x, 0, clv_size(missing())));
    KEPT(clv_field(x, clv_field_name(missing(), 0)));
#undef KEPT
    EXPECT_ERROR(clv_ones(ctx, CLV_F32, CLV_DIMS(clv_dim(x, 5))), CLV_ERR_SHAPE, "axis 5");
    /* Other mistakes still get their own errors. */
    EXPECT_ERROR((missing(), clv_ones(ctx, CLV_F32, -1, NULL)), CLV_ERR_ARGUMENT, "negative");
    EXPECT_ERROR((clv_rank(missing()), clv_at(x, 0, 2)), CLV_ERR_INDEX, "out of bounds");
}
END_TEST

DEVICE_TESTS(a_released_handle_never_becomes_another_array, a_slot_retires_with_its_last_generation,
             many_handles_keep_their_values, ending_a_scope_again_spares_newer_ones,
             a_closed_context_says_so_and_its_handles_stay_released,
             threads_may_take_turns_but_not_meet, racing_threads_get_the_answer_or_an_error,
             a_forked_child_gets_errors, a_failed_query_keeps_the_first_error)
