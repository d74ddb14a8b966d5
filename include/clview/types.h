/** @file
 * The types and macros that every other clview header uses.
 */
#ifndef CLVIEW_TYPES_H
#define CLVIEW_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/** @cond */
#ifndef _WIN32
#define CLV_DETAIL_LINKAGE __attribute__((visibility("default")))
#elif defined(CLVIEW_BUILDING)
#define CLV_DETAIL_LINKAGE __declspec(dllexport)
#elif defined(CLVIEW_STATIC)
#define CLV_DETAIL_LINKAGE
#else
#define CLV_DETAIL_LINKAGE __declspec(dllimport)
#endif

/* Goes before a struct or union without a name, which C99 and C++ take only as an extension. */
#if defined(__GNUC__) || defined(__clang__)
#define CLV_DETAIL_NAMELESS __extension__
#elif defined(_MSC_VER)
#define CLV_DETAIL_NAMELESS __pragma(warning(suppress : 4201))
#else
#define CLV_DETAIL_NAMELESS
#endif
/** @endcond */

/** Marks a function that the library exports. On Windows, a program that links the static library
 * defines CLVIEW_STATIC. */
#ifdef __cplusplus
#define CLV_API extern "C" CLV_DETAIL_LINKAGE
#else
#define CLV_API CLV_DETAIL_LINKAGE
#endif

/** The most axes that an array can have. */
#define CLV_MAX_RANK 16

/** An open end of a slice. */
#define CLV_NONE INT64_MIN

/** One device, its queue, and the owner of every handle made on it. */
typedef struct clv_context clv_context;

/** A stored array, a view of one, an expression, or a record of these. A pointer to one is a
 * handle: an opaque number of a pointer's width, and no address. */
typedef struct clv_array clv_array;

/** The outcome of a call. clv_last_error() has the details of a failure. */
typedef enum clv_status {
    CLV_OK = 0,
    CLV_ERR_ARGUMENT = 1,     /**< An argument is NULL, out of range, released or misused. */
    CLV_ERR_SHAPE = 2,        /**< Shapes or axes don't fit. */
    CLV_ERR_TYPE = 3,         /**< The operation has no meaning for this type or value. */
    CLV_ERR_INDEX = 4,        /**< An index lies outside its axis. */
    CLV_ERR_NAME = 5,         /**< An unknown or repeated field, function or variable. */
    CLV_ERR_READ_ONLY = 6,    /**< The destination can't be written. */
    CLV_ERR_REPEATED = 7,     /**< The destination repeats elements: see clv_accumulate(). */
    CLV_ERR_STALE = 8,        /**< What an expression reads was written after it was built. */
    CLV_ERR_GRADIENT = 9,     /**< The derivative does not exist or has no rule. */
    CLV_ERR_SYNTAX = 10,      /**< A formula is malformed. */
    CLV_ERR_FILE = 11,        /**< A file can't be opened, read or written. */
    CLV_ERR_FORMAT = 12,      /**< A file is damaged or holds what clview can't represent. */
    CLV_ERR_LIMIT = 13,       /**< A size is past a documented limit. */
    CLV_ERR_MEMORY = 14,      /**< The host or the device is out of memory. */
    CLV_ERR_NO_DEVICE = 15,   /**< No OpenCL device matches. */
    CLV_ERR_DEVICE = 16,      /**< The OpenCL runtime reported a failure. */
    CLV_ERR_BUILD = 17,       /**< A kernel did not compile; the message holds the driver's log. */
    CLV_ERR_UNSUPPORTED = 18, /**< The device lacks a feature that the work needs. */
    CLV_ERR_STRICT = 19,      /**< Strict mode refuses something that could surprise. */
    CLV_ERR_CANCELLED = 20,   /**< The progress callback asked to stop. */
    CLV_ERR_SINGULAR = 21,    /**< A matrix is singular, or not positive definite. */
    CLV_ERR_CAPTURE = 22      /**< The call can't be part of a capture, or needs to be. */
} clv_status;

/** The type of an array's elements. */
typedef enum clv_dtype {
    CLV_BOOL = 0, /**< One byte, 0 or 1. */
    CLV_I8 = 1,
    CLV_I16 = 2,
    CLV_I32 = 3,
    CLV_I64 = 4,
    CLV_U8 = 5,
    CLV_U16 = 6,
    CLV_U32 = 7,
    CLV_U64 = 8,
    CLV_F16 = 9, /**< Computed as float, and rounded after each operation. */
    CLV_F32 = 10,
    CLV_F64 = 11,
    CLV_C64 = 12,   /**< Two floats: real, imaginary. */
    CLV_C128 = 13,  /**< Two doubles. */
    CLV_RECORD = 14 /**< Structs or columns. It is not a count: later types may follow it. */
} clv_dtype;

#endif
