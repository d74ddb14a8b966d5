#include "device/compiler.h"

#include "device/loop_guard.h"
#include "device/state.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct BuildOptions {
    char text[160];
} BuildOptions;

/* Some drivers print their warnings, so -w turns them off. It would also silence those that a
 * pragma makes errors, so a source that starts with such pragmas is left to them. */
static BuildOptions build_options(const Device *device, const char *source) {
    static const char pragma[] = "#pragma clang diagnostic";
    bool quiet = strncmp(source, pragma, sizeof pragma - 1) != 0;
    BuildOptions options;
    snprintf(options.text, sizeof options.text, "-cl-std=CL1.2%s%s%s", quiet ? " -w" : "",
             device->properties.exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             device->properties.extras);
    return options;
}

/* Files are named by their contents, so any number of processes can fill one folder. */
static clv_status dump_source(const char *folder, const char *source) {
    char path[OS_PATH_BYTES + 32];
    snprintf(path, sizeof path, "%s/%016" PRIx64 ".cl", folder,
             XXH3_64bits(source, strlen(source)));
    os_make_folder(folder, false);
    FILE *file = os_open(path, OS_WRITE);
    bool written = file && fputs(source, file) >= 0;
    if (file && fclose(file) == 0 && written)
        return CLV_OK;
    return error_set(CLV_ERR_FILE, "can't write %s for CLVIEW_DUMP_KERNELS: %s", path,
                     os_error_text(errno).text);
}

static clv_status report_log(const Device *device, cl_program program) {
    cl_device_id id = device->properties.id;
    size_t bytes = 0;
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = memory_resize(NULL, bytes + 1);
    if (!log)
        return error_status();
    memset(log, 0, bytes + 1);
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    bool blank = log[strspn(log, " \t\r\n")] == '\0';
    error_set(CLV_ERR_BUILD, "a kernel did not compile on %s:\n%s", device->properties.info.name,
              blank ? "the driver gave no log. Its compiler may be missing; NVIDIA's is in "
                      "libnvidia-nvvm"
                    : log);
    free(log);
    return CLV_ERR_BUILD;
}

static cl_int build_program(const Device *device, cl_program program, const char *options) {
    return clBuildProgram(program, 1, &device->properties.id, options, NULL, NULL);
}

static clv_status build_from_source(Device *device, const char *source, cl_program *program) {
    cl_int code = CL_SUCCESS;
    *program = clCreateProgramWithSource(device->context, 1, &source, NULL, &code);
    TRY(runtime_acquired("clCreateProgramWithSource", code));
    code = build_program(device, *program, build_options(device, source).text);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return report_log(device, *program);
    return runtime_check("clBuildProgram", code);
}

/* NULL, which is no error, if the cache has no binary that the driver accepts. */
static cl_program build_from_cache(Device *device, Digest digest, const char *options) {
    size_t bytes = 0;
    unsigned char *binary = binaries_load(&device->binaries, digest, &bytes);
    if (!binary)
        return NULL;
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->properties.id, &bytes,
                                  &(const unsigned char *){binary}, NULL, NULL);
    free(binary);
    if (!program)
        return NULL;
    runtime_acquired("clCreateProgramWithBinary", CL_SUCCESS);
    if (build_program(device, program, options) == CL_SUCCESS)
        return program;
    release_program(program);
    return NULL;
}

clv_status compiler_build(Device *device, const char *source, Build *build) {
    TRY(process_check_compiler());
    if (!(source = loop_guard_source(device, source)))
        return error_status();
    /* The digest would not cover a file that a user's function includes. */
    if (device->binaries.limit > 0 && !strstr(source, "#include")) {
        BuildOptions options = build_options(device, source);
        build->digest = binaries_digest(&device->properties, options.text, source);
        build->program = build_from_cache(device, build->digest, options.text);
        build->worth_saving = !build->program;
    }
    const char *origin = build->program ? "the disk cache" : "source";
    clv_status status =
        build->program ? CLV_OK : build_from_source(device, source, &build->program);
    process_note_build(&device->queue.live);
    TRY(status);
    log_write(&device->log, CLV_LOG_DEBUG, "built a program from %s", origin);
    return CLV_OK;
}

clv_status compiler_dump(const char *source) {
    char folder[OS_PATH_BYTES];
    if (!os_path_setting("CLVIEW_DUMP_KERNELS", folder, sizeof folder))
        return error_set(CLV_ERR_FILE, "CLVIEW_DUMP_KERNELS: %s", os_error_text(errno).text);
    return *folder ? dump_source(folder, source) : CLV_OK;
}
