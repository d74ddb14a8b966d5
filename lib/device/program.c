#include "device/compiler.h"
#include "device/state.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static void free_program(Program *program) {
    release_kernel(program->kernel);
    release_program(program->program);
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

void programs_release(Device *device) {
    ProgramCache *cache = &device->programs;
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
    TRY(compiler_build(device, source, &program->program));
    cl_int code = CL_SUCCESS;
    program->kernel = clCreateKernel(program->program, "run", &code);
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
