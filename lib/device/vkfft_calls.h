/* Stand-ins for the calls that VkFFT makes, which macros can redirect since it is a header.
 *
 * Through them its programs are built, shared and saved to disk like any others, and its launches
 * give events to the queue. Its own way of saving binaries stops at their first zero byte. They
 * also note all that it takes, since it leaks after a failure, and the kernels of some long lines
 * always. Each has the signature of the function that it stands for. */
#ifndef CLVIEW_DEVICE_VKFFT_CALLS_H
#define CLVIEW_DEVICE_VKFFT_CALLS_H

#include "device/device.h"
#include "device/runtime.h"

/* A list of the host memory and the OpenCL objects that one plan holds. NULL is an empty one. */
typedef struct Holding Holding;

void vkfft_release_all(Holding **holdings);

/* These enclose each call of VkFFT that plans or launches. The second gives the first failure of a
 * stand-in between them. */
void vkfft_calls_begin(Device *device, Holding **holdings);
clv_status vkfft_calls_end(void);

/* Notes the code of a call that needs no stand-in, and gives it back. */
cl_int vkfft_checked(const char *call, cl_int code);

void *vkfft_allocate(size_t count, size_t item_bytes);

/* Stands for free, and for each of OpenCL's releases. */
cl_int vkfft_release(const void *thing);

/* Shows no larger groups, and no more local memory, than GPUs have. With all that PoCL offers, the
 * kernel of a long line takes many seconds to build, and overflows the stack of its thread. */
cl_int vkfft_describe(cl_device_id id, cl_device_info name, size_t bytes, void *value,
                      size_t *needed);

cl_program vkfft_build(cl_context context, cl_uint count, const char **sources,
                       const size_t *lengths, cl_int *code);
cl_kernel vkfft_create_kernel(cl_program program, const char *name, cl_int *code);
cl_mem vkfft_create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *contents,
                           cl_int *code);
cl_command_queue vkfft_create_queue(cl_context context, cl_device_id id,
                                    cl_command_queue_properties properties, cl_int *code);
cl_int vkfft_launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offsets,
                    const size_t *global, const size_t *local, cl_uint wait_count,
                    const cl_event *waits, cl_event *unused);

#endif
