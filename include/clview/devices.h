/** @file
 * Finding out which devices there are, and what a context runs on.
 */
#ifndef CLVIEW_DEVICES_H
#define CLVIEW_DEVICES_H

#include <clview/types.h>

/** The description of one OpenCL device. Text that is too long is cut short. */
typedef struct clv_device_info {
    char name[256];          /**< Any part of it chooses the device in clv_open(). */
    char platform[128];      /**< The name of its OpenCL runtime. */
    char driver[128];        /**< The version of that runtime. */
    const char *type;        /**< "gpu", "cpu" or "other". */
    const char *schedule;    /**< How its kernels divide their work: "gpu" or "cpu". */
    int64_t compute_units;   /**< Cores or multiprocessors. */
    int64_t memory_bytes;    /**< All of its memory. */
    int64_t buffer_bytes;    /**< The largest array that it can store. */
    int64_t local_bytes;     /**< The local memory of one work-group. */
    int64_t parameter_bytes; /**< The limit on all arguments of one kernel together. */
    int64_t group_size;      /**< The most items in one work-group. */
    bool fp64;               /**< Whether it computes with float64 and complex128. */
    bool atomics64;          /**< Whether it has 64-bit atomics. */
    bool shares_memory;      /**< Whether clv_wrap_host() works on it. */
    /** Members that take the place of the first of `reserved`. */
    CLV_DETAIL_NAMELESS union {
        int64_t reserved[8]; /**< Room for what later versions add. */
        char board[40];      /**< The card's name, where `name` is that of its chip; else "". */
    };
} clv_device_info;

/** The number of devices, on all platforms together.
 *
 * @return At least 1, or 0 with an error that says what to install or what went wrong.
 */
CLV_API int clv_device_count(void);

/** Describes the device that clv_open() opens for `index`, written in decimal. */
CLV_API clv_status clv_device_describe(int index, clv_device_info *info);

/** Describes the device of a context. */
CLV_API clv_status clv_context_describe(clv_context *ctx, clv_device_info *info);

/** The name of the context's device. It is valid until the context is closed. */
CLV_API const char *clv_device_name(clv_context *ctx);

/** Bounds the device memory that a context keeps for reuse after its arrays are released.
 *
 * The limit starts at an eighth of the device's memory. Whatever is past the new limit is freed at
 * once, and 0 turns the pool off. clv_counter() does not count this memory as "device_bytes".
 */
CLV_API clv_status clv_set_pool_limit(clv_context *ctx, int64_t bytes);

/** Keeps the context's clv_options::tuning in the disk cache. Later contexts on the same device,
 * driver and schedule get it, unless they are given one. `clview bench --tune` calls this.
 *
 * Fails with CLV_ERR_FILE if the cache is off or can't be written. */
CLV_API clv_status clv_save_tuning(clv_context *ctx);

#endif
