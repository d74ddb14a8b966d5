/* What planning needs to know about a device. */
#ifndef CLVIEW_BASE_CAPABILITIES_H
#define CLVIEW_BASE_CAPABILITIES_H

#include <clview/types.h>

enum { CACHE_LINE = 64 }; /* bytes */

typedef enum Schedule { SCHEDULE_CPU, SCHEDULE_GPU } Schedule;

/* Who multiplies matrices that either could. */
typedef enum ProductPath { PRODUCTS_AUTO, PRODUCTS_GENERATED, PRODUCTS_CLBLAST } ProductPath;

typedef struct Capabilities {
    Schedule schedule;
    int compute_units;
    int vector_bytes;        /* of one native vector: 16, 32 or 64 */
    int group_size;          /* items in a group of the GPU schedule: a power of two, at most 256 */
    int tile_percent;        /* of the usual size, for the tiles of elementwise work; 0 is 100 */
    int64_t local_bytes;     /* local memory of one group */
    int64_t cache_bytes;     /* last-level cache */
    int64_t parameter_bytes; /* all of a kernel's arguments together */
    int64_t buffer_bytes;    /* the largest buffer */
    int64_t large_work;      /* fewer elements don't repay the build of a specialised kernel */
    bool fp64;
    bool atomics64;
    bool short_loops;   /* the driver cuts long loops short */
    bool wide_indices;  /* use 64-bit indices even where 32 bits would do */
    bool deterministic; /* floats are never added in an order that can change */
    ProductPath products;
} Capabilities;

#endif
