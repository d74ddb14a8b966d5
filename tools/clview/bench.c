/* `clview bench`: chooses the size and the cases, and checks and times each. */
#include "bench.h"

#include <string.h>

enum {
    FIRST_SIZE = 512,
    LARGEST_SIZE = 8192, /* its arrays are larger than any GPU's cache */
    ARRAYS_AT_ONCE = 24, /* the inputs, their index tables and a sort's temporaries, with room */
};

#define LONG_ENOUGH_SECONDS 1.5e-3

clv_context *bench_open(const clv_options *options, clv_device_info *info) {
    clv_context *ctx = clv_open_with(options);
    if (!clv_context_describe(ctx, info) && !clv_set_pool_limit(ctx, info->memory_bytes / 4))
        return ctx;
    clv_close(ctx);
    return NULL;
}

static bool fits(const clv_device_info *info, int64_t size) {
    int64_t bytes = size * size * (int64_t)sizeof(float);
    return size <= LARGEST_SIZE && bytes <= info->memory_bytes / ARRAYS_AT_ONCE &&
           bytes <= info->buffer_bytes / 4;
}

static bool copy_once(const void *array, Note *note) {
    clv_array *copy = clv_copy((clv_array *)array);
    clv_release(copy);
    return copy || note_library(note);
}

/* A failure counts as slow, and the cases will meet it again and report it. */
static bool copies_quickly(clv_context *ctx, int size) {
    clv_array *array = clv_zeros(ctx, CLV_F32, CLV_DIMS(size, size));
    Timer timer = {.ctx = ctx, .step = copy_once, .data = array, .repeats = 1};
    Note note;
    double seconds = 0;
    bool timed = timer_median(&timer, &seconds, &note);
    clv_release(array);
    return timed && seconds < LONG_ENOUGH_SECONDS;
}

/* The least size whose copy takes long enough to dwarf a launch, if memory allows. */
static int choose_size(clv_context *ctx, const clv_device_info *info) {
    int size = is_simulator(info) ? SMALLEST_BENCH_SIZE : FIRST_SIZE;
    while (size > SMALLEST_BENCH_SIZE && !fits(info, size))
        size /= 2;
    while (fits(info, 2 * (int64_t)size) && copies_quickly(ctx, size))
        size *= 2;
    return size;
}

static bool has_name(const Workload *workload, const char *name) {
    return strcmp(name, workload->family) == 0 || strcmp(name, workload->check.name) == 0;
}

static Exit check_names(const Options *options) {
    Workloads all = workloads_of(SMALLEST_BENCH_SIZE);
    for (size_t n = 0; n < options->case_count; n++) {
        char known[1024] = "";
        bool found = false;
        for (int k = 0; k < all.count; k++) {
            const Workload *workload = &all.items[k];
            bool first = k == 0 || strcmp(workload->family, workload[-1].family) != 0;
            size_t length = strlen(known);
            snprintf(known + length, sizeof known - length, "%s%s%s %s", first ? "\n  " : "",
                     first ? workload->family : "", first ? ":" : "", workload->check.name);
            found = found || has_name(workload, options->cases[n]);
        }
        if (!found)
            return fail(EXIT_USAGE, "there is no case or family '%s'; these are all of them:%s",
                        options->cases[n], known);
    }
    return EXIT_OK;
}

static Workloads choose_workloads(const Options *options, int size) {
    Workloads workloads = workloads_of(size);
    int kept = 0;
    for (int k = 0; k < workloads.count; k++) {
        bool wanted = options->case_count == 0;
        for (size_t n = 0; n < options->case_count; n++)
            wanted = wanted || has_name(&workloads.items[k], options->cases[n]);
        if (wanted)
            workloads.items[kept++] = workloads.items[k];
    }
    workloads.count = kept;
    return workloads;
}

static void run_cases(clv_context *ctx, const Workloads *workloads, Report *report) {
    Note note = {""};
    baseline_measure(ctx, &workloads->problem, &report->baseline, &note);
    report_baseline(report, &note);
    Inputs inputs = {.ctx = ctx, .problem = &workloads->problem};
    for (const Workload *workload = workloads->items;
         workload < workloads->items + workloads->count; workload++) {
        Trial trial;
        double seconds = 0;
        note.text[0] = '\0';
        report_case_begin(report, workload);
        if (trial_start(&trial, workload, &inputs, &note))
            timer_median(&trial.timer, &seconds, &note);
        report_case_end(report, workload, &trial, seconds, &note);
    }
}

Exit command_bench(const Options *options) {
    if (options->tune && options->json)
        return fail(EXIT_USAGE, "--tune prints no JSON; tune first, and then ask for the report");
    if (check_names(options) != EXIT_OK)
        return EXIT_USAGE;
    Report report = {.json = options->json};
    clv_device_info info;
    clv_context *ctx = bench_open(
        &(clv_options){.device = options->device, .log = report_remark, .log_data = &report},
        &info);
    if (!ctx)
        return fail(EXIT_DEVICE, "%s", clv_last_error());
    int size = options->size ? options->size : choose_size(ctx, &info);
    Workloads workloads = choose_workloads(options, size);
    report_begin(&report, &info, size);
    if (options->tune) {
        clv_close(ctx);
        return tune(options->device, &info, &workloads);
    }
    run_cases(ctx, &workloads, &report);
    report_end(&report);
    clv_close(ctx);
    return report.failures ? EXIT_FAILED : EXIT_OK;
}
