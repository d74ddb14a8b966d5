#include "support/algorithm_checks.h"

#include "api/context.h"
#include "base/integer.h"
#include "command/algorithms.h"
#include "command/repeats.h"
#include "exec/distinct.h"
#include "exec/recording.h"
#include "graph/order.h"
#include "support/elements.h"
#include "support/support.h"
#include "view/movement.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Inputs and outputs start this many elements into their storage. */
enum { MARGIN = 3 };

static uint64_t seed = 1;

static Capabilities capabilities;

Executor *executor_like(int compute_units, int group_size) {
    static Executor executor;
    executor = ctx->executor;
    capabilities = *executor.capabilities;
    capabilities.compute_units = compute_units ? compute_units : capabilities.compute_units;
    capabilities.group_size = group_size ? group_size : capabilities.group_size;
    executor.capabilities = &capabilities;
    return &executor;
}

Executor *executor_with_local_bytes(int compute_units, int group_size, int64_t local_bytes) {
    Executor *executor = executor_like(compute_units, group_size);
    capabilities.local_bytes = local_bytes;
    return executor;
}

typedef clv_status (*Algorithm)(Recorder *recorder, const Node *node, Node *out);

static clv_status run_algorithm(Executor *executor, Algorithm record, const Node *node, Node *out) {
    Recorder recorder;
    TRY(exec_start_recording(executor, &recorder));
    TRY(record(&recorder, node, out));
    return exec_run_recording(executor, &recorder);
}

static Node *offset_array(Executor *executor, clv_dtype dtype, Shape shape, const void *data) {
    int64_t size = dtypes[dtype].size, bytes = shape_count(&shape) * size;
    Storage *storage = device_allocate(executor->device, MARGIN * size + bytes);
    Node *node = node_stored(storage, map_dense(&shape, MARGIN * size, size), dtype);
    ck_assert_msg(node, "%s", error_message());
    unsigned char *whole = elements_new(CLV_U8, storage->bytes);
    memset(whole, 1, (size_t)storage->bytes);
    if (data)
        memcpy(whole + MARGIN * size, data, (size_t)bytes);
    EXPECT_OK(device_write(executor->device, storage, 0, whole, storage->bytes));
    return node;
}

static void expect_elements(Executor *executor, const Node *node, const void *expected,
                            const char *what, clv_dtype input) {
    ck_assert_msg(node, "%s", error_message());
    int64_t count = shape_count(&node->shape);
    void *found = elements_new(node->dtype, count);
    EXPECT_OK(device_read(executor->device, node->storage, node->map->offset.base, found,
                          count * node_item_size(node)));
    int64_t wrong = elements_differ(node->dtype, found, expected, count);
    ck_assert_msg(wrong < 0, "%s of %s %s is wrong at %" PRId64, what, dtypes[input].name,
                  shape_text(&node->shape).text, wrong);
}

static Shape lines_shape(Lines lines) {
    return (Shape){3, {lines.outer, lines.length, lines.inner}};
}

static int64_t line_element(Lines lines, int64_t line, int64_t k) {
    return (line / lines.inner * lines.length + k) * lines.inner + line % lines.inner;
}

/* Values whose running totals are exact in every type, whatever their grouping. */
static Scalar scan_operand(clv_dtype dtype, Reduction reduction, int64_t length) {
    bool rare = test_random(&seed, length) < 3;
    int64_t sign = 2 * test_random(&seed, 2) - 1;
    if (dtype == CLV_BOOL)
        return element_of(dtype, rare == (reduction == REDUCE_SUM), 0);
    if (reduction == REDUCE_SUM)
        return element_of(dtype, test_random(&seed, 199) - 99, sign);
    if (dtype_is_integer(dtype))
        return element_of(dtype, 2 * test_random(&seed, 1 << 20) + 1, 0);
    return element_of(dtype, rare ? 2 : sign, rare ? 2 * sign : 0);
}

void check_scan(Executor *executor, clv_dtype dtype, Reduction reduction, Lines lines) {
    Shape shape = lines_shape(lines);
    unsigned char *data = elements_new(dtype, shape_count(&shape));
    unsigned char *expected = elements_new(dtype, shape_count(&shape));
    for (int64_t line = 0; line < lines.outer * lines.inner; line++) {
        Scalar total = element_of(dtype, reduction == REDUCE_PRODUCT, 0);
        for (int64_t k = 0; k < lines.length; k++) {
            Scalar value = scan_operand(dtype, reduction, lines.length);
            total = (reduction == REDUCE_SUM ? element_add : element_multiply)(dtype, total, value);
            host_store(dtype, data + line_element(lines, line, k) * dtypes[dtype].size, value);
            host_store(dtype, expected + line_element(lines, line, k) * dtypes[dtype].size, total);
        }
    }
    Node *in = offset_array(executor, dtype, shape, data);
    Node *out = offset_array(executor, dtype, shape, NULL);
    Node *scan = node_new(NODE_SCAN, dtype, &shape, 1, &in);
    scan->reduction = reduction;
    scan->axis = 1;
    EXPECT_OK(run_algorithm(executor, record_scan, scan, out));
    expect_elements(executor, out, expected, reduction == REDUCE_SUM ? "cumsum" : "cumprod", dtype);
}

/* Small numbers, which tie; then special values; then any bits at all. */
static unsigned char *values_to_order(clv_dtype dtype, int64_t count, int variety) {
    static const double special[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 1, -1};
    unsigned char *data = elements_new(dtype, count);
    for (int64_t i = 0; i < count; i++) {
        unsigned char *at = data + i * dtypes[dtype].size;
        int64_t kind = dtype == CLV_BOOL ? 0 : test_random(&seed, variety);
        host_store(dtype, at, element_of(dtype, test_random(&seed, 9) - 4, test_random(&seed, 3)));
        if (kind == 1 && dtypes[dtype].kind >= KIND_FLOAT)
            host_store(dtype, at,
                       (Scalar){.real = special[test_random(&seed, COUNT_OF(special))],
                                special[test_random(&seed, COUNT_OF(special))]});
        for (int byte = 0; kind >= 2 && byte < dtypes[dtype].size; byte++)
            at[byte] = (unsigned char)test_random(&seed, 256);
    }
    return data;
}

typedef struct Ranked {
    clv_dtype dtype;
    Scalar value;
    int64_t position;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    int order = element_compare(a->dtype, a->value, b->value);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static Ranked *sort_line(clv_dtype dtype, const unsigned char *data, Lines lines, int64_t line) {
    Ranked *ranked = pool_array((size_t)lines.length, sizeof *ranked);
    for (int64_t k = 0; k < lines.length; k++) {
        const unsigned char *at = data + line_element(lines, line, k) * dtypes[dtype].size;
        ranked[k] = (Ranked){dtype, host_load(dtype, at), k};
    }
    qsort(ranked, (size_t)lines.length, sizeof *ranked, compare_ranked);
    return ranked;
}

/* Bit for bit, so that the signs of zeros and the payloads of NaNs count. */
static void expect_bytes(Executor *executor, const Node *node, const void *expected,
                         const char *what) {
    Shape bytes = {1, {shape_count(&node->shape) * node_item_size(node)}};
    expect_elements(
        executor, node_stored(node->storage, map_dense(&bytes, node->map->offset.base, 1), CLV_U8),
        expected, what, node->dtype);
}

/* Seeded values, and the positions that sort them. */
typedef struct Unsorted {
    unsigned char *data;
    int64_t *order;
    Node *node;
} Unsorted;

static Unsorted make_unsorted(Executor *executor, clv_dtype dtype, Lines lines, int variety) {
    Shape shape = lines_shape(lines);
    unsigned char *data = values_to_order(dtype, shape_count(&shape), variety);
    int64_t *order = integers_new(shape_count(&shape));
    for (int64_t line = 0; line < lines.outer * lines.inner; line++) {
        const Ranked *ranked = sort_line(dtype, data, lines, line);
        for (int64_t k = 0; k < lines.length; k++)
            order[line_element(lines, line, k)] = ranked[k].position;
    }
    return (Unsorted){data, order, offset_array(executor, dtype, shape, data)};
}

void check_argsort(Executor *executor, clv_dtype dtype, Lines lines) {
    static int calls;
    Unsorted in = make_unsorted(executor, dtype, lines, ++calls % 5 ? 4 : 1);
    Node *out = offset_array(executor, CLV_I64, in.node->shape, NULL);
    EXPECT_OK(run_algorithm(executor, record_sort, node_argsort(in.node, 1), out));
    expect_elements(executor, out, in.order, "argsort", dtype);
}

static unsigned char *in_order(Unsorted in, Lines lines) {
    int64_t size = node_item_size(in.node);
    unsigned char *sorted = elements_new(in.node->dtype, shape_count(&in.node->shape));
    for (int64_t line = 0; line < lines.outer * lines.inner; line++)
        for (int64_t k = 0; k < lines.length; k++) {
            int64_t at = line_element(lines, line, k);
            memcpy(sorted + at * size, in.data + line_element(lines, line, in.order[at]) * size,
                   (size_t)size);
        }
    return sorted;
}

void check_sort(Executor *executor, clv_dtype dtype, Lines lines) {
    Unsorted in = make_unsorted(executor, dtype, lines, 4);
    Node *out = offset_array(executor, dtype, in.node->shape, NULL);
    EXPECT_OK(run_algorithm(executor, record_sort, node_sort(in.node, 1), out));
    expect_bytes(executor, out, in_order(in, lines), "sort");
}

void check_placement(Executor *executor, clv_dtype dtype, Lines lines) {
    Unsorted in = make_unsorted(executor, dtype, lines, 4);
    Node *sorted = offset_array(executor, dtype, in.node->shape, in_order(in, lines));
    Node *order = offset_array(executor, CLV_I64, in.node->shape, in.order);
    Node *out = offset_array(executor, dtype, in.node->shape, NULL);
    EXPECT_OK(run_algorithm(executor, record_placement, node_place(sorted, order, 1), out));
    expect_bytes(executor, out, in.data, "placement");
}

void check_search(Executor *executor, clv_dtype dtype, int64_t length, int64_t count) {
    int size = dtypes[dtype].size;
    unsigned char *sorted = values_to_order(dtype, length, 4);
    unsigned char *values = values_to_order(dtype, count, 4);
    const Ranked *ranked = sort_line(dtype, sorted, (Lines){1, length, 1}, 0);
    for (int64_t k = 0; k < length; k++)
        host_store(dtype, sorted + k * size, ranked[k].value);
    Node *inputs[] = {offset_array(executor, dtype, (Shape){1, {length}}, sorted),
                      offset_array(executor, dtype, (Shape){1, {count}}, values)};
    for (int right = 0; right < 2; right++) {
        int64_t *expected = integers_new(count);
        for (int64_t i = 0; i < count; i++) {
            Scalar value = host_load(dtype, values + i * size);
            while (expected[i] < length &&
                   element_compare(dtype, ranked[expected[i]].value, value) < right)
                expected[i]++;
        }
        Node *out = offset_array(executor, CLV_I64, inputs[1]->shape, NULL);
        Node *search = node_new(NODE_SEARCH, CLV_I64, &out->shape, 2, inputs);
        search->right = right;
        EXPECT_OK(run_algorithm(executor, record_search, search, out));
        expect_elements(executor, out, expected, "searchsorted", dtype);
    }
}

void expect_table(Executor *executor, const Table *table, int64_t count, const int64_t *values) {
    ck_assert_msg(table, "%s", error_message());
    ck_assert_int_eq(table->count, count);
    int size = dtypes[table->dtype].size;
    unsigned char *expected = elements_new(table->dtype, count);
    bool bounded = true;
    for (int64_t i = 0; i < count; i++) {
        host_store(table->dtype, expected + i * size, (Scalar){.integer = values[i]});
        bounded = bounded && table->low <= values[i] && values[i] <= table->high;
    }
    ck_assert(bounded);
    Node *node = node_stored(table->values, map_dense(&(Shape){1, {count}}, 0, size), table->dtype);
    expect_elements(executor, node, expected, "a table", table->dtype);
}

/* One value from each of `count` equal parts of [0, length), shuffled. */
static int64_t *distinct_values(int64_t count, int64_t length) {
    int64_t *values = integers_new(count), part = length / count;
    for (int64_t i = 0; i < count; i++) {
        int64_t other = test_random(&seed, i + 1);
        values[i] = values[other];
        values[other] = i * part + test_random(&seed, part);
    }
    return values;
}

void check_distinctness(Executor *executor, int64_t count, int64_t length) {
    int64_t *values = distinct_values(count, length);
    for (int repeats = 0; repeats < 2; repeats++) {
        Node *indices = offset_array(executor, CLV_I64, (Shape){1, {count}}, values);
        Table *table = exec_capture_indices(executor, indices, length, INDEX_CHECK);
        expect_table(executor, table, count, values);
        const Shape flat = {1, {length}}, shape = {1, {count}};
        const Map *gather = move_gather(&flat, 1, &(AxisIndex){0, table, shape}, &shape, 0);
        EXPECT_OK(exec_search_tables(executor, node_stored(table->values, gather, CLV_U8)));
        ck_assert_int_eq(table->distinct, !repeats);
        values[count - 1] = values[test_random(&seed, count - 1)];
    }
}

void check_count_of_repeats(Executor *executor, int64_t count, int64_t extent) {
    int64_t *keys = distinct_values(count, extent), crowd = count / 2;
    for (int64_t i = 0; i < crowd; i++)
        keys[2 * i] = keys[0];
    Node *node = offset_array(executor, CLV_I64, (Shape){1, {count}}, keys), *bound;
    Recorder recorder;
    EXPECT_OK(exec_start_recording(executor, &recorder));
    EXPECT_OK(record_count_of_repeats(&recorder, node, 0, extent - 1, &bound));
    temporary_keep(bound);
    EXPECT_OK(exec_run_recording(executor, &recorder));
    uint32_t found = 0;
    EXPECT_OK(device_read(executor->device, bound->storage, 0, &found, sizeof found));
    ck_assert_int_ge(found, crowd);
    ck_assert_int_le(found, crowd + 40);
}

void check_mask(Executor *executor, int64_t count, int64_t period) {
    unsigned char *mask = elements_new(CLV_BOOL, count);
    int64_t *positions = integers_new(count), found = 0;
    for (int64_t i = 0; i < count; i++) {
        mask[i] = test_random(&seed, period) == 0;
        if (mask[i])
            positions[found++] = i;
    }
    Node *node = offset_array(executor, CLV_BOOL, (Shape){1, {count}}, mask);
    const Table *table = exec_capture_mask(executor, node);
    expect_table(executor, table, found, positions);
    ck_assert(table->distinct);
}

void check_last_occurrences(Executor *executor, int64_t count, int64_t extent) {
    int64_t choices = int_min(count / 2 + 1, extent);
    int64_t *choice = distinct_values(choices, extent), *keys = integers_new(count);
    unsigned char *seen = elements_new(CLV_BOOL, choices), *last = elements_new(CLV_BOOL, count);
    for (int64_t i = count - 1; i >= 0; i--) {
        int64_t chosen = test_random(&seed, choices);
        keys[i] = choice[chosen];
        last[i] = !seen[chosen];
        seen[chosen] = true;
    }
    Node *node = offset_array(executor, CLV_I64, (Shape){1, {count}}, keys);
    int64_t traffic = clv_counter(ctx, "bytes_to_host"), held = clv_counter(ctx, "device_bytes");
    Recorder recorder;
    EXPECT_OK(exec_start_recording(executor, &recorder));
    const Node *found = temporary_keep(record_last_occurrences(&recorder, node, extent));
    EXPECT_OK(exec_run_recording(executor, &recorder));
    ck_assert_int_eq(clv_counter(ctx, "bytes_to_host"), traffic);
    ck_assert_int_le(clv_counter(ctx, "device_bytes") - held, 17 * count + 4);
    expect_elements(executor, found, last, "last occurrences", CLV_I64);
}
