/* The disk cache of program binaries.
 *
 * It only ever saves time: whatever goes wrong, nothing is reported and the program is built from
 * source. A file is named by the digest of all that decides its contents, appears by rename, and
 * reaches the driver only if its length and checksum are right. */
#ifndef CLVIEW_DEVICE_BINARIES_H
#define CLVIEW_DEVICE_BINARIES_H

#include "device/properties.h"

#include "os/os.h"

#include <clview/context.h>
#include <xxhash.h>

typedef struct BinaryCache {
    int64_t limit; /* in bytes; 0 when the cache is off */
    char folder[OS_PATH_BYTES - 64];
} BinaryCache;

typedef XXH128_hash_t Digest;

/* What the options leave open comes from CLVIEW_CACHE and os_cache_folder. */
clv_status binaries_configure(BinaryCache *cache, const clv_options *options);

Digest binaries_digest(const Properties *properties, const char *options, const char *source);

/* The binary, to be freed with free(), or NULL. */
unsigned char *binaries_load(const BinaryCache *cache, Digest digest, size_t *bytes);

/* `program` is built for `device`, among any others of its context. Returns whether a file was
 * added. */
bool binaries_save(const BinaryCache *cache, Digest digest, cl_program program,
                   cl_device_id device);

/* The same for any other bytes that may be lost. binaries_load gives them back. */
bool binaries_save_bytes(const BinaryCache *cache, Digest digest, const void *bytes, size_t count);

/* Deletes the files unused for longest, until the rest are within the limit. */
void binaries_trim(const BinaryCache *cache);

#endif
