#include "exec/build.h"

#include "codegen/bundle.h"

#include <string.h>

/* Far fewer than the device keeps, so that none is evicted before it is launched. */
enum { MAX_BUNDLED_KERNELS = 64 };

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

clv_status build_missing(Device *device, const Command *command) {
    KernelSource kernels[MAX_BUNDLED_KERNELS];
    int count = 0;
    for (; command && count < MAX_BUNDLED_KERNELS; command = command->next) {
        if (!command->key || device_find_program(device, command->key, command->key_bytes) ||
            is_listed(kernels, count, command))
            continue;
        kernels[count] =
            (KernelSource){command->key, command->key_bytes, command->write_source(command)};
        if (!kernels[count].source)
            return error_status();
        if (command_can_be_bundled(command))
            count++;
        else
            TRY(build_together(device, 1, &kernels[count]));
    }
    return build_together(device, count, kernels);
}

Program *program_for(Device *device, const Command *command) {
    Program *program = device_find_program(device, command->key, command->key_bytes);
    if (program || build_missing(device, command))
        return program;
    return device_find_program(device, command->key, command->key_bytes);
}
