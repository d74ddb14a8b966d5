/* An OpenCL application that hands one step of its loop to clview.
 *
 * The application owns the queue, a column-major matrix with padded columns, and a kernel that
 * heats it. clview cools the same buffer in place. Both use one queue, so nothing is copied and
 * nothing waits until the end. */
#include <clview/clview.h>
#include <clview/opencl.h>

#include <math.h>
#include <stdlib.h>

enum { ROWS = 50, COLUMNS = 40, LEADING = 64, STEPS = 10 };

static const char *heat_source = "kernel void heat(global float *plate, int leading) {\n"
                                 "    int row = get_global_id(0), column = get_global_id(1);\n"
                                 "    plate[row + column * leading] += row * column % 7;\n"
                                 "}\n";

typedef struct Application {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel heat;
    cl_mem plate;
} Application;

static void require(bool succeeded, const char *message) {
    if (succeeded)
        return;
    fprintf(stderr, "own_kernel: %s\n", message);
    exit(EXIT_FAILURE);
}

static Application start_application(float *initial, size_t bytes) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    require(!clGetPlatformIDs(1, &platform, NULL) &&
                !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL),
            "the first OpenCL platform has no device");
    Application app;
    app.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    app.queue = clCreateCommandQueue(app.context, device, 0, NULL);
    app.plate = clCreateBuffer(app.context, CL_MEM_COPY_HOST_PTR, bytes, initial, NULL);
    app.program = clCreateProgramWithSource(app.context, 1, &heat_source, NULL, NULL);
    clBuildProgram(app.program, 1, &device, "", NULL, NULL);
    app.heat = clCreateKernel(app.program, "heat", NULL);
    require(app.queue && app.plate && app.heat &&
                !clSetKernelArg(app.heat, 0, sizeof(cl_mem), &app.plate) &&
                !clSetKernelArg(app.heat, 1, sizeof(cl_int), &(cl_int){LEADING}),
            "OpenCL did not start");
    return app;
}

static void stop_application(const Application *app) {
    clReleaseKernel(app->heat);
    clReleaseProgram(app->program);
    clReleaseMemObject(app->plate);
    clReleaseCommandQueue(app->queue);
    clReleaseContext(app->context);
}

static void simulate(const Application *app) {
    clv_context *ctx = clv_open_queue(app->queue);
    const int64_t strides[] = {sizeof(float), LEADING * sizeof(float)};
    clv_array *T = clv_wrap_buffer(ctx, app->plate, CLV_F32, CLV_DIMS(ROWS, COLUMNS), 0, strides);
    clv_capture_begin(ctx);
    clv_run(ctx, "T -= 0.5 * mean(T, axis=0)", CLV_ARGS(T));
    clv_program *cool = clv_capture_end(ctx);
    for (int step = 0; step < STEPS; step++) {
        require(!clEnqueueNDRangeKernel(app->queue, app->heat, 2, NULL, (size_t[]){ROWS, COLUMNS},
                                        NULL, 0, NULL, NULL),
                "the kernel did not launch");
        require(!clv_program_run(cool), clv_last_error());
    }
    printf("%d steps on %s; clview moved %lld bytes to or from the host\n", STEPS,
           clv_device_name(ctx),
           (long long)clv_counter(ctx, "bytes_to_host") + clv_counter(ctx, "bytes_to_device"));
    clv_close(ctx);
}

/* The same steps in plain C. The padding below each column must still be zero. */
static double error_in_column(const float *found, int column) {
    double expected[LEADING] = {0}, error = 0;
    for (int step = 0; step < STEPS; step++) {
        double sum = 0;
        for (int row = 0; row < ROWS; row++)
            sum += expected[row] += row * column % 7;
        for (int row = 0; row < ROWS; row++)
            expected[row] -= 0.5 * sum / ROWS;
    }
    for (int row = 0; row < LEADING; row++)
        error += fabs(found[row] - expected[row]);
    return error;
}

int main(void) {
    static float plate[COLUMNS][LEADING];
    Application app = start_application(&plate[0][0], sizeof plate);
    simulate(&app);
    require(
        !clEnqueueReadBuffer(app.queue, app.plate, CL_TRUE, 0, sizeof plate, plate, 0, NULL, NULL),
        "the plate could not be read");
    stop_application(&app);
    for (int column = 0; column < COLUMNS; column++)
        require(error_in_column(plate[column], column) < 0.01, "the result differs from plain C's");
    puts("The result agrees with plain C.");
    return EXIT_SUCCESS;
}
