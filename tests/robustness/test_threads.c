/* Contexts that come and go, in turn and at once. ci/stages/threads.sh runs this from a cold cache.
 */
#include "device/device.h"
#include "support/families.h"
#include "support/support.h"

#include <malloc.h>
#include <pthread.h>
#include <string.h>

PRODUCTS_BY("clblast")

enum { THREADS = 8, ROUNDS = 20, WARM_ROUNDS = 4 };

typedef struct Worker {
    pthread_t thread;
    int number;
    bool right;
    char error[512];
} Worker;

static pthread_barrier_t start;

static bool keeps_own_error(clv_context *context, int number) {
    char name[16];
    snprintf(name, sizeof name, "counter%d", number);
    clv_counter(context, name);
    pthread_barrier_wait(&start);
    return strstr(clv_last_error(), name);
}

static void *work(void *argument) {
    Worker *worker = argument;
    pthread_barrier_wait(&start);
    clv_context *context = clv_open(NULL);
    worker->right = keeps_own_error(context, worker->number);
    if (worker->right)
        family_run_product(context, &worker->right);
    /* Each family runs in two threads. */
    for (int family = worker->number / 2; family < family_count() && worker->right;
         family += THREADS / 2)
        family_run(context, family, &worker->right);
    snprintf(worker->error, sizeof worker->error, "%s", clv_last_error());
    clv_close(context);
    return NULL;
}

START_TEST(eight_threads_each_have_a_context) {
    Worker workers[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (int k = 0; k < THREADS; k++) {
        workers[k].number = k;
        ck_assert_int_eq(pthread_create(&workers[k].thread, NULL, work, &workers[k]), 0);
    }
    for (int k = 0; k < THREADS; k++)
        pthread_join(workers[k].thread, NULL);
    pthread_barrier_destroy(&start);
    for (int k = 0; k < THREADS; k++)
        ck_assert_msg(workers[k].right, "thread %d: %s", k, workers[k].error);
    ck_assert_int_eq(device_live_objects(), 0);
}
END_TEST

static int64_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

START_TEST(opening_multiplying_and_closing_keeps_memory_flat) {
    int64_t warm = 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (round == WARM_ROUNDS)
            warm = heap_bytes();
        clv_context *context = clv_open(NULL);
        bool right = false;
        EXPECT_OK(family_run_product(context, &right));
        ck_assert(right);
        ck_assert_ptr_nonnull(clv_empty(context, CLV_U8, CLV_DIMS(8 << 20)));
        clv_close(context);
        ck_assert_int_eq(device_live_objects(), 0);
    }
    ck_assert_int_lt(heap_bytes() - warm, 4 << 20);
}
END_TEST

/* No context is open beforehand, so that the threads race to start OpenCL. */
HOST_TESTS(eight_threads_each_have_a_context, opening_multiplying_and_closing_keeps_memory_flat)
