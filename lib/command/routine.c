#include "command/routine.h"

#include "base/integer.h"
#include "base/text.h"
#include "cl_kernels.h"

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
    const char *libraries[2], *source;
    int32_t dtype, index, gpu, group_size, tile, unused;
} RoutineKey;

static int group_size(const Recorder *recorder) {
    return routine_on_gpu(recorder) ? recorder->capabilities->group_size : 1;
}

static const char *write_source(const Command *command) {
    static const char *const kinds[KIND_COUNT] = {"BOOL", "SIGNED", "UNSIGNED", "FLOAT", "COMPLEX"};
    const RoutineKey *key = command->key;
    const TypeInfo *type = &dtypes[key->dtype];
    Text text = {0};
    if (dtype_needs_fp64((clv_dtype)key->dtype))
        text_append(&text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    text_format(&text, "#define %s\n", key->stage);
    if (*key->option)
        text_format(&text, "#define %s\n", key->option);
    if (key->gpu)
        text_append(&text, "#define GPU\n");
    text_format(&text, "#define T %s\n#define PART_BITS %d\n#define %s\n", type->cl_memory,
                8 * dtypes[type->real].size, kinds[type->kind]);
    text_format(&text, "#define INDEX %s\n#define GROUP %d\n#define TILE %d\n",
                dtypes[key->index].cl_memory, key->group_size, key->tile);
    text_format(&text, "\n%s\n", cl_routine);
    for (size_t k = 0; k < COUNT_OF(key->libraries) && key->libraries[k]; k++)
        text_format(&text, "%s\n", key->libraries[k]);
    text_append(&text, key->source);
    return text_string(&text);
}

clv_status record_routine(Recorder *recorder, const Routine *routine, const void *parameters,
                          size_t parameter_bytes) {
    RoutineKey key = {.libraries = {routine->libraries[0], routine->libraries[1]},
                      .source = routine->source,
                      .dtype = (int32_t)routine->dtype,
                      .index = (int32_t)routine->index,
                      .gpu = routine_on_gpu(recorder),
                      .group_size = group_size(recorder),
                      .tile = routine_tile(recorder->capabilities)};
    strncpy(key.stage, routine->stage, sizeof key.stage - 1);
    strncpy(key.option, routine->option ? routine->option : "", sizeof key.option - 1);
    Storage *buffers[ROUTINE_MAX_ARRAYS];
    Command command = {.kind = COMMAND_LAUNCH,
                       .buffers = buffers,
                       .summary = routine->summary,
                       .key = &key,
                       .key_bytes = sizeof key,
                       .write_source = write_source,
                       .parameters = parameters,
                       .parameter_bytes = parameter_bytes,
                       .groups = routine->groups,
                       .group_size = key.group_size};
    for (int k = 0; k < ROUTINE_MAX_ARRAYS && routine->arrays[k]; k++) {
        const Node *array = routine->arrays[k];
        buffers[command.buffer_count++] = array->storage;
        if (k == 0 || array != routine->arrays[k - 1])
            command.bytes_moved += shape_count(&array->shape) * node_item_size(array);
    }
    return chain_append(&recorder->commands->all, &command);
}

clv_status record_check(Recorder *recorder, const Node *found, const char *summary,
                        Verdict *verdict, const void *details, size_t detail_bytes) {
    if (!found)
        return error_status();
    Storage *storage = found->storage;
    Command command = {.kind = COMMAND_CHECK,
                       .buffer_count = 1,
                       .buffers = &storage,
                       .summary = summary,
                       .parameters = details,
                       .parameter_bytes = detail_bytes,
                       .verdict = verdict};
    return chain_append(&recorder->commands->all, &command);
}

int64_t routine_groups(const Recorder *recorder, int64_t count) {
    bool gpu = routine_on_gpu(recorder);
    int64_t block = gpu ? (int64_t)GPU_ELEMENTS_PER_ITEM * group_size(recorder) : CPU_BLOCK;
    int64_t per_unit = gpu ? GPU_GROUPS_PER_UNIT : CPU_BLOCKS_PER_UNIT;
    int64_t most = per_unit * recorder->capabilities->compute_units;
    return int_max(1, int_min(int_divide_up(count, block), most));
}

int routine_tile(const Capabilities *capabilities) {
    return int_power_within(capabilities->local_bytes / TILE_ELEMENT_BYTES, 2, LARGEST_TILE);
}

clv_dtype routine_index_type(const Capabilities *capabilities, int64_t length) {
    return length <= INT32_MAX && !capabilities->wide_indices ? CLV_I32 : CLV_I64;
}

clv_dtype routine_word_type(const Recorder *recorder, clv_dtype dtype, int64_t length) {
    bool narrow = dtypes[dtypes[dtype].real].size <= 4;
    return narrow && routine_index_type(recorder->capabilities, length) == CLV_I32 ? CLV_U32
                                                                                   : CLV_U64;
}

Node *routine_vector(clv_dtype dtype, int64_t count) {
    return node_temporary(dtype, &(Shape){1, {count}}, "a routine works in it");
}

Lines lines_along(const Shape *shape, int axis) {
    Lines lines = {1, shape->dims[axis], 1};
    for (int k = 0; k < axis; k++)
        lines.outer *= shape->dims[k];
    for (int k = axis + 1; k < shape->rank; k++)
        lines.inner *= shape->dims[k];
    return lines;
}
