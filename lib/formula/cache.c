#include "formula/cache.h"

#include "api/context.h"
#include "formula/names.h"

#include <string.h>

typedef struct Entry {
    Object object;
    Program *program; /* retained */
    size_t bytes;
    const char *outputs; /* follows `arguments` */
    char arguments[];
} Entry;

typedef struct Cache {
    Object object;
    size_t count, bytes;
    Entry *entries[CACHED_PROGRAMS]; /* retained; the last used comes first */
} Cache;

static void entry_finish(void *self) {
    object_release(((Entry *)self)->program);
}

static void cache_finish(void *self) {
    Cache *cache = self;
    for (size_t k = 0; k < cache->count; k++)
        object_release(cache->entries[k]);
}

/* Moves the entries before `place` down by one, over it. */
static void put_first(Cache *cache, Entry *entry, size_t place) {
    memmove(cache->entries + 1, cache->entries, place * sizeof(Entry *));
    cache->entries[0] = entry;
}

static clv_status remember(Cache *cache, Program *program, const char *arguments,
                           const char *outputs) {
    size_t argument_bytes = strlen(arguments) + 1;
    size_t output_bytes = strlen(outputs) + 1;
    size_t bytes = strlen(program->text) + argument_bytes + output_bytes;
    if (bytes > CACHED_BYTES)
        return CLV_OK;
    Entry *entry = object_new(sizeof *entry + argument_bytes + output_bytes, entry_finish);
    if (!entry)
        return error_status();
    entry->program = object_retain(program);
    entry->bytes = bytes;
    memcpy(entry->arguments, arguments, argument_bytes);
    entry->outputs = memcpy(entry->arguments + argument_bytes, outputs, output_bytes);
    while (cache->count == CACHED_PROGRAMS || cache->bytes + bytes > CACHED_BYTES) {
        Entry *oldest = cache->entries[--cache->count];
        cache->bytes -= oldest->bytes;
        object_release(oldest);
    }
    cache->bytes += bytes;
    put_first(cache, object_retain(entry), cache->count++);
    return CLV_OK;
}

const Program *cached_program(clv_context *ctx, const char *text, const char *arguments,
                              const char *outputs) {
    if (!ctx->formulas && !(ctx->formulas = object_retain(object_new(sizeof(Cache), cache_finish))))
        return NULL;
    Cache *cache = (Cache *)ctx->formulas;
    for (size_t k = 0; k < cache->count; k++) {
        Entry *entry = cache->entries[k];
        if (strcmp(entry->program->text, text) == 0 && strcmp(entry->arguments, arguments) == 0 &&
            strcmp(entry->outputs, outputs) == 0) {
            put_first(cache, entry, k);
            return entry->program;
        }
    }
    Program *program = program_compile(ctx, text, arguments, outputs);
    return program && remember(cache, program, arguments, outputs) == CLV_OK ? program : NULL;
}
