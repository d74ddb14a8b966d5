/** @file
 * Contexts, errors, and the lifetimes of handles.
 */
#ifndef CLVIEW_CONTEXT_H
#define CLVIEW_CONTEXT_H

#include <clview/types.h>

/** Opens a device: "gpu", "cpu", an index, a vendor, or part of a name. NULL chooses by the
 * environment variable CLVIEW_DEVICE, else the best GPU, else the CPU.
 *
 * One thread at a time may use a context and its handles: a call fails while another thread is
 * inside one. Separate contexts run concurrently. In a forked child, every call on them fails. */
CLV_API clv_context *clv_open(const char *device);

/** How much a remark in the log matters. Failures are not logged: their calls report them. */
typedef enum clv_log_level {
    CLV_LOG_DEBUG = 0,   /**< Routine work, such as the build of one kernel. */
    CLV_LOG_INFO = 1,    /**< A choice that clview made, such as the device. */
    CLV_LOG_WARNING = 2, /**< Something that costs time or limits the work, but is no error. */
    CLV_LOG_SURPRISE = 3 /**< Under CLV_STRICT_WARN alone: what strict mode would refuse. */
} clv_log_level;

/** Receives one remark, without a newline, during a call on the context and in that call's thread.
 * It must not call clview. The text is valid until it returns, and its wording may change. */
typedef void (*clv_log_callback)(void *data, clv_log_level level, const char *message);

/** Whether rules that can surprise are errors: see docs/formulas.md. Whatever is chosen, they are
 * in a text that has a block or says `np.`. */
typedef enum clv_strictness {
    CLV_STRICT_DEFAULT = 0, /**< Errors if CLVIEW_STRICT is 1. */
    CLV_STRICT_ON = 1,      /**< Errors. */
    CLV_STRICT_OFF = 2,     /**< No errors. */
    CLV_STRICT_WARN = 3     /**< Errors if CLVIEW_STRICT is 1, and otherwise remarks in the log. */
} clv_strictness;

/** How far a run has come. Later versions may add members at the end. */
typedef struct clv_progress {
    int64_t trips_done; /**< Of the outermost loop that is running; 0 outside loops. */
    int64_t trip_count; /**< Of that loop: -1 if it is not known, and 0 outside loops. */
} clv_progress;

/** Is called often while a text or a program runs, in that call's thread: for each trip of a loop,
 * or each launch that makes many. It must be quick, and must not call clview. Any result but 0
 * stops the run between two statements, with CLV_ERR_CANCELLED. Those that ran stand, and the
 * context stays usable. */
typedef int (*clv_progress_callback)(void *data, const clv_progress *progress);

/** The `cache_bytes` that turns the disk cache off. */
#define CLV_CACHE_OFF (-1)

/** How to open a context. Start from all zeros, as `{.device = "gpu"}` does. A member that is set
 * overrides its environment variable, and one left at zero leaves the choice to that. */
typedef struct clv_options {
    const char *device;              /**< As for clv_open(). */
    struct _cl_command_queue *queue; /**< In place of `device`: as for clv_open_queue(). */
    const char *schedule;            /**< "cpu", "gpu", or "auto" for the device's own. */
    const char *cache_folder;        /**< Holds the compiled kernels. It is made if need be. */
    int64_t cache_bytes;             /**< The limit on that folder, or CLV_CACHE_OFF. */
    clv_log_callback log;            /**< Receives remarks until clv_close() returns. */
    void *log_data;                  /**< The first argument of `log`. */
    /** Members that take the place of the first of `reserved`. */
    CLV_DETAIL_NAMELESS union {
        int64_t reserved[16]; /**< Must not be set: room for what later versions add. */
        /** They are named as if they stood directly in clv_options. */
        CLV_DETAIL_NAMELESS struct {
            clv_strictness strict;          /**< Strict mode. */
            clv_progress_callback progress; /**< Follows long runs, and can cancel them. */
            void *progress_data;            /**< The first argument of `progress`. */
            /** Who multiplies matrices: "generated" kernels, "clblast", or "auto" by shape and
             * device. It takes the place of `CLVIEW_PRODUCTS`. */
            const char *products;
            /** What a gradient through writes and loops may keep for its backward pass, before it
             * turns to checkpoints. It takes the place of `CLVIEW_GRADIENT_MEMORY`. The default is
             * half of the largest buffer. */
            int64_t gradient_bytes;
            /** If not 0, scatter-adds of floats give the same bits on each run, at some cost on a
             * GPU. It takes the place of `CLVIEW_DETERMINISTIC`. */
            int64_t deterministic;
            /** Parameters that change only speed, such as "group=128 tile=200", or "off" for the
             * defaults: see docs/devices.md. It takes the place of `CLVIEW_TUNING`, and of what
             * clv_save_tuning() kept. */
            const char *tuning;
            /** At clv_close(), gets each kernel's time on the device beside its line of the
             * formula. `CLVIEW_PROFILE=1` stands for stderr. The table's layout may change. */
            FILE *profile;
        };
    };
} clv_options;

/** clv_open() with options, which are copied. NULL stands for all zeros. */
CLV_API clv_context *clv_open_with(const clv_options *options);

/** Frees the context and every handle made on it. Later calls on either fail. Accepts NULL. It may
 * be called from an exit handler or a static destructor. */
CLV_API void clv_close(clv_context *ctx);

/** Waits for the work enqueued so far, and reports a failure of the device. */
CLV_API clv_status clv_sync(clv_context *ctx);

/** The message of this thread's last failure, or "". It stands until the next failure. */
CLV_API const char *clv_last_error(void);

/** The status of this thread's last failure, or CLV_OK. */
CLV_API clv_status clv_last_status(void);

/** Forgets this thread's last failure. */
CLV_API void clv_clear_error(void);

/** A total ("launches", "builds", "bytes_to_host", "bytes_to_device", "bytes_allocated") or a
 * present amount ("device_bytes", "handles"). "bytes_allocated" counts every array and temporary
 * that has been made, so it shows what a statement needed. "builds" counts programs, each of which
 * holds the new kernels of a statement. Returns -1 on failure. */
CLV_API int64_t clv_counter(clv_context *ctx, const char *name);

/** An open scope. Its members are private. */
typedef struct clv_scope {
    clv_context *context; /**< Private. */
    uint64_t serial;      /**< Private. */
} clv_scope;

/** Opens a scope, which owns the handles made while it is the innermost one. Handles made outside
 * any scope belong to the context. If this fails, ending the scope does nothing. */
CLV_API clv_scope clv_scope_begin(clv_context *ctx);

/** Releases the handles of a scope, and of any still open inside it. Any later use of
 * one fails, and says that it was released. Ending the scope again does nothing. Views and
 * expressions keep what they read alive. */
CLV_API void clv_scope_end(clv_scope scope);

/** Ends a scope, but hands `result` to the enclosing one, and returns it. A result that would
 * have outlived the scope keeps its owner. The scope ends even if `result` is NULL. */
CLV_API clv_array *clv_scope_return(clv_scope scope, clv_array *result);

/** Hands `a` to its context, so that it lasts until clv_release() or clv_close(). Returns `a`, or
 * NULL if it was released. */
CLV_API clv_array *clv_keep(clv_array *a);

/** Frees a handle before its owner would. Releasing it again only sets an error. Accepts NULL. */
CLV_API void clv_release(clv_array *a);

/** Another handle to the same array, view or expression, with a lifetime of its own. */
CLV_API clv_array *clv_alias(clv_array *a);

#endif
