#include "io/colours.h"

#include "api/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *colours;
    bool centred;
} named_maps[] = {
    {"grey", "#000000,#ffffff", false},
    {"gray", "#000000,#ffffff", false},
    {"heat", "#000000,#c81e00,#ffc800,#ffffff", false},
    {"diverging", "#143c8c,#78aadc,#ffffff,#eb9678,#a01420", true},
    /* Nine samples of the map by Stefan van der Walt, Nathaniel Smith and Eric Firing (CC0). */
    {"viridis", "#440154,#472d7b,#3b528b,#2c728e,#21918c,#28ae80,#5ec962,#addc30,#fde725", false},
};

static clv_status parse_list(const char *list, ColourMap *map) {
    size_t count;
    const char **items = split_name_list(list, &count);
    if (!items)
        return error_status();
    if (count < 2 || count > MAX_COLOURS)
        return error_set(CLV_ERR_ARGUMENT, "a colour map needs 2 to %d colours, but has %zu",
                         MAX_COLOURS, count);
    map->count = (int)count;
    map->grey = true;
    for (size_t k = 0; k < count; k++) {
        const char *item = items[k];
        if (item[0] != '#' || strspn(item + 1, "0123456789abcdefABCDEF") != 6 || item[7])
            return error_set(CLV_ERR_ARGUMENT, "the colour '%s' is not of the form #rrggbb", item);
        unsigned long bits = strtoul(item + 1, NULL, 16);
        uint8_t *colour = map->colours[k];
        for (int channel = 0; channel < 3; channel++)
            colour[channel] = (uint8_t)(bits >> (16 - 8 * channel));
        map->grey = map->grey && colour[0] == colour[1] && colour[1] == colour[2];
    }
    return CLV_OK;
}

clv_status colour_map_parse(const char *text, ColourMap *map) {
    *map = (ColourMap){0};
    text = text ? text : "grey";
    if (text[0] == '#')
        return parse_list(text, map);
    for (size_t k = 0; k < sizeof named_maps / sizeof *named_maps; k++) {
        if (strcmp(text, named_maps[k].name) == 0) {
            map->centred = named_maps[k].centred;
            return parse_list(named_maps[k].colours, map);
        }
    }
    return error_set(CLV_ERR_NAME,
                     "there is no colour map '%s'; give grey, heat, diverging, viridis, or a list "
                     "such as #000080,#ffffff",
                     text);
}

uint8_t colour_map_at(const ColourMap *map, double level, int channel) {
    double place = level * (map->count - 1);
    int below = (int)fmin(place, map->count - 2);
    double from = map->colours[below][channel], to = map->colours[below + 1][channel];
    return (uint8_t)lround(from + (place - below) * (to - from));
}
