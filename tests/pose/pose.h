/* A layer in front of OpenCL that makes the real device answer as another, and logs its commands.
 *
 * CLBlast picks its kernels by the device's name, so only a posed device runs the ones that GPUs
 * get. Kernels still run on the real device. A test links the library `pose`. Any other program
 * can preload it:
 *
 *     POSE=rtx2060 POSE_LOG=commands.txt LD_PRELOAD=build/release/tests/libpose.so PROGRAM
 *
 * POSE names a card of cards.c. POSE_LOG names a file that gets a line for each command. CLBlast
 * remembers a device's parameters, so a process that multiplies should keep to one card. */
#ifndef CLVIEW_TESTS_POSE_H
#define CLVIEW_TESTS_POSE_H

#include <CL/cl.h>
#include <stdbool.h>

/* A member left at zero gets the real device's answer, unless its comment says otherwise. */
typedef struct Pose {
    const char *name, *vendor, *language; /* the last is CL_DEVICE_OPENCL_C_VERSION */
    const char *driver;                   /* its version */
    const char *board;                    /* brings AMD's queries */
    cl_uint capability;                   /* brings NVIDIA's: 75 is SM 7.5 */
    cl_device_type type;                  /* 0 is a GPU */
    bool integrated;                      /* or else a GPU has memory of its own */
    cl_uint units;
    size_t group_size;
    cl_ulong local_bytes, buffer_bytes;
    cl_device_info silent_on; /* a query that fails */
} Pose;

/* NULL if no card has this name. */
const Pose *pose_card(const char *name);

/* Every device answers so from now on. NULL ends that. The pose must stay valid. */
void pose_as(const Pose *pose);

/* The first platform lists these in place of its own devices, and the others list none. They can
 * be described and opened, but build nothing. A count of 0 ends that. */
void pose_as_several(const Pose *poses, size_t count);

/* A kernel fails as on ROCm, where only its event tells: the one after `skipped` more launches. */
void pose_fail_launch(int skipped);

/* Launches are logged and not made, so large work takes no time and its results mean nothing. */
void pose_skip_launches(bool skipping);

typedef enum PoseKind {
    POSE_LAUNCH,
    POSE_READ,
    POSE_WRITE,
    POSE_FLUSH,
    POSE_FINISH,
    POSE_HOST_BUFFER, /* a buffer was made with CL_MEM_USE_HOST_PTR or CL_MEM_ALLOC_HOST_PTR */
    POSE_MAP,
    POSE_UNMAP,
} PoseKind;

typedef struct PoseCommand {
    PoseKind kind;
    char kernel[48];           /* of a launch, as are the next two */
    size_t groups, group_size; /* each over all axes */
    size_t bytes;              /* of a read, a write, a buffer or a map */
    const void *host;          /* where those bytes are, if that is known */
    cl_mem_flags flags;        /* of a buffer */
    bool blocking;
} PoseCommand;

enum { POSE_LOG_CAPACITY = 4096 };

/* The first POSE_LOG_CAPACITY commands since the log was cleared, CLBlast's included. */
const PoseCommand *pose_log(size_t *count);
void pose_clear_log(void);

/* The logged commands of one kind. A `kernel` that is not NULL must start their kernel's name. */
size_t pose_count(PoseKind kind, const char *kernel);

#endif
