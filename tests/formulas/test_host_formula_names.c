/* Every array operation of the public headers has a name in formulas, and the manual lists each. */
#include "base/integer.h"
#include "base/text.h"
#include "formula/builtins.h"
#include "support/support.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* Operations whose name in formulas is not their C name without clv_ and _axes. */
static const char *const renamed[][2] = {
    {"sub", "subtract"},
    {"mul", "multiply"},
    {"div", "divide"},
    {"arange_int", "arange"},
    {"bincount_weighted", "bincount"},
    {"cov_weighted", "cov"},
    {"histogram_weighted", "histogram"},
    {"histogram_edges", "histogram_bin_edges"},
    {"histogram_edges_within", "histogram_bin_edges"},
    {"unique_along", "unique"},
    {"interp_with", "interp"},
    {"interp_periodic", "interp"},
    {"nan_to_num_with", "nan_to_num"},
    {"trapezoid_at", "trapezoid"},
    {"pad_with", "pad"},
    {"repeat_each", "repeat"},
    {"take_mode", "take"},
    {"permute", "transpose"},
    {"reinterpret", "view"},
    {"sliding_window", "sliding_window_view"},
    {"columns_named", "columns"},
    {"to_columns", "columns"},
    {"to_structs", "structs"},
    {"components_named", "components"},
    {"to_components", "components"},
    {"random_uniform", "uniform"},
    {"random_normal", "normal"},
    {"random_integers", "integers"},
    {"random_permutation", "permutation"},
    {"add_reduceat", "add.reduceat"},
    {"multiply_reduceat", "multiply.reduceat"},
    {"minimum_reduceat", "minimum.reduceat"},
    {"maximum_reduceat", "maximum.reduceat"},
    {"random_bits_stream", "random_bits"},
    {"random_uniform_stream", "uniform"},
    {"random_normal_stream", "normal"},
    {"random_integers_stream", "integers"},
    {"random_permutation_stream", "permutation"},
    {"jvp_many", "jvp"},
    {"from_host", "array"},
};

static const char *const without_a_name =
    /* Syntax. */
    " num uint bool slice at mask index field field_at call loop_begin "
    /* Methods of minimum and maximum. */
    " cummin cummax "
    /* Handles, files and descriptions written in C. */
    " keep alias scope_return formula load label label_as "
    " structs_zeros structs_from_host structs_as ";

static const char *const interop_headers = " opencl.h dlpack.h host.h ";

static bool lists(const char *list, const char *word) {
    Text spaced = {0};
    text_format(&spaced, " %s ", word);
    return strstr(list, text_string(&spaced));
}

static char *read_file(const char *path) {
    char *contents = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    ck_assert_msg(file && getdelim(&contents, &capacity, '\0', file) > 0, "can't read %s", path);
    fclose(file);
    return contents;
}

static bool has_formula_name(char *name) {
    size_t length = strlen(name);
    if (length > 5 && strcmp(name + length - 5, "_axes") == 0)
        name[length - 5] = '\0';
    const char *spelling = name;
    for (size_t k = 0; k < COUNT_OF(renamed); k++)
        if (strcmp(name, renamed[k][0]) == 0)
            spelling = renamed[k][1];
    return builtin_find(spelling) || op_find(spelling, strlen(spelling)) != OP_COUNT ||
           lists(without_a_name, name);
}

START_TEST(each_operation_has_a_name) {
    const char *declaration = "CLV_API clv_array *clv_";
    glob_t headers;
    ck_assert_int_eq(glob(CLVIEW_SOURCE_DIR "/include/clview/*.h", 0, NULL, &headers), 0);
    int count = 0;
    for (size_t k = 0; k < headers.gl_pathc; k++) {
        if (lists(interop_headers, strrchr(headers.gl_pathv[k], '/') + 1))
            continue;
        char *header = read_file(headers.gl_pathv[k]);
        for (char *next = header; (next = strstr(next, declaration)); count++) {
            next += strlen(declaration);
            char *name = strsep(&next, "(");
            ck_assert_msg(has_formula_name(name), "clv_%s has no row in lib/formula", name);
        }
        free(header);
    }
    globfree(&headers);
    ck_assert_int_gt(count, 150);
}
END_TEST

static void expect_listed(const char *manual, const char *name) {
    Text quoted = {0};
    text_format(&quoted, "`%s`", name);
    ck_assert_msg(strstr(manual, text_string(&quoted)), "docs/formulas.md lacks %s", name);
}

START_TEST(each_name_is_in_the_manual) {
    char *manual = read_file(CLVIEW_SOURCE_DIR "/docs/formulas.md");
    for (size_t k = 0; builtin_at(k); k++) {
        ck_assert_ptr_eq(builtin_find(builtin_at(k)->name), builtin_at(k));
        expect_listed(manual, builtin_at(k)->name);
    }
    free(manual);
}
END_TEST

HOST_TESTS(each_operation_has_a_name, each_name_is_in_the_manual)
