/* Launches a kernel whose items all write one element. ci/stages/oclgrind.sh must catch it. */
#include "base/error.h"
#include "device/device.h"

int main(void) {
    static const char source[] = "kernel void run(global int *a) { *a = get_global_id(0); }";
    PoolMark mark = pool_mark();
    Device *device = device_open(NULL);
    Storage *buffer = device ? device_allocate(device, sizeof(int32_t)) : NULL;
    Launch launch = {.buffers = &buffer, .buffer_count = 1, .groups = 2, .group_size = 4};
    bool failed = !buffer ||
                  device_launch(device, device_build_program(device, "", 1, source), &launch) ||
                  device_sync(device);
    if (failed)
        fprintf(stderr, "%s\n", error_message());
    pool_drain(mark);
    device_close(device);
    return failed;
}
