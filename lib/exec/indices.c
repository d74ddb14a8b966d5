#include "exec/indices.h"

#include "base/integer.h"
#include "base/text.h"
#include "cl_kernels.h"
#include "command/destination.h"
#include "command/routine.h"
#include "exec/distinct.h"
#include "exec/recording.h"
#include "exec/replay.h"
#include "exec/rerun.h"
#include "exec/table_cache.h"
#include "exec/varying.h"
#include "graph/elementwise.h"
#include "journal/journal.h"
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

static clv_status judge_offsets(const Summary *summary, int64_t last) {
    if (summary->findings & FALLS)
        return error_set(CLV_ERR_INDEX, "an offset is less than the one before it");
    if (summary->low != 0 || summary->high != last)
        return error_set(CLV_ERR_INDEX,
                         "the offsets go from %" PRId64 " to %" PRId64 ", not from 0 to %" PRId64,
                         summary->low, summary->high, last);
    return CLV_OK;
}

/* What a check needs to name a bad index. */
typedef struct IndexCheck {
    Shape shape;
    clv_dtype dtype;
    int64_t length;
    IndexMode mode;
    int64_t groups; /* each leaves a Summary */
} IndexCheck;

static Summary merge_summaries(const Summary *parts, int64_t count) {
    Summary whole = parts[0];
    for (const Summary *part = parts + 1; part < parts + count; part++) {
        if (part->bad_position < whole.bad_position) {
            whole.bad_position = part->bad_position;
            whole.bad_value = part->bad_value;
        }
        whole.low = int_min(whole.low, part->low);
        whole.high = int_max(whole.high, part->high);
        whole.findings |= part->findings;
        whole.longest_step = int_max(whole.longest_step, part->longest_step);
    }
    return whole;
}

static clv_status judge_summary(const Summary *summary, const IndexCheck *indices) {
    if (summary->bad_position >= shape_count(&indices->shape))
        return indices->mode == INDEX_OFFSETS ? judge_offsets(summary, indices->length - 1)
                                              : CLV_OK;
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
                     indices->length);
}

static clv_status judge_indices(const void *found, const void *details) {
    const IndexCheck *indices = details;
    Summary whole = merge_summaries(found, indices->groups);
    return judge_summary(&whole, indices);
}

/* Records the routine, which has its indices and table, as CHECK_INDICES. Gives the memory of its
 * summaries. The host has to wait for those anyway, so it merges them itself. */
static Node *record_summaries(Recorder *recorder, Routine routine, IndexParameters p) {
    int64_t words = routine.groups * (int64_t)(sizeof(Summary) / sizeof(int64_t));
    Node *parts = temporary_keep(routine_vector(CLV_I64, words));
    routine.stage = "CHECK_INDICES";
    routine.summary = "check of indices";
    routine.arrays[2] = parts;
    return parts && !record_routine(recorder, &routine, &p, sizeof p) ? parts : NULL;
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
    IndexCheck check = {routine->arrays[0]->shape, routine->arrays[0]->dtype, p.length,
                        indexing->mode, routine->groups};
    p.from_end = indexing->mode == INDEX_CHECK ? p.length : 0;
    p.pairwise = p.count <= MAX_PAIRWISE && !executor->tape;
    Node *found = record_summaries(recorder, *routine, p);
    if (!found)
        return error_status();
    /* A program's kernels must suit any indices, so nothing is learnt of these. */
    if (executor->tape)
        TRY(record_check(recorder, found, "the indices", judge_indices, &check, sizeof check));
    TRY(exec_run_recording(executor, recorder));
    if (executor->tape)
        return CLV_OK;
    Summary *parts = pool_array((size_t)check.groups, sizeof *parts);
    TRY(parts ? device_read(executor->device, found->storage, 0, parts, found->storage->bytes)
              : error_status());
    Summary summary = merge_summaries(parts, check.groups);
    TRY(judge_summary(&summary, &check));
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
    if (index_mode_checks(indexing->mode) && !exec_is_capturing(executor))
        TRY(exec_leave_tape(executor, NULL));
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
                       .summary = "wrapping or clipping of indices",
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

static Node *record_mask_counts(Recorder *recorder, const Node *mask) {
    MaskParameters p = {first_element(mask), shape_count(&mask->shape)};
    int64_t groups = routine_groups(recorder, p.count);
    Node *counts = temporary_keep(routine_vector(CLV_I64, groups));
    Routine routine = {.stage = "COUNT_MASK",
                       .summary = "count of a mask",
                       .source = cl_mask,
                       .arrays = {mask, counts},
                       .groups = groups};
    return counts && !record_routine(recorder, &routine, &p, sizeof p) ? counts : NULL;
}

static int64_t sum_of(const int64_t *shares, int64_t count) {
    int64_t total = 0;
    for (int64_t k = 0; k < count; k++)
        total += shares[k];
    return total;
}

/* Fills `counts` with the number of true elements in each group's share, and waits for the total.
 */
static clv_status count_mask(Executor *executor, Node *mask, Node **dense, Node **counts,
                             int64_t *total) {
    Recorder recorder;
    if (!(*dense = exec_dense(executor, mask)))
        return error_status();
    if (shape_count(&mask->shape) == 0)
        return CLV_OK;
    TRY(exec_start_recording(executor, &recorder));
    *counts = record_mask_counts(&recorder, *dense);
    int64_t groups = *counts ? (*counts)->shape.dims[0] : 0;
    int64_t *shares = *counts ? pool_array((size_t)groups, sizeof *shares) : NULL;
    TRY(shares ? exec_run_recording(executor, &recorder) : error_status());
    TRY(device_read(executor->device, (*counts)->storage, 0, shares,
                    groups * (int64_t)sizeof *shares));
    *total = sum_of(shares, groups);
    return CLV_OK;
}

typedef struct MaskCheck {
    int64_t groups, total;
} MaskCheck;

static clv_status judge_mask(const void *found, const void *details) {
    const MaskCheck *check = details;
    int64_t total = sum_of(found, check->groups);
    if (total == check->total)
        return CLV_OK;
    return error_set(CLV_ERR_SHAPE,
                     "a mask has %" PRId64 " true elements, and had %" PRId64
                     " when the program was captured; capture it again, or use clv_where",
                     total, check->total);
}

/* A capture takes the count that a stored mask has now, if nothing collected has written it. */
static bool has_known_count(const Tape *tape, const Node *mask) {
    if (!tape->capture_epoch || !mask->storage || mask->storage->epoch >= tape->capture_epoch ||
        map_may_change(mask->map))
        return false;
    return !tape_has_written(tape, mask);
}

Node *exec_list_mask(Executor *executor, Node *mask, clv_dtype dtype) {
    log_spoil(executor);
    if (!mask ||
        (executor->tape && !has_known_count(executor->tape, mask) &&
         exec_leave_tape(executor, "its result's shape depends on a mask that is computed "
                                   "there; use clv_where(...), or store the mask beforehand")))
        return NULL;
    Tape *tape = executor->tape;
    Node *dense = NULL, *counts = NULL;
    int64_t total = 0;
    executor->tape = NULL;
    clv_status status = count_mask(executor, mask, &dense, &counts, &total);
    executor->tape = tape;
    Node *list = status ? NULL : exec_allocate(executor, dtype, &(Shape){1, {total}});
    Recorder recorder;
    if (!list || !counts || exec_start_recording(executor, &recorder))
        return counts ? NULL : list;
    MaskCheck check = {counts->shape.dims[0], total};
    if (tape && (!(dense = exec_dense(executor, mask)) ||
                 record_check(&recorder, counts = record_mask_counts(&recorder, dense),
                              "the count of a mask", judge_mask, &check, sizeof check)))
        return NULL;
    MaskParameters p = {first_element(dense), shape_count(&dense->shape)};
    Routine routine = {.stage = "LIST_MASK",
                       .summary = "positions of a mask",
                       .source = cl_mask,
                       .index = dtype,
                       .arrays = {dense, counts, list},
                       .groups = check.groups};
    if ((total > 0 && record_routine(&recorder, &routine, &p, sizeof p)) ||
        exec_run_recording(executor, &recorder) || (tape && exec_report_write(executor, list)))
        return NULL;
    return list;
}

static clv_status capture_mask(Executor *executor, Node *mask, Indexing *indexing) {
    clv_dtype dtype = routine_index_type(executor->capabilities, indexing->length);
    return wrap_as_table(exec_list_mask(executor, mask, dtype), indexing);
}

/* Until its commands have run, a view that outlives the capture must find valid indices there. */
static clv_status defer_table(Executor *executor, Command *last, Node *source, Table *table) {
    table->pending = true;
    TRY(tape_note_filling(executor, table, source));
    if (!exec_is_capturing(executor))
        return CLV_OK;
    void *zeros = pool_array((size_t)table->values->bytes + 1, 1);
    TRY(zeros ? device_write(executor->device, table->values, 0, zeros, table->values->bytes)
              : error_status());
    return replay_only_if_changed(executor, last, source, table->values);
}

static clv_status capture(Executor *executor, Node *source, Indexing *indexing) {
    /* A gradient needs each trip's table, and only a loop that runs from the host keeps them. */
    if (executor->tape && !exec_is_capturing(executor) && journal_expects_loop(executor->journal))
        TRY(exec_leave_tape(executor, NULL));
    Command *last = executor->tape ? executor->tape->commands->all.last : NULL;
    TRY((source->dtype == CLV_BOOL ? capture_mask : capture_indices)(executor, source, indexing));
    indexing->scope = executor->tape ? executor->tape->epoch : 0;
    if (executor->tape)
        TRY(defer_table(executor, last, source, indexing->table));
    return table_cache_add(source, indexing);
}

/* A table of constants is made at once, and serves every run. */
static clv_status find_or_capture_constant(Executor *executor, Node *source, Indexing *indexing) {
    Tape *tape = executor->tape;
    executor->tape = NULL;
    clv_status status = table_cache_find(source, indexing);
    if (!status && !indexing->table)
        status = capture(executor, source, indexing);
    executor->tape = tape;
    return status;
}

static clv_status find_for_tape(Executor *executor, Node *source, Indexing *indexing) {
    bool constant = false;
    TRY(tape_holds_constant(executor->tape, source, &constant));
    if (constant)
        return find_or_capture_constant(executor, source, indexing);
    /* A trace may use an older table for as long as its indices stay as they are. */
    if (!exec_is_capturing(executor))
        TRY(table_cache_find(source, indexing));
    if (indexing->table)
        return tape_note_indices(executor, source);
    indexing->scope = executor->tape->epoch;
    return table_cache_find(source, indexing);
}

static Table *find_or_capture(Executor *executor, Node *source, Indexing indexing) {
    if (indexing.mode == INDEX_CHECK &&
        exec_varying_table(executor, source, indexing.length, &indexing.table))
        return NULL;
    if (indexing.table)
        return indexing.table;
    /* Kernels are planned for what a table holds. */
    log_spoil(executor);
    if ((executor->tape ? find_for_tape(executor, source, &indexing)
                        : table_cache_find(source, &indexing)) ||
        (!indexing.table && capture(executor, source, &indexing)))
        return NULL;
    return indexing.table;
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
    /* The table is made at once, so on a tape only a stack that can't change is folded. */
    if (executor->tape && map_may_change(node->map))
        return node;
    Split split;
    log_spoil(executor);
    if (exec_search_tables(executor, node) || destination_split(node, &split))
        return NULL;
    /* The table leaves broadcast axes out, and they stay broadcast. */
    AxisSet broadcast = map_broadcast_axes(node->map);
    Shape varying = shape_with_unit_axes(&node->shape, broadcast);
    const Map *part = move_first_along(&node->shape, broadcast);
    split.positions = map_compose(part, split.positions);
    const Map *offsets = map_compose(part, node->map);
    Node *positions = offsets ? split_keys(executor->capabilities, &split) : NULL;
    Tape *tape = executor->tape;
    executor->tape = NULL;
    Node *keys = exec_copy(executor, positions);
    executor->tape = tape;
    Shape flat = {1, {shape_count(&split.box->shape)}};
    Table *table =
        keys ? table_new(keys->storage, keys->dtype, shape_count(&varying), flat.dims[0]) : NULL;
    if (!table)
        return NULL;
    table->distinct = map_is_one_to_one(offsets, node_item_size(node));
    const Map *gather = move_gather(&flat, 1, &(AxisIndex){0, table, varying}, &node->shape, 0);
    return node_stored(node->storage, map_compose(gather, split.box), node->dtype);
}
