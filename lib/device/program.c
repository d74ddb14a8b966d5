#include "device/state.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Bounds the time that closing takes. Later runs save the rest. */
enum { MAX_SAVED_PROGRAMS = 32 };

static void free_program(Program *program) {
    release_kernel(program->kernel);
    release_program(program->build.program);
    free(program);
}

static void evict(ProgramCache *cache, Program **link) {
    Program *program = *link;
    *link = program->next;
    cache->count--;
    free_program(program);
}

static Program **least_recently_used(ProgramCache *cache) {
    Program **oldest = NULL;
    for (int i = 0; i < PROGRAM_BUCKETS; i++)
        for (Program **link = &cache->buckets[i]; *link; link = &(*link)->next)
            if (!oldest || (*link)->last_use < (*oldest)->last_use)
                oldest = link;
    return oldest;
}

/* PoCL compiles a kernel for its group size at the first launch, and once more, for any size, when
 * asked for the binary. Asking last keeps that cost from delaying any result, and gives a binary
 * that holds both. */
static void save_binaries(Device *device) {
    int saved = 0, failed = 0;
    for (int i = 0; i < PROGRAM_BUCKETS; i++)
        for (Program *program = device->programs.buckets[i]; program; program = program->next)
            if (program->build.worth_saving && saved < MAX_SAVED_PROGRAMS) {
                bool done = binaries_save(&device->binaries, program->build.digest,
                                          program->build.program, device->properties.id);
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
    ProgramCache *cache = &device->programs;
    if (process_runtime_is_whole())
        save_binaries(device);
    for (int i = 0; i < PROGRAM_BUCKETS; i++)
        while (cache->buckets[i])
            evict(cache, &cache->buckets[i]);
}

Program *device_find_program(Device *device, const void *key, size_t key_bytes) {
    ProgramCache *cache = &device->programs;
    uint64_t hash = XXH3_64bits(key, key_bytes);
    for (Program *program = cache->buckets[hash % PROGRAM_BUCKETS]; program;
         program = program->next) {
        if (program->hash == hash && program->key_bytes == key_bytes &&
            memcmp(program->key, key, key_bytes) == 0) {
            program->last_use = ++cache->uses;
            return program;
        }
    }
    return NULL;
}

static clv_status create_kernel(Device *device, Program *program, const char *source) {
    TRY(compiler_build(device, source, &program->build));
    cl_int code = CL_SUCCESS;
    program->kernel = clCreateKernel(program->build.program, "run", &code);
    TRY(runtime_acquired("clCreateKernel", code));
    code =
        clGetKernelWorkGroupInfo(program->kernel, device->properties.id, CL_KERNEL_WORK_GROUP_SIZE,
                                 sizeof program->group_limit, &program->group_limit, NULL);
    if (program->group_limit > (size_t)device->properties.info.group_size)
        program->group_limit = (size_t)device->properties.info.group_size;
    return runtime_check("clGetKernelWorkGroupInfo", code);
}

static void insert(ProgramCache *cache, Program *program) {
    if (cache->count == MAX_PROGRAMS)
        evict(cache, least_recently_used(cache));
    Program **bucket = &cache->buckets[program->hash % PROGRAM_BUCKETS];
    program->next = *bucket;
    program->last_use = ++cache->uses;
    *bucket = program;
    cache->count++;
}

Program *device_build_program(Device *device, const void *key, size_t key_bytes,
                              const char *source) {
    Program *program = source ? memory_resize(NULL, sizeof *program + key_bytes) : NULL;
    if (!program)
        return NULL;
    *program = (Program){.hash = XXH3_64bits(key, key_bytes), .key_bytes = key_bytes};
    memcpy(program->key, key, key_bytes);
    if (create_kernel(device, program, source) != CLV_OK) {
        free_program(program);
        return NULL;
    }
    insert(&device->programs, program);
    device->counters.builds++;
    return program;
}
