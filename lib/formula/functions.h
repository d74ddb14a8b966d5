/* The functions of formulas, other than the elementwise ones of base/ops.h.
 *
 * One row defines a function: its name, its parameters in NumPy's order, and a few lines that call
 * the public API. Arguments are matched and converted before those lines run. */
#ifndef CLVIEW_FORMULA_FUNCTIONS_H
#define CLVIEW_FORMULA_FUNCTIONS_H

#include "base/ops.h"
#include "formula/literal.h"

enum { MAX_PARAMETERS = 8, MAX_INTEGERS = 2 * CLV_MAX_RANK };

/* How an argument is converted. Each comment names the members of Argument that are then set. */
typedef enum Conversion {
    AS_DATUM,    /* only `datum` */
    AS_ANYTHING, /* the same, but None does not count as leaving it out */
    AS_ARRAY,    /* array */
    AS_INDICES,  /* array */
    AS_INTEGER,  /* integer */
    AS_AXIS,     /* axis */
    AS_INTEGERS, /* count and integers, from one or a sequence; left out, they are CLV_ALL_AXES */
    AS_SPREAD,   /* the same, also from several arguments: x.reshape(2, 3) */
    AS_REST,     /* `datum`, a tuple of this and all later arguments without keywords */
    AS_REAL,     /* real */
    AS_FLAG,     /* flag */
    AS_DTYPE,    /* dtype; left out, it is ANY_DTYPE */
    AS_NAMED,    /* count and `datum`, for all the arguments, each with a keyword of any name */
} Conversion;

typedef struct Parameter {
    const char *name;
    Conversion conversion;
    bool required, keyword_only;
    double fallback; /* for a number or a flag that is left out */
} Parameter;

/* clang-format off */
#define REQUIRED(name, conversion) {#name, AS_##conversion, true, false, 0}
#define OPTIONAL(name, conversion, fallback) {#name, AS_##conversion, false, false, fallback}
#define KEYWORD(name, conversion, fallback) {#name, AS_##conversion, false, true, fallback}
/* clang-format on */

typedef struct Argument {
    const Datum *datum; /* NULL if it is left out, or is None where that means the same */
    clv_array *array;
    int64_t integer;
    int axis;
    double real;
    bool flag;
    clv_dtype dtype;
    int count;
    const int64_t *integers;
} Argument;

typedef struct Function Function;

typedef struct Invocation {
    clv_context *ctx;
    const Function *function;
    FILE *explanation; /* if set, writes are described there and not run */
} Invocation;

struct Function {
    const char *name;
    Datum (*apply)(const Invocation *call, const Argument *arguments);
    Parameter parameters[MAX_PARAMETERS];
    /* The public function to call, where one `apply` serves several rows. */
    union {
        clv_array *(*unary)(clv_array *);
        clv_array *(*binary)(clv_array *, clv_array *);
        clv_array *(*along)(clv_array *, int axis);
        clv_array *(*along_with_flag)(clv_array *, int axis, bool);
        clv_array *(*over)(clv_array *, int count, const int64_t *axes);
        clv_array *(*reduce)(clv_array *, int count, const int64_t *axes, bool keepdims);
        clv_array *(*spread)(clv_array *, int count, const int64_t *axes, bool keepdims, double);
        clv_array *(*quantile)(clv_array *, clv_array *, int count, const int64_t *axes,
                               bool keepdims, clv_quantile_method);
        clv_array *(*partition)(clv_array *, int count, const int64_t *kth, int axis);
        const char *const *results; /* their names, and then NULL */
        clv_array *(*compare)(clv_array *, clv_array *, double rtol, double atol, bool equal_nan);
        clv_array *(*create)(clv_context *, clv_dtype, int rank, const int64_t *dims);
        clv_array *(*draw)(clv_context *, clv_dtype, int rank, const int64_t *dims, uint64_t seed);
        clv_array *(*join)(size_t count, clv_array *const *, int axis);
        clv_array *(*of_list)(size_t count, clv_array *const *);
        clv_array *(*with_integer)(clv_array *, int64_t);
        clv_array *(*describe)(clv_context *, clv_dtype);
        clv_array *(*bundle)(const char *const *names, size_t count, clv_array *const *);
        clv_array *(*fft)(clv_array *, int axis, int64_t n, clv_fft_norm);
        clv_array *(*fftn)(clv_array *, int count, const int64_t *, const int64_t *, clv_fft_norm);
        clv_array *(*frequencies)(clv_context *, clv_dtype, int64_t n, double spacing);
    } api;
};

/* The rows, by subject. Each list ends with a row that has no name. */
extern const Function creation_functions[], view_functions[], reduction_functions[],
    join_functions[], value_functions[], product_functions[], segment_functions[],
    statistics_functions[], order_functions[], calculus_functions[], grid_functions[],
    special_functions[], type_functions[], fourier_functions[], random_functions[],
    linalg_functions[], gradient_functions[];

/* What minimum.at and maximum.at call, on the view that their indices give. */
extern const Function minimum_at_function, maximum_at_function;

Datum builtin_call(clv_context *ctx, const Function *function, FILE *explanation, size_t count,
                   const Datum *data);

/* For use in `apply`. */
clv_status convert_integers(const Datum *datum, const char *name, Argument *argument);
Datum apply_unary(const Invocation *call, const Argument *arguments);
Datum apply_binary(const Invocation *call, const Argument *arguments);
Datum apply_with_integer(const Invocation *call, const Argument *arguments);

static inline clv_dtype dtype_or(const Argument *argument, clv_dtype fallback) {
    return argument->datum ? argument->dtype : fallback;
}

/* `array`, converted if the argument gives a type. */
static inline clv_array *converted(clv_array *array, const Argument *dtype) {
    return dtype->datum ? clv_astype(array, dtype->dtype) : array;
}

/* `array`, flattened if the axis is left out or is None. */
static inline clv_array *flat_unless(clv_array *array, const Argument *axis) {
    return axis->datum && axis->datum->kind != DATUM_NONE ? array : clv_ravel(array);
}

/* Returns false, with an error, if the axis is None. For functions that need an integer. */
bool has_axis(const Argument *axis);

/* The items of a list or the rows of an array, as arrays in pool memory. A NULL `datum` gives an
 * empty list. */
clv_array **arrays_of(clv_context *ctx, const Datum *datum, size_t *count);

/* The place of a string argument in the NULL-terminated `choices`: 0 if it is left out, and -1
 * with an error if it is not there. */
int choose_word(const Argument *argument, const char *what, const char *const *choices);

#endif
