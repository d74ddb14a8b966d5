/* Built kernels, found by key. Past a limit, a build evicts the one unused for longest. */
#ifndef CLVIEW_DEVICE_PROGRAM_H
#define CLVIEW_DEVICE_PROGRAM_H

#include "device/compiler.h"

enum { MAX_PROGRAMS = 1024, PROGRAM_BUCKETS = 2 * MAX_PROGRAMS, REMEMBERED_BUFFERS = 32 };

struct Program {
    Program *next; /* in its bucket */
    uint64_t hash, last_use;
    Build build;
    cl_kernel kernel;
    size_t group_limit;
    /* The kernel's first arguments, as set while Memory.generation had this value. */
    uint64_t generation;
    int bound_count;
    cl_mem bound[REMEMBERED_BUFFERS];
    size_t key_bytes;
    unsigned char key[];
};

typedef struct ProgramCache {
    Program *buckets[PROGRAM_BUCKETS];
    int count;
    uint64_t uses;
} ProgramCache;

/* Also saves new binaries to the disk cache. The queue must be idle. */
void programs_release(Device *device);

#endif
