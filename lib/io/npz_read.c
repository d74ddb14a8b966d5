#include "io/npz.h"

#include "io/npy.h"
#include "io/zip_stream.h"

#include <string.h>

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
    bool components = comment && strcmp(comment, NPY_COMPONENTS_MARK) == 0;
    return (components ? clv_components_named : clv_columns_named)(names, count, arrays);
}

clv_array *npz_load(clv_context *ctx, const char *path) {
    zip_error_t error;
    zip_error_init(&error);
    zip_t *archive = zip_open_on(zip_source_file_create(path, 0, -1, &error), ZIP_RDONLY, &error);
    if (!archive)
        return NULL;
    clv_array *result = load_members(ctx, archive);
    zip_discard(archive);
    return result;
}
