/* When each temporary gets its memory, and when it gives that up. */
#include "command/commands.h"

/* A new temporary takes over the memory of one of its size that is no longer used. Only this many
 * are kept waiting for that, which bounds the memory that lies idle. */
enum { IDLE_TEMPORARIES = 4 };

typedef struct Placing {
    Chain *chain;
    int idle_count;
    Temporary *idle[IDLE_TEMPORARIES];
} Placing;

/* A temporary that an earlier statement kept has its memory already. */
static Temporary *unplaced(Storage *storage) {
    Temporary *temporary = storage_as_temporary(storage);
    return temporary && !temporary->backing ? temporary : NULL;
}

static void drop_idle(Placing *placing, int k) {
    for (placing->idle_count--; k < placing->idle_count; k++)
        placing->idle[k] = placing->idle[k + 1];
}

static clv_status allocate(Placing *placing, Command *previous, Temporary *temporary) {
    Storage *buffers[2] = {&temporary->storage};
    Command command = {.kind = COMMAND_ALLOCATE, .buffer_count = 1, .buffers = buffers};
    temporary->placed = true;
    for (int k = placing->idle_count - 1; k >= 0 && command.buffer_count == 1; k--) {
        Temporary *idle = placing->idle[k];
        if (idle->storage.bytes != temporary->storage.bytes)
            continue;
        buffers[command.buffer_count++] = &idle->storage;
        idle->passed_on = true;
        drop_idle(placing, k);
    }
    return chain_insert(placing->chain, previous, &command);
}

static void retire(Placing *placing, Temporary *temporary) {
    if (placing->idle_count == IDLE_TEMPORARIES)
        drop_idle(placing, 0);
    placing->idle[placing->idle_count++] = temporary;
}

static clv_status add_allocations(Chain *chain) {
    Placing placing = {.chain = chain};
    Command *previous = NULL;
    for (Command *command = chain->first; command; previous = command, command = command->next) {
        for (int k = 0; k < command->buffer_count; k++) {
            Temporary *temporary = unplaced(command->buffers[k]);
            if (!temporary || temporary->placed)
                continue;
            TRY(allocate(&placing, previous, temporary));
            previous = previous ? previous->next : chain->first;
        }
        for (int k = 0; k < command->buffer_count; k++) {
            Temporary *temporary = unplaced(command->buffers[k]);
            if (temporary && --temporary->uses == 0 && !temporary->kept)
                retire(&placing, temporary);
        }
    }
    return CLV_OK;
}

static void count_uses(const Chain *chain) {
    for (const Command *command = chain->first; command; command = command->next)
        for (int k = 0; command->kind != COMMAND_ALLOCATE && k < command->buffer_count; k++)
            if (unplaced(command->buffers[k]))
                unplaced(command->buffers[k])->uses++;
}

static clv_status add_frees(Chain *chain) {
    for (Command *command = chain->first; command; command = command->next) {
        if (command->kind == COMMAND_ALLOCATE || command->kind == COMMAND_FREE)
            continue;
        for (int k = 0; k < command->buffer_count; k++) {
            Temporary *temporary = unplaced(command->buffers[k]);
            if (temporary && --temporary->uses == 0 && !temporary->kept && !temporary->passed_on)
                TRY(chain_insert(chain, command,
                                 &(Command){.kind = COMMAND_FREE,
                                            .buffer_count = 1,
                                            .buffers = &command->buffers[k]}));
        }
    }
    return CLV_OK;
}

clv_status commands_close(Commands *commands) {
    Chain *all = &commands->all;
    chain_move(&commands->writes, NULL, all);
    count_uses(all);
    TRY(add_allocations(all));
    count_uses(all);
    return add_frees(all);
}
