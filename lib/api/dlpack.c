/* Importing and exporting DLPack tensors. */
#include "api/call.h"
#include "api/check.h"
#include "api/dlpack_versioned.h"
#include "api/strided.h"

#include <inttypes.h>
#include <stdlib.h>

static const uint8_t type_codes[KIND_COUNT] = {
    [KIND_BOOL] = DLPACK_BOOL, [KIND_SIGNED] = kDLInt,      [KIND_UNSIGNED] = kDLUInt,
    [KIND_FLOAT] = kDLFloat,   [KIND_COMPLEX] = kDLComplex,
};

/* The consumer gets one of the two tensors, which describe the same elements. */
typedef struct Export {
    DLManagedTensor managed;
    struct DLManagedTensorVersioned versioned;
    Lease lease;
    int64_t shape[CLV_MAX_RANK], strides[CLV_MAX_RANK];
} Export;

static DLDataType tensor_type(clv_dtype dtype) {
    return (DLDataType){type_codes[dtypes[dtype].kind], (uint8_t)(8 * dtypes[dtype].size), 1};
}

static clv_status find_dtype(DLDataType type, clv_dtype *dtype) {
    FOR_EACH_DTYPE (own) {
        *dtype = own;
        if (tensor_type(own).code == type.code && tensor_type(own).bits == type.bits &&
            type.lanes == 1)
            return CLV_OK;
    }
    return error_set(CLV_ERR_TYPE, "clview has no type for DLPack's code %d with %d bits, %d lanes",
                     type.code, type.bits, type.lanes);
}

static clv_status describe_tensor(const DLTensor *tensor, Strided *array) {
    clv_dtype dtype = CLV_BOOL;
    TRY(find_dtype(tensor->dtype, &dtype));
    TRY(check_rank(tensor->ndim));
    int64_t strides[CLV_MAX_RANK];
    bool overflows = tensor->byte_offset > (uint64_t)MAX_ELEMENTS;
    for (int axis = 0; tensor->strides && axis < tensor->ndim; axis++)
        overflows |=
            __builtin_mul_overflow(tensor->strides[axis], dtypes[dtype].size, &strides[axis]);
    if (overflows)
        return error_set(CLV_ERR_LIMIT, "the tensor's offset or strides overflow");
    return strided_numbers(dtype, tensor->ndim, tensor->shape, tensor->strides ? strides : NULL,
                           array);
}

static Value wrap_tensor(Device *device, const DLTensor *tensor) {
    Strided array;
    if (describe_tensor(tensor, &array) != CLV_OK)
        return NO_VALUE;
    if (tensor->device.device_type == kDLOpenCL)
        return strided_in_buffer(device, &array, tensor->data, (int64_t)tensor->byte_offset);
    if (tensor->device.device_type == kDLCPU)
        return strided_on_host(device, &array,
                               tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL);
    return error_value(CLV_ERR_UNSUPPORTED,
                       "the tensor is on DLPack device type %d; clview takes kDLOpenCL and kDLCPU",
                       (int)tensor->device.device_type);
}

/* Being read-only is a property of the storage, so it would spread to any array that already wraps
 * the same memory. */
static Value wrap_read_only(Device *device, const DLTensor *tensor) {
    int64_t shares = device_counters(device)->shares;
    Value value = wrap_tensor(device, tensor);
    if (!value.node)
        return value;
    Storage *storage = value.node->storage;
    if (storage->buffer && !storage->read_only && device_counters(device)->shares == shares)
        return error_value(CLV_ERR_READ_ONLY, "the tensor is read-only, but a writable array is on "
                                              "the same memory; release that one first");
    storage->read_only = true;
    return value;
}

static clv_array *adopt(Call *call, Value value, void (*give_back)(void *), void *owner) {
    clv_array *a = call_return(call, value);
    if (a &&
        sharing_adopt(call->context->device, handle_value(a).node->storage, give_back, owner)) {
        clv_release(a);
        return NULL;
    }
    return a;
}

static void delete_import(void *tensor) {
    DLManagedTensor *managed = tensor;
    if (managed->deleter)
        managed->deleter(managed);
}

static void delete_versioned_import(void *tensor) {
    struct DLManagedTensorVersioned *versioned = tensor;
    if (versioned->deleter)
        versioned->deleter(versioned);
}

clv_array *clv_from_dlpack(clv_context *ctx, DLManagedTensor *tensor) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) || check_pointer(tensor, "the tensor"))
        return NULL;
    return adopt(&call, wrap_tensor(ctx->device, &tensor->dl_tensor), delete_import, tensor);
}

clv_array *clv_from_dlpack_versioned(clv_context *ctx, struct DLManagedTensorVersioned *tensor) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) || check_pointer(tensor, "the tensor"))
        return NULL;
    /* Another major version may lay out the rest in another way. */
    if (tensor->version.major != 1)
        return error_null(CLV_ERR_UNSUPPORTED,
                          "the tensor has DLPack version %" PRIu32 ".%" PRIu32 "; clview takes 1.x",
                          tensor->version.major, tensor->version.minor);
    Value value = tensor->flags & DLPACK_READ_ONLY ? wrap_read_only(ctx->device, &tensor->dl_tensor)
                                                   : wrap_tensor(ctx->device, &tensor->dl_tensor);
    return adopt(&call, value, delete_versioned_import, tensor);
}

static void end_export(Export *export) {
    sharing_end_lease(export->lease);
    free(export);
}

static void delete_export(DLManagedTensor *managed) {
    end_export(managed->manager_ctx);
}

static void delete_versioned_export(struct DLManagedTensorVersioned *versioned) {
    end_export(versioned->manager_ctx);
}

static clv_status describe_export(Value value, bool versioned, Export *export) {
    if (value_is_record(value))
        return error_set(CLV_ERR_TYPE, "DLPack has no records; export each field");
    TRY(strided_describe(value, export->strides));
    const Node *node = value.node;
    if (node->storage->read_only && !versioned)
        return error_set(
            CLV_ERR_READ_ONLY,
            "a tensor can't be read-only unless it is versioned; export that, or a clv_copy");
    export->versioned.flags = node->storage->read_only ? DLPACK_READ_ONLY : 0;
    for (int axis = 0; axis < node->shape.rank; axis++) {
        if (export->strides[axis] % node_item_size(node) != 0)
            return error_set(CLV_ERR_TYPE,
                             "a stride of %" PRId64 " bytes is not a whole number of elements, as "
                             "DLPack needs; export a clv_copy",
                             export->strides[axis]);
        export->strides[axis] /= node_item_size(node);
        export->shape[axis] = node->shape.dims[axis];
    }
    export->managed.dl_tensor = (DLTensor){.ndim = node->shape.rank,
                                           .dtype = tensor_type(node->dtype),
                                           .shape = export->shape,
                                           .strides = export->strides};
    return CLV_OK;
}

typedef clv_status (*Locate)(Device *device, const Node *node, DLTensor *tensor);

static clv_status locate_on_device(Device *device, const Node *node, DLTensor *tensor) {
    tensor->device = (DLDevice){kDLOpenCL, device_index(device)};
    tensor->data = node->storage->buffer;
    tensor->byte_offset = (uint64_t)node->map->offset.base;
    return tensor->device.device_id < 0 ? error_status() : device_sync(device);
}

/* The offset goes into the pointer, since some consumers ignore byte_offset. */
static clv_status locate_on_host(Device *device, const Node *node, DLTensor *tensor) {
    tensor->device = (DLDevice){kDLCPU, 0};
    if (!node->storage->buffer)
        return CLV_OK;
    char *base = sharing_export_to_host(device, node->storage);
    if (!base)
        return error_status();
    tensor->data = base + node->map->offset.base;
    return CLV_OK;
}

static Export *export_tensor(clv_array *a, Locate locate, bool versioned) {
    CALL(call);
    Export *export = call_begin_on(&call, a) ? memory_resize(NULL, sizeof *export) : NULL;
    if (!export)
        return NULL;
    Device *device = call.context->device;
    *export =
        (Export){.managed = {.manager_ctx = export, .deleter = delete_export},
                 .versioned = {
                     .version = {1, 0}, .manager_ctx = export, .deleter = delete_versioned_export}};
    if (check_exportable(call.executor, handle_value(a)) == CLV_OK &&
        describe_export(handle_value(a), versioned, export) == CLV_OK &&
        locate(device, handle_value(a).node, &export->managed.dl_tensor) == CLV_OK &&
        sharing_lease(device, handle_value(a).node->storage, &export->lease) == CLV_OK) {
        watch_report_export(handle_value(a).node->storage);
        export->versioned.dl_tensor = export->managed.dl_tensor;
        return export;
    }
    free(export);
    return NULL;
}

DLManagedTensor *clv_to_dlpack(clv_array *a) {
    Export *export = export_tensor(a, locate_on_device, false);
    return export ? &export->managed : NULL;
}

DLManagedTensor *clv_to_dlpack_host(clv_array *a) {
    Export *export = export_tensor(a, locate_on_host, false);
    return export ? &export->managed : NULL;
}

struct DLManagedTensorVersioned *clv_to_dlpack_versioned(clv_array *a) {
    Export *export = export_tensor(a, locate_on_device, true);
    return export ? &export->versioned : NULL;
}

struct DLManagedTensorVersioned *clv_to_dlpack_host_versioned(clv_array *a) {
    Export *export = export_tensor(a, locate_on_host, true);
    return export ? &export->versioned : NULL;
}
