#include "codegen/blocks.h"

#include "base/integer.h"
#include "cl_kernels.h"

#include <string.h>

static const char HOLE[] = "// @";

Text *choices_text(Choices *choices, const char *hole) {
    for (int k = 0; k < choices->count; k++)
        if (strcmp(choices->items[k].hole, hole) == 0)
            return &choices->items[k].text;
    choices->items[choices->count] = (Choice){.hole = hole};
    return &choices->items[choices->count++].text;
}

void choices_block(Choices *choices, const char *hole, const char *block) {
    text_format(choices_text(choices, hole), "%s%s\n", HOLE, block);
}

static const char *find_block(const char *name) {
    const char *const files[] = {cl_loops, cl_lanes, cl_product, cl_segment_loops};
    char opening[64];
    int length = snprintf(opening, sizeof opening, "\n%sblock %s\n", HOLE, name);
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        const char *found = strstr(files[k], opening);
        if (found)
            return found + length;
    }
    return "";
}

/* NULL if there was no memory for it. */
static const char *filling(const char *hole, const Choices *choices) {
    for (int k = 0; choices && k < choices->count; k++)
        if (strcmp(choices->items[k].hole, hole) == 0)
            return text_string(&choices->items[k].text);
    return find_block(hole);
}

void blocks_write(Text *source, const char *block, int indent, const Choices *choices) {
    const char *line = filling(block, choices);
    source->failed = source->failed || !line;
    for (int length; line && *line && *line != '\n'; line += length + 1) {
        length = (int)strcspn(line, "\n");
        int spaces = (int)strspn(line, " ");
        if (strncmp(line + spaces, HOLE, strlen(HOLE)) != 0) {
            text_format(source, "%*s%.*s\n", indent, "", length, line);
            continue;
        }
        char hole[48];
        int start = spaces + (int)strlen(HOLE);
        snprintf(hole, sizeof hole, "%.*s", length - start, line + start);
        blocks_write(source, hole, indent + spaces, choices);
    }
}
