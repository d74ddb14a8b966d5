#include "graph/temporary.h"

#include "base/epoch.h"

static void release_memory(void *self) {
    Temporary *temporary = self;
    storage_release_notes(&temporary->storage);
    object_release(temporary->backing);
}

Node *node_temporary(clv_dtype dtype, const Shape *shape, const char *reason) {
    Temporary *temporary =
        shape_check(shape) ? NULL : object_new(sizeof *temporary, release_memory);
    if (!temporary)
        return NULL;
    temporary->storage.temporary = true;
    temporary->storage.epoch = epoch_now();
    temporary->storage.bytes = shape_count(shape) * dtypes[dtype].size;
    temporary->storage.alignment = STORAGE_ALIGNMENT;
    temporary->dtype = dtype;
    temporary->shape = *shape;
    temporary->reason = reason;
    return node_stored(&temporary->storage, map_dense(shape, 0, dtypes[dtype].size), dtype);
}

Node *temporary_keep(Node *node) {
    Temporary *temporary = node ? storage_as_temporary(node->storage) : NULL;
    if (temporary)
        temporary->kept = true;
    return node;
}

void temporary_back(Temporary *temporary, Storage *backing) {
    object_retain(backing);
    object_release(temporary->backing);
    temporary->backing = backing;
    temporary->storage.buffer = backing ? backing->buffer : NULL;
}
