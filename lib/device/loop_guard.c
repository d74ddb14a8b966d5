#include "device/loop_guard.h"

#include "base/text.h"
#include "device/state.h"

#include <string.h>

/* The count of trips follows the flag in memory, so that the loop can't be unrolled. */
static const char check_source[] = "void clview_check_loops(global int *clview_cut) {\n"
                                   "    int trips = clview_cut[1], bits = 0;\n"
                                   "    for (int i = 0; i < trips; i++)\n"
                                   "        bits = 2 * bits + 1;\n"
                                   "    if (bits != 7)\n"
                                   "        *clview_cut = 1;\n"
                                   "}\n";

clv_status loop_guard_start(Device *device) {
    if (!device->properties.capabilities.short_loops)
        return CLV_OK;
    log_write(&device->log, CLV_LOG_WARNING,
              "llvmpipe cuts long loops short, so some large work will give an error");
    cl_int code = CL_SUCCESS;
    cl_int flag_and_trips[] = {0, 3};
    device->loop_flag = clCreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, sizeof flag_and_trips,
                                       flag_and_trips, &code);
    return runtime_acquired("clCreateBuffer", code);
}

/* The bracket that closes the first `pair[0]`, or the end of the text. */
static const char *closing(const char *text, const char pair[2]) {
    for (int depth = 0; *text; text++) {
        depth += (*text == pair[0]) - (*text == pair[1]);
        if (*text == pair[1] && depth == 0)
            break;
    }
    return text;
}

/* A kernel starts its line. */
static const char *next_kernel(const char *text) {
    static const char start[] = "\nkernel void ";
    if (strncmp(text, start + 1, sizeof start - 2) == 0)
        return text;
    const char *found = strstr(text, start);
    return found ? found + 1 : NULL;
}

const char *loop_guard_source(const Device *device, const char *source) {
    if (!device->loop_flag)
        return source;
    Text guarded = {0};
    for (const char *kernel; (kernel = next_kernel(source));) {
        const char *parameters_end = closing(kernel, "()"), *end = closing(parameters_end, "{}");
        /* The source's first lines stay first, and a kernel may lie in any branch of an #if. */
        text_format(&guarded, "%.*s#ifndef CLVIEW_GUARDED\n#define CLVIEW_GUARDED\n%s#endif\n",
                    (int)(kernel - source), source, check_source);
        text_format(&guarded,
                    "#define return return clview_check_loops(clview_cut)\n"
                    "%.*s, global int *clview_cut%.*s\nreturn;\n#undef return\n",
                    (int)(parameters_end - kernel), kernel, (int)(end - parameters_end),
                    parameters_end);
        source = end;
    }
    text_append(&guarded, source);
    return text_string(&guarded);
}

clv_status loop_guard_check(Device *device) {
    if (!device->loop_flag)
        return CLV_OK;
    cl_command_queue queue = device->queue.handle;
    cl_int cut = 0;
    TRY(runtime_check("clEnqueueReadBuffer",
                      clEnqueueReadBuffer(queue, device->loop_flag, CL_TRUE, 0, sizeof cut, &cut, 0,
                                          NULL, NULL)));
    if (!cut)
        return CLV_OK;
    TRY(runtime_check("clEnqueueWriteBuffer",
                      clEnqueueWriteBuffer(queue, device->loop_flag, CL_TRUE, 0, sizeof cut,
                                           &(cl_int){0}, 0, NULL, NULL)));
    return error_set(CLV_ERR_DEVICE,
                     "a kernel's result is wrong, since %s stops an item's loops after 65,535 "
                     "trips; use smaller arrays, or PoCL (pocl-opencl-icd) to run on the CPU",
                     device->properties.info.name);
}
