#include "exec/indices.h"

#include "base/text.h"
#include "cl_kernels.h"
#include "command/destination.h"
#include "command/routine.h"
#include "exec/distinct.h"
#include "exec/recording.h"
#include "exec/table_cache.h"
#include "graph/elementwise.h"
#include "view/movement.h"
#include "view/overlap.h"

#include <inttypes.h>

/* Up to this many indices, comparing all pairs is cheaper than more launches and another wait. */
enum { MAX_PAIRWISE = 128 };

/* A stack of layers and terms past this weight costs more than reading a table. */
enum { HEAVIEST_STACK = 8 };

/* These four mirror cl_kernels/indices.cl and mask.cl. */
enum { NOT_RISING = 1, NOT_FALLING = 2, NEGATIVE = 4, REPEATED = 8, FALLS = 16 };

typedef struct Summary {
    int64_t bad_position, bad_value, low, high, findings, longest_step, last;
} Summary;

typedef struct IndexParameters {
    int64_t first, count, length, clip, pairwise, from_end;
} IndexParameters;

typedef struct MaskParameters {
    int64_t first, count;
} MaskParameters;

static clv_status wrap_as_table(const Node *values, Indexing *indexing) {
    if (!values)
        return error_status();
    int64_t count = shape_count(&values->shape);
    indexing->table = table_new(values->storage, values->dtype, count, indexing->length);
    if (!indexing->table)
        return error_status();
    indexing->table->distinct = count <= 1 || indexing->mode == INDEX_PERMUTATION;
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

static clv_status judge_offsets(const Summary *summary, int64_t last) {
    if (summary->findings & FALLS)
        return error_set(CLV_ERR_INDEX, "an offset is less than the one before it");
    if (summary->low != 0 || summary->high != last)
        return error_set(CLV_ERR_INDEX,
                         "the offsets go from %" PRId64 " to %" PRId64 ", not from 0 to %" PRId64,
                         summary->low, summary->high, last);
    return CLV_OK;
}

static Node *new_summaries(int64_t count) {
    return routine_vector(CLV_I64, count * (int64_t)(sizeof(Summary) / sizeof(int64_t)));
}

/* Runs the routine, which has its indices and table, as CHECK_INDICES, and waits for the outcome.
 */
static clv_status summarize(Executor *executor, Recorder *recorder, Routine routine,
                            IndexParameters p, Summary *summary) {
    Node *parts = new_summaries(routine.groups);
    Node *whole = temporary_keep(parts && routine.groups > 1 ? new_summaries(1) : parts);
    if (!whole)
        return error_status();
    routine.stage = "CHECK_INDICES";
    routine.arrays[2] = parts;
    TRY(record_routine(recorder, &routine, &p, sizeof p));
    if (whole != parts) {
        Routine merge = {.stage = "MERGE_SUMMARIES",
                         .source = cl_indices,
                         .arrays = {parts, whole},
                         .groups = 1};
        p.count = routine.groups;
        TRY(record_routine(recorder, &merge, &p, sizeof p));
    }
    TRY(exec_run_recording(executor, recorder));
    return device_read(executor->device, whole->storage, 0, summary, sizeof *summary);
}

/* With the values of a short list at hand, a kernel that unrolls its axis needs no table. */
static clv_status learn_values(Executor *executor, Table *table) {
    int32_t narrow[MAX_KNOWN_VALUES];
    bool wide = table->dtype == CLV_I64;
    TRY(device_read(executor->device, table->values, 0, wide ? (void *)table->known_values : narrow,
                    table->count * dtypes[table->dtype].size));
    for (int64_t k = 0; !wide && k < table->count; k++)
        table->known_values[k] = narrow[k];
    table->known = true;
    return CLV_OK;
}

static clv_status check_indices(Executor *executor, Recorder *recorder, const Routine *routine,
                                IndexParameters p, Indexing *indexing) {
    Summary summary = {0};
    p.pairwise = p.count <= MAX_PAIRWISE;
    p.from_end = indexing->mode == INDEX_CHECK ? p.length : 0;
    TRY(summarize(executor, recorder, *routine, p, &summary));
    if (summary.bad_position < p.count)
        return refuse_index(routine->arrays[0], &summary, p.length);
    if (indexing->mode == INDEX_OFFSETS)
        TRY(judge_offsets(&summary, p.length - 1));
    Table *table = indexing->table;
    table->longest_step = summary.longest_step;
    table->last = summary.last;
    table->low = summary.low;
    table->high = summary.high;
    indexing->verbatim = !(summary.findings & NEGATIVE);
    bool monotone = !(summary.findings & NOT_RISING) || !(summary.findings & NOT_FALLING);
    table->searched = monotone || p.pairwise;
    table->distinct = table->searched && !(summary.findings & REPEATED);
    table->checked = true;
    return p.count <= MAX_KNOWN_VALUES ? learn_values(executor, table) : CLV_OK;
}

static clv_status capture_indices(Executor *executor, Node *indices, Indexing *indexing) {
    clv_dtype dtype = routine_index_type(executor->capabilities, indexing->length);
    int64_t count = shape_count(&indices->shape);
    if (indexing->mode >= INDEX_VALID || count == 0)
        return wrap_as_table(exec_copy(executor, node_cast(indices, dtype)), indexing);
    Node *dense = exec_dense(executor, indices);
    Node *values = dense ? temporary_keep(routine_vector(dtype, count)) : NULL;
    Recorder recorder;
    TRY(wrap_as_table(values, indexing));
    TRY(exec_start_recording(executor, &recorder));
    IndexParameters p = {.first = first_element(dense),
                         .count = count,
                         .length = indexing->length,
                         .clip = indexing->mode == INDEX_CLIP};
    Routine routine = {.stage = "FOLD_INDICES",
                       .source = cl_indices,
                       .dtype = dense->dtype,
                       .index = dtype,
                       .arrays = {dense, values},
                       .groups = routine_groups(&recorder, count)};
    if (index_mode_checks(indexing->mode))
        return check_indices(executor, &recorder, &routine, p, indexing);
    TRY(record_routine(&recorder, &routine, &p, sizeof p));
    return exec_run_recording(executor, &recorder);
}

/* Fills `counts` with the number of true elements in each group's share, and waits for the total.
 */
static clv_status count_mask(Executor *executor, const Node *mask, Node **counts, int64_t *total) {
    Recorder recorder;
    TRY(exec_start_recording(executor, &recorder));
    MaskParameters p = {first_element(mask), shape_count(&mask->shape)};
    int64_t groups = routine_groups(&recorder, p.count);
    *counts = temporary_keep(routine_vector(CLV_I64, groups));
    int64_t *shares = *counts ? pool_array((size_t)groups, sizeof *shares) : NULL;
    Routine routine = {
        .stage = "COUNT_MASK", .source = cl_mask, .arrays = {mask, *counts}, .groups = groups};
    TRY(shares ? record_routine(&recorder, &routine, &p, sizeof p) : error_status());
    TRY(exec_run_recording(executor, &recorder));
    TRY(device_read(executor->device, (*counts)->storage, 0, shares,
                    groups * (int64_t)sizeof *shares));
    for (int64_t k = 0; k < groups; k++)
        *total += shares[k];
    return CLV_OK;
}

Node *exec_list_mask(Executor *executor, Node *mask, clv_dtype dtype) {
    Node *dense = exec_dense(executor, mask), *counts = NULL;
    int64_t total = 0;
    if (!dense || (shape_count(&dense->shape) && count_mask(executor, dense, &counts, &total)))
        return NULL;
    Node *list = exec_allocate(executor, dtype, &(Shape){1, {total}});
    if (!list || total == 0)
        return list;
    Recorder recorder;
    MaskParameters p = {first_element(dense), shape_count(&dense->shape)};
    Routine routine = {.stage = "LIST_MASK",
                       .source = cl_mask,
                       .index = dtype,
                       .arrays = {dense, counts, list},
                       .groups = counts->shape.dims[0]};
    if (exec_start_recording(executor, &recorder) ||
        record_routine(&recorder, &routine, &p, sizeof p) ||
        exec_run_recording(executor, &recorder))
        return NULL;
    return list;
}

static clv_status capture_mask(Executor *executor, Node *mask, Indexing *indexing) {
    clv_dtype dtype = routine_index_type(executor->capabilities, indexing->length);
    return wrap_as_table(exec_list_mask(executor, mask, dtype), indexing);
}

static Table *find_or_capture(Executor *executor, Node *source, Indexing indexing) {
    if (table_cache_find(source, &indexing) || indexing.table)
        return indexing.table;
    if ((source->dtype == CLV_BOOL ? capture_mask : capture_indices)(executor, source, &indexing))
        return NULL;
    return table_cache_add(source, &indexing) ? NULL : indexing.table;
}

Table *exec_capture_indices(Executor *executor, Node *indices, int64_t length, IndexMode mode) {
    if (!indices)
        return NULL;
    /* Nothing wraps or clips into an empty axis, and the check says so. */
    Indexing indexing = {.mode = length ? mode : INDEX_CHECK, .length = length};
    return find_or_capture(executor, indices, indexing);
}

Table *exec_capture_mask(Executor *executor, Node *mask) {
    if (!mask)
        return NULL;
    Indexing indexing = {.mode = INDEX_PERMUTATION, .length = shape_count(&mask->shape)};
    return find_or_capture(executor, mask, indexing);
}

Node *exec_limit_depth(Executor *executor, Node *node) {
    if (!node || node->kind != NODE_STORED || !node->map->below ||
        node->map->weight <= HEAVIEST_STACK)
        return node;
    Split split;
    if (exec_search_tables(executor, node) || destination_split(node, &split))
        return NULL;
    /* The table leaves broadcast axes out, and they stay broadcast. */
    AxisSet broadcast = map_broadcast_axes(node->map);
    Shape varying = shape_with_unit_axes(&node->shape, broadcast);
    const Map *part = move_first_along(&node->shape, broadcast);
    split.positions = map_compose(part, split.positions);
    const Map *offsets = map_compose(part, node->map);
    Node *keys = offsets ? exec_copy(executor, split_keys(executor->capabilities, &split)) : NULL;
    Shape flat = {1, {shape_count(&split.box->shape)}};
    Table *table =
        keys ? table_new(keys->storage, keys->dtype, shape_count(&varying), flat.dims[0]) : NULL;
    if (!table)
        return NULL;
    table->distinct = map_is_one_to_one(offsets, node_item_size(node));
    const Map *gather = move_gather(&flat, 1, &(AxisIndex){0, table, varying}, &node->shape, 0);
    return node_stored(node->storage, map_compose(gather, split.box), node->dtype);
}
