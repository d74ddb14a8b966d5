#include "formula/cache.h"

#include "api/context.h"
#include "base/cache.h"
#include "base/text.h"
#include "formula/names.h"

#include <string.h>

const Script *cached_script(clv_context *ctx, const char *text, const char *arguments,
                            const char *outputs) {
    if (!ctx->formulas && !(ctx->formulas = object_retain(cache_new(CACHED_SCRIPTS, CACHED_BYTES))))
        return NULL;
    char room[512];
    Text key = {.characters = room, .capacity = sizeof room};
    text_append_bytes(&key, text, strlen(text) + 1);
    text_append_bytes(&key, arguments, strlen(arguments) + 1);
    text_append(&key, outputs);
    if (key.failed)
        return NULL;
    Cache *cache = (Cache *)ctx->formulas;
    Script *script = cache_find(cache, key.characters, key.length);
    if (script)
        return script;
    script = script_compile(ctx, text, arguments, outputs);
    return script && !cache_add(cache, key.characters, key.length, script, key.length) ? script
                                                                                       : NULL;
}
