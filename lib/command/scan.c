/* Chooses among the kernels of cl_kernels/scan.cl, and cuts lines into chunks when there are too
 * few to occupy the device. The cut depends only on the shape and the device, so results repeat. */
#include "base/integer.h"
#include "cl_kernels.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"

enum { MIN_CHUNK = 32, MIN_CPU_BUNDLE = 64 };

typedef struct ScanParameters {
    int64_t in_first, out_first;
    Lines lines;
    int64_t chunks, chunk_length, bundle, totals;
} ScanParameters;

typedef struct Scan {
    Routine routine;
    ScanParameters parameters;
} Scan;

/* Cuts each line into about `wanted` chunks. */
static void cut_lines(ScanParameters *p, int64_t wanted) {
    p->chunk_length = int_max(MIN_CHUNK, int_divide_up(p->lines.length, int_max(1, wanted)));
    p->chunk_length = int_min(p->chunk_length, p->lines.length);
    p->chunks = int_divide_up(p->lines.length, p->chunk_length);
}

static void plan_for_cpu(Scan *scan, const Capabilities *capabilities, bool in_order) {
    ScanParameters *p = &scan->parameters;
    int64_t units = capabilities->compute_units;
    int64_t even_share = int_divide_up(p->lines.inner, int_divide_up(units, p->lines.outer));
    p->bundle = int_min(int_round_up(even_share, MIN_CPU_BUNDLE), routine_tile(capabilities));
    int64_t tasks = p->lines.outer * int_divide_up(p->lines.inner, p->bundle);
    cut_lines(p, in_order || tasks >= units ? 1 : scan->routine.groups / tasks);
    scan->routine.stage = p->lines.inner == 1 ? "SCAN_ROWS" : "SCAN_COLUMNS";
    scan->routine.groups = int_min(scan->routine.groups, tasks * p->chunks);
}

static void plan_for_gpu(Scan *scan, const Capabilities *capabilities, bool in_order) {
    ScanParameters *p = &scan->parameters;
    int64_t groups = scan->routine.groups;
    if (p->lines.inner == 1 && !in_order) {
        cut_lines(p, groups / p->lines.outer);
        p->bundle = int_divide_up(p->lines.outer, groups);
        scan->routine.stage = "SCAN_TILES";
        scan->routine.groups = int_divide_up(p->lines.outer, p->bundle) * p->chunks;
        return;
    }
    int64_t count = p->lines.outer * p->lines.inner, items = capabilities->group_size;
    cut_lines(p, in_order ? 1 : groups * items / count);
    p->bundle = 1;
    scan->routine.stage = "SCAN_COLUMNS";
    scan->routine.groups = int_min(groups, int_divide_up(count * p->chunks, items));
}

static Scan plan_scan(const Recorder *recorder, Reduction reduction, Lines lines, clv_dtype dtype) {
    static const char *const options[] = {
        [REDUCE_PRODUCT] = "PRODUCT", [REDUCE_MIN] = "MINIMUM", [REDUCE_MAX] = "MAXIMUM"};
    /* Regrouped float products overflow where the true ones don't: 0 * (1e200 * 1e200) is NaN. */
    bool in_order = reduction == REDUCE_PRODUCT && dtypes[dtype].kind >= KIND_FLOAT;
    if (dtypes[dtype].kind == KIND_SIGNED && reduction <= REDUCE_PRODUCT)
        dtype = dtype_find(KIND_UNSIGNED, dtypes[dtype].size);
    Scan scan = {{.option = options[reduction],
                  .source = cl_scan,
                  .dtype = dtype,
                  .groups = routine_groups(recorder, lines.outer * lines.length * lines.inner)},
                 {.lines = lines}};
    (routine_on_gpu(recorder) ? plan_for_gpu : plan_for_cpu)(&scan, recorder->capabilities,
                                                             in_order);
    return scan;
}

/* The totals of the chunks and their scan, or NULLs where a launch has no use for them. */
typedef struct Chunks {
    const Node *totals, *ends;
} Chunks;

static clv_status launch_scan(Recorder *recorder, Scan scan, const Node *in, Chunks chunks,
                              const Node *out) {
    scan.routine.summary = scan.parameters.totals ? "totals of the chunks of a scan" : "scan";
    scan.routine.arrays[0] = in;
    scan.routine.arrays[1] = chunks.totals ? chunks.totals : in;
    scan.routine.arrays[2] = chunks.ends ? chunks.ends : in;
    scan.routine.arrays[3] = out;
    scan.parameters.in_first = first_element(in);
    scan.parameters.out_first = first_element(out);
    return record_routine(recorder, &scan.routine, &scan.parameters, sizeof scan.parameters);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level is MIN_CHUNK times shorter than the last. */
static clv_status scan_lines(Recorder *recorder, Reduction reduction, Lines lines, const Node *in,
                             const Node *out) {
    Scan scan = plan_scan(recorder, reduction, lines, in->dtype);
    if (scan.parameters.chunks == 1)
        return launch_scan(recorder, scan, in, (Chunks){0}, out);
    Lines chunks = {lines.outer, scan.parameters.chunks, lines.inner};
    int64_t count = chunks.outer * chunks.length * chunks.inner;
    Node *totals = routine_vector(in->dtype, count);
    Node *ends = totals ? routine_vector(in->dtype, count) : NULL;
    if (!ends)
        return error_status();
    Scan first = scan;
    first.parameters.totals = true;
    TRY(launch_scan(recorder, first, in, (Chunks){0}, totals));
    TRY(scan_lines(recorder, reduction, chunks, totals, ends));
    return launch_scan(recorder, scan, in, (Chunks){totals, ends}, out);
}

clv_status record_scan(Recorder *recorder, const Node *node, Node *out) {
    if (shape_count(&node->shape) == 0)
        return CLV_OK;
    Node *in = record_dense(recorder, node->inputs[0]);
    if (!in)
        return error_status();
    return scan_lines(recorder, node->reduction, lines_along(&node->shape, node->axis), in, out);
}
