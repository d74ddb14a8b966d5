#include "device/properties.h"

#include "base/integer.h"
#include "base/object.h"
#include "base/text.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_GROUP = 256, LARGE_WORK = 1 << 15, NARROWEST_VECTOR = 16, WIDEST_VECTOR = 64 };

/* The most local memory that a kernel takes for each item of its group. */
enum { ITEM_LOCAL_BYTES = 128 };

/* A run of queries, checked once at the end. After a failure they give zeros and empty text. */
typedef struct Queries {
    cl_device_id id;
    cl_int code;
} Queries;

static void query(Queries *queries, cl_device_info name, size_t bytes, void *out, size_t *needed) {
    if (queries->code == CL_SUCCESS)
        queries->code = clGetDeviceInfo(queries->id, name, bytes, out, needed);
}

/* Zeros in the pool, or NULL after any failure. */
static void *room_for(Queries *queries, size_t bytes) {
    void *room = queries->code == CL_SUCCESS ? pool_array(bytes, 1) : NULL;
    if (!room && queries->code == CL_SUCCESS)
        queries->code = CL_OUT_OF_HOST_MEMORY;
    return room;
}

static int64_t query_uint(Queries *queries, cl_device_info name) {
    cl_uint value = 0;
    query(queries, name, sizeof value, &value, NULL);
    return value;
}

static cl_ulong query_bits(Queries *queries, cl_device_info name) {
    cl_ulong value = 0;
    query(queries, name, sizeof value, &value, NULL);
    return value;
}

static int64_t query_ulong(Queries *queries, cl_device_info name) {
    cl_ulong value = query_bits(queries, name);
    return value > INT64_MAX / 4 ? INT64_MAX / 4 : (int64_t)value;
}

static int64_t query_size(Queries *queries, cl_device_info name) {
    size_t value = 0;
    query(queries, name, sizeof value, &value, NULL);
    return (int64_t)value;
}

/* A value whose size the runtime chooses, zero-terminated, in the pool. */
static const void *query_list(Queries *queries, cl_device_info name) {
    static const size_t nothing = 0;
    size_t bytes = 0;
    query(queries, name, 0, NULL, &bytes);
    void *list = room_for(queries, bytes + sizeof nothing);
    if (!list)
        return &nothing;
    query(queries, name, bytes, list, NULL);
    return list;
}

static void query_text(Queries *queries, cl_device_info name, char *out, size_t bytes) {
    snprintf(out, bytes, "%s", (const char *)query_list(queries, name));
}

static void read_platform_name(Queries *queries, Properties *properties) {
    size_t bytes = 0;
    if (queries->code == CL_SUCCESS)
        queries->code = clGetPlatformInfo(properties->platform, CL_PLATFORM_NAME, 0, NULL, &bytes);
    char *name = room_for(queries, bytes + 1);
    if (!name)
        return;
    queries->code = clGetPlatformInfo(properties->platform, CL_PLATFORM_NAME, bytes, name, NULL);
    snprintf(properties->info.platform, sizeof properties->info.platform, "%s", name);
}

static void read_vendor(Queries *queries, Properties *properties) {
    static const char *const short_names[][2] = {{"Advanced Micro Devices", "AMD"},
                                                 {"AuthenticAMD", "AMD"},
                                                 {"Intel", "Intel"},
                                                 {"NVIDIA", "NVIDIA"}};
    const char *vendor = query_list(queries, CL_DEVICE_VENDOR);
    for (size_t k = 0; k < COUNT_OF(short_names); k++)
        if (contains_in_any_case(vendor, short_names[k][0]))
            vendor = short_names[k][1];
    snprintf(properties->vendor, sizeof properties->vendor, "%s", vendor);
    /* Only AMD's own driver knows this query, so its failure is no fault. */
    if (strcmp(vendor, "AMD") == 0 && !properties->host_cpu) {
        Queries optional = *queries;
        query_text(&optional, CL_DEVICE_BOARD_NAME_AMD, properties->board,
                   sizeof properties->board);
        snprintf(properties->info.board, sizeof properties->info.board, "%.*s",
                 (int)sizeof properties->info.board - 1, properties->board);
    }
}

static void read_identity(Queries *queries, Properties *properties) {
    clv_device_info *info = &properties->info;
    query(queries, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &properties->platform, NULL);
    query_text(queries, CL_DEVICE_NAME, info->name, sizeof info->name);
    query_text(queries, CL_DRIVER_VERSION, info->driver, sizeof info->driver);
    query_text(queries, CL_DEVICE_VERSION, properties->version, sizeof properties->version);

    properties->type = query_bits(queries, CL_DEVICE_TYPE);
    bool gpu = properties->type & CL_DEVICE_TYPE_GPU;
    bool cpu = (properties->type & CL_DEVICE_TYPE_CPU) && !gpu;
    info->type = cpu ? "cpu" : "other";
    if (gpu)
        info->type = "gpu";
    properties->rasterizer = strstr(info->name, "llvmpipe") != NULL;
    /* llvmpipe's driver is a GPU's, and a mapping of its buffer is a copy. */
    properties->host_cpu = cpu && !properties->rasterizer;
    properties->usable = query_uint(queries, CL_DEVICE_AVAILABLE) &&
                         query_uint(queries, CL_DEVICE_COMPILER_AVAILABLE);
}

static void read_limits(Queries *queries, Properties *properties) {
    clv_device_info *info = &properties->info;
    info->compute_units = int_max(1, query_uint(queries, CL_DEVICE_MAX_COMPUTE_UNITS));
    info->memory_bytes = query_ulong(queries, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->buffer_bytes = query_ulong(queries, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->local_bytes = query_ulong(queries, CL_DEVICE_LOCAL_MEM_SIZE);
    info->parameter_bytes = query_size(queries, CL_DEVICE_MAX_PARAMETER_SIZE);
    const size_t *item_limits = query_list(queries, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    info->group_size =
        int_min(query_size(queries, CL_DEVICE_MAX_WORK_GROUP_SIZE), (int64_t)item_limits[0]);

    const char *extensions = query_list(queries, CL_DEVICE_EXTENSIONS);
    info->fp64 = strstr(extensions, "cl_khr_fp64") != NULL;
    info->atomics64 = strstr(extensions, "cl_khr_int64_base_atomics") != NULL;

    properties->exact_division =
        query_bits(queries, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    properties->dedicated_memory = !query_uint(queries, CL_DEVICE_HOST_UNIFIED_MEMORY);
    bool gpu = (properties->type & CL_DEVICE_TYPE_GPU) || properties->rasterizer;
    info->shares_memory = properties->host_cpu || (gpu && !properties->dedicated_memory);
    properties->megahertz = query_uint(queries, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    properties->alignment = (int)(query_uint(queries, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A compiler's own macros are not enough: Oclgrind's names extensions that its device lacks, and
 * AMD's and NVIDIA's don't name the chip. */
static void read_extras(Queries *queries, Properties *properties) {
    const char *extensions = query_list(queries, CL_DEVICE_EXTENSIONS);
    const char *chip = properties->info.name;
    int64_t nvidia = strstr(extensions, "cl_nv_device_attribute_query")
                         ? query_uint(queries, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)
                         : 0;
    bool instinct =
        starts_with(chip, "gfx90a") || starts_with(chip, "gfx94") || starts_with(chip, "gfx95");
    bool radeon = starts_with(chip, "gfx11") || starts_with(chip, "gfx12");
    bool sub_groups =
        strstr(extensions, "cl_khr_subgroups") || strstr(extensions, "cl_intel_subgroups");
    snprintf(properties->extras, sizeof properties->extras, "%s%s%s",
             sub_groups ? " -DHAS_SUB_GROUPS" : "",
             nvidia >= 2 || instinct || radeon ? " -DHAS_FLOAT_ATOMICS" : "",
             nvidia >= 6 || instinct ? " -DHAS_DOUBLE_ATOMICS" : "");
}

/* Mesa 22.3 does, and 26.2 doesn't. The versions between are not trusted. */
static bool mesa_cuts_loops(const char *version) {
    char *end = NULL;
    long major = strtol(version, &end, 10);
    return major < 26 || (major == 26 && (*end != '.' || strtol(end + 1, NULL, 10) < 2));
}

static void derive_capabilities(Queries *queries, Properties *properties) {
    const clv_device_info *info = &properties->info;
    int64_t vector_bytes = 4 * query_uint(queries, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    /* Mesa's compiler is made for GPUs, and can crash on the wide vectors of the CPU schedule. */
    bool mesa = properties->rasterizer || contains_in_any_case(info->platform, "rusticl");
    bool short_loops = properties->rasterizer && mesa_cuts_loops(info->driver);
    properties->capabilities = (Capabilities){
        .schedule = properties->host_cpu && !mesa ? SCHEDULE_CPU : SCHEDULE_GPU,
        .compute_units = (int)info->compute_units,
        .vector_bytes = int_power_within(vector_bytes, NARROWEST_VECTOR, WIDEST_VECTOR),
        .group_size = int_power_within(
            int_min(info->group_size, info->local_bytes / ITEM_LOCAL_BYTES), 1, LARGEST_GROUP),
        .local_bytes = info->local_bytes,
        .cache_bytes = query_ulong(queries, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        /* The guard on its loops takes an argument. */
        .parameter_bytes = info->parameter_bytes - (short_loops ? (int64_t)sizeof(cl_mem) : 0),
        .buffer_bytes = info->buffer_bytes,
        .large_work = LARGE_WORK,
        .fp64 = info->fp64,
        .atomics64 = info->atomics64,
        .short_loops = short_loops,
    };
}

cl_int properties_read(cl_device_id id, Properties *properties) {
    *properties = (Properties){.id = id};
    PoolMark mark = pool_mark();
    Queries queries = {id, CL_SUCCESS};
    read_identity(&queries, properties);
    read_vendor(&queries, properties);
    read_platform_name(&queries, properties);
    read_limits(&queries, properties);
    read_extras(&queries, properties);
    derive_capabilities(&queries, properties);
    pool_drain(mark);
    return queries.code;
}

Title properties_title(const Properties *properties) {
    Title title;
    bool twice = properties->board[0] && strcmp(properties->board, properties->info.name) != 0;
    snprintf(title.text, sizeof title.text, "%s%s%s", properties->info.name, twice ? ", " : "",
             twice ? properties->board : "");
    return title;
}
