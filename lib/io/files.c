/* clv_load and clv_save: choosing the format, and naming the file in every error. */
#include "api/check.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/replace.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static int64_t read_stream(void *stream, void *to, size_t bytes) {
    size_t count = fread(to, 1, bytes, stream);
    if (!ferror(stream))
        return (int64_t)count;
    file_error();
    return -1;
}

static clv_array *load(clv_context *ctx, const char *path) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        file_error();
        return NULL;
    }
    struct stat file;
    bool regular = fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode);
    Source source = {read_stream, stream, regular ? file.st_size : -1};
    /* Only peeks, so that a pipe can be read too. */
    int first = ungetc(getc(stream), stream);
    char magic[2] = {0};
    clv_array *result = NULL;
    if (first == 'P' && fread(magic, 1, 2, stream) == 2 && magic[1] == 'K')
        result = regular ? npz_load(ctx, path)
                         : error_null(CLV_ERR_FILE, "an archive can't be read from a pipe");
    else
        result = npy_read(ctx, &source);
    fclose(stream);
    return result;
}

clv_array *clv_load(clv_context *ctx, const char *npy_path) {
    if (!handle_present(ctx) || check_pointer(npy_path, "the path") != CLV_OK)
        return NULL;
    clv_scope scope = clv_scope_begin(ctx);
    if (!scope.context)
        return NULL;
    PoolMark mark = pool_mark();
    clv_array *result = load(ctx, npy_path);
    if (!result)
        error_set(error_status(), "can't load '%s': %s", npy_path, error_message());
    pool_drain(mark);
    return clv_scope_return(scope, result);
}

static clv_status write_npy(const char *path, void *a) {
    NpyFile file;
    TRY(npy_encode(a, &file));
    FILE *stream = fopen(path, "wbe");
    if (!stream)
        return file_error();
    clv_status status =
        fwrite(file.bytes, 1, file.size, stream) == file.size ? CLV_OK : file_error();
    return fclose(stream) != 0 && status == CLV_OK ? file_error() : status;
}

clv_status clv_save(clv_array *a, const char *npy_path) {
    if (!handle_present(a))
        return error_status();
    TRY(check_pointer(npy_path, "the path"));
    clv_scope scope = clv_scope_begin(a->context);
    if (!scope.context)
        return error_status();
    PoolMark mark = pool_mark();
    const char *extension = strrchr(npy_path, '.');
    clv_status status = extension && strcasecmp(extension, ".npz") == 0
                            ? npz_save(a, npy_path)
                            : file_replace(npy_path, write_npy, a);
    if (status != CLV_OK)
        error_set(status, "can't save '%s': %s", npy_path, error_message());
    pool_drain(mark);
    clv_scope_end(scope);
    return status;
}
