#include "exec/tape_memory.h"

#include "exec/rerun.h"

/* The smallest idle temporary that is large enough, and at most twice as large. */
static Temporary *take_idle(Tape *tape, int64_t bytes) {
    Temporary **best = NULL;
    for (Temporary **idle = tape->idle.items; idle < tape->idle.items + tape->idle.count; idle++) {
        int64_t room = (*idle)->backing->bytes;
        if (room >= bytes && room / 2 <= bytes && (!best || room < (*best)->backing->bytes))
            best = idle;
    }
    Temporary *taken = best ? *best : NULL;
    if (best)
        *best = tape->idle.items[--tape->idle.count];
    return taken;
}

/* A temporary that outlasts its statement can't take over an idle one's memory. The earlier
 * statement that uses that memory will run again, and would overwrite it. */
static clv_status place(const Executor *executor, Tape *tape, Temporary *temporary) {
    Device *device = executor->device;
    Temporary *idle = temporary->kept ? NULL : take_idle(tape, temporary->storage.bytes);
    log_allocation(executor, idle ? 0 : temporary->storage.bytes);
    temporary_back(temporary,
                   idle ? idle->backing : device_allocate(device, temporary->storage.bytes));
    Storage *buffers[] = {&temporary->storage, idle ? &idle->storage : NULL};
    Command allocation = {
        .kind = COMMAND_ALLOCATE, .buffer_count = idle ? 2 : 1, .buffers = buffers};
    return temporary->backing ? chain_append(&tape->commands->placed, &allocation) : error_status();
}

clv_status tape_place_temporaries(const Executor *executor, Tape *tape, Commands *commands) {
    Chain *chain = &commands->all;
    for (Command *previous = NULL, *command;
         (command = previous ? previous->next : chain->first);) {
        bool allocates = command->kind == COMMAND_ALLOCATE;
        if (!allocates && command->kind != COMMAND_FREE) {
            previous = command;
            continue;
        }
        if (!allocates || command->buffer_count > 1)
            TRY(list_append(&tape->idle, storage_as_temporary(command->buffers[allocates])));
        if (allocates)
            TRY(place(executor, tape, storage_as_temporary(command->buffers[0])));
        chain_remove(chain, previous);
    }
    return CLV_OK;
}
