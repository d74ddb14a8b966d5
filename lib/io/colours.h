/* Colour maps: from a level between 0 and 1 to red, green and blue. */
#ifndef CLVIEW_IO_COLOURS_H
#define CLVIEW_IO_COLOURS_H

#include <clview/types.h>

enum { MAX_COLOURS = 256 };

/* Colours at even steps, between which levels are blended. */
typedef struct ColourMap {
    uint8_t colours[MAX_COLOURS][3];
    int count;
    bool grey;    /* one byte holds each colour */
    bool centred; /* its middle stands for zero, unless the user gives a range */
} ColourMap;

/* `text` is a map's name, a list such as "#000080,#ffffff", or NULL for grey. */
clv_status colour_map_parse(const char *text, ColourMap *map);

/* Channel 0, 1 or 2 of the colour at a level between 0 and 1. */
uint8_t colour_map_at(const ColourMap *map, double level, int channel);

#endif
