#include "device/settings.h"

#include <stdlib.h>
#include <strings.h>

/* For a variable with two values. If it is not set, `is_first` stays as it is. */
static clv_status read_setting(const char *name, const char *first, const char *second,
                               bool *is_first) {
    const char *value = getenv(name);
    if (!value || !*value)
        return CLV_OK;
    *is_first = strcasecmp(value, first) == 0;
    if (!*is_first && strcasecmp(value, second) != 0)
        return error_set(CLV_ERR_ARGUMENT, "%s must be %s or %s, not \"%s\"", name, first, second,
                         value);
    return CLV_OK;
}

static clv_status choose_schedule(const char *schedule, bool *cpu) {
    if (!schedule || !*schedule)
        return read_setting("CLVIEW_SCHEDULE", "cpu", "gpu", cpu);
    if (strcasecmp(schedule, "cpu") == 0 || strcasecmp(schedule, "gpu") == 0)
        *cpu = strcasecmp(schedule, "cpu") == 0;
    else if (strcasecmp(schedule, "auto") != 0)
        return error_set(CLV_ERR_ARGUMENT, "the schedule must be cpu, gpu or auto, not \"%.200s\"",
                         schedule);
    return CLV_OK;
}

static clv_status choose_products(const char *option, ProductPath *path) {
    static const char *const names[] = {[PRODUCTS_AUTO] = "auto",
                                        [PRODUCTS_GENERATED] = "generated",
                                        [PRODUCTS_CLBLAST] = "clblast"};
    const char *name = option && *option ? option : getenv("CLVIEW_PRODUCTS");
    for (*path = PRODUCTS_AUTO; *path <= PRODUCTS_CLBLAST; ++*path)
        if (!name || !*name || strcasecmp(name, names[*path]) == 0)
            return CLV_OK;
    return error_set(CLV_ERR_ARGUMENT, "%s must be generated, clblast or auto, not \"%.200s\"",
                     name == option ? "the option products" : "CLVIEW_PRODUCTS", name);
}

clv_status settings_apply(Properties *properties, const clv_options *options) {
    Capabilities *capabilities = &properties->capabilities;
    bool cpu = capabilities->schedule == SCHEDULE_CPU;
    TRY(choose_schedule(options->schedule, &cpu));
    TRY(choose_products(options->products, &capabilities->products));
    capabilities->schedule = cpu ? SCHEDULE_CPU : SCHEDULE_GPU;
    properties->info.schedule = cpu ? "cpu" : "gpu";
    capabilities->deterministic = options->deterministic != 0;
    if (!options->deterministic)
        TRY(read_setting("CLVIEW_DETERMINISTIC", "1", "0", &capabilities->deterministic));
    return read_setting("CLVIEW_INDEX_BITS", "64", "32", &capabilities->wide_indices);
}
