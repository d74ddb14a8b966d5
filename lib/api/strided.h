/* Arrays as other code describes them: a type, a shape, and strides in bytes. */
#ifndef CLVIEW_API_STRIDED_H
#define CLVIEW_API_STRIDED_H

#include "device/sharing.h"
#include "exec/exec.h"
#include "graph/record.h"

typedef struct Strided {
    clv_dtype dtype;
    const Layout *layout; /* of structs, else NULL */
    int64_t item_bytes;
    Shape shape;
    int64_t strides[MAX_AXES];
    int64_t low, high; /* its bytes lie in [low, high), counted from element (0, 0, ...) */
} Strided;

/* Each checks a user's description. NULL strides mean dense and row-major. */
clv_status strided_numbers(clv_dtype dtype, int rank, const int64_t *dims, const int64_t *strides,
                           Strided *array);
clv_status strided_structs(const clv_struct *type, int rank, const int64_t *dims,
                           const int64_t *strides, Strided *array);

Value strided_in_buffer(Device *device, const Strided *array, cl_mem buffer, int64_t offset);
Value strided_on_host(Device *device, const Strided *array, void *data);

/* The strides of a stored value whose node has an affine map. Any other value is an error. */
clv_status strided_describe(Value value, int64_t *strides);

static inline int64_t strided_item_bytes(Value value) {
    return value_is_record(value) ? value.layout->size : node_item_size(value.node);
}

/* Refuses an export inside a capture, where nothing has been computed yet, and of an array that a
 * captured loop moves between buffers. */
clv_status check_exportable(Executor *executor, Value value);

#endif
