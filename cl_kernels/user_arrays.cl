/* The checks of the indices at which a user's function reads an array. */

/* The first bad index of one call. lib/command/index_check.c mirrors it. */
typedef struct {
    int array; /* 0 until there is one */
    int axis;
    long index, length;
} clview_index_fault;

static bool clview_is_outside(clview_index_fault *fault, int array, int axis, long index,
                              long length) {
    if ((ulong)index < (ulong)length)
        return false;
    if (!fault->array) {
        fault->array = array;
        fault->axis = axis;
        fault->index = index;
        fault->length = length;
    }
    return true;
}

/* Of all the items with a fault, the first to get here fills the kernel's record. */
static void clview_report(const clview_index_fault *fault, global clview_index_fault *record) {
    if (!fault->array || atomic_cmpxchg(&record->array, 0, fault->array) != 0)
        return;
    record->axis = fault->axis;
    record->index = fault->index;
    record->length = fault->length;
}
