/* Chooses among the kernels of cl_kernels/scan.cl and long_products.cl, and cuts lines into chunks
 * when there are too few to occupy the device. The cut depends only on the shape and the device, so
 * results repeat. */
#include "base/integer.h"
#include "cl_kernels.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"

enum {
    MIN_CHUNK = 32,
    MIN_CPU_BUNDLE = 64,
    GPU_GROUPS_PER_UNIT = 4,   /* of items that each walk a chunk; more would leave many totals */
    FEWEST_PRODUCT_CHUNKS = 8, /* fewer don't repay three more launches */
};

typedef struct ScanParameters {
    int64_t in_first, out_first;
    Lines lines;
    int64_t chunks, chunk_length, bundle, totals;
} ScanParameters;

/* How far a scan may cut its lines. */
typedef enum Cutting {
    CUT_FREELY,
    CUT_NOTHING, /* the lines are the totals of a GPU's chunks, and short enough for one group */
    CUT_IN_ORDER /* the elements of a line must be combined one after another */
} Cutting;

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

static void plan_for_cpu(Scan *scan, const Capabilities *capabilities, Cutting cutting) {
    ScanParameters *p = &scan->parameters;
    int64_t units = capabilities->compute_units;
    int64_t even_share = int_divide_up(p->lines.inner, int_divide_up(units, p->lines.outer));
    p->bundle = int_min(int_round_up(even_share, MIN_CPU_BUNDLE), routine_tile(capabilities));
    int64_t tasks = p->lines.outer * int_divide_up(p->lines.inner, p->bundle);
    cut_lines(p, cutting != CUT_FREELY || tasks >= units ? 1 : scan->routine.groups / tasks);
    scan->routine.stage = p->lines.inner == 1 ? "SCAN_ROWS" : "SCAN_COLUMNS";
    scan->routine.groups = int_min(scan->routine.groups, tasks * p->chunks);
}

static int64_t walking_groups(const Capabilities *capabilities, int64_t groups) {
    return int_min(groups, GPU_GROUPS_PER_UNIT * (int64_t)capabilities->compute_units);
}

static void plan_for_gpu(Scan *scan, const Capabilities *capabilities, Cutting cutting) {
    ScanParameters *p = &scan->parameters;
    int64_t groups = scan->routine.groups;
    if (p->lines.inner == 1 && cutting != CUT_IN_ORDER) {
        cut_lines(p, cutting == CUT_FREELY ? groups / p->lines.outer : 1);
        p->bundle = int_divide_up(p->lines.outer, groups);
        scan->routine.stage = "SCAN_TILES";
        scan->routine.libraries[0] = cl_sub_groups;
        scan->routine.groups = int_divide_up(p->lines.outer, p->bundle) * p->chunks;
        return;
    }
    int64_t count = p->lines.outer * p->lines.inner, items = capabilities->group_size;
    cut_lines(p, cutting == CUT_FREELY ? walking_groups(capabilities, groups) * items / count : 1);
    p->bundle = 1;
    scan->routine.stage = "SCAN_COLUMNS";
    scan->routine.groups = int_min(groups, int_divide_up(count * p->chunks, items));
}

static int64_t count_elements(Lines lines) {
    return lines.outer * lines.length * lines.inner;
}

static Scan plan_scan(const Recorder *recorder, Reduction reduction, Lines lines, clv_dtype dtype,
                      Cutting cutting) {
    static const char *const options[] = {
        [REDUCE_PRODUCT] = "PRODUCT", [REDUCE_MIN] = "MINIMUM", [REDUCE_MAX] = "MAXIMUM"};
    if (dtypes[dtype].kind == KIND_SIGNED && reduction <= REDUCE_PRODUCT)
        dtype = dtype_find(KIND_UNSIGNED, dtypes[dtype].size);
    Scan scan = {{.option = options[reduction],
                  .source = cl_scan,
                  .dtype = dtype,
                  .groups = routine_groups(recorder, count_elements(lines))},
                 {.lines = lines}};
    (routine_on_gpu(recorder) ? plan_for_gpu : plan_for_cpu)(&scan, recorder->capabilities,
                                                             cutting);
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
                             const Node *out, Cutting cutting) {
    Scan scan = plan_scan(recorder, reduction, lines, in->dtype, cutting);
    if (scan.parameters.chunks == 1)
        return launch_scan(recorder, scan, in, (Chunks){0}, out);
    bool gpu = routine_on_gpu(recorder);
    Lines chunks = gpu ? (Lines){lines.outer * lines.inner, scan.parameters.chunks, 1}
                       : (Lines){lines.outer, scan.parameters.chunks, lines.inner};
    int64_t count = count_elements(chunks);
    Node *totals = routine_vector(in->dtype, count);
    Node *ends = totals ? routine_vector(in->dtype, count) : NULL;
    if (!ends)
        return error_status();
    Scan first = scan;
    first.parameters.totals = true;
    TRY(launch_scan(recorder, first, in, (Chunks){0}, totals));
    TRY(scan_lines(recorder, reduction, chunks, totals, ends, gpu ? CUT_NOTHING : CUT_FREELY));
    return launch_scan(recorder, scan, in, (Chunks){totals, ends}, out);
}

/* `p` has the cut into chunks. */
static clv_status multiply_in_chunks(Recorder *recorder, ScanParameters p, const Node *in,
                                     const Node *out) {
    static const char *const stages[][2] = {{"MULTIPLY_CHUNKS", "products of chunks"},
                                            {"CHAIN_CHUNKS", "running products of chunks"},
                                            {"WALK_CHUNKS", "running products"},
                                            {"REWALK_CHUNKS", "products after an overflow"}};
    int64_t lines = p.lines.outer * p.lines.inner, tasks = lines * p.chunks;
    Node *mantissas = routine_vector(in->dtype, tasks);
    Node *exponents = mantissas ? routine_vector(CLV_I64, tasks) : NULL;
    Node *stuck = exponents ? routine_vector(CLV_U32, lines) : NULL;
    if (!stuck)
        return error_status();
    p.in_first = first_element(in);
    p.out_first = first_element(out);
    for (size_t k = 0; k < COUNT_OF(stages); k++) {
        Routine routine = {
            .stage = stages[k][0],
            .summary = stages[k][1],
            .source = cl_long_products,
            .dtype = in->dtype,
            .arrays = {in, out, mantissas, exponents, stuck},
            .groups = k == 1 ? lines : int_divide_up(tasks, recorder->capabilities->group_size)};
        TRY(record_routine(recorder, &routine, &p, offsetof(ScanParameters, bundle)));
    }
    return CLV_OK;
}

/* Regrouped float products overflow where the true ones don't: 0 * (1e200 * 1e200) is NaN. */
static clv_status multiply_floats(Recorder *recorder, Lines lines, const Node *in,
                                  const Node *out) {
    const Capabilities *device = recorder->capabilities;
    int64_t count = count_elements(lines);
    int64_t items = walking_groups(device, routine_groups(recorder, count)) * device->group_size;
    ScanParameters p = {.lines = lines};
    cut_lines(&p, items / (lines.outer * lines.inner));
    if (routine_on_gpu(recorder) && count >= device->large_work &&
        p.chunks >= FEWEST_PRODUCT_CHUNKS)
        return multiply_in_chunks(recorder, p, in, out);
    return scan_lines(recorder, REDUCE_PRODUCT, lines, in, out, CUT_IN_ORDER);
}

clv_status record_scan(Recorder *recorder, const Node *node, Node *out) {
    if (shape_count(&node->shape) == 0)
        return CLV_OK;
    Node *in = record_dense(recorder, node->inputs[0]);
    if (!in)
        return error_status();
    Lines lines = lines_along(&node->shape, node->axis);
    if (node->reduction == REDUCE_PRODUCT && dtypes[in->dtype].kind >= KIND_FLOAT)
        return multiply_floats(recorder, lines, in, out);
    return scan_lines(recorder, node->reduction, lines, in, out, CUT_FREELY);
}
