#include "journal/ghost.h"

#include "base/integer.h"

static void ghost_finish(void *self) {
    object_release(((Ghost *)self)->start_of);
}

Ghost *ghost_new(int64_t bytes) {
    Ghost *ghost = object_new(sizeof *ghost, ghost_finish);
    if (ghost) {
        ghost->storage.ghost = true;
        ghost->storage.bytes = bytes;
        ghost->storage.alignment = STORAGE_ALIGNMENT;
        ghost->float_type = DTYPE_NONE;
    }
    return ghost;
}

static void link_finish(void *self) {
    Link *link = self;
    link->ghost->real = NULL;
    object_release(link->ghost);
    object_release(link->journal);
}

Ghost *ghost_of(Storage *real) {
    if (real->link)
        return ((Link *)real->link)->ghost;
    Ghost *ghost = ghost_new(real->bytes);
    Link *link = ghost ? object_new(sizeof *link, link_finish) : NULL;
    if (!link)
        return NULL;
    ghost->real = real;
    link->ghost = object_retain(ghost);
    real->link = object_retain(link);
    return ghost;
}

void ghost_note_use(Ghost *ghost, const Node *node) {
    clv_dtype real = dtypes[node->dtype].real;
    if (dtypes[real].kind != KIND_FLOAT)
        ghost->has_integers = true;
    else if (ghost->float_type == DTYPE_NONE)
        ghost->float_type = real;
    else
        ghost->mixed = ghost->mixed || real != ghost->float_type;
}

Node *ghost_array(clv_dtype dtype, const Shape *shape) {
    int size = dtypes[dtype].size;
    Ghost *ghost = shape_check(shape) ? NULL : ghost_new(shape_count(shape) * size);
    Node *node = ghost ? node_stored(&ghost->storage, map_dense(shape, 0, size), dtype) : NULL;
    if (node)
        ghost_note_use(ghost, node);
    return node;
}

Node *ghost_beside(const Node *node, clv_dtype dtype) {
    const Map *map = node->map;
    int64_t unit = int_max(map_granule(map), 1);
    return node_view(ghost_array(dtype, &(Shape){1, {(map->high - map->low) / unit + 1}}),
                     map_rebase(map, -map->low, unit));
}

static Node *all_as(Storage *storage, clv_dtype dtype) {
    int size = dtypes[dtype].size;
    return storage ? node_stored(storage, map_dense(&(Shape){1, {storage->bytes / size}}, 0, size),
                                 dtype)
                   : NULL;
}

Node *storage_as_bytes(Storage *storage) {
    return all_as(storage, CLV_U8);
}

Node *ghost_contents(const Ghost *ghost, Storage *storage) {
    clv_dtype dtype = ghost->float_type;
    /* A float16 passes through float32, which may change the bits of a NaN. */
    if (ghost->mixed || (dtype == CLV_F16 && ghost->has_integers))
        dtype = CLV_F32;
    bool fits = dtype != DTYPE_NONE && ghost->storage.bytes % dtypes[dtype].size == 0;
    return all_as(storage, fits ? dtype : CLV_U8);
}
