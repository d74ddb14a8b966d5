#include "exec/rerun.h"

#include "base/epoch.h"
#include "base/hash.h"
#include "command/sequence.h"
#include "exec/run.h"
#include "graph/history.h"

/* A log is given up past these. Running one holds all its arrays at once, and with so much work,
 * planning is a small part of the time anyway. */
enum { MOST_COMMANDS = 512, MOST_BYTES = 32 << 20 };

/* A place in the commands that points to a storage. The call's arguments are numbered first, and
 * then the storages that each run allocates. */
typedef struct Reference {
    Storage **place;
    size_t storage;
} Reference;

static void log_finish(void *self) {
    CommandLog *log = self;
    object_release(log->commands);
    for (size_t k = 0; k < log->writes.count; k++)
        object_release(log->writes.items[k].map);
    list_free(&log->writes);
    list_free(&log->references);
    list_free(&log->sizes);
}

CommandLog *log_open(Executor *executor, size_t count, Storage *const *arguments) {
    CommandLog *log = object_new(sizeof *log, log_finish);
    if (!log || !(log->commands = object_retain(commands_new())))
        return NULL;
    log->writes.on_heap = log->references.on_heap = log->sizes.on_heap = true;
    log->epoch = epoch_advance();
    log->argument_count = count;
    log->arguments = arguments;
    return executor->log = log;
}

static CommandLog *open_log(const Executor *executor) {
    return executor->log && !executor->log->spoilt ? executor->log : NULL;
}

void log_spoil(const Executor *executor) {
    if (!open_log(executor))
        return;
    executor->log->spoilt = true;
    commands_clear(executor->log->commands);
}

void log_allocation(const Executor *executor, int64_t bytes) {
    if (open_log(executor) && (executor->log->bytes += bytes) > MOST_BYTES)
        log_spoil(executor);
}

void log_commands(const Executor *executor, Commands *commands) {
    CommandLog *log = open_log(executor);
    if (!log)
        return;
    for (const Command *command = commands->all.first; command; command = command->next)
        log->command_count++;
    chain_move(&commands->all, NULL, &log->commands->all);
    if (log->command_count > MOST_COMMANDS)
        log_spoil(executor);
}

clv_status log_upload(const Executor *executor, const Node *node, const void *data) {
    log_allocation(executor, (int64_t)node_bytes(node));
    Commands *commands = open_log(executor) ? upload_commands(node, data) : NULL;
    if (commands)
        log_commands(executor, commands);
    return commands || !open_log(executor) ? CLV_OK : error_status();
}

static size_t argument_of(const CommandLog *log, const Storage *storage) {
    size_t k = 0;
    while (k < log->argument_count && log->arguments[k] != storage)
        k++;
    return k;
}

clv_status log_write_of(const Executor *executor, const Node *written, bool replaces) {
    CommandLog *log = open_log(executor);
    size_t argument = log ? argument_of(log, written->storage) : 0;
    if (!log || argument == log->argument_count)
        return CLV_OK;
    return list_append(&log->writes, (LoggedWrite){argument, object_retain(written->map),
                                                   written->dtype, replaces});
}

typedef struct Closing {
    CommandLog *log;
    Numbering *allocated; /* the temporaries that the commands give memory themselves */
    Numbering *made, *bodies;
} Closing;

static clv_status refer(Closing *closing, Storage **place) {
    CommandLog *log = closing->log;
    if (numbering_find(closing->allocated, place, sizeof *place) >= 0)
        return CLV_OK;
    Storage *memory = storage_memory(*place);
    size_t number = argument_of(log, memory);
    if (number == log->argument_count) {
        log->spoilt = log->spoilt || (*place)->epoch < log->epoch;
        TRY(numbering_add(closing->made, &memory, sizeof memory, &number));
        if (number == log->sizes.count)
            TRY(list_append(&log->sizes, memory->bytes));
        number += log->argument_count;
    }
    return list_append(&log->references, (Reference){place, number});
}

/* NOLINTBEGIN(misc-no-recursion): loops nest to a limited depth. */
static clv_status refer_all(Closing *closing, Commands *commands);

static clv_status refer_in_loop(Closing *closing, Repeat *repeat) {
    size_t number, count = numbering_count(closing->bodies);
    TRY(numbering_add(closing->bodies, &repeat, sizeof repeat, &number));
    if (number < count)
        return CLV_OK;
    object_release(repeat->record);
    repeat->record = NULL;
    for (size_t k = 0; k < repeat->swap_count; k++) {
        TRY(refer(closing, &repeat->swaps[k].a));
        TRY(refer(closing, &repeat->swaps[k].b));
    }
    return refer_all(closing, repeat->body);
}

static clv_status refer_all(Closing *closing, Commands *commands) {
    while (commands->placed.first)
        chain_remove(&commands->placed, NULL);
    for (Command *command = commands->all.first; command; command = command->next) {
        /* A check that failed in a later run could not name its line, and a product points to
         * storages from outside its list of buffers. */
        closing->log->spoilt |= command->kind == COMMAND_CHECK || command->kind == COMMAND_PRODUCT;
        if (command->kind == COMMAND_ALLOCATE)
            TRY(numbering_add(closing->allocated, command->buffers, sizeof(Storage *),
                              &(size_t){0}));
        for (int k = 0; k < command->buffer_count; k++)
            TRY(refer(closing, &command->buffers[k]));
        if (command->kind == COMMAND_SEQUENCE) {
            JoinedLaunches *joined = command->detail;
            joined->loses_words = true;
            TRY(refer_all(closing, joined->launches));
        }
        if (command->kind == COMMAND_REPEAT)
            TRY(refer_in_loop(closing, command->detail));
    }
    return CLV_OK;
}
/* NOLINTEND(misc-no-recursion) */

static void let_go(const CommandLog *log) {
    for (size_t k = 0; k < log->references.count; k++)
        *log->references.items[k].place = NULL;
    for (const Command *command = log->commands->all.first; command; command = command->next)
        if (command->kind == COMMAND_ALLOCATE)
            temporary_back(storage_as_temporary(command->buffers[0]), NULL);
}

clv_status log_close(Executor *executor) {
    CommandLog *log = executor->log;
    Closing closing = {log, numbering_new(), numbering_new(), numbering_new()};
    clv_status status = closing.allocated && closing.made && closing.bodies
                            ? refer_all(&closing, log->commands)
                            : error_status();
    executor->log = NULL;
    log->arguments = NULL;
    log->spoilt = log->spoilt || status;
    if (log->spoilt) {
        commands_clear(log->commands);
        return status;
    }
    for (size_t k = 0; k < log->references.count; k++)
        object_release(*log->references.items[k].place);
    let_go(log);
    return CLV_OK;
}

clv_status log_run(const Executor *executor, CommandLog *log, Storage *const *arguments) {
    Storage **made = log->sizes.count ? pool_array(log->sizes.count, sizeof(Storage *)) : NULL;
    for (size_t k = 0; k < log->sizes.count; k++)
        if (!made || !(made[k] = device_allocate(executor->device, log->sizes.items[k])))
            return error_status();
    for (const Reference *at = log->references.items;
         at < log->references.items + log->references.count; at++)
        *at->place = at->storage < log->argument_count ? arguments[at->storage]
                                                       : made[at->storage - log->argument_count];
    clv_status status = commands_replay(executor->device, log->commands, NULL, false);
    let_go(log);
    /* A failure part way may have written any of them. */
    for (const LoggedWrite *at = log->writes.items; at < log->writes.items + log->writes.count;
         at++) {
        Node written = {.storage = arguments[at->argument],
                        .map = at->map,
                        .dtype = at->dtype,
                        .shape = at->map->shape};
        watch_report_write(written.storage, written.map, node_item_size(&written));
        history_note_overwrite((Assignment){&written, NULL}, !at->replaces);
    }
    return status;
}
