/* Importing and exporting DLPack tensors. */
#include "api/call.h"
#include "api/check.h"
#include "api/strided.h"

#include <dlpack/dlpack.h>
#include <inttypes.h>
#include <stdlib.h>

/* kDLBool, which older versions of the header lack. */
enum { DLPACK_BOOL = 6 };

static const uint8_t type_codes[KIND_COUNT] = {
    [KIND_BOOL] = DLPACK_BOOL, [KIND_SIGNED] = kDLInt,      [KIND_UNSIGNED] = kDLUInt,
    [KIND_FLOAT] = kDLFloat,   [KIND_COMPLEX] = kDLComplex,
};

typedef struct Export {
    DLManagedTensor managed;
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

static Value wrap_tensor(Device *device, const DLManagedTensor *managed) {
    Strided array;
    if (check_pointer(managed, "the tensor") || describe_tensor(&managed->dl_tensor, &array))
        return NO_VALUE;
    const DLTensor *tensor = &managed->dl_tensor;
    if (tensor->device.device_type == kDLOpenCL)
        return strided_in_buffer(device, &array, tensor->data, (int64_t)tensor->byte_offset);
    if (tensor->device.device_type == kDLCPU)
        return strided_on_host(device, &array,
                               tensor->data ? (char *)tensor->data + tensor->byte_offset : NULL);
    return error_value(CLV_ERR_UNSUPPORTED,
                       "the tensor is on DLPack device type %d; clview takes kDLOpenCL and kDLCPU",
                       (int)tensor->device.device_type);
}

static void delete_import(void *tensor) {
    DLManagedTensor *managed = tensor;
    if (managed->deleter)
        managed->deleter(managed);
}

clv_array *clv_from_dlpack(clv_context *ctx, DLManagedTensor *tensor) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL))
        return NULL;
    clv_array *a = call_return(&call, wrap_tensor(ctx->device, tensor));
    if (a && sharing_adopt(ctx->device, handle_value(a).node->storage, delete_import, tensor) !=
                 CLV_OK) {
        clv_release(a);
        return NULL;
    }
    return a;
}

static void delete_export(DLManagedTensor *managed) {
    Export *export = managed->manager_ctx;
    sharing_end_lease(export->lease);
    free(export);
}

static clv_status describe_export(Value value, Export *export) {
    if (value_is_record(value))
        return error_set(CLV_ERR_TYPE, "DLPack has no records; export each field");
    TRY(strided_describe(value, export->strides));
    const Node *node = value.node;
    if (node->storage->read_only)
        return error_set(CLV_ERR_READ_ONLY, "a tensor can't be read-only; export a clv_copy");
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

static DLManagedTensor *export_tensor(clv_array *a, Locate locate) {
    CALL(call);
    Export *export = call_begin_on(&call, a) ? memory_resize(NULL, sizeof *export) : NULL;
    if (!export)
        return NULL;
    Device *device = call.context->device;
    *export = (Export){.managed = {.manager_ctx = export, .deleter = delete_export}};
    if (describe_export(handle_value(a), export) == CLV_OK &&
        locate(device, handle_value(a).node, &export->managed.dl_tensor) == CLV_OK &&
        sharing_lease(device, handle_value(a).node->storage, &export->lease) == CLV_OK)
        return &export->managed;
    free(export);
    return NULL;
}

DLManagedTensor *clv_to_dlpack(clv_array *a) {
    return export_tensor(a, locate_on_device);
}

DLManagedTensor *clv_to_dlpack_host(clv_array *a) {
    return export_tensor(a, locate_on_host);
}
