#include "cases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_CASES = 128 };

typedef enum ShapeKind { SQUARE, ODD, TALL, WIDE, TENFOLD } ShapeKind;

typedef struct Variant {
    const char *suffix;
    const char *workloads; /* each between spaces; NULL for all */
    clv_dtype dtype;
    ShapeKind shape;
    bool misaligned;
} Variant;

static const Variant variants[] = {
    {"", NULL, CLV_F32, SQUARE, false},
    {"/f64",
     " triad math broadcast transpose stencil nested deep aos soa reduce colsum softmax gradient ",
     CLV_F64, SQUARE, false},
    {"/odd", " triad math broadcast transpose stencil soa reduce colsum softmax ", CLV_F32, ODD,
     false},
    {"/offset", " triad broadcast transpose stencil soa reduce colsum softmax ", CLV_F32, SQUARE,
     true},
    {"/nx3", " broadcast transpose colsum softmax ", CLV_F32, TALL, false},
    {"/3xn", " broadcast transpose colsum softmax ", CLV_F32, WIDE, false},
    {"/x10", " triad broadcast stencil soa reduce colsum ", CLV_F32, TENFOLD, false},
};

static bool applies(const Variant *variant, const Workload *workload) {
    char word[32];
    snprintf(word, sizeof word, " %s ", workload->name);
    return !variant->workloads || strstr(variant->workloads, word);
}

Case *all_cases(void) {
    static const Workload *const groups[] = {elementwise_workloads, view_workloads,
                                             reduction_workloads,   overhead_workloads,
                                             fourier_workloads,     NULL};
    Case *cases = allocate(MAX_CASES + 1, sizeof *cases), *next = cases;
    for (size_t k = 0; k < sizeof variants / sizeof *variants; k++) {
        for (const Workload *const *group = groups; *group; group++) {
            for (const Workload *workload = *group; workload->name; workload++) {
                if (!applies(&variants[k], workload))
                    continue;
                if (next == cases + MAX_CASES)
                    fail("more than %d cases", MAX_CASES);
                *next = (Case){.workload = workload, .variant = &variants[k]};
                snprintf(next->name, sizeof next->name, "%s%s", workload->name, variants[k].suffix);
                next++;
            }
        }
    }
    return cases;
}

Case *find_case(Case *cases, const char *name) {
    for (Case *c = cases; c->workload; c++)
        if (strcmp(c->name, name) == 0)
            return c;
    fail("there is no case '%s'; --list shows them all", name);
}

void case_prepare(Case *c, clv_context *ctx, int64_t side) {
    const int64_t shapes[][2] = {[SQUARE] = {side, side},
                                 [ODD] = {side - 3, side + 3},
                                 [TALL] = {side * side / 3, 3},
                                 [WIDE] = {3, side * side / 3},
                                 [TENFOLD] = {10 * side, side}};
    const int64_t *shape = shapes[c->variant->shape];
    c->bench = (Bench){.ctx = ctx,
                       .dtype = c->variant->dtype,
                       .rows = shape[0],
                       .columns = shape[1],
                       .count = shape[0] * shape[1],
                       .misaligned = c->variant->misaligned,
                       .scale = 1,
                       .repeats = 1};
    c->workload->prepare(&c->bench);
}

static void enqueue_step(const Case *c) {
    if (c->workload->enqueue) {
        c->workload->enqueue(&c->bench);
        return;
    }
    clv_scope scope = clv_scope_begin(c->bench.ctx);
    Statement statement = c->workload->build(&c->bench);
    check(clv_assign_many(statement.count, statement.destinations, statement.sources));
    clv_scope_end(scope);
}

static void compare(const Case *c) {
    const Bench *b = &c->bench;
    bool record = b->result && clv_dtype_of(b->result) == CLV_RECORD;
    int64_t count =
        !b->result ? b->count : clv_size(b->result) * (record ? clv_field_count(b->result) : 1);
    size_t bytes = (size_t)element_bytes(b, count);
    void *actual = allocate(count, clv_dtype_size(b->dtype));
    if (b->result)
        check(clv_read(b->result, record ? CLV_RECORD : b->dtype, actual, bytes));
    else
        bare_read(b, actual, bytes);
    double *expected = allocate(count, sizeof *expected);
    c->workload->reference(b, expected);
    double tolerance = b->dtype == CLV_F32 ? 2e-5 : 1e-12;
    for (int64_t k = 0; k < count; k++) {
        double value = b->dtype == CLV_F32 ? ((float *)actual)[k] : ((double *)actual)[k];
        if (!(fabs(value - expected[k]) <= tolerance * (b->scale + fabs(expected[k]))))
            fail("%s: element %lld is %.9g, and should be %.9g", c->name, (long long)k, value,
                 expected[k]);
    }
    free(actual);
    free(expected);
}

void case_verify(Case *c) {
    clv_context *ctx = c->bench.ctx;
    int64_t operands = clv_counter(ctx, "device_bytes");
    enqueue_step(c);
    compare(c);
    int64_t held = clv_counter(ctx, "device_bytes") - operands;
    if (held > c->bench.table_bytes)
        fail("%s: a step leaves %lld bytes on the device, and its index tables need %lld", c->name,
             (long long)held, (long long)c->bench.table_bytes);
}

double now_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double case_milliseconds(Case *c, int runs) {
    clv_context *ctx = c->bench.ctx;
    int64_t launches = clv_counter(ctx, "launches"),
            allocated = clv_counter(ctx, "bytes_allocated");
    enqueue_step(c);
    check(clv_sync(ctx));
    c->launches = clv_counter(ctx, "launches") - launches;
    c->temporary_bytes = clv_counter(ctx, "bytes_allocated") - allocated;

    double *times = allocate(runs, sizeof *times);
    for (int run = 0; run < runs; run++) {
        double start = now_milliseconds();
        for (int k = 0; k < c->bench.repeats; k++)
            enqueue_step(c);
        check(clv_sync(ctx));
        times[run] = (now_milliseconds() - start) / c->bench.repeats;
    }
    qsort(times, (size_t)runs, sizeof *times, compare_times);
    double median = times[runs / 2];
    free(times);
    return median;
}

void case_explain(const Case *c) {
    printf("# %s: %s\n", c->name, c->workload->text);
    if (!c->workload->build)
        return;
    Statement statement = c->workload->build(&c->bench);
    check(clv_explain_many(statement.count, statement.destinations, statement.sources, stdout));
}

void case_release(Case *c) {
    clv_program_free(c->bench.program);
    bare_release(&c->bench.bare);
    free(c->bench.targets);
    free(c->bench.places);
    c->bench = (Bench){0};
}
