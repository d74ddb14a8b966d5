#include "api/strict.h"

#include "base/hash.h"
#include "base/text.h"
#include "syntax/location.h"

#include <string.h>

clv_status strict_choose(clv_strictness option, clv_strictness *chosen) {
    if ((unsigned)option > CLV_STRICT_WARN)
        return error_set(CLV_ERR_ARGUMENT, "%d is not a clv_strictness", (int)option);
    *chosen = option == CLV_STRICT_DEFAULT ? CLV_STRICT_OFF : option;
    const char *setting = getenv("CLVIEW_STRICT");
    if (option == CLV_STRICT_ON || option == CLV_STRICT_OFF || !setting || !*setting ||
        strcmp(setting, "0") == 0)
        return CLV_OK;
    *chosen = CLV_STRICT_ON;
    return strcmp(setting, "1") == 0
               ? CLV_OK
               : error_set(CLV_ERR_ARGUMENT, "CLVIEW_STRICT must be 0 or 1, not \"%.200s\"",
                           setting);
}

clv_status strict_report(clv_context *context, clv_status status, const char *format, ...) {
    if (context->strictness == CLV_STRICT_OFF)
        return CLV_OK;
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    const char *message = text_string(&text);
    if (!message)
        return error_status();
    if (context->place.text)
        spell_for_formula(text.characters);
    if (context->strictness == CLV_STRICT_ON)
        return error_set(status, "strict mode: %s", message);
    if (context->place.text)
        log_write(&context->log, CLV_LOG_SURPRISE, "line %zu: %s",
                  line_number(context->place.text, context->place.at), message);
    else
        log_write(&context->log, CLV_LOG_SURPRISE, "%s", message);
    return CLV_OK;
}

/* Finds whether any two destinations may overlap, without trying every pair. */
static clv_status find_overlap(Writes writes, bool *found) {
    Numbering *storages = numbering_new();
    Interval **sets = storages ? pool_array(writes.count, sizeof *sets) : NULL;
    Footprint *footprints = sets ? pool_array(writes.count, sizeof *footprints) : NULL;
    if (!footprints)
        return error_status();
    for (size_t k = 0; k < writes.count && !*found; k++) {
        const Node *node = writes.pairs[k].destination;
        size_t set = 0;
        TRY(numbering_add(storages, &node->storage, sizeof node->storage, &set));
        footprints[k] = (Footprint){.map = node->map, .size = node_item_size(node)};
        *found = sets[set] && footprints_next(sets[set], node->map, footprints[k].size, NULL);
        footprints_add(&sets[set], &footprints[k], node->storage);
    }
    return CLV_OK;
}

clv_status strict_check_update(clv_context *context, Writes writes) {
    bool overlap = false;
    if (context->strictness != CLV_STRICT_OFF && writes.count > 1)
        TRY(find_overlap(writes, &overlap));
    if (!overlap)
        return CLV_OK;
    return strict_report(context, CLV_ERR_STRICT,
                         "this updates fields that may overlap one another, so only the last "
                         "update of an element would count; update one field at a time");
}
