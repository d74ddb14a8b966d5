#include "device/binaries.h"

#include "base/list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MEBIBYTES = 256, MAX_SIZE_DIGITS = 9, NAME_DIGITS = 32, MAX_CONTEXT_DEVICES = 64 };

/* The binary follows it. */
typedef struct Header {
    Digest digest;
    uint64_t bytes, checksum;
} Header;

typedef struct Path {
    char text[OS_PATH_BYTES];
} Path;

/* A relative folder must mean the same after the program changes directory. */
static clv_status set_given_folder(BinaryCache *cache, const char *folder) {
    if (os_absolute_path(folder, cache->folder, sizeof cache->folder))
        return CLV_OK;
    return error_set(CLV_ERR_ARGUMENT, "the cache folder \"%.200s\" has no usable path", folder);
}

static clv_status read_limit(int64_t *limit) {
    const char *setting = getenv("CLVIEW_CACHE");
    *limit = (int64_t)DEFAULT_MEBIBYTES << 20;
    if (!setting || !*setting)
        return CLV_OK;
    size_t digits = strspn(setting, "0123456789");
    if (strcasecmp(setting, "off") != 0 && (setting[digits] || digits > MAX_SIZE_DIGITS))
        return error_set(CLV_ERR_ARGUMENT, "CLVIEW_CACHE must be off or a size in MiB, not \"%s\"",
                         setting);
    *limit = strtoll(setting, NULL, 10) << 20;
    return CLV_OK;
}

clv_status binaries_configure(BinaryCache *cache, const clv_options *options) {
    cache->limit = options->cache_bytes == CLV_CACHE_OFF ? 0 : options->cache_bytes;
    if (options->cache_bytes == 0)
        TRY(read_limit(&cache->limit));
    if (options->cache_folder && *options->cache_folder)
        return set_given_folder(cache, options->cache_folder);
    if (!os_cache_folder("clview", cache->folder, sizeof cache->folder))
        cache->limit = 0;
    return CLV_OK;
}

Digest binaries_digest(const Properties *properties, const char *options, const char *source) {
    const clv_device_info *info = &properties->info;
    char builder[sizeof *info + sizeof properties->version + 128];
    snprintf(builder, sizeof builder, "%s\n%s\n%s\n%s\n%s", info->platform, info->name,
             info->driver, properties->version, options);
    return XXH3_128bits_withSeed(source, strlen(source), XXH3_64bits(builder, strlen(builder)));
}

static Path path_of(const BinaryCache *cache, Digest digest, const char *suffix) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%016" PRIx64 "%016" PRIx64 ".%.6s", cache->folder,
             digest.high64, digest.low64, suffix);
    return path;
}

static unsigned char *read_checked(FILE *file, Digest digest, size_t *bytes) {
    int64_t size = os_file_size(file);
    Header header;
    if (size < 0 || fread(&header, sizeof header, 1, file) != 1 ||
        !XXH128_isEqual(header.digest, digest) || header.bytes == 0 ||
        header.bytes != (uint64_t)size - sizeof header)
        return NULL;
    *bytes = header.bytes;
    unsigned char *binary = malloc(*bytes);
    if (binary && fread(binary, *bytes, 1, file) == 1 &&
        XXH3_64bits(binary, *bytes) == header.checksum)
        return binary;
    free(binary);
    return NULL;
}

unsigned char *binaries_load(const BinaryCache *cache, Digest digest, size_t *bytes) {
    /* The touch tells binaries_trim that the file is in use. */
    FILE *file = os_open(path_of(cache, digest, "bin").text, OS_READ_AND_TOUCH);
    if (!file)
        return NULL;
    unsigned char *binary = read_checked(file, digest, bytes);
    fclose(file);
    return binary;
}

static void make_folders(const char *folder) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/", folder);
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        os_make_folder(path.text, true);
        *slash = '/';
    }
}

/* A program answers with one entry for each device of its context, built or not. */
typedef struct Builds {
    cl_uint count;
    cl_device_id devices[MAX_CONTEXT_DEVICES];
    size_t bytes[MAX_CONTEXT_DEVICES];
    unsigned char *binaries[MAX_CONTEXT_DEVICES];
} Builds;

static bool query(cl_program program, cl_program_info name, size_t bytes, void *out) {
    return clGetProgramInfo(program, name, bytes, out, NULL) == CL_SUCCESS;
}

static bool list_builds(cl_program program, Builds *builds) {
    return query(program, CL_PROGRAM_NUM_DEVICES, sizeof builds->count, &builds->count) &&
           builds->count <= MAX_CONTEXT_DEVICES &&
           query(program, CL_PROGRAM_DEVICES, builds->count * sizeof(cl_device_id),
                 builds->devices) &&
           query(program, CL_PROGRAM_BINARY_SIZES, builds->count * sizeof(size_t), builds->bytes);
}

static bool write_entry(FILE *file, Digest digest, const unsigned char *binary, size_t bytes) {
    Header header = {digest, bytes, XXH3_64bits(binary, bytes)};
    return bytes > 0 && fwrite(&header, sizeof header, 1, file) == 1 &&
           fwrite(binary, bytes, 1, file) == 1;
}

static bool write_binary(FILE *file, Digest digest, cl_program program, cl_device_id device) {
    Builds builds = {0};
    if (!list_builds(program, &builds))
        return false;
    /* Every entry gets room, since not all drivers skip a NULL one. */
    size_t total = 1, own = 0;
    for (cl_uint i = 0; i < builds.count; i++) {
        total += builds.bytes[i];
        /* PoCL gives only the entries that were built, so ours may be at another's place. */
        if (builds.bytes[i] > 0 && (builds.devices[i] == device || builds.bytes[own] == 0))
            own = i;
    }
    unsigned char *all = malloc(total);
    if (!all)
        return false;
    for (size_t i = 0, start = 0; i < builds.count; start += builds.bytes[i++])
        builds.binaries[i] = all + start;
    bool done = query(program, CL_PROGRAM_BINARIES, builds.count * sizeof all, builds.binaries) &&
                write_entry(file, digest, builds.binaries[own], builds.bytes[own]);
    free(all);
    return done;
}

/* Saves the program's binary, or without a program, the bytes. */
static bool save(const BinaryCache *cache, Digest digest, cl_program program, cl_device_id device,
                 const void *bytes, size_t count) {
    /* The file comes first: a binary can be costly to get, and the folder may be read-only. */
    make_folders(cache->folder);
    Path draft = path_of(cache, digest, "XXXXXX");
    FILE *file = os_open_unique(draft.text);
    if (!file)
        return false;
    bool written = program ? write_binary(file, digest, program, device)
                           : write_entry(file, digest, bytes, count);
    if (fclose(file) == 0 && written && os_rename(draft.text, path_of(cache, digest, "bin").text))
        return true;
    os_remove(draft.text);
    return false;
}

bool binaries_save(const BinaryCache *cache, Digest digest, cl_program program,
                   cl_device_id device) {
    return save(cache, digest, program, device, NULL, 0);
}

bool binaries_save_bytes(const BinaryCache *cache, Digest digest, const void *bytes, size_t count) {
    return save(cache, digest, NULL, NULL, bytes, count);
}

typedef struct CacheFile {
    char name[NAME_DIGITS + sizeof ".XXXXXX"];
    int64_t bytes, used;
} CacheFile;

typedef LIST_OF(CacheFile) Entries;

/* Drafts count too, so that those of a killed process go in the end. */
static void note_cache_file(void *data, const OsEntry *file) {
    Entries *entries = data;
    CacheFile entry = {.bytes = file->bytes, .used = file->time};
    if (strspn(file->name, "0123456789abcdef") == NAME_DIGITS && file->name[NAME_DIGITS] == '.' &&
        snprintf(entry.name, sizeof entry.name, "%s", file->name) < (int)sizeof entry.name)
        list_append(entries, entry);
}

static int newest_first(const void *left, const void *right) {
    int64_t a = ((const CacheFile *)left)->used, b = ((const CacheFile *)right)->used;
    return (a < b) - (a > b);
}

void binaries_trim(const BinaryCache *cache) {
    /* Without the memory to list a file, that file stays, which is no error. */
    ErrorState before;
    error_save(&before);
    Entries entries = {.on_heap = true};
    os_list_folder(cache->folder, note_cache_file, &entries);
    error_restore(&before);
    if (entries.count > 0)
        qsort(entries.items, entries.count, sizeof(CacheFile), newest_first);
    int64_t total = 0;
    for (size_t k = 0; k < entries.count; k++) {
        total += entries.items[k].bytes;
        if (total <= cache->limit)
            continue;
        Path path;
        snprintf(path.text, sizeof path.text, "%s/%s", cache->folder, entries.items[k].name);
        os_remove(path.text);
    }
    list_free(&entries);
}
