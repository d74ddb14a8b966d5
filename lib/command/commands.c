#include "command/commands.h"

#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

static void free_chain(Chain chain) {
    for (Command *command = chain.first, *next; command; command = next) {
        next = command->next;
        for (int k = 0; k < command->buffer_count; k++)
            object_release(command->buffers[k]);
        for (int k = 0; k < command->blueprint.function_count; k++)
            object_release(command->blueprint.functions[k]);
        free(command);
    }
}

static void free_commands(void *self) {
    free_chain(((Commands *)self)->all);
    free_chain(((Commands *)self)->writes);
}

Commands *commands_new(void) {
    return object_new(sizeof(Commands), free_commands);
}

static size_t padded(size_t bytes) {
    return (size_t)int_round_up((int64_t)bytes, sizeof(void *));
}

static void *copy_to(char **room, const void *bytes, size_t count) {
    void *copy = count ? memcpy(*room, bytes, count) : NULL;
    *room += padded(count);
    return copy;
}

clv_status chain_insert(Chain *chain, Command *previous, const Command *command) {
    const Blueprint *blueprint = &command->blueprint;
    size_t buffer_bytes = (size_t)command->buffer_count * sizeof(void *);
    size_t function_bytes = (size_t)blueprint->function_count * sizeof(void *);
    Command *copy = memory_resize(NULL, sizeof *copy + buffer_bytes + function_bytes +
                                            padded(command->key_bytes) + command->parameter_bytes);
    if (!copy)
        return error_status();
    *copy = *command;
    char *room = (char *)(copy + 1);
    copy->buffers = copy_to(&room, command->buffers, buffer_bytes);
    copy->blueprint.functions = copy_to(&room, blueprint->functions, function_bytes);
    copy->key = copy_to(&room, command->key, command->key_bytes);
    copy->parameters = copy_to(&room, command->parameters, command->parameter_bytes);
    copy->blueprint.code = blueprint->code ? copy->key : NULL;
    for (int k = 0; k < copy->buffer_count; k++)
        object_retain(copy->buffers[k]);
    for (int k = 0; k < blueprint->function_count; k++)
        object_retain(blueprint->functions[k]);

    Command **link = previous ? &previous->next : &chain->first;
    copy->next = *link;
    *link = copy;
    if (!copy->next)
        chain->last = copy;
    return CLV_OK;
}
