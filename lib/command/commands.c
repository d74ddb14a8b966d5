#include "command/commands.h"

#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

static void count_references(const Command *command, void (*count)(const void *object)) {
    for (int k = 0; k < command->buffer_count; k++)
        count(command->buffers[k]);
    for (int k = 0; k < command->blueprint.function_count; k++)
        count(command->blueprint.functions[k]);
    for (int k = 0; k < command->patch_count; k++)
        count(command->patches[k].varying.counter);
    count(command->detail);
}

static void retain(const void *object) {
    object_retain(object);
}

void chain_remove(Chain *chain, Command *previous) {
    Command **link = previous ? &previous->next : &chain->first;
    Command *command = *link;
    *link = command->next;
    if (!command->next)
        chain->last = previous;
    count_references(command, object_release);
    free(command);
}

void chain_move(Chain *from, Command *previous, Chain *to) {
    Command **link = previous ? &previous->next : &from->first;
    if (!*link)
        return;
    *(to->last ? &to->last->next : &to->first) = *link;
    to->last = from->last;
    *link = NULL;
    from->last = previous;
}

/* The preprocessor could carry a user's directives past the end of their kernel. */
bool command_can_be_bundled(const Command *command) {
    for (int k = 0; k < command->blueprint.function_count; k++)
        if (strpbrk(command->blueprint.functions[k]->body, "#\"'"))
            return false;
    return command->kind == COMMAND_LAUNCH;
}

void commands_clear(Commands *commands) {
    Chain *chains[] = {&commands->all, &commands->writes, &commands->placed};
    for (size_t k = 0; k < COUNT_OF(chains); k++)
        while (chains[k]->first)
            chain_remove(chains[k], NULL);
}

static void free_commands(void *self) {
    commands_clear(self);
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
    size_t patch_bytes = (size_t)command->patch_count * sizeof(Patch);
    Command *copy = memory_resize(NULL, sizeof *copy + buffer_bytes + function_bytes + patch_bytes +
                                            padded(command->key_bytes) + command->parameter_bytes);
    if (!copy)
        return error_status();
    *copy = *command;
    char *room = (char *)(copy + 1);
    copy->buffers = copy_to(&room, command->buffers, buffer_bytes);
    copy->blueprint.functions = copy_to(&room, blueprint->functions, function_bytes);
    copy->patches = copy_to(&room, command->patches, patch_bytes);
    copy->key = copy_to(&room, command->key, command->key_bytes);
    copy->parameters = copy_to(&room, command->parameters, command->parameter_bytes);
    copy->blueprint.code = blueprint->code ? copy->key : NULL;
    count_references(copy, retain);

    Command **link = previous ? &previous->next : &chain->first;
    copy->next = *link;
    *link = copy;
    if (!copy->next)
        chain->last = copy;
    return CLV_OK;
}

Commands *upload_commands(const Node *node, const void *data) {
    Storage *storage = node->storage;
    Command upload = {.kind = COMMAND_UPLOAD,
                      .buffer_count = 1,
                      .buffers = &storage,
                      .offset = node->map->offset.base,
                      .parameters = data,
                      .parameter_bytes =
                          (size_t)(shape_count(&node->shape) * node_item_size(node))};
    Commands *commands = commands_new();
    return commands && !chain_append(&commands->all, &upload) ? commands : NULL;
}
