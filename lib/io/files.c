/* clv_load and clv_save: choosing the format, and naming the file in every error. */
#include "api/check.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/replace.h"

#include <string.h>
#include <strings.h>

static int64_t read_stream(void *stream, void *to, size_t bytes) {
    size_t count = fread(to, 1, bytes, stream);
    if (!ferror(stream))
        return (int64_t)count;
    file_error();
    return -1;
}

static clv_array *load(clv_context *ctx, const char *path) {
    FILE *stream = os_open(path, OS_READ);
    if (!stream) {
        file_error();
        return NULL;
    }
    Source source = {read_stream, stream, os_file_size(stream)};
    /* Only peeks, so that a pipe can be read too. */
    int first = ungetc(getc(stream), stream);
    char magic[2] = {0};
    clv_array *result = NULL;
    if (first == 'P' && fread(magic, 1, 2, stream) == 2 && magic[1] == 'K')
        result = source.size >= 0
                     ? npz_load(ctx, path)
                     : error_null(CLV_ERR_FILE, "an archive can't be read from a pipe");
    else
        result = npy_read(ctx, &source, NULL);
    fclose(stream);
    return result;
}

clv_array *clv_load(clv_context *ctx, const char *npy_path) {
    CALL(call);
    if (!call_begin_in(&call, ctx, 0, NULL) || check_pointer(npy_path, "the path") != CLV_OK)
        return NULL;
    clv_scope scope = clv_scope_begin(ctx);
    if (!scope.context)
        return NULL;
    clv_array *result = load(ctx, npy_path);
    if (!result)
        error_set(error_status(), "can't load '%s': %s", npy_path, error_message());
    return clv_scope_return(scope, result);
}

static clv_status write_bytes(FILE *stream, bool fresh, const void *contents) {
    (void)fresh;
    const Bytes *bytes = contents;
    bool done = bytes->size == 0 || fwrite(bytes->data, 1, bytes->size, stream) == bytes->size;
    return done ? CLV_OK : file_error();
}

static clv_status save(clv_array *a, const char *path) {
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".npz") == 0)
        return npz_save(a, path);
    Bytes file;
    TRY(npy_encode(a, &NO_CODE, &file));
    return file_replace(path, write_bytes, &file);
}

static clv_status blame_path(clv_status status, const char *path) {
    return status ? error_set(status, "can't save '%s': %s", path, error_message()) : CLV_OK;
}

clv_status clv_save(clv_array *a, const char *npy_path) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return error_status();
    TRY(check_pointer(npy_path, "the path"));
    clv_scope scope = clv_scope_begin(call.context);
    if (!scope.context)
        return error_status();
    clv_status status = blame_path(save(a, npy_path), npy_path);
    clv_scope_end(scope);
    return status;
}

clv_status clv_save_bytes(const void *data, size_t bytes, const char *path) {
    TRY(check_pointer(path, "the path"));
    if (bytes > 0)
        TRY(check_pointer(data, "the data"));
    return blame_path(file_replace(path, write_bytes, &(Bytes){data, bytes}), path);
}

clv_status clv_save_check(const char *path, char *target, size_t target_bytes) {
    TRY(check_pointer(path, "the path"));
    OsTarget found;
    TRY(blame_path(file_check(path, &found), path));
    if (!target)
        return CLV_OK;
    size_t needed = strlen(found.path) + 1;
    if (needed > target_bytes)
        return error_set(CLV_ERR_ARGUMENT, "the target of '%s' takes %zu bytes, but %zu were given",
                         path, needed, target_bytes);
    memcpy(target, found.path, needed);
    return CLV_OK;
}
