#include "device/choice.h"

#include "base/integer.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Search {
    const Properties *devices;
    size_t count;
    bool (*matches)(const Properties *device, const char *choice);
    const char *choice;
} Search;

typedef struct PlainName {
    char text[512];
} PlainName;

/* Lower case, without the spaces and trademark signs that nobody types alike. */
static PlainName plain(const char *first, const char *second) {
    PlainName joined, spelling = {""};
    snprintf(joined.text, sizeof joined.text, "%s%s", first, second);
    char *next = spelling.text;
    for (const char *at = joined.text; *at; at++) {
        if (strncasecmp(at, "(R)", 3) == 0 || strncasecmp(at, "(TM)", 4) == 0)
            at = strchr(at, ')');
        else if (*at != ' ')
            *next++ = (char)tolower((unsigned char)*at);
    }
    return spelling;
}

static bool holds(PlainName whole, const char *part) {
    return strstr(whole.text, plain(part, "").text);
}

static bool is_any(const Properties *device, const char *choice) {
    (void)device, (void)choice;
    return true;
}

static bool has_type(const Properties *device, const char *choice) {
    return device->type & (strcasecmp(choice, "gpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
}

static bool has_whole_name(const Properties *device, const char *choice) {
    return strcasecmp(device->info.name, choice) == 0 || strcasecmp(device->board, choice) == 0;
}

/* The vendor goes in front, since names such as "Tesla T4" and "gfx1030" leave it out. */
static bool has_name_part(const Properties *device, const char *choice) {
    return contains_in_any_case(device->info.name, choice) ||
           holds(plain(device->vendor, device->info.name), choice) ||
           holds(plain(device->vendor, device->board), choice);
}

static bool has_platform_part(const Properties *device, const char *choice) {
    return contains_in_any_case(device->info.platform, choice) ||
           holds(plain(device->info.platform, ""), choice);
}

/* Cards, integrated GPUs, CPUs, accelerators, and last the software that imitates a GPU. */
static int class_of(const Properties *device) {
    if (device->rasterizer)
        return 0;
    if (device->type & CL_DEVICE_TYPE_GPU)
        return device->dedicated_memory ? 4 : 3;
    return device->type & CL_DEVICE_TYPE_CPU ? 2 : 1;
}

/* Only one driver's figures for one vendor's devices count the same thing as a compute unit. */
static bool is_outdone(const Search *search, const Properties *device) {
    for (const Properties *other = search->devices; other < search->devices + search->count;
         other++)
        if (other->platform == device->platform && strcmp(other->vendor, device->vendor) == 0 &&
            class_of(other) == class_of(device) && search->matches(other, search->choice) &&
            other->info.compute_units * other->megahertz >
                device->info.compute_units * device->megahertz)
            return true;
    return false;
}

/* Rounded, since two drivers of one card keep back different amounts. */
static int64_t own_gibibytes(const Properties *device) {
    bool card = (device->type & CL_DEVICE_TYPE_GPU) && device->dedicated_memory;
    return card ? (device->info.memory_bytes + (1 << 29)) >> 30 : 0;
}

static bool has_vendors_driver(const Properties *device) {
    return device->vendor[0] && contains_in_any_case(device->info.platform, device->vendor);
}

static bool is_better(const Properties *a, const Properties *b) {
    if (class_of(a) != class_of(b))
        return class_of(a) > class_of(b);
    if (own_gibibytes(a) != own_gibibytes(b))
        return own_gibibytes(a) > own_gibibytes(b);
    return (a->type & CL_DEVICE_TYPE_GPU) && has_vendors_driver(a) && !has_vendors_driver(b);
}

static const Properties *best_match(const Search *search) {
    const Properties *best = NULL;
    for (const Properties *device = search->devices; device < search->devices + search->count;
         device++)
        if (search->matches(device, search->choice) && !is_outdone(search, device) &&
            (!best || is_better(device, best)))
            best = device;
    return best;
}

const Properties *choice_find(const Properties *devices, size_t count, const char *choice) {
    if (!choice || !*choice)
        return best_match(&(Search){devices, count, is_any, choice});
    if (strcasecmp(choice, "gpu") == 0 || strcasecmp(choice, "cpu") == 0)
        return best_match(&(Search){devices, count, has_type, choice});
    /* Longer numbers are model numbers, such as 4090. */
    size_t digits = strspn(choice, "0123456789");
    if (choice[digits] == '\0' && digits <= 2) {
        size_t index = strtoul(choice, NULL, 10);
        return index < count ? &devices[index] : NULL;
    }
    const Search searches[] = {{devices, count, has_whole_name, choice},
                               {devices, count, has_name_part, choice},
                               {devices, count, has_platform_part, choice}};
    const Properties *found = NULL;
    for (size_t k = 0; !found && k < COUNT_OF(searches); k++)
        found = best_match(&searches[k]);
    return found;
}
