#include "api/handle.h"

#include "api/check.h"
#include "graph/packing.h"

#include <pthread.h>
#include <utlist.h>

/* A handle's bits, from the lowest: 3 zeros, as in an aligned pointer; 28 of the slot's number; 31
 * of generation; and MARK, which keeps it apart from every address. */
enum { NUMBER_SHIFT = 3, MAX_SLOTS = 1 << 28 };
#define GENERATION ((uint64_t)1 << 31)
#define MARK ((uint64_t)1 << 62)

_Static_assert(sizeof(clv_array *) == sizeof(uint64_t), "a handle has 64 bits");

/* The table grows by chunks, which never move. A context takes a few slots from it at a time. */
enum { CHUNK_SLOTS = 4096, SLOTS_PER_REFILL = 64 };

static Slot first_chunk[CHUNK_SLOTS];
static _Atomic(Slot *) chunks[MAX_SLOTS / CHUNK_SLOTS];
static _Atomic size_t slot_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Slot *spare_slots; /* from contexts that have closed */

static size_t slot_number(const clv_array *a) {
    return ((uintptr_t)a >> NUMBER_SHIFT) % MAX_SLOTS;
}

static Slot *slot_at(size_t number) {
    return atomic_load_explicit(&chunks[number / CHUNK_SLOTS], memory_order_relaxed) +
           number % CHUNK_SLOTS;
}

static uint64_t slot_bits(const Slot *slot) {
    return atomic_load_explicit(&slot->bits, memory_order_relaxed);
}

static clv_context *slot_context(const Slot *slot) {
    return atomic_load_explicit(&slot->context, memory_order_relaxed);
}

Slot *handle_slot(const clv_array *a) {
    return slot_at(slot_number(a));
}

clv_context *handle_context(const clv_array *a) {
    if (!a) {
        error_status();
        return NULL;
    }
    if ((uintptr_t)a / MARK != 1 ||
        slot_number(a) >= atomic_load_explicit(&slot_count, memory_order_acquire))
        return error_null(CLV_ERR_ARGUMENT, "%p is not a handle that clview gave out",
                          (const void *)a);
    const Slot *slot = handle_slot(a);
    clv_context *context = slot_context(slot);
    if (context && slot_bits(slot) == (uintptr_t)a)
        return context;
    return error_null(CLV_ERR_ARGUMENT,
                      "the handle was released, by the end of its scope, clv_release or clv_close; "
                      "clv_keep and clv_scope_return let a handle outlast its scope");
}

static Slot *append_slot(void) {
    size_t number = slot_count;
    if (number == MAX_SLOTS)
        return error_null(CLV_ERR_LIMIT, "there are 2^28 handles; give each loop's step a scope");
    if (number % CHUNK_SLOTS == 0) {
        Slot *chunk = number ? memory_resize(NULL, sizeof first_chunk) : first_chunk;
        if (!chunk)
            return NULL;
        chunks[number / CHUNK_SLOTS] = chunk;
    }
    Slot *slot = slot_at(number);
    *slot = (Slot){.bits = MARK | number << NUMBER_SHIFT};
    slot_count = number + 1;
    return slot;
}

static Slot *pop_slot(Slot **list) {
    Slot *slot = *list;
    *list = slot->next;
    return slot;
}

static bool refill(clv_context *context) {
    pthread_mutex_lock(&lock);
    for (int k = 0; k < SLOTS_PER_REFILL; k++) {
        Slot *slot = spare_slots ? pop_slot(&spare_slots) : append_slot();
        if (!slot)
            break;
        LL_PREPEND(context->free_slots, slot);
        /* Stop before a new chunk is needed. So only the first slot can fail for lack of memory,
         * and a refill that succeeds leaves no error. */
        if (!spare_slots && slot_count % CHUNK_SLOTS == 0)
            break;
    }
    pthread_mutex_unlock(&lock);
    return context->free_slots;
}

void handles_return_slots(clv_context *context) {
    pthread_mutex_lock(&lock);
    while (context->free_slots) {
        Slot *slot = pop_slot(&context->free_slots);
        LL_PREPEND(spare_slots, slot);
    }
    pthread_mutex_unlock(&lock);
}

static void link_slot(clv_context *context, Slot *slot, size_t depth) {
    slot->depth = depth;
    DL_PREPEND(context->scopes.items[depth].handles, slot);
}

static void unlink_slot(clv_context *context, Slot *slot) {
    DL_DELETE(context->scopes.items[slot->depth].handles, slot);
}

clv_array *handle_new(clv_context *context, Value value) {
    if (value_failed(value)) {
        error_status();
        return NULL;
    }
    if (check_rank(value_shape(value)->rank) || (!context->free_slots && !refill(context)))
        return NULL;
    Slot *slot = pop_slot(&context->free_slots);
    atomic_store_explicit(&slot->context, context, memory_order_relaxed);
    slot->value = value;
    value_retain(value);
    link_slot(context, slot, context->scopes.count - 1);
    context->handle_count++;
    return (clv_array *)slot_bits(slot); // NOLINT(performance-no-int-to-ptr): never dereferenced
}

void handle_replace(clv_array *a, Value value) {
    Slot *slot = handle_slot(a);
    Value old = slot->value;
    value_retain(value);
    slot->value = value;
    object_release(slot->packed);
    slot->packed = NULL;
    value_release(old);
}

void handle_move_out(clv_array *a, size_t depth) {
    Slot *slot = handle_slot(a);
    if (slot->depth <= depth)
        return;
    unlink_slot(slot_context(slot), slot);
    link_slot(slot_context(slot), slot, depth);
}

static void release_slot(Slot *slot) {
    clv_context *context = slot_context(slot);
    Value value = slot->value;
    Object *program = slot->program;
    uint64_t bits = slot_bits(slot) + GENERATION;
    slot->program = NULL;
    unlink_slot(context, slot);
    context->handle_count--;
    slot->value = NO_VALUE;
    object_release(slot->packed);
    slot->packed = NULL;
    atomic_store_explicit(&slot->context, NULL, memory_order_relaxed);
    atomic_store_explicit(&slot->bits, bits, memory_order_relaxed);
    /* A slot that has used up its generations is never used again. */
    if (bits & MARK)
        LL_PREPEND(context->free_slots, slot);
    /* Last, since this may run the deleter of a user's tensor, which may call the library. */
    value_release(value);
    object_release(program);
}

void handle_release(clv_array *a) {
    release_slot(handle_slot(a));
}

void handles_release_from(clv_context *context, size_t depth) {
    for (; depth < context->scopes.count; depth++)
        while (context->scopes.items[depth].handles)
            release_slot(context->scopes.items[depth].handles);
}

Node *handle_node(const clv_array *a) {
    Value value = handle_value(a);
    if (value_is_record(value))
        return error_null(CLV_ERR_TYPE, "this takes numbers, not a record; choose a field of %s",
                          layout_text(value.layout).text);
    return value.node;
}

const Layout *handle_packed_layout(const clv_array *a) {
    Slot *slot = handle_slot(a);
    if (slot->value.columns && !slot->packed)
        slot->packed = object_retain(pack_as_struct(slot->value));
    return slot->value.columns ? slot->packed : slot->value.layout;
}

Value *handle_values(size_t count, clv_array *const *arrays) {
    Value *values = pool_array(count, sizeof *values);
    for (size_t k = 0; values && k < count; k++)
        values[k] = handle_value(arrays[k]);
    return values;
}
