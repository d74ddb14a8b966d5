/* Describing devices, for `clview devices` and for the headings of reports. */
#include "tool.h"

#include <inttypes.h>
#include <string.h>

static const char *yes_or_no(bool flag) {
    return flag ? "yes" : "no";
}

static void print_device(const clv_device_info *info) {
    printf("%s\n", info->name);
    if (info->board[0])
        printf("  board            %s\n", info->board);
    printf("  platform         %s, driver %s\n", info->platform, info->driver);
    printf("  type             %s, %" PRId64 " compute units\n", info->type, info->compute_units);
    printf("  schedule         %s\n", info->schedule);
    printf("  memory           %" PRId64 " MiB, at most %" PRId64 " MiB in one array\n",
           info->memory_bytes >> 20, info->buffer_bytes >> 20);
    printf("  work-group       %" PRId64 " items, %" PRId64 " KiB of local memory\n",
           info->group_size, info->local_bytes >> 10);
    printf("  kernel arguments %" PRId64 " bytes\n", info->parameter_bytes);
    printf("  fp64             %s\n", yes_or_no(info->fp64));
    printf("  64-bit atomics   %s\n", yes_or_no(info->atomics64));
    printf("  shares memory    %s\n", yes_or_no(info->shares_memory));
}

void print_heading(const char *title, const clv_device_info *info) {
    printf("clview %s %s on %s\n", clv_version(), title, os_description().text);
    print_device(info);
}

bool is_simulator(const clv_device_info *info) {
    return strstr(info->platform, "Oclgrind") != NULL;
}

static Exit print_chosen(const char *device) {
    clv_device_info info;
    clv_context *ctx = clv_open(device);
    Exit code = clv_context_describe(ctx, &info) == CLV_OK ? EXIT_OK : fail_from_library(NULL);
    if (code == EXIT_OK)
        print_device(&info);
    clv_close(ctx);
    return code;
}

Exit command_devices(const Options *options) {
    if (options->device)
        return print_chosen(options->device);
    int count = clv_device_count();
    Exit code = count > 0 ? EXIT_OK : fail(EXIT_DEVICE, "%s", clv_last_error());
    for (int index = 0; index < count; index++) {
        clv_device_info info;
        if (clv_device_describe(index, &info) != CLV_OK) {
            code = fail_from_library(NULL);
            continue;
        }
        printf("%s%d: ", index ? "\n" : "", index);
        print_device(&info);
    }
    return code;
}
