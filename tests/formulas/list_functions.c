/* Prints docs/function-list.md, from the tables of lib/formula and lib/base/ops.c and from the
 * public headers. ci/stages/docs.sh compares the two.
 *
 * No table says whether a composed function has a gradient, so the library is asked for one. The
 * program fails if the headers have an array operation that formulas lack. */
#include "base/integer.h"
#include "base/text.h"
#include "formula/builtins.h"
#include "formula/calls.h"

#include <clview/clview.h>

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static const char introduction[] =
    "# List of functions\n\n"
    "This page is generated from the library's tables, by `ci/stages/docs.sh --update`.\n\n"
    "The first column gives a function as a [formula](formulas.md) calls it. An argument with `?`\n"
    "can be left out, and those after `*` need their keywords. The second gives the C functions "
    "that\n"
    "do its work, whose own arguments are in the [headers](../include/clview). Where it is empty, "
    "C\n"
    "has no call of its own for it, and can use `clv_formula`.\n\n"
    "The third says whether a gradient passes through a call in a formula, from a float array "
    "among\n"
    "its arguments to its result. \"Zero\" marks a step function. [Gradients](gradients.md) has "
    "the\n"
    "conditions, and the rules at ties and other edges. A bool or integer result is a constant.\n";

static const struct {
    const char *title, *page;
    const Function *rows;
} subjects[] = {
    {"Other functions of each element", "everyday.md#elements", special_functions},
    {"Shapes, conversions and choices", "formulas.md#expressions", value_functions},
    {"New arrays", "operations.md#creation-and-transfer", creation_functions},
    {"Random numbers", "operations.md#random-numbers", random_functions},
    {"Views", "views.md", view_functions},
    {"Joins and records", "operations.md#joining", join_functions},
    {"Reductions, scans and sorting", "operations.md#reductions", reduction_functions},
    {"Statistics", "statistics.md", statistics_functions},
    {"Order and sets", "statistics.md#order-and-sets", order_functions},
    {"Sampled data", "everyday.md#sampled-data", calculus_functions},
    {"Grids and matrices", "everyday.md#grids-and-matrices", grid_functions},
    {"Products", "operations.md#products", product_functions},
    {"Segments and sparse matrices", "segments.md", segment_functions},
    {"Linear algebra", "linalg.md", linalg_functions},
    {"Fourier transforms", "fft.md", fourier_functions},
    {"Derivatives", "gradients.md", gradient_functions},
    {"Types", "everyday.md#types", type_functions},
};

/* C functions, each with a name in formulas that is not its own without clv_ and _axes. */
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
    {"grad_many", "grad"},
    {"split_at", "split"},
    {"rank", "ndim"},
    {"dtype_of", "dtype"},
    {"item_int", "item"},
    {"dim", "len"},
    {"around", "round"},
    {"eye", "identity"},
    {"random_uniform", "random"},
    {"random_normal", "standard_normal"},
    {"permute", "permute_dims"},
    {"flip", "flipud"},
    {"flip", "fliplr"},
    {"concatenate", "concat"},
    {"min_axes", "amin"},
    {"max_axes", "amax"},
    {"unique", "unique_values"},
    {"unique", "unique_counts"},
    {"unique", "unique_inverse"},
    {"unique", "unique_all"},
    {"fftn", "fft2"},
    {"ifftn", "ifft2"},
    {"rfftn", "rfft2"},
    {"irfftn", "irfft2"},
    {"split", "hsplit"},
    {"split", "vsplit"},
};

/* The C functions that give an array, and need no name in formulas. */
static const char without_a_name[] =
    /* Syntax. */
    " num uint bool slice at mask index field field_at call loop_begin "
    /* Methods of minimum and maximum. */
    " cummin cummax "
    /* Handles, files and descriptions written in C. */
    " keep alias scope_return formula load label label_as "
    " structs_zeros structs_from_host structs_as ";

static const char interop_headers[] = " opencl.h dlpack.h host.h ";

/* Calls to differentiate by the 4 x 4 matrix x, where sample_call would guess wrongly. */
static const char *const samples[] = {
    "select([x > 1], [x])",
    "clip(x, 0, 1)",
    "where(x > 1, x, 0)",
    "item(x[0, 0])",
    "int(x[0, 0])",
    "float(x[0, 0])",
    "full((4, 4), x)",
    "arange(4)",
    "permutation(x, seed=1)",
    "squeeze(x[:1])",
    "expand_dims(x, 0)",
    "moveaxis(x, 0, 1)",
    "roll(x, 1)",
    "take_along_axis(x, [[0]])",
    "pad(x, 1)",
    "repeat(x, 2)",
    "columns(a=x).a",
    "components(a=x).a",
    "structs(columns(a=x)).a",
    "label_like(x[0], components(a=x[0])).a",
    "unlabel(components(a=x))",
    "cumulative_sum(x[0])",
    "cumulative_prod(x[0])",
    "searchsorted(x[0], x)",
    "bincount([0, 1, 1, 2], x[0])",
    "quantile(x, 0.5)",
    "percentile(x, 50)",
    "nanquantile(x, 0.5)",
    "nanpercentile(x, 50)",
    "histogram(x, weights=x)[0]",
    "digitize(x, [0, 1])",
    "partition(x, 1)",
    "argpartition(x, 1)",
    "top_k(x, 2)[0]",
    "unique_counts(x).values",
    "unique_inverse(x).values",
    "unique_all(x).values",
    "interp(x, [0, 9], x[0, :2])",
    "polyval(x[0], x)",
    "meshgrid(x[0], x[1])",
    "einsum('ij,jk', x, x)",
    "cross(x[:, :3], x[:, 1:])",
    "convolve(x[0], x[1])",
    "correlate(x[0], x[1])",
    "csr_matmul(x[0], [0, 1, 2, 3], [0, 4], x)",
    "csr_transposed_matmul(x[0], [0, 1, 2, 3], [0, 4], 4, x[:1])",
    "sparse_matmul(columns(data=x[0], indices=[0, 1, 2, 3], indptr=[0, 4], shape=[1, 4]), x)",
    "lstsq(x, x)[0]",
    "grad(sum(x ** 3), x)",
    "value_and_grad(sum(x ** 3), x)[1]",
    "vjp(x ** 3, x, x)",
    "jvp(x ** 3, x, x)",
    "hvp(sum(x ** 3), x, 1)",
    "jacobian(sum(x ** 3), x)",
    "view(x, float16)",
    "split(x, 2)",
    "array_split(x, 2)",
    "hsplit(x, 2)",
    "vsplit(x, 2)",
    "unstack(x)",
    "broadcast_arrays(x, x)",
};

/* These give no array, so there is nothing to differentiate. */
static const char without_a_result[] = " dtype accumulate result_type isdtype can_cast finfo iinfo "
                                       " broadcast_shapes ";

typedef struct Declaration {
    const char *header, *name; /* the name has no clv_ */
    bool gives_array, listed;
} Declaration;

static Declaration declarations[1024];
static size_t declaration_count;
static clv_array *x;

static void require(bool condition, const char *subject, const char *problem) {
    if (condition)
        return;
    fprintf(stderr, "list_functions: %s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

static bool lists(const char *list, const char *word) {
    Text spaced = {0};
    text_format(&spaced, " %s ", word);
    return strstr(list, text_string(&spaced));
}

static void read_declarations(const char *path) {
    char *next = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    require(file && getdelim(&next, &capacity, '\0', file) > 0, path, "can't be read");
    fclose(file);
    while ((next = strstr(next, "\nCLV_API "))) {
        const char *start = strsep(&next, "("), *name = start + strlen(start);
        while (!strchr(" *\n", name[-1]))
            name--;
        require(declaration_count < COUNT_OF(declarations), path, "too many functions");
        declarations[declaration_count++] =
            (Declaration){.header = strrchr(path, '/') + 1,
                          .name = name + strlen("clv_"),
                          .gives_array = strstr(start, "clv_array *") != NULL};
    }
}

static bool stands_for(const char *c_name, const char *name) {
    for (size_t k = 0; k < COUNT_OF(renamed); k++)
        if (strcmp(c_name, renamed[k][0]) == 0 && strcmp(name, renamed[k][1]) == 0)
            return true;
    size_t length = strlen(name);
    return strncmp(c_name, name, length) == 0 &&
           (!c_name[length] || strcmp(c_name + length, "_axes") == 0);
}

/* Ends a row whose first cell has been printed. */
static void finish_row(const char *name, const char *alias, const char *gradient) {
    const char *separator = "";
    printf(" | ");
    for (Declaration *c = declarations; c < declarations + declaration_count; c++) {
        /* clv_int and clv_complex make host scalars, where a formula's int and complex convert. */
        if (lists(" int complex ", c->name) && strcmp(c->name, name) == 0)
            continue;
        if (stands_for(c->name, name) || (alias && stands_for(c->name, alias))) {
            printf("%s`clv_%s`", separator, c->name);
            separator = ", ";
            c->listed = true;
        }
    }
    printf(" | %s |\n", gradient);
}

static const char *listed_sample(const char *name) {
    size_t length = strlen(name);
    for (size_t k = 0; k < COUNT_OF(samples); k++)
        if (strncmp(samples[k], name, length) == 0 && samples[k][length] == '(')
            return samples[k];
    return NULL;
}

/* A call with a likely value for each required argument. */
static const char *sample_call(const Function *row) {
    static const char *const values[AS_NAMED + 1] = {
        [AS_INDICES] = "[0, 1]",  [AS_INTEGER] = "1", [AS_AXIS] = "0",
        [AS_INTEGERS] = "(4, 4)", [AS_SPREAD] = "16", [AS_REAL] = "1",
        [AS_DTYPE] = "float32"};
    if (listed_sample(row->name))
        return listed_sample(row->name);
    Text call = {0};
    text_format(&call, "%s(", row->name);
    for (const Parameter *p = row->parameters; p < row->parameters + MAX_PARAMETERS; p++) {
        if (p->required && p->keyword_only)
            text_format(&call, "%s=1,", p->name);
        else if (p->required)
            text_format(&call, "%s,", values[p->conversion] ? values[p->conversion] : "x");
    }
    text_append(&call, ")");
    return text_string(&call);
}

static const char *gradient_of_call(const char *call) {
    clv_context *ctx = clv_context_of(x);
    clv_array *result = clv_formula(ctx, call, CLV_ARGS(x));
    require(result, "add a call that works to `samples`", clv_last_error());
    if (!clv_isdtype(clv_dtype_of(result), CLV_KIND_REAL | CLV_KIND_COMPLEX))
        return "no";
    Text text = {0};
    text_format(&text, "grad(sum(abs(%s)), x)", call);
    if (clv_formula(ctx, text_string(&text), CLV_ARGS(x)))
        return "yes";
    require(clv_last_status() == CLV_ERR_GRADIENT, call, clv_last_error());
    return "no";
}

static const char *gradient_of_op(const OpInfo *op) {
    const char *verdict = "no";
    for (int k = 0; k < op->arity; k++) {
        const char *rule = op->derivatives[k].value;
        if (rule && strcmp(rule, "0") != 0)
            return "yes";
        if (rule)
            verdict = "zero";
    }
    return verdict;
}

static const char *gradient_of_row(const Function *row) {
    Op op = op_find(row->name, strlen(row->name));
    if (op != OP_COUNT && strcmp(gradient_of_op(&ops[op]), "zero") == 0)
        return "zero";
    return lists(without_a_result, row->name) ? "" : gradient_of_call(sample_call(row));
}

static void start_table(const char *title, const char *page) {
    printf("\n## [%s](%s)\n\n| Formula | C | Gradient |\n|---|---|---|\n", title, page);
}

static void print_elementwise(void) {
    start_table("Elementwise functions", "operations.md#elementwise-functions");
    for (const OpInfo *op = ops; op < ops + OP_COUNT; op++) {
        if (!op->name || op->name[0] == '_' || builtin_find(op->name))
            continue;
        printf("| `%s(%s)`", op->name, op->arity == 1 ? "a" : "a, b");
        if (op->alias)
            printf(" or `%s`", op->alias);
        finish_row(op->name, op->alias, gradient_of_op(op));
    }
}

static void print_function(const Function *row) {
    printf("| `%s(", row->name);
    for (int k = 0; k < MAX_PARAMETERS && row->parameters[k].name; k++) {
        const Parameter *p = &row->parameters[k];
        bool starts_keywords =
            p->keyword_only && (k == 0 || !(p[-1].keyword_only || p[-1].conversion == AS_REST));
        printf("%s%s", k ? ", " : "", starts_keywords ? "*, " : "");
        if (p->conversion == AS_REST || p->conversion == AS_NAMED)
            printf("%s%s", p->conversion == AS_REST ? "*" : "**", p->name);
        else
            printf("%s%s", p->name, p->required ? "" : "?");
    }
    printf(")`");
    finish_row(row->name, NULL, gradient_of_row(row));
}

static void print_subjects(void) {
    size_t count = 0;
    for (size_t k = 0; k < COUNT_OF(subjects); k++) {
        start_table(subjects[k].title, subjects[k].page);
        for (const Function *row = subjects[k].rows; row->name; row++, count++) {
            require(builtin_find(row->name) == row, row->name, "has two rows");
            print_function(row);
        }
    }
    require(!builtin_at(count), "subjects", "lacks a list of lib/formula/functions.h");
}

static void print_specials(void) {
    start_table("Splits, iterators and methods", "formulas.md#functions");
    for (size_t k = 0; special_at(k); k++) {
        const char *name = special_at(k)->name, *call = listed_sample(name);
        if (builtin_find(name))
            continue;
        printf("| `%s%s`", name[0] == '.' ? "FUNCTION" : "", name);
        finish_row(name, NULL, call ? gradient_of_call(call) : "");
    }
}

static void print_c_alone(void) {
    printf("\n## Only in C\n\n"
           "A formula has syntax for some of these, such as `a[1:]` for `clv_slice`.\n\n"
           "| Header | Functions |\n|---|---|");
    const char *header = NULL;
    for (const Declaration *c = declarations; c < declarations + declaration_count; c++) {
        if (c->listed)
            continue;
        require(!c->gives_array || lists(without_a_name, c->name) ||
                    lists(interop_headers, c->header) || builtin_find(c->name),
                c->name, "has no row in lib/formula");
        if (c->header == header)
            printf(", ");
        else
            printf("%s\n| [%s](../include/clview/%s) | ", header ? " |" : "", c->header, c->header);
        header = c->header;
        printf("`clv_%s`", c->name);
    }
    printf(" |\n");
}

int main(void) {
    glob_t headers;
    require(!glob(CLVIEW_SOURCE_DIR "/include/clview/*.h", 0, NULL, &headers), "headers", "none");
    for (size_t k = 0; k < headers.gl_pathc; k++)
        read_declarations(headers.gl_pathv[k]);

    const float matrix[] = {4, 1, 0, 0, 1, 4, 1, 0, 0, 1, 4, 1, 0, 0, 1, 4};
    clv_context *ctx = clv_open(NULL);
    x = clv_from_host(ctx, CLV_F32, CLV_DIMS(4, 4), matrix);
    require(x, "device", clv_last_error());

    fputs(introduction, stdout);
    print_elementwise();
    print_subjects();
    print_specials();
    print_c_alone();
    clv_close(ctx);
    globfree(&headers);
    return EXIT_SUCCESS;
}
