#include "exec/routine.h"

#include "base/integer.h"
#include "cl_kernels.h"
#include "exec/explain.h"

#include <string.h>

enum {
    CPU_BLOCK = 32768, /* the fewest elements that are worth another thread */
    CPU_BLOCKS_PER_UNIT = 8,
    GPU_ELEMENTS_PER_ITEM = 4,
    GPU_GROUPS_PER_UNIT = 16,
    LARGEST_TILE = 1024,
    TILE_ELEMENT_BYTES = 32, /* a complex128 key and its position, with some to spare */
};

/* Starts with a letter, which the key of a generated kernel never does. */
typedef struct RoutineKey {
    char stage[24], option[16];
    int32_t dtype, index, gpu, group_size;
} RoutineKey;

static int group_size(const Executor *executor) {
    return routine_on_gpu(executor) ? executor->capabilities->group_size : 1;
}

static const char *routine_source(const Executor *executor, const Routine *routine) {
    static const char *const kinds[KIND_COUNT] = {"BOOL", "SIGNED", "UNSIGNED", "FLOAT", "COMPLEX"};
    const TypeInfo *type = &dtypes[routine->dtype];
    Text text = {0};
    if (dtype_needs_fp64(routine->dtype))
        text_append(&text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    text_format(&text, "#define %s\n", routine->stage);
    if (routine->option)
        text_format(&text, "#define %s\n", routine->option);
    if (routine_on_gpu(executor))
        text_append(&text, "#define GPU\n");
    text_format(&text, "#define T %s\n#define PART_BITS %d\n#define %s\n", type->cl_memory,
                8 * dtypes[type->real].size, kinds[type->kind]);
    text_format(&text, "#define INDEX %s\n#define GROUP %d\n#define TILE %d\n",
                dtypes[routine->index].cl_memory, group_size(executor),
                routine_tile(executor->capabilities));
    text_format(&text, "\n%s\n%s\n%s", cl_routine, routine->library ? routine->library : "",
                routine->source);
    return text_string(&text);
}

static Program *routine_program(Executor *executor, const Routine *routine) {
    RoutineKey key = {.dtype = (int32_t)routine->dtype,
                      .index = (int32_t)routine->index,
                      .gpu = routine_on_gpu(executor),
                      .group_size = group_size(executor)};
    strncpy(key.stage, routine->stage, sizeof key.stage - 1);
    strncpy(key.option, routine->option ? routine->option : "", sizeof key.option - 1);
    Program *program = device_find_program(executor->device, &key, sizeof key);
    if (program)
        return program;
    const char *source = routine_source(executor, routine);
    return source ? device_build_program(executor->device, &key, sizeof key, source) : NULL;
}

static clv_status routine_explain(Executor *executor, const Routine *routine) {
    const char *source = routine_source(executor, routine);
    if (!source)
        return error_status();
    int64_t bytes = 0;
    for (int k = 0; k < ROUTINE_MAX_ARRAYS && routine->arrays[k]; k++)
        if (k == 0 || routine->arrays[k] != routine->arrays[k - 1])
            bytes += shape_count(&routine->arrays[k]->shape) * node_item_size(routine->arrays[k]);
    explain_kernel(executor->explanation, routine->summary, bytes, source);
    return CLV_OK;
}

clv_status routine_run(Executor *executor, const Routine *routine, const void *parameters,
                       size_t parameter_bytes) {
    if (executor->explanation)
        return routine_explain(executor, routine);
    Program *program = routine_program(executor, routine);
    if (!program)
        return error_status();
    Storage *buffers[ROUTINE_MAX_ARRAYS];
    int count = 0;
    for (; count < ROUTINE_MAX_ARRAYS && routine->arrays[count]; count++)
        buffers[count] = routine->arrays[count]->storage;
    Launch launch = {.buffers = buffers,
                     .buffer_count = count,
                     .parameters = parameters,
                     .parameter_bytes = parameter_bytes,
                     .groups = routine->groups,
                     .group_size = group_size(executor)};
    return device_launch(executor->device, program, &launch);
}

int64_t routine_groups(const Executor *executor, int64_t count) {
    bool gpu = routine_on_gpu(executor);
    int64_t block = gpu ? (int64_t)GPU_ELEMENTS_PER_ITEM * group_size(executor) : CPU_BLOCK;
    int64_t per_unit = gpu ? GPU_GROUPS_PER_UNIT : CPU_BLOCKS_PER_UNIT;
    int64_t most = per_unit * executor->capabilities->compute_units;
    return int_max(1, int_min(int_divide_up(count, block), most));
}

int routine_tile(const Capabilities *capabilities) {
    return int_power_within(capabilities->local_bytes / TILE_ELEMENT_BYTES, 2, LARGEST_TILE);
}

clv_dtype routine_index_type(const Executor *executor, int64_t length) {
    return length <= INT32_MAX && !executor->capabilities->wide_indices ? CLV_I32 : CLV_I64;
}

Node *routine_vector(Executor *executor, clv_dtype dtype, int64_t count) {
    return exec_allocate(executor, dtype, &(Shape){1, {count}});
}

Lines lines_along(const Shape *shape, int axis) {
    Lines lines = {1, shape->dims[axis], 1};
    for (int k = 0; k < axis; k++)
        lines.outer *= shape->dims[k];
    for (int k = axis + 1; k < shape->rank; k++)
        lines.inner *= shape->dims[k];
    return lines;
}
