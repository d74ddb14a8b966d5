/* What reading and writing archives share: libzip's errors, and opening an archive. */
#ifndef CLVIEW_IO_ZIP_STREAM_H
#define CLVIEW_IO_ZIP_STREAM_H

#include <clview/types.h>
#include <zip.h>

/* Records libzip's error as the thread's. */
clv_status zip_failure(zip_error_t *error);

/* Opens an archive on `source`, and takes that over. A NULL source has left its cause in `error`.
 */
zip_t *zip_open_on(zip_source_t *source, int flags, zip_error_t *error);

/* Must outlive its archive. */
typedef struct ZipStream {
    FILE *stream; /* an empty file that can seek */
    zip_error_t error;
} ZipStream;

/* A new archive that zip_close writes to the stream. Given a path, libzip would write a temporary
 * file of its own, which an interruption leaves behind. */
zip_t *zip_create_on(ZipStream *output);

#endif
