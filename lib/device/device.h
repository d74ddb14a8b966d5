/* One OpenCL device and its in-order queue. Nothing outside lib/device calls OpenCL. */
#ifndef CLVIEW_DEVICE_DEVICE_H
#define CLVIEW_DEVICE_DEVICE_H

#include "base/capabilities.h"
#include "base/storage.h"

#include <clview/context.h>
#include <clview/devices.h>

typedef struct Device Device;

/* One built kernel. It belongs to the device, and is valid until the next build. */
typedef struct Program Program;

typedef struct Counters {
    int64_t launches, builds, bytes_to_host, bytes_to_device;
    int64_t bytes_allocated; /* all storage ever made, from the pool or not */
    int64_t device_bytes;    /* in live storage; the pool's idle buffers don't count */
    int64_t shares;          /* all storage that was ever made foreign */
} Counters;

/* Every kernel is named `run`, and takes its buffers and then one struct of parameters. */
typedef struct Launch {
    Storage *const *buffers;
    int buffer_count;
    const void *parameters;
    size_t parameter_bytes; /* 0: the kernel has no such argument */
    int64_t groups;
    int group_size; /* a power of two; halved until it is within the kernel's own limit */
} Launch;

/* Whether this process was forked after the library started OpenCL. The driver's threads are gone
 * there, so any call into it may hang. The second records the error. Both are cheap. */
bool device_runtime_is_inherited(void);
clv_status device_check_process(void);

/* Gives 0, and records an error, if there is no device. */
int device_count(void);
clv_status device_describe(int index, clv_device_info *info);

/* NULL stands for all zeros. */
Device *device_open(const clv_options *options);
/* All of its storage must have been released. */
void device_close(Device *device);

const Capabilities *device_capabilities(const Device *device);
const Counters *device_counters(const Device *device);
const clv_device_info *device_description(const Device *device);

/* The OpenCL objects that the library holds, over all devices. Leak checkers can't see these. */
int64_t device_live_objects(void);

/* Bounds the idle buffers that are kept for reuse. */
void device_set_pool_limit(Device *device, int64_t bytes);
int64_t device_pooled_bytes(const Device *device);

/* Uninitialised memory, aligned and padded to 64 bytes at least. */
Storage *device_allocate(Device *device, int64_t bytes);

/* Swaps the memory of two storages. Both must be from device_allocate, of one size, and not
 * foreign. */
void device_exchange(Storage *a, Storage *b);

/* Reading waits. After either call the host memory is the caller's again. */
clv_status device_read(Device *device, Storage *from, int64_t offset, void *to, int64_t bytes);
clv_status device_write(Device *device, Storage *to, int64_t offset, const void *from,
                        int64_t bytes);

/* Either storage may be NULL, after a failure. */
clv_status device_copy(Device *device, Storage *from, int64_t from_offset, Storage *to,
                       int64_t to_offset, int64_t bytes);

/* The program built under this key, or NULL, which is no error. */
Program *device_find_program(Device *device, const void *key, size_t key_bytes);
Program *device_build_program(Device *device, const void *key, size_t key_bytes,
                              const char *source);

typedef struct KernelSource {
    const void *key;
    size_t key_bytes;
    const char *source; /* as it would compile alone */
} KernelSource;

/* Builds several kernels as one program. If there are several, `source` calls them run__0_, run__1_
 * and so on. No name begins another, since Oclgrind would then count the local memory of both. */
clv_status device_build_programs(Device *device, int count, const KernelSource *kernels,
                                 const char *source);

clv_status device_launch(Device *device, Program *program, const Launch *launch);
clv_status device_sync(Device *device);

typedef struct KernelTime {
    int64_t launches, nanoseconds;
} KernelTime;

/* Later launches, with CLBlast's and VkFFT's, are added to `time` some while after they end. It
 * must outlast the device, which must have been opened with a profile. */
void device_time_launches(Device *device, KernelTime *time);

#endif
