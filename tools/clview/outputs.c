/* Checking where results go, and saving them in the format that each path's extension names. */
#include "tool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool share_a_file(const Output *a, const Output *b) {
    return strcmp(a->target, b->target) == 0;
}

static bool are_members(const Output *a, const Output *b) {
    return has_extension(a->path, ".npz") && has_extension(b->path, ".npz") && a->name && b->name &&
           strcmp(a->name, b->name) != 0;
}

Exit check_outputs(size_t count, Output *outputs, bool saving) {
    for (Output *output = outputs; output < outputs + count; output++) {
        if (!saving)
            snprintf(output->target, sizeof output->target, "%s", output->path);
        else if (clv_save_check(output->path, output->target, sizeof output->target) != CLV_OK)
            return fail_from_file();
        for (const Output *other = outputs; other < output; other++)
            if (share_a_file(other, output) && !are_members(other, output))
                return fail(EXIT_USAGE,
                            "two outputs go to '%s'; only different names in a .npz can",
                            output->target);
    }
    return EXIT_OK;
}

bool outputs_take_stdout(size_t count, const Output *outputs) {
    for (size_t k = 0; k < count; k++)
        if (os_is_standard_output(outputs[k].path))
            return true;
    return false;
}

/* The record to save in the archive of outputs[0]: one field for each output that goes there, or a
 * single record's own fields, so that a loaded archive is saved as it was. */
static clv_array *gather_archive(size_t count, const Output *outputs, const char **names,
                                 clv_array **members) {
    size_t found = 0;
    for (size_t k = 0; k < count; k++) {
        if (share_a_file(&outputs[k], outputs)) {
            names[found] = outputs[k].name ? outputs[k].name : "arr_0";
            members[found++] = outputs[k].result;
        }
    }
    if (found == 1 && clv_field_count(outputs->result) > 0)
        return outputs->result;
    return clv_columns_named(names, found, members);
}

static Exit save_archive(size_t count, const Output *outputs, size_t index) {
    const Output *first = &outputs[index];
    for (size_t k = 0; k < index; k++)
        if (share_a_file(&outputs[k], first))
            return EXIT_OK;
    const char **names = calloc(count, sizeof *names);
    clv_array **members = calloc(count, sizeof *members);
    Exit code = names && members ? EXIT_OK : fail(EXIT_DEVICE, "out of memory");
    if (names && members &&
        clv_save(gather_archive(count - index, first, names, members), first->path) != CLV_OK)
        code = fail_from_file();
    free(names);
    free(members);
    return code;
}

Exit save_outputs(size_t count, const Output *outputs, const char *colour_map) {
    for (size_t k = 0; k < count; k++)
        if (has_extension(outputs[k].path, ".png") &&
            clv_picture_check(outputs[k].result, colour_map) != CLV_OK)
            return fail_from_library(outputs[k].path);
    Exit code = EXIT_OK;
    for (size_t k = 0; code == EXIT_OK && k < count; k++) {
        const Output *output = &outputs[k];
        if (has_extension(output->path, ".npz"))
            code = save_archive(count, outputs, k);
        else if (has_extension(output->path, ".png")
                     ? clv_save_picture(output->result, colour_map, NAN, NAN, output->path)
                     : clv_save(output->result, output->path))
            code = fail_from_file();
    }
    return code;
}
