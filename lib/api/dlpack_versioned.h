/* DLPack's header, with the parts of version 1 that older copies of it lack. */
#ifndef CLVIEW_API_DLPACK_VERSIONED_H
#define CLVIEW_API_DLPACK_VERSIONED_H

#include <dlpack/dlpack.h>

enum { DLPACK_BOOL = 6, DLPACK_READ_ONLY = 1 };

#ifndef DLPACK_FLAG_BITMASK_READ_ONLY
struct DLManagedTensorVersioned {
    struct {
        uint32_t major, minor;
    } version;
    void *manager_ctx;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    DLTensor dl_tensor;
};
#endif

#endif
