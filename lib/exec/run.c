#include "exec/run.h"

#include "codegen/bundle.h"
#include "device/blas.h"
#include "device/fourier.h"

#include <string.h>

/* Far fewer than the device keeps, so that none is evicted before it is launched. */
enum { MAX_BUNDLED_KERNELS = 64 };

/* The preprocessor could carry a user's directives past the end of their kernel. */
static bool can_be_bundled(const Command *command) {
    for (int k = 0; k < command->blueprint.function_count; k++)
        if (strpbrk(command->blueprint.functions[k]->body, "#\"'"))
            return false;
    return true;
}

static bool is_listed(const KernelSource *kernels, int count, const Command *command) {
    for (int k = 0; k < count; k++)
        if (kernels[k].key_bytes == command->key_bytes &&
            memcmp(kernels[k].key, command->key, command->key_bytes) == 0)
            return true;
    return false;
}

static clv_status build_together(Device *device, int count, const KernelSource *kernels) {
    Text program = {0};
    if (count == 1)
        return device_build_programs(device, 1, kernels, kernels->source);
    for (int k = 0; k < count; k++)
        TRY(bundle_add(&program, kernels[k].source, k));
    return count ? device_build_programs(device, count, kernels, text_string(&program)) : CLV_OK;
}

/* Builds the next kernels that are missing, from that of `command` on. */
static clv_status build_missing(Device *device, const Command *command) {
    KernelSource kernels[MAX_BUNDLED_KERNELS];
    int count = 0;
    for (; command && count < MAX_BUNDLED_KERNELS; command = command->next) {
        if (command->kind != COMMAND_LAUNCH ||
            device_find_program(device, command->key, command->key_bytes) ||
            is_listed(kernels, count, command))
            continue;
        kernels[count] =
            (KernelSource){command->key, command->key_bytes, command->write_source(command)};
        if (!kernels[count].source)
            return error_status();
        if (can_be_bundled(command))
            count++;
        else
            TRY(build_together(device, 1, &kernels[count]));
    }
    return build_together(device, count, kernels);
}

static Program *program_for(Device *device, const Command *command) {
    Program *program = device_find_program(device, command->key, command->key_bytes);
    if (program || build_missing(device, command))
        return program;
    return device_find_program(device, command->key, command->key_bytes);
}

static clv_status launch(Device *device, const Command *command) {
    Storage *buffers[MAX_BUFFERS + 1];
    Launch launch = {.buffers = command->buffers,
                     .buffer_count = command->buffer_count,
                     .parameters = command->parameters,
                     .parameter_bytes = command->parameter_bytes,
                     .groups = command->groups,
                     .group_size = command->group_size};
    if (command->parameters_in_buffer) {
        int64_t bytes = (int64_t)command->parameter_bytes;
        Storage *words = device_allocate(device, bytes);
        TRY(words ? device_write(device, words, 0, command->parameters, bytes) : error_status());
        memcpy(buffers, command->buffers, (size_t)command->buffer_count * sizeof(Storage *));
        buffers[launch.buffer_count++] = words;
        launch.buffers = buffers;
        launch.parameter_bytes = 0;
    }
    return device_launch(device, program_for(device, command), &launch);
}

static clv_status allocate(Device *device, const Command *command) {
    Temporary *temporary = storage_as_temporary(command->buffers[0]);
    Temporary *dead = command->buffer_count > 1 ? storage_as_temporary(command->buffers[1]) : NULL;
    temporary_back(temporary,
                   dead ? dead->backing : device_allocate(device, temporary->storage.bytes));
    if (dead)
        temporary_back(dead, NULL);
    return temporary->backing ? CLV_OK : error_status();
}

static clv_status check(Device *device, const Command *command) {
    Storage *storage = command->buffers[0];
    void *found = pool_array((size_t)storage->bytes, 1);
    TRY(found ? device_read(device, storage, 0, found, storage->bytes) : error_status());
    return command->verdict(found, command->parameters);
}

static clv_status perform(Device *device, const Command *command) {
    switch (command->kind) {
    case COMMAND_ALLOCATE:
        return allocate(device, command);
    case COMMAND_LAUNCH:
        return launch(device, command);
    case COMMAND_PRODUCT:
        return blas_multiply(device, &command->product);
    case COMMAND_FOURIER:
        return fourier_run(device, command->parameters, command->buffer_count, command->buffers);
    case COMMAND_CHECK:
        return check(device, command);
    case COMMAND_FREE:
        temporary_back(storage_as_temporary(command->buffers[0]), NULL);
        break;
    }
    return CLV_OK;
}

clv_status commands_run(Device *device, const Commands *commands) {
    const Command *command = commands->all.first;
    /* A kernel that fails to build must do so before anything is written. */
    clv_status status = command && command->next ? build_missing(device, command) : CLV_OK;
    for (; command && !status; command = command->next) {
        PoolMark mark = pool_mark();
        status = perform(device, command);
        pool_drain(mark);
    }
    return status;
}
