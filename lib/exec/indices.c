#include "exec/indices.h"

#include "cl_kernels.h"
#include "exec/captures.h"
#include "exec/repeats.h"
#include "exec/scan.h"
#include "graph/elementwise.h"

#include <inttypes.h>

/* Up to this many indices, comparing all pairs is cheaper than more launches and another wait. */
enum { MAX_PAIRWISE = 128 };

/* These four mirror cl_kernels/indices.cl and mask.cl. */
enum { NOT_RISING = 1, NOT_FALLING = 2, NEGATIVE = 4, REPEATED = 8 };

typedef struct Summary {
    int64_t bad_position, bad_value, low, high, findings;
} Summary;

typedef struct IndexParameters {
    int64_t first, count, length, clip, pairwise;
} IndexParameters;

typedef struct MaskParameters {
    int64_t first, count;
} MaskParameters;

static clv_status wrap_as_table(const Node *values, Capture *capture) {
    if (!values)
        return error_status();
    int64_t count = shape_count(&values->shape);
    capture->table = table_new(values->storage, values->dtype, count, capture->length);
    if (!capture->table)
        return error_status();
    capture->table->distinct = count <= 1 || capture->mode == INDEX_PERMUTATION;
    return CLV_OK;
}

static clv_status refuse_index(const Node *indices, const Summary *summary, int64_t length) {
    Shape coordinates = indices->shape;
    int64_t rest = summary->bad_position;
    for (int axis = coordinates.rank - 1; axis >= 0; axis--) {
        coordinates.dims[axis] = rest % indices->shape.dims[axis];
        rest /= indices->shape.dims[axis];
    }
    Text text = {0};
    if (indices->dtype == CLV_U64)
        text_format(&text, "index %" PRIu64, (uint64_t)summary->bad_value);
    else
        text_format(&text, "index %" PRId64, summary->bad_value);
    if (coordinates.rank > 1)
        text_format(&text, " at position %s", shape_text(&coordinates).text);
    else
        text_format(&text, " at position %" PRId64, summary->bad_position);
    const char *culprit = text_string(&text);
    if (!culprit)
        return error_status();
    return error_set(CLV_ERR_INDEX, "%s is out of bounds for an axis of length %" PRId64, culprit,
                     length);
}

static Node *allocate_summaries(Executor *executor, int64_t count) {
    return exec_allocate(executor, CLV_I64,
                         &(Shape){2, {count, sizeof(Summary) / sizeof(int64_t)}});
}

/* Runs the routine, which has its indices and table, as CHECK_INDICES, and waits for the outcome.
 */
static clv_status summarize(Executor *executor, Routine routine, IndexParameters p,
                            Summary *summary) {
    Node *parts = allocate_summaries(executor, routine.groups);
    Node *whole = parts && routine.groups > 1 ? allocate_summaries(executor, 1) : parts;
    if (!whole)
        return error_status();
    routine.stage = "CHECK_INDICES";
    routine.arrays[2] = parts;
    TRY(routine_run(executor, &routine, &p, sizeof p));
    if (whole != parts) {
        Routine merge = {.stage = "MERGE_SUMMARIES",
                         .source = cl_indices,
                         .arrays = {parts, whole},
                         .groups = 1};
        p.count = routine.groups;
        TRY(routine_run(executor, &merge, &p, sizeof p));
    }
    return device_read(executor->device, whole->storage, 0, summary, sizeof *summary);
}

static clv_status check_indices(Executor *executor, const Routine *routine, IndexParameters p,
                                Capture *capture) {
    Summary summary = {0};
    p.pairwise = p.count <= MAX_PAIRWISE;
    TRY(summarize(executor, *routine, p, &summary));
    if (summary.bad_position < p.count)
        return refuse_index(routine->arrays[0], &summary, p.length);
    Table *table = capture->table;
    table->low = summary.low;
    table->high = summary.high;
    capture->verbatim = !(summary.findings & NEGATIVE);
    bool monotone = !(summary.findings & NOT_RISING) || !(summary.findings & NOT_FALLING);
    table->distinct = !(summary.findings & REPEATED);
    if (monotone || p.pairwise)
        return CLV_OK;
    return repeats_are_absent(executor, routine->arrays[1], table->low, table->high,
                              &table->distinct);
}

static clv_status capture_indices(Executor *executor, Node *indices, Capture *capture) {
    clv_dtype dtype = routine_index_type(executor, capture->length);
    int64_t count = shape_count(&indices->shape);
    if (capture->mode >= INDEX_VALID || count == 0) {
        Node *converted = node_cast(indices, dtype);
        return wrap_as_table(converted ? exec_copy(executor, converted) : NULL, capture);
    }
    Node *dense = exec_dense(executor, indices);
    Node *values = dense ? routine_vector(executor, dtype, count) : NULL;
    if (!values)
        return error_status();
    TRY(wrap_as_table(values, capture));
    IndexParameters p = {.first = first_element(dense),
                         .count = count,
                         .length = capture->length,
                         .clip = capture->mode == INDEX_CLIP};
    Routine routine = {.stage = "FOLD_INDICES",
                       .source = cl_indices,
                       .summary = "copy of indices, brought into their axis",
                       .dtype = dense->dtype,
                       .index = dtype,
                       .arrays = {dense, values},
                       .groups = routine_groups(executor, count)};
    if (capture->mode == INDEX_CHECK)
        return check_indices(executor, &routine, p, capture);
    return routine_run(executor, &routine, &p, sizeof p);
}

/* The number of true elements in the shares of the groups up to each one. */
static Node *count_mask(Executor *executor, const Node *mask, MaskParameters p, int64_t groups) {
    Node *counts = routine_vector(executor, CLV_I64, groups);
    Routine routine = {
        .stage = "COUNT_MASK", .source = cl_mask, .arrays = {mask, counts}, .groups = groups};
    if (!counts || routine_run(executor, &routine, &p, sizeof p))
        return NULL;
    if (groups == 1)
        return counts;
    Node *ends = routine_vector(executor, CLV_I64, groups);
    if (!ends || scan_lines(executor, REDUCE_SUM, (Lines){1, groups, 1}, counts, ends))
        return NULL;
    return ends;
}

static clv_status capture_mask(Executor *executor, Node *mask, Capture *capture) {
    clv_dtype dtype = routine_index_type(executor, capture->length);
    Node *dense = exec_dense(executor, mask);
    if (!dense)
        return error_status();
    if (capture->length == 0)
        return wrap_as_table(routine_vector(executor, dtype, 0), capture);
    MaskParameters p = {first_element(dense), capture->length};
    int64_t groups = routine_groups(executor, p.count), total = 0;
    Node *ends = count_mask(executor, dense, p, groups);
    if (!ends)
        return error_status();
    int64_t last = (groups - 1) * (int64_t)sizeof total;
    TRY(device_read(executor->device, ends->storage, last, &total, sizeof total));
    Node *values = routine_vector(executor, dtype, total);
    TRY(wrap_as_table(values, capture));
    Routine routine = {.stage = "LIST_MASK",
                       .source = cl_mask,
                       .index = dtype,
                       .arrays = {dense, ends, values},
                       .groups = groups};
    return total ? routine_run(executor, &routine, &p, sizeof p) : CLV_OK;
}

static Table *find_or_capture(Executor *executor, Node *source, Capture capture) {
    if (captures_find(source, &capture) || capture.table)
        return capture.table;
    bool is_mask = source->dtype == CLV_BOOL;
    Executor runner = is_mask || capture.mode == INDEX_CHECK ? exec_for_real(executor) : *executor;
    if ((is_mask ? capture_mask : capture_indices)(&runner, source, &capture))
        return NULL;
    return runner.explanation || captures_add(source, &capture) == CLV_OK ? capture.table : NULL;
}

Table *exec_capture_indices(Executor *executor, Node *indices, int64_t length, IndexMode mode) {
    if (!indices)
        return NULL;
    /* Nothing wraps or clips into an empty axis, and the check says so. */
    Capture capture = {.mode = length ? mode : INDEX_CHECK, .length = length};
    return find_or_capture(executor, indices, capture);
}

Table *exec_capture_mask(Executor *executor, Node *mask) {
    if (!mask)
        return NULL;
    Capture capture = {.mode = INDEX_PERMUTATION, .length = shape_count(&mask->shape)};
    return find_or_capture(executor, mask, capture);
}
