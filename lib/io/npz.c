#include "io/npz.h"

#include "io/npy.h"
#include "io/replace.h"

#include <string.h>
#include <zip.h>

/* The archive's comment when its members are the parts of one component vector. */
static const char components_comment[] = NPY_COMPONENTS_MARK;

static clv_status zip_failure(zip_error_t *error) {
    int code = zip_error_code_zip(error);
    if (code == ZIP_ER_MEMORY)
        return error_set(CLV_ERR_MEMORY, "out of host memory");
    if (code == ZIP_ER_NOZIP || code == ZIP_ER_INCONS || code == ZIP_ER_CRC || code == ZIP_ER_ZLIB)
        return error_set(CLV_ERR_FORMAT, "the archive is truncated or damaged (%s)",
                         zip_error_strerror(error));
    return error_set(zip_error_system_type(error) == ZIP_ET_SYS ? CLV_ERR_FILE : CLV_ERR_FORMAT,
                     "%s", zip_error_strerror(error));
}

static zip_t *open_archive(const char *path, int flags) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_file_create(path, 0, -1, &error);
    zip_t *archive = source ? zip_open_from_source(source, flags, &error) : NULL;
    if (!archive) {
        zip_failure(&error);
        zip_source_free(source);
    }
    zip_error_fini(&error);
    return archive;
}

static clv_status blame_member(const char *name) {
    return error_set(error_status(), "member '%s': %s", name, error_message());
}

static int64_t read_member(void *member, void *to, size_t bytes) {
    zip_int64_t count = zip_fread(member, to, bytes);
    if (count < 0)
        zip_failure(zip_file_get_error(member));
    return count;
}

static clv_array *load_member(clv_context *ctx, zip_t *archive, const zip_stat_t *entry) {
    zip_file_t *member = zip_fopen_index(archive, entry->index, 0);
    if (!member) {
        zip_failure(zip_get_error(archive));
        return NULL;
    }
    Source source = {read_member, member, entry->size > INT64_MAX ? -1 : (int64_t)entry->size};
    clv_array *array = npy_read(ctx, &source);
    /* libzip verifies the checksum only when a read meets the end. */
    char beyond = 0;
    int64_t extra = array ? read_member(member, &beyond, 1) : 0;
    if (extra > 0)
        error_set(CLV_ERR_FORMAT, "it is damaged: there is more data than its header describes");
    zip_fclose(member);
    return extra == 0 ? array : NULL;
}

/* Folders, and the resource forks that macOS adds when it zips files. */
static bool is_clutter(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash && (slash[1] == '\0' || strncmp(name, "__MACOSX/", strlen("__MACOSX/")) == 0);
}

static const char *field_name(const char *member) {
    const char *dot = strrchr(member, '.');
    Text name = {0};
    text_append_bytes(&name, member,
                      dot && strcmp(dot, ".npy") == 0 ? (size_t)(dot - member) : strlen(member));
    return text_string(&name);
}

static clv_array *load_members(clv_context *ctx, zip_t *archive) {
    size_t entries = (size_t)zip_get_num_entries(archive, 0), count = 0;
    const char **names = pool_array(entries, sizeof *names);
    clv_array **arrays = pool_array(entries, sizeof *arrays);
    if (!names || !arrays)
        return NULL;
    for (size_t k = 0; k < entries; k++) {
        zip_stat_t entry;
        if (zip_stat_index(archive, k, 0, &entry) != 0) {
            zip_failure(zip_get_error(archive));
            return NULL;
        }
        if (is_clutter(entry.name))
            continue;
        names[count] = field_name(entry.name);
        if (!names[count] || !(arrays[count++] = load_member(ctx, archive, &entry))) {
            blame_member(entry.name);
            return NULL;
        }
    }
    if (count == 0)
        return error_null(CLV_ERR_FORMAT, "the archive holds no arrays");
    const char *comment = zip_get_archive_comment(archive, NULL, ZIP_FL_ENC_RAW);
    bool components = comment && strcmp(comment, components_comment) == 0;
    return (components ? clv_components_named : clv_columns_named)(names, count, arrays);
}

clv_array *npz_load(clv_context *ctx, const char *path) {
    zip_t *archive = open_archive(path, ZIP_RDONLY);
    if (!archive)
        return NULL;
    clv_array *result = load_members(ctx, archive);
    zip_discard(archive);
    return result;
}

static clv_status add_member(zip_t *archive, const char *name, clv_array *a) {
    NpyFile file;
    Text member = {0};
    text_format(&member, "%s.npy", name);
    if (!text_string(&member) || npy_encode(a, &file) != CLV_OK)
        return blame_member(name);
    zip_source_t *source = zip_source_buffer(archive, file.bytes, file.size, 0);
    zip_int64_t index =
        source ? zip_file_add(archive, member.characters, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0)
        zip_source_free(source);
    /* Uncompressed, as numpy.savez leaves them: floats shrink little, and slowly. */
    if (index < 0 || zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) != 0)
        return zip_failure(zip_get_error(archive));
    return CLV_OK;
}

static clv_status fill_archive(zip_t *archive, clv_array *a) {
    int64_t count = clv_field_count(a);
    if (count == 0)
        TRY(add_member(archive, "arr_0", a));
    for (int64_t k = 0; k < count; k++)
        TRY(add_member(archive, clv_field_name(a, k), clv_field_at(a, k)));
    if (clv_record_kind_of(a) == CLV_COMPONENTS && clv_rank(a) == 1 &&
        zip_set_archive_comment(archive, components_comment, sizeof components_comment - 1) != 0)
        return zip_failure(zip_get_error(archive));
    return zip_close(archive) == 0 ? CLV_OK : zip_failure(zip_get_error(archive));
}

static clv_status write_archive(const char *path, void *a) {
    zip_t *archive = open_archive(path, ZIP_CREATE | ZIP_TRUNCATE);
    if (!archive)
        return error_status();
    clv_status status = fill_archive(archive, a);
    if (status != CLV_OK)
        zip_discard(archive);
    return status;
}

clv_status npz_save(clv_array *a, const char *path) {
    return file_replace(path, write_archive, a);
}
