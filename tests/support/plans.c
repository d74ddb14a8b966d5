#include "plans.h"

#include "base/integer.h"
#include "graph/join.h"
#include "graph/sequence.h"

#include <stdlib.h>

#define USUAL_SIZES                                                                              \
    .compute_units = 8, .local_bytes = 1 << 16, .cache_bytes = 1 << 24, .parameter_bytes = 4096, \
    .buffer_bytes = (int64_t)1 << 33, .large_work = 1 << 15, .fp64 = true, .atomics64 = true
#define SMALL_SIZES                                                                              \
    .compute_units = 1, .local_bytes = 1 << 14, .cache_bytes = 1 << 16, .parameter_bytes = 1024, \
    .buffer_bytes = 1 << 27, .large_work = 1, .fp64 = true

const Capabilities made_up_devices[MADE_UP_DEVICES] = {
    [USUAL_CPU] = {SCHEDULE_CPU, .vector_bytes = 32, .group_size = 256, USUAL_SIZES},
    [USUAL_GPU] = {SCHEDULE_GPU, .vector_bytes = 16, .group_size = 256, USUAL_SIZES},
    [SMALL_CPU] = {SCHEDULE_CPU, .vector_bytes = 16, .group_size = 64, SMALL_SIZES},
    [SMALL_GPU] = {SCHEDULE_GPU, .vector_bytes = 16, .group_size = 64, SMALL_SIZES},
};

Node *made_up_array(clv_dtype dtype, const Shape *shape) {
    Storage *storage = object_new(sizeof *storage, NULL);
    ck_assert_ptr_nonnull(storage);
    storage->bytes = shape_count(shape) * dtypes[dtype].size;
    storage->alignment = STORAGE_ALIGNMENT;
    return node_stored(storage, map_dense(shape, 0, dtypes[dtype].size), dtype);
}

Table *made_up_table(int64_t count, const int64_t *values, int64_t extent) {
    ck_assert_int_le(count, MAX_KNOWN_VALUES);
    Table *table = table_new(made_up_array(CLV_I32, SHAPE(count))->storage, CLV_I32, count, extent);
    table->known = table->distinct = true;
    table->low = table->high = values[0];
    for (int64_t k = 0; k < count; k++) {
        table->known_values[k] = values[k];
        table->low = int_min(table->low, values[k]);
        table->high = int_max(table->high, values[k]);
        for (int64_t earlier = 0; earlier < k; earlier++)
            table->distinct = table->distinct && values[earlier] != values[k];
    }
    return table;
}

typedef struct Tally {
    Cost cost;
    int64_t bytes_held;
    Numbering *allocated, *freed;
} Tally;

static void note(Numbering *set, const Storage *storage) {
    size_t number, count = numbering_count(set);
    if (numbering_add(set, &storage, sizeof(Storage *), &number) || number != count)
        ck_abort_msg("a temporary is allocated or freed twice");
}

static bool has(const Numbering *set, const Storage *storage) {
    return numbering_find(set, &storage, sizeof(Storage *)) >= 0;
}

static void tally_allocation(Tally *tally, const Command *command) {
    int64_t bytes = command->buffers[0]->bytes;
    note(tally->allocated, command->buffers[0]);
    if (command->buffer_count > 1) {
        ck_assert_int_ge(command->buffers[1]->bytes, bytes);
        note(tally->freed, command->buffers[1]);
    } else {
        tally->bytes_held += bytes;
    }
    tally->cost.temporaries++;
    tally->cost.bytes = int_max(tally->cost.bytes, tally->bytes_held);
}

static void tally_work(Tally *tally, const Capabilities *device, const Command *command) {
    for (int k = 0; k < command->buffer_count; k++) {
        const Storage *buffer = command->buffers[k];
        if (buffer->temporary && (!has(tally->allocated, buffer) || has(tally->freed, buffer)))
            ck_abort_msg("a command uses a temporary that has no memory");
    }
    if (command->kind == COMMAND_PRODUCT) {
        tally->cost.products++;
        return;
    }
    size_t words = command->parameters_in_buffer ? sizeof(void *) : command->parameter_bytes;
    size_t argument_bytes = (size_t)command->buffer_count * sizeof(void *) + words;
    if ((int64_t)argument_bytes > device->parameter_bytes ||
        command->group_size > device->group_size)
        ck_abort_msg("a kernel has %zu bytes of arguments and groups of %d", argument_bytes,
                     command->group_size);
    tally->cost.kernels++;
    tally->cost.parameter_bytes += (int64_t)command->parameter_bytes;
    tally->cost.bytes_moved += command->bytes_moved;
}

Cost cost_of_writes(const Capabilities *device, Writes writes) {
    PoolMark mark = pool_mark();
    Executor executor = {.capabilities = device, .plan = plan_new()};
    executor.trace = getenv("CLVIEW_DUMP_STAGES") ? stderr : NULL;
    Compiled compiled;
    clv_status status = compile_statement(&executor, writes, &compiled);
    executor_finish(&executor);
    EXPECT_OK(status);
    Tally tally = {.allocated = numbering_new(), .freed = numbering_new()};
    for (const Command *command = compiled.commands->all.first; command; command = command->next) {
        if (command->kind == COMMAND_ALLOCATE) {
            tally_allocation(&tally, command);
        } else if (command->kind == COMMAND_FREE) {
            note(tally.freed, command->buffers[0]);
            tally.bytes_held -= command->buffers[0]->bytes;
        } else {
            tally_work(&tally, device, command);
        }
    }
    ck_assert_msg(tally.bytes_held == 0, "a temporary is never freed");
    pool_drain(mark);
    return tally.cost;
}

Cost cost_of(const Capabilities *device, size_t count, Node *const *sources) {
    Assignment *pairs = pool_array(count, sizeof *pairs);
    for (size_t k = 0; k < count; k++) {
        ck_assert_msg(sources[k], "%s", clv_last_error());
        pairs[k] = (Assignment){made_up_array(sources[k]->dtype, &sources[k]->shape),
                                node_snapshot(sources[k])};
    }
    return cost_of_writes(device, (Writes){.pairs = pairs, .count = count});
}

Node *host_number(double value) {
    return node_weak_real(value);
}

Node *along(Node *(*reduce)(Reducing of), Node *node, int axis) {
    return reduce((Reducing){node_snapshot(node), 1U << axis, reduce == reduce_norm ? 2 : 0});
}

Node *joined(size_t count, Node *const *parts, int axis) {
    Value *values = pool_array(count, sizeof *values);
    for (size_t k = 0; k < count; k++)
        values[k] = value_plain(parts[k]);
    return value_concatenate(count, values, axis).node;
}

Node *taken(Node *node, int axis, int64_t count, const int64_t *indices) {
    AxisIndex index = {axis, made_up_table(count, indices, node->shape.dims[axis]), {1, {count}}};
    return node_view(node, move_gather(&node->shape, 1, &index, &index.shape, axis));
}
