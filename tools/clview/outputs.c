/* Saving results, in the format that each path's extension names. */
#include "tool.h"

#include <stdlib.h>
#include <string.h>

/* The record to save in the archive of outputs[first]: one field for each output that goes there,
 * or a single record's own fields, so that a loaded archive is saved as it was. */
static clv_array *gather_archive(size_t count, const NamedPath *outputs, clv_array *const *results,
                                 size_t first, const char **names, clv_array **members) {
    size_t found = 0;
    for (size_t k = first; k < count; k++) {
        if (strcmp(outputs[k].path, outputs[first].path) == 0) {
            names[found] = outputs[k].name ? outputs[k].name : "arr_0";
            members[found++] = results[k];
        }
    }
    if (found == 1 && clv_field_count(results[first]) > 0)
        return results[first];
    return clv_columns_named(names, found, members);
}

static Exit save_archive(size_t count, const NamedPath *outputs, clv_array *const *results,
                         size_t index) {
    const char *path = outputs[index].path;
    for (size_t k = 0; k < index; k++)
        if (strcmp(outputs[k].path, path) == 0)
            return EXIT_OK;
    const char **names = calloc(count, sizeof *names);
    clv_array **members = calloc(count, sizeof *members);
    Exit code = names && members ? EXIT_OK : fail(EXIT_DEVICE, "out of memory");
    if (names && members &&
        clv_save(gather_archive(count, outputs, results, index, names, members), path) != CLV_OK)
        code = fail_from_library(NULL);
    free(names);
    free(members);
    return code;
}

Exit save_outputs(size_t count, const NamedPath *outputs, clv_array *const *results) {
    Exit code = EXIT_OK;
    for (size_t k = 0; code == EXIT_OK && k < count; k++)
        if (has_extension(outputs[k].path, ".png"))
            code = picture_check(results[k], outputs[k].path);
    for (size_t k = 0; code == EXIT_OK && k < count; k++) {
        if (has_extension(outputs[k].path, ".png"))
            code = picture_save(results[k], outputs[k].path);
        else if (has_extension(outputs[k].path, ".npz"))
            code = save_archive(count, outputs, results, k);
        else if (clv_save(results[k], outputs[k].path) != CLV_OK)
            code = fail_from_library(NULL);
    }
    return code;
}
