#include "device/tuning.h"

#include "base/integer.h"
#include "device/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct TuningText {
    char text[64];
} TuningText;

/* Every word that a tuning may have. Kernels are tested with no others. */
static const struct {
    const char *word;
    Tuning value;
} words[] = {
    {"group=64", {.group_size = 64}},
    {"group=128", {.group_size = 128}},
    {"tile=25", {.tile_percent = 25}},
    {"tile=50", {.tile_percent = 50}},
    {"tile=200", {.tile_percent = 200}},
    {"tile=400", {.tile_percent = 400}},
    {"products=generated", {.generates_products = true}},
    {"flush=each", {.flushes_each = true}},
    {"off", {0}},
};

static bool add_word(Tuning *tuning, const char *word, size_t length) {
    for (size_t k = 0; k < COUNT_OF(words); k++) {
        const Tuning *value = &words[k].value;
        if (strlen(words[k].word) != length || memcmp(words[k].word, word, length) != 0)
            continue;
        tuning->group_size = value->group_size ? value->group_size : tuning->group_size;
        tuning->tile_percent = value->tile_percent ? value->tile_percent : tuning->tile_percent;
        tuning->generates_products |= value->generates_products;
        tuning->flushes_each |= value->flushes_each;
        return true;
    }
    return false;
}

/* Changes nothing unless the whole text is right. */
static bool parse(const char *text, Tuning *tuning) {
    Tuning parsed = {0};
    while (*(text += strspn(text, " "))) {
        size_t length = strcspn(text, " ");
        if (!add_word(&parsed, text, length))
            return false;
        text += length;
    }
    *tuning = parsed;
    return true;
}

static TuningText spell(const Tuning *tuning) {
    TuningText spelling = {"off"};
    size_t length = 0;
    for (size_t k = 0; k < COUNT_OF(words); k++) {
        const Tuning *value = &words[k].value;
        if ((value->group_size && value->group_size == tuning->group_size) ||
            (value->tile_percent && value->tile_percent == tuning->tile_percent) ||
            (value->generates_products && tuning->generates_products) ||
            (value->flushes_each && tuning->flushes_each))
            length += (size_t)snprintf(spelling.text + length, sizeof spelling.text - length,
                                       "%s%s", length ? " " : "", words[k].word);
    }
    return spelling;
}

/* Cards with one chip may differ in their size, and each schedule has tiles of its own. */
static Digest digest_of(const Properties *properties) {
    char subject[sizeof properties->board + 64];
    snprintf(subject, sizeof subject, "%s\n%" PRId64 "\n%s", properties->board,
             properties->info.compute_units, properties->info.schedule);
    return binaries_digest(properties, "tuning", subject);
}

static void load(Device *device) {
    size_t bytes = 0;
    char *text = (char *)binaries_load(&device->binaries, digest_of(&device->properties), &bytes);
    if (text && (text[bytes - 1] != '\0' || !parse(text, &device->tuning)))
        log_write(&device->log, CLV_LOG_WARNING,
                  "the tuning in %s is not one that this version knows, so it is ignored",
                  device->binaries.folder);
    free(text);
}

static bool is_set(const char *setting) {
    return setting && *setting;
}

clv_status tuning_apply(Device *device, const clv_options *options) {
    const char *given = is_set(options->tuning) ? options->tuning : getenv("CLVIEW_TUNING");
    if (is_set(given) && !parse(given, &device->tuning))
        return error_set(CLV_ERR_ARGUMENT,
                         "%s must be off, or any of group=64|128, tile=25|50|200|400, "
                         "products=generated and flush=each with spaces between, not \"%.200s\"",
                         given == options->tuning ? "the option tuning" : "CLVIEW_TUNING", given);
    if (!is_set(given) && device->binaries.limit > 0)
        load(device);

    const Tuning *tuning = &device->tuning;
    Capabilities *capabilities = &device->properties.capabilities;
    if (tuning->group_size)
        capabilities->group_size = (int)int_min(capabilities->group_size, tuning->group_size);
    capabilities->tile_percent = tuning->tile_percent;
    if (tuning->generates_products && !is_set(options->products) &&
        !is_set(getenv("CLVIEW_PRODUCTS")))
        capabilities->products = PRODUCTS_GENERATED;
    TuningText spelling = spell(tuning);
    if (strcmp(spelling.text, "off") != 0)
        log_write(&device->log, CLV_LOG_INFO, "tuned with %s%s", spelling.text,
                  is_set(given) ? "" : ", from the disk cache");
    return CLV_OK;
}

clv_status tuning_save(const Device *device) {
    if (device->binaries.limit == 0)
        return error_set(CLV_ERR_FILE, "the tuning can't be kept, since the disk cache is off");
    TuningText spelling = spell(&device->tuning);
    if (binaries_save_bytes(&device->binaries, digest_of(&device->properties), spelling.text,
                            strlen(spelling.text) + 1))
        return CLV_OK;
    return error_set(CLV_ERR_FILE, "the tuning can't be written in %s", device->binaries.folder);
}
