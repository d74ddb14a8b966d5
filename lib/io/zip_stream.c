#include "io/zip_stream.h"

#include "base/error.h"

#include <errno.h>

clv_status zip_failure(zip_error_t *error) {
    int code = zip_error_code_zip(error);
    if (code == ZIP_ER_MEMORY)
        return error_set(CLV_ERR_MEMORY, "out of host memory");
    if (code == ZIP_ER_NOZIP || code == ZIP_ER_INCONS || code == ZIP_ER_CRC || code == ZIP_ER_ZLIB)
        return error_set(CLV_ERR_FORMAT, "the archive is truncated or damaged (%s)",
                         zip_error_strerror(error));
    return error_set(zip_error_system_type(error) == ZIP_ET_SYS ? CLV_ERR_FILE : CLV_ERR_FORMAT,
                     "%s", zip_error_strerror(error));
}

zip_t *zip_open_on(zip_source_t *source, int flags, zip_error_t *error) {
    zip_t *archive = source ? zip_open_from_source(source, flags, error) : NULL;
    if (!archive) {
        zip_failure(error);
        zip_source_free(source);
    }
    zip_error_fini(error);
    return archive;
}

static zip_int64_t checked(ZipStream *output, bool done, zip_int64_t result) {
    if (done)
        return result;
    zip_error_set(&output->error, ZIP_ER_WRITE, errno);
    return -1;
}

/* To a reader the source is empty, so only writing has any work to do. */
static zip_int64_t serve(void *state, void *data, zip_uint64_t bytes, zip_source_cmd_t command) {
    ZipStream *output = state;
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
        zip_stat_init(data);
        ((zip_stat_t *)data)->valid = ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&output->error, data, bytes);
    case ZIP_SOURCE_WRITE:
        return checked(output, fwrite(data, 1, bytes, output->stream) == bytes, (zip_int64_t)bytes);
    case ZIP_SOURCE_SEEK_WRITE:
        return checked(output, fseeko(output->stream, seek->offset, seek->whence) == 0, 0);
    case ZIP_SOURCE_TELL_WRITE:
        return ftello(output->stream);
    case ZIP_SOURCE_COMMIT_WRITE:
        return checked(output, fflush(output->stream) == 0, 0);
    default:
        return 0;
    }
}

zip_t *zip_create_on(ZipStream *output) {
    zip_error_t error;
    zip_error_init(&error);
    zip_error_init(&output->error);
    return zip_open_on(zip_source_function_create(serve, output, &error), ZIP_CREATE | ZIP_TRUNCATE,
                       &error);
}
