#include "command/scatter_method.h"

#include "base/integer.h"
#include "view/overlap.h"

enum {
    MOST_PLAIN_REPEATS = 2 * LONGEST_RUN, /* these round about as much as one run of `sum` does */
    LONG_SUM = 1 << 15, /* fewer terms are compensated sooner than their repeats are counted */
    TERMS_PER_GROUP = 1 << 15, /* fewer don't repay another thread */
    TERMS_PER_LOCAL_BIN = 16,
    SORTED_BIN_BYTES = 16, /* its total, or its bound among the sorted terms */
    /* A single item of a GPU adds this small a part of `large_work` in the time of a few launches.
     */
    SERIAL_SHARE = 32,
};

static bool is_inexact(clv_dtype dtype) {
    return dtypes[dtype].kind >= KIND_FLOAT;
}

static bool is_long_float_sum(const Node *destination) {
    return is_inexact(destination->dtype) && shape_count(&destination->shape) >= LONG_SUM;
}

static bool has_few_repeats(const Node *destination) {
    return map_most_repeats(destination->map, node_item_size(destination)) <= MOST_PLAIN_REPEATS;
}

bool additions_want_count(const Node *destination, const Table *table) {
    return is_long_float_sum(destination) && !has_few_repeats(destination) &&
           table->count <= MOST_PLAIN_REPEATS * (table->high - table->low + 1);
}

/* Sums are kept in a type that atomics have, and that holds many terms. */
static ScatterMethod choose_bins(const Capabilities *device, const Node *destination) {
    clv_dtype dtype = destination->dtype;
    if (!is_inexact(dtype))
        return (ScatterMethod){.dtype = dtypes[dtype].size >= 4 ? dtype : CLV_I32, .width = 1};
    clv_dtype single = dtype_promote(dtype, CLV_F32);
    if (is_long_float_sum(destination) && has_few_repeats(destination))
        return (ScatterMethod){.binned = dtype != single, .dtype = single, .width = 1};
    if (is_long_float_sum(destination) && !dtype_needs_fp64(dtype) && device->fp64 &&
        device->schedule == SCHEDULE_CPU)
        return (ScatterMethod){.binned = true, .dtype = dtype_promote(dtype, CLV_F64), .width = 1};
    return (ScatterMethod){.binned = true, .dtype = single, .width = 2};
}

int64_t scatter_bin_bytes(ScatterMethod method) {
    return method.sorted ? SORTED_BIN_BYTES : (int64_t)method.width * dtypes[method.dtype].size;
}

static ScatterMethod with_action(ScatterMethod method, Action action, bool binned, int64_t groups) {
    method.action = action;
    method.binned = method.binned || binned;
    method.groups = groups;
    return method;
}

static ScatterMethod by_sorting(ScatterMethod method) {
    method.sorted = method.binned = true;
    return method;
}

static bool has_atomics(const Capabilities *device, clv_dtype dtype) {
    int size = dtypes[dtypes[dtype].real].size;
    return device->schedule == SCHEDULE_GPU && (size == 4 || (size == 8 && device->atomics64));
}

static bool would_stall_gpu(const Capabilities *device, const Node *destination) {
    return device->schedule == SCHEDULE_GPU &&
           shape_count(&destination->shape) > device->large_work / SERIAL_SHARE;
}

/* AMD's float atomics do nothing on some kinds of memory that an application can allocate. */
static bool takes_atomics_directly(const Node *destination, ScatterMethod method) {
    return dtypes[method.dtype].size == node_item_size(destination) &&
           node_is_aligned(destination) &&
           !(is_inexact(method.dtype) && destination->storage->foreign);
}

static ScatterMethod choose_for_sum(const Capabilities *device, const Node *destination,
                                    int64_t bins) {
    int64_t terms = shape_count(&destination->shape);
    ScatterMethod method = choose_bins(device, destination);
    int64_t bytes = bins * scatter_bin_bytes(method);
    int64_t groups = int_min(int_divide_up(terms, TERMS_PER_GROUP), device->compute_units);
    bool many = would_stall_gpu(device, destination);
    if (has_atomics(device, method.dtype) && !(device->deterministic && is_inexact(method.dtype))) {
        if (bytes <= LOCAL_BIN_BYTES && device->local_bytes >= 2 * LOCAL_BIN_BYTES &&
            terms >= TERMS_PER_LOCAL_BIN * bins)
            return with_action(method, ACTION_ADD_LOCAL, true, 0);
        bool direct = takes_atomics_directly(destination, method);
        if (method.binned || direct || many || bins <= BINS_PER_TERM * terms)
            return with_action(method, ACTION_ADD_ATOMIC, !direct, 0);
    }
    if (many)
        return by_sorting(method);
    if (groups > 1 && bins * groups <= terms && bytes * groups <= device->buffer_bytes)
        return with_action(method, ACTION_ADD_PRIVATE, true, groups);
    return with_action(method, ACTION_ADD_OWNED, false, groups);
}

/* Nothing rounds, so the terms need no bins. On a CPU one owner has them all, since asking whose a
 * term is would cost more than comparing it. */
static ScatterMethod choose_for_extreme(const Capabilities *device, const Node *destination,
                                        Reduction reduction) {
    ScatterMethod method = {.dtype = destination->dtype, .width = 1, .reduction = reduction};
    if (has_atomics(device, method.dtype) && dtypes[method.dtype].kind != KIND_COMPLEX &&
        node_is_aligned(destination))
        return with_action(method, ACTION_ADD_ATOMIC, false, 0);
    return would_stall_gpu(device, destination) ? by_sorting(method)
                                                : with_action(method, ACTION_ADD_OWNED, false, 1);
}

ScatterMethod choose_scatter_method(const Capabilities *device, Reduction reduction,
                                    const Node *destination, int64_t bins) {
    return reduction == REDUCE_SUM ? choose_for_sum(device, destination, bins)
                                   : choose_for_extreme(device, destination, reduction);
}
