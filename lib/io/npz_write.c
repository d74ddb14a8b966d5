/* Writes an archive with one member for each field. All are fetched before the file is touched,
 * since what has gone into a pipe can't be taken back after a failure. */
#include "io/npz.h"

#include "io/npy.h"
#include "io/replace.h"
#include "io/zip_stream.h"

#include <string.h>

typedef struct Entry {
    const char *name;
    Bytes file;
} Entry;

typedef struct Archive {
    size_t count;
    Entry *entries;
    bool components;
} Archive;

static clv_status encode_entry(const char *name, clv_array *a, const TypeCode *code, Entry *entry) {
    Text member = {0};
    text_format(&member, "%s.npy", name);
    entry->name = text_string(&member);
    if (!entry->name || npy_encode(a, code, &entry->file) != CLV_OK)
        return error_set(error_status(), "member '%s': %s", name, error_message());
    return CLV_OK;
}

static clv_status encode_archive(clv_array *a, Archive *archive) {
    int64_t fields = clv_field_count(a);
    archive->count = fields > 0 ? (size_t)fields : 1;
    archive->entries = pool_array(archive->count, sizeof(Entry));
    archive->components = clv_record_kind_of(a) == CLV_COMPONENTS && clv_rank(a) == 1;
    if (!archive->entries)
        return error_status();
    if (fields == 0)
        return encode_entry("arr_0", a, &NO_CODE, archive->entries);
    Value value = handle_value(a);
    for (size_t k = 0; k < archive->count; k++) {
        TypeCode code = value_field_code(value, k);
        TRY(encode_entry(value.layout->fields[k].name, handle_field(a, k), &code,
                         &archive->entries[k]));
    }
    return CLV_OK;
}

static bool add_entry(zip_t *zip, const Entry *entry) {
    zip_source_t *source = zip_source_buffer(zip, entry->file.data, entry->file.size, 0);
    zip_int64_t index = source ? zip_file_add(zip, entry->name, source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0)
        zip_source_free(source);
    /* Uncompressed, as numpy.savez leaves them: floats shrink little, and slowly. */
    return index >= 0 && zip_set_file_compression(zip, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0;
}

static clv_status write_to_file(FILE *stream, const Archive *archive) {
    ZipStream output = {.stream = stream};
    zip_t *zip = zip_create_on(&output);
    if (!zip)
        return error_status();
    bool done = !archive->components ||
                zip_set_archive_comment(zip, NPY_COMPONENTS_MARK, strlen(NPY_COMPONENTS_MARK)) == 0;
    for (size_t k = 0; done && k < archive->count; k++)
        done = add_entry(zip, &archive->entries[k]);
    if (done && zip_close(zip) == 0)
        return CLV_OK;
    clv_status status = zip_failure(zip_get_error(zip));
    zip_discard(zip);
    return status;
}

static clv_status copy_stream(FILE *from, FILE *to) {
    char buffer[BUFSIZ];
    rewind(from);
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, from)) > 0;)
        if (fwrite(buffer, 1, count, to) != count)
            return file_error();
    return ferror(from) ? file_error() : CLV_OK;
}

/* libzip goes back to finish each member's header, so a pipe gets a copy of a scratch file. */
static clv_status write_archive(FILE *stream, bool fresh, const void *archive) {
    if (fresh)
        return write_to_file(stream, archive);
    FILE *scratch = os_open_scratch();
    if (!scratch)
        return file_error();
    clv_status status = write_to_file(scratch, archive);
    if (status == CLV_OK)
        status = copy_stream(scratch, stream);
    fclose(scratch);
    return status;
}

clv_status npz_save(clv_array *a, const char *path) {
    Archive archive;
    TRY(encode_archive(a, &archive));
    return file_replace(path, write_archive, &archive);
}
