/* Finds the members of an archive that are arrays, and makes a column of each. */
#include "io/npz.h"

#include "base/hash.h"
#include "io/npy.h"
#include "io/zip_stream.h"

#include <string.h>

/* The names without ".npy", and a member for each. Where an archive repeats a name, the name keeps
 * its first place and the last member wins. */
typedef struct Contents {
    Numbering *names;
    zip_stat_t *members;
} Contents;

static clv_status blame_member(const char *name) {
    return error_set(error_status(), "member '%s': %s", name, error_message());
}

static int64_t read_member(void *member, void *to, size_t bytes) {
    zip_int64_t count = zip_fread(member, to, bytes);
    if (count < 0)
        zip_failure(zip_file_get_error(member));
    return count;
}

static clv_array *load_member(clv_context *ctx, zip_t *archive, const zip_stat_t *entry,
                              TypeCode *code) {
    zip_file_t *member = zip_fopen_index(archive, entry->index, 0);
    if (!member) {
        zip_failure(zip_get_error(archive));
        return NULL;
    }
    Source source = {read_member, member, entry->size > INT64_MAX ? -1 : (int64_t)entry->size};
    clv_array *array = npy_read(ctx, &source, code);
    /* libzip verifies the checksum only when a read meets the end. */
    char beyond = 0;
    int64_t extra = array ? read_member(member, &beyond, 1) : 0;
    if (extra > 0)
        error_set(CLV_ERR_FORMAT, "it is damaged: there is more data than its header describes");
    zip_fclose(member);
    return extra == 0 ? array : NULL;
}

/* The length of a member's name without ".npy". */
static size_t stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, ".npy") == 0 ? (size_t)(dot - name) : strlen(name);
}

static bool is_named_as_array(const char *name) {
    return name[stem_length(name)] != '\0';
}

/* A member's first bytes tell whether it is an array. One that is only named as an array is read
 * to its end, so that the checksum tells damage from other contents. */
static clv_status inspect(zip_t *archive, const zip_stat_t *entry, bool *is_array) {
    bool named = is_named_as_array(entry->name);
    zip_file_t *member = zip_fopen_index(archive, entry->index, 0);
    if (!member)
        return zip_failure(zip_get_error(archive));
    char bytes[BUFSIZ];
    int64_t count = read_member(member, bytes, NPY_MAGIC_BYTES);
    *is_array = count == NPY_MAGIC_BYTES && memcmp(bytes, NPY_MAGIC, NPY_MAGIC_BYTES) == 0;
    while (named && !*is_array && count > 0)
        count = read_member(member, bytes, sizeof bytes);
    zip_fclose(member);
    return count < 0 ? error_status() : CLV_OK;
}

/* Folders, and the resource forks that macOS adds when it zips files. */
static bool is_clutter(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash && (slash[1] == '\0' || strncmp(name, "__MACOSX/", strlen("__MACOSX/")) == 0);
}

static clv_status list_contents(zip_t *archive, Contents *contents) {
    size_t count = (size_t)zip_get_num_entries(archive, 0);
    *contents = (Contents){numbering_new(), pool_array(count, sizeof(zip_stat_t))};
    if (!contents->names || !contents->members)
        return error_status();
    for (size_t k = 0; k < count; k++) {
        zip_stat_t entry;
        if (zip_stat_index(archive, k, 0, &entry) != 0)
            return zip_failure(zip_get_error(archive));
        if (is_clutter(entry.name))
            continue;
        /* A note called "x" does not hide the array "x.npy". */
        bool counts = is_named_as_array(entry.name);
        if (!counts && inspect(archive, &entry, &counts))
            return blame_member(entry.name);
        if (!counts)
            continue;
        size_t number = 0;
        TRY(numbering_add(contents->names, entry.name, stem_length(entry.name), &number));
        contents->members[number] = entry;
    }
    return CLV_OK;
}

static Value load_columns(clv_context *ctx, zip_t *archive) {
    Contents contents;
    if (list_contents(archive, &contents))
        return NO_VALUE;
    size_t listed = numbering_count(contents.names), count = 0;
    Field *fields = pool_array(listed, sizeof *fields);
    Value *values = pool_array(listed, sizeof *values);
    if (!fields || !values)
        return NO_VALUE;
    for (size_t k = 0; k < listed; k++) {
        const zip_stat_t *entry = &contents.members[k];
        bool is_array = false;
        clv_status status = inspect(archive, entry, &is_array);
        if (status == CLV_OK && !is_array)
            continue;
        clv_array *array = status ? NULL : load_member(ctx, archive, entry, &fields[count].code);
        if (!array) {
            blame_member(entry->name);
            return NO_VALUE;
        }
        fields[count].name = numbering_key(contents.names, k);
        values[count++] = handle_value(array);
    }
    if (count == 0)
        return error_value(CLV_ERR_FORMAT, "the archive holds no arrays");
    return value_columns_sharing(layout_new(CLV_COLUMNS, 0, count, fields), CLV_MAX_RANK, values);
}

static clv_array *load_members(clv_context *ctx, zip_t *archive) {
    Value columns = load_columns(ctx, archive);
    clv_array *result = handle_new(ctx, columns);
    const char *comment = zip_get_archive_comment(archive, NULL, ZIP_FL_ENC_RAW);
    bool components = result && comment && strcmp(comment, NPY_COMPONENTS_MARK) == 0;
    /* Another program may have added a member of text, which a component vector can't hold. */
    return components && !value_has_codes(columns) ? clv_to_components(result) : result;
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
