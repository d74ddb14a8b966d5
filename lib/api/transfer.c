/* Reading, writing, copying and converting.
 *
 * Kernels convert what is read and written. The host does so only for a single element, which is
 * not worth a kernel, and for doubles on a device that has none. */
#include "api/call.h"
#include "api/check.h"
#include "api/statement.h"
#include "base/element.h"
#include "graph/elementwise.h"
#include "graph/packing.h"

#include <inttypes.h>

clv_array *clv_from_host(clv_context *ctx, clv_dtype dtype, int rank, const int64_t *dims,
                         const void *data) {
    CALL(call);
    Shape shape;
    if (!call_begin_in(&call, ctx, 0, NULL) || check_dtype(dtype) ||
        check_shape(rank, dims, &shape) ||
        (shape_count(&shape) > 0 && check_pointer(data, "the data")))
        return NULL;
    return call_return_node(&call, exec_upload(call.executor, dtype, &shape, data));
}

static clv_status check_host_memory(const Shape *shape, int64_t item_size, const void *memory,
                                    size_t bytes) {
    int64_t needed;
    if (__builtin_mul_overflow(shape_count(shape), item_size, &needed) || (size_t)needed != bytes)
        return error_unless_passed_on(bytes > PTRDIFF_MAX, CLV_ERR_ARGUMENT,
                                      "%zu bytes were given, but shape %s has %" PRId64
                                      " elements of %" PRId64
                                      " bytes each; pass the size of them all, and see that the "
                                      "host's type or struct has that size",
                                      bytes, shape_text(shape).text, shape_count(shape), item_size);
    return bytes > 0 ? check_pointer(memory, "the host memory") : CLV_OK;
}

/* The numeric array of a transfer whose arguments are in order. */
static Node *checked_node(const clv_array *a, clv_dtype dtype, const void *memory, size_t bytes) {
    Node *node = handle_node(a);
    if (!node || check_dtype(dtype) ||
        check_host_memory(&node->shape, dtypes[dtype].size, memory, bytes))
        return NULL;
    return node;
}

/* The layout of the host's structs in a transfer whose arguments are in order. */
static const Layout *checked_structs(Value value, const void *memory, size_t bytes) {
    if (!value_is_record(value)) {
        error_unless_passed_on(true, CLV_ERR_TYPE,
                               "CLV_RECORD is for structs and columns, but this is %s",
                               dtypes[value.node->dtype].name);
        return NULL;
    }
    const Layout *layout = value.columns ? pack_as_struct(value) : value.layout;
    return layout && !check_host_memory(value_shape(value), layout->size, memory, bytes) ? layout
                                                                                         : NULL;
}

static bool converts_on_host(const Executor *executor, const Node *node, clv_dtype host) {
    return node->dtype != host && (shape_count(&node->shape) == 1 ||
                                   (dtype_needs_fp64(host) && !executor->capabilities->fp64));
}

static clv_status read_node(Executor *executor, Node *node, clv_dtype dtype, void *out) {
    Node *converted = node_cast(node, dtype);
    if (!converted)
        return error_status();
    if (converted->constant) {
        element_store(dtype, out, number_from_scalar(dtype, converted->value));
        return CLV_OK;
    }
    if (node->weak || !converts_on_host(executor, node, dtype))
        return exec_read(executor, converted, out);
    size_t count = (size_t)shape_count(&node->shape);
    void *staged = pool_array(count, (size_t)node_item_size(node));
    TRY(staged ? exec_read(executor, node, staged) : error_status());
    elements_convert(count, node->dtype, staged, dtype, out);
    return CLV_OK;
}

static clv_status read_structs(Executor *executor, Value value, void *out, size_t bytes) {
    const Layout *layout = checked_structs(value, out, bytes);
    if (layout && value.columns)
        value = copy_to_structs(executor, value, layout);
    Node *words =
        layout && !value_failed(value) ? structs_words(value, structs_word_type(value)) : NULL;
    return words ? exec_read(executor, words, out) : error_status();
}

clv_status clv_read(clv_array *a, clv_dtype dtype, void *out, size_t bytes) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return error_status();
    if (dtype == CLV_RECORD)
        return read_structs(call.executor, handle_value(a), out, bytes);
    Node *node = checked_node(a, dtype, out, bytes);
    return node ? read_node(call.executor, node, dtype, out) : error_status();
}

static clv_status check_one_element(const Shape *shape) {
    if (shape_count(shape) != 1)
        return error_set(CLV_ERR_SHAPE, "an item needs one element, but the shape is %s",
                         shape_text(shape).text);
    return CLV_OK;
}

clv_status clv_item(clv_array *a, double *out) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return error_status();
    TRY(check_one_element(handle_shape(a)));
    return clv_read(a, CLV_F64, out, sizeof *out);
}

clv_status clv_item_int(clv_array *a, int64_t *out) {
    CALL(call);
    Node *node = call_begin_on(&call, a) ? handle_node(a) : NULL;
    if (!node || check_pointer(out, "the host memory") || check_one_element(&node->shape))
        return error_status();
    if (!dtype_is_integer(node->dtype) && node->dtype != CLV_BOOL)
        return error_set(CLV_ERR_TYPE, "an exact item needs an integer type, but this is %s",
                         dtypes[node->dtype].name);
    int64_t item = 0;
    TRY(read_node(call.executor, node, node->dtype == CLV_U64 ? CLV_U64 : CLV_I64, &item));
    if (node->dtype == CLV_U64 && item < 0)
        return error_set(CLV_ERR_LIMIT, "the item %" PRIu64 " does not fit in int64",
                         (uint64_t)item);
    *out = item;
    return CLV_OK;
}

/* `data` has the node's type. Dense memory is written in place, with no kernel or temporary. */
static clv_status write_same_type(Executor *executor, Node *node, const void *data) {
    int size = node_item_size(node);
    if (node->kind != NODE_STORED || node->storage->read_only || !map_is_dense(node->map, size))
        return assign_value(executor, value_plain(node),
                            value_plain(exec_upload(executor, node->dtype, &node->shape, data)));
    return shape_count(&node->shape) ? exec_overwrite(executor, node, data) : CLV_OK;
}

static clv_status write_node(Executor *executor, Node *node, clv_dtype dtype, const void *data) {
    if (node->dtype == dtype)
        return write_same_type(executor, node, data);
    if (!converts_on_host(executor, node, dtype))
        return assign_value(executor, value_plain(node),
                            value_plain(exec_upload(executor, dtype, &node->shape, data)));
    /* The cast is only there to refuse what a kernel's conversion would. */
    bool allowed = node_cast(node_constant(dtype, (Scalar){.real = 0, .imag = 0}), node->dtype);
    size_t count = (size_t)shape_count(&node->shape);
    void *staged = allowed ? pool_array(count, (size_t)node_item_size(node)) : NULL;
    if (!staged)
        return error_status();
    elements_convert(count, dtype, data, node->dtype, staged);
    return write_same_type(executor, node, staged);
}

static clv_status write_structs(Executor *executor, Value value, const void *data, size_t bytes) {
    const Layout *layout = checked_structs(value, data, bytes);
    if (!layout)
        return error_status();
    if (value.columns)
        return assign_value(executor, value,
                            upload_structs(executor, layout, value_shape(value), data));
    Node *words = structs_words(value, structs_word_type(value));
    return words ? write_same_type(executor, words, data) : error_status();
}

clv_status clv_write(clv_array *a, clv_dtype dtype, const void *data, size_t bytes) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return error_status();
    if (dtype == CLV_RECORD)
        return write_structs(call.executor, handle_value(a), data, bytes);
    Node *node = checked_node(a, dtype, data, bytes);
    return node ? write_node(call.executor, node, dtype, data) : error_status();
}

clv_array *clv_copy(clv_array *a) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    call.executor->intent = INTENT_COPY;
    Value copy = copy_value(call.executor, handle_value(a));
    call.executor->intent = INTENT_CREATE;
    return call_return(&call, copy);
}

static Node *convert(Node *const *operands, const void *dtype) {
    return node_snapshot(node_cast(operands[0], *(const clv_dtype *)dtype));
}

clv_array *clv_astype(clv_array *a, clv_dtype dtype) {
    CALL(call);
    return call_begin_on(&call, a) && !check_dtype(dtype) ? handles_apply(convert, &dtype, 1, &a)
                                                          : NULL;
}
