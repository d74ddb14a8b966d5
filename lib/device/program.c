#include "device/state.h"

#include <stdio.h>

/* Bounds the time that closing takes. Later runs save the rest. */
enum { MAX_SAVED_PROGRAMS = 32 };

static void program_finish(void *self) {
    Program *program = self;
    release_kernel(program->kernel);
    object_release(program->build);
}

static void build_finish(void *self) {
    release_program(((Build *)self)->program);
}

/* PoCL compiles a kernel for its group size at the first launch, and once more, for any size, when
 * asked for the binary. Asking last keeps that cost from delaying any result, and gives a binary
 * that holds both. */
static void save_binaries(Device *device) {
    int saved = 0, failed = 0;
    for (const CacheEntry *entry = device->programs->newest; entry; entry = entry->next) {
        Build *build = ((const Program *)entry->object)->build;
        if (!build->worth_saving || saved == MAX_SAVED_PROGRAMS)
            continue;
        bool done =
            binaries_save(&device->binaries, build->digest, build->program, device->properties.id);
        build->worth_saving = false;
        saved += done;
        failed += !done;
    }
    if (saved > 0)
        binaries_trim(&device->binaries);
    if (failed > 0)
        log_write(&device->log, CLV_LOG_WARNING, "%d compiled kernels could not be saved in %s",
                  failed, device->binaries.folder);
}

void programs_release(Device *device) {
    if (device->programs && process_runtime_is_whole())
        save_binaries(device);
    object_release(device->programs);
}

Program *device_find_program(Device *device, const void *key, size_t key_bytes) {
    return device->programs ? cache_find(device->programs, key, key_bytes) : NULL;
}

static clv_status create_kernel(Device *device, Program *program, const char *name) {
    cl_int code = CL_SUCCESS;
    program->kernel = clCreateKernel(program->build->program, name, &code);
    TRY(runtime_acquired("clCreateKernel", code));
    code =
        clGetKernelWorkGroupInfo(program->kernel, device->properties.id, CL_KERNEL_WORK_GROUP_SIZE,
                                 sizeof program->group_limit, &program->group_limit, NULL);
    if (program->group_limit > (size_t)device->properties.info.group_size)
        program->group_limit = (size_t)device->properties.info.group_size;
    return runtime_check("clGetKernelWorkGroupInfo", code);
}

static clv_status build_programs(Device *device, int count, const KernelSource *kernels,
                                 const char *source) {
    if (!device->programs)
        device->programs = object_retain(cache_new(MAX_PROGRAMS, 0));
    Build *build = device->programs ? object_new(sizeof *build, build_finish) : NULL;
    TRY(build && source ? compiler_build(device, source, build) : error_status());
    for (int k = 0; k < count; k++) {
        char name[24];
        snprintf(name, sizeof name, count > 1 ? "run__%d_" : "run", k);
        Program *program = object_new(sizeof *program, program_finish);
        if (!program)
            return error_status();
        program->build = object_retain(build);
        TRY(compiler_dump(kernels[k].source));
        TRY(create_kernel(device, program, name));
        TRY(cache_add(device->programs, kernels[k].key, kernels[k].key_bytes, program, 0));
    }
    device->counters.builds++;
    return CLV_OK;
}

clv_status device_build_programs(Device *device, int count, const KernelSource *kernels,
                                 const char *source) {
    /* The pool must not keep a program, or the cache, past the device's closing. */
    PoolMark mark = pool_mark();
    clv_status status = build_programs(device, count, kernels, source);
    pool_drain(mark);
    return status;
}

Program *device_build_program(Device *device, const void *key, size_t key_bytes,
                              const char *source) {
    KernelSource kernel = {key, key_bytes, source};
    return device_build_programs(device, 1, &kernel, source)
               ? NULL
               : device_find_program(device, key, key_bytes);
}
