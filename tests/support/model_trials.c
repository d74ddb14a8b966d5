#include "support/model_trials.h"

#include "base/integer.h"
#include "support/model_views.h"
#include "support/support.h"

#include <string.h>

enum { MAX_PAIRS = 3 };

/* Consecutive seeds go through every type, at each index width. */
static Model start(Trial *trial) {
    return model_base(trial, (clv_dtype)(trial->seed / 2 % DTYPE_COUNT));
}

/* Shallow stacks take the planner's fast paths, so they come up as often as deep ones. */
static int pick_depth(Trial *trial, int most) {
    return (int)trial_pick(trial, 1 + (trial_pick(trial, 2) ? most : most / 4));
}

static Model random_view(Trial *trial, Model model, bool computed) {
    TELL("\nbase");
    model_stack(trial, &model, pick_depth(trial, MODEL_MAX_DEPTH), computed);
    model_take_field(trial, &model);
    return model;
}

void trial_read(Trial *trial) {
    Model view = random_view(trial, start(trial), trial_pick(trial, 2));
    model_check(trial, &view);
}

typedef struct Pair {
    Model destination, source;
} Pair;

/* Two slices of one view, seen through the same further views: the overlaps of stencils. */
static Pair sibling_pair(Trial *trial, Model model) {
    TELL("\nbase");
    model_stack(trial, &model, pick_depth(trial, MODEL_MAX_DEPTH / 2), false);
    Model sibling = trial_pick(trial, 5) ? model_split(trial, &model) : model;
    int depth = pick_depth(trial, MODEL_MAX_DEPTH / 2 - 1);
    uint64_t random = trial->random;
    TELL("\ndestination");
    model_stack(trial, &model, depth, false);
    model_take_field(trial, &model);
    trial->random = random;
    TELL("\nsource");
    model_stack(trial, &sibling, depth, false);
    model_take_field(trial, &sibling);
    return (Pair){model, sibling};
}

/* A source that is a new array, perhaps with axes to broadcast. */
static Model fresh_source(Trial *trial, const Model *destination) {
    Shape shape = destination->shape;
    for (int axis = 0; axis < shape.rank; axis++)
        shape.dims[axis] = trial_pick(trial, 6) ? shape.dims[axis] : 1;
    TELL("\nnew source %s", shape_text(&shape).text);
    Model source = model_random(trial, destination->dtype, &shape, 4);
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t length = destination->shape.dims[axis];
        if (shape.dims[axis] != length)
            model_gather(&source, axis, length, integers_new(length));
    }
    return source;
}

static Pair random_pair(Trial *trial, Model base) {
    Pair pair;
    if (trial_pick(trial, 2)) {
        pair = sibling_pair(trial, base);
    } else {
        pair.destination = random_view(trial, base, false);
        pair.source = random_view(trial, base, trial_pick(trial, 2));
        if (pair.source.dtype == pair.destination.dtype && model_count(&pair.source) > 0 &&
            trial_pick(trial, 3))
            model_fit(trial, &pair.source, &pair.destination.shape);
        else
            pair.source = fresh_source(trial, &pair.destination);
    }
    if (trial_pick(trial, 3) == 0) {
        TELL("\nsource + destination");
        model_add(trial, &pair.source, &pair.destination);
    }
    return pair;
}

/* Whether the library may take the view for a broadcast one, which only accumulate can write. */
static bool looks_broadcast(const Model *model) {
    int64_t strides[MAX_AXES], count = model_count(model);
    shape_strides(&model->shape, strides);
    for (int axis = 0; model->may_broadcast && axis < model->shape.rank; axis++) {
        int64_t length = model->shape.dims[axis], i = 0;
        while (i < count &&
               model->offsets[i] == model->offsets[i - i / strides[axis] % length * strides[axis]])
            i++;
        if (length > 1 && count > 0 && i == count)
            return true;
    }
    return false;
}

static bool has_repeats(const Trial *trial, const Model *model) {
    unsigned char *seen = elements_new(CLV_BOOL, trial->bytes);
    for (int64_t i = 0; i < model_count(model); i++)
        if (seen[model->offsets[i]]++)
            return true;
    return false;
}

static void write_elements(const Model *model, const unsigned char *elements, bool add) {
    clv_dtype dtype = model->dtype;
    for (int64_t i = 0; i < model_count(model); i++) {
        unsigned char *at = model->memory + model->offsets[i];
        Scalar value = host_load(dtype, elements + i * dtypes[dtype].size);
        host_store(dtype, at, add ? element_add(dtype, host_load(dtype, at), value) : value);
    }
}

static void assign_pairs(Trial *trial, size_t count, const Pair *pairs) {
    clv_array *destinations[MAX_PAIRS] = {NULL}, *sources[MAX_PAIRS] = {NULL};
    const unsigned char *values[MAX_PAIRS];
    bool refusable = false;
    for (size_t k = 0; k < count; k++) {
        destinations[k] = pairs[k].destination.array;
        sources[k] = pairs[k].source.array;
        values[k] = model_elements(&pairs[k].source);
        refusable |= looks_broadcast(&pairs[k].destination);
    }
    clv_status status = clv_assign_many(count, destinations, sources);
    trial_require(trial, !status || (refusable && status == CLV_ERR_REPEATED), "assigning failed");
    for (size_t k = 0; !status && k < count; k++)
        write_elements(&pairs[k].destination, values[k], false);
    model_check_base(trial);
}

void trial_assign(Trial *trial) {
    Pair pair = random_pair(trial, start(trial));
    assign_pairs(trial, 1, &pair);
}

void trial_assign_many(Trial *trial) {
    Model base = start(trial);
    Pair pairs[MAX_PAIRS] = {sibling_pair(trial, base)};
    size_t count = 2 + (size_t)trial_pick(trial, MAX_PAIRS - 1);
    for (size_t k = 1; k < count; k++) {
        /* The first two kinds have the shape of the first pair, so they may share its kernel. */
        int64_t kind = trial_pick(trial, 3);
        TELL("\npair %zu, of kind %d", k, (int)kind);
        pairs[k] = (Pair){pairs[0].source, pairs[0].destination};
        if (kind == 1)
            model_add(trial, &pairs[k].source, &pairs[0].source);
        if (kind == 2)
            pairs[k] = random_pair(trial, base);
    }
    assign_pairs(trial, count, pairs);
}

void trial_update(Trial *trial) {
    Pair pair = random_pair(trial, start(trial));
    clv_status status = clv_update(pair.destination.array, clv_add, pair.source.array);
    bool repeats = has_repeats(trial, &pair.destination);
    trial_require(trial, status == (repeats ? CLV_ERR_REPEATED : CLV_OK),
                  repeats ? "an update of repeated elements was let through" : "updating failed");
    if (!repeats)
        write_elements(&pair.destination, model_elements(&pair.source), true);
    model_check_base(trial);
}

void trial_accumulate(Trial *trial) {
    Pair pair = random_pair(trial, start(trial));
    /* Larger addends would be rounded, and then their order would matter. */
    if (pair.destination.dtype == CLV_F16)
        pair.source = fresh_source(trial, &pair.destination);
    trial_require(trial, !clv_accumulate(pair.destination.array, pair.source.array),
                  "accumulating failed");
    write_elements(&pair.destination, model_elements(&pair.source), true);
    model_check_base(trial);
}

static bool share_bytes(const Trial *trial, const Model *a, const Model *b) {
    unsigned char *covered = elements_new(CLV_BOOL, trial->bytes);
    for (int64_t i = 0; i < model_count(a); i++)
        memset(covered + a->offsets[i], 1, (size_t)dtypes[a->dtype].size);
    for (int64_t i = 0; i < model_count(b); i++)
        if (memchr(covered + b->offsets[i], 1, (size_t)dtypes[b->dtype].size))
            return true;
    return false;
}

void trial_stale(Trial *trial) {
    Model base = start(trial);
    Pair pair = sibling_pair(trial, base);
    if (trial_pick(trial, 3) == 0)
        pair.destination = random_view(trial, base, false);
    Model expression = pair.source;
    model_add(trial, &expression, &pair.source);
    Model addend = fresh_source(trial, &pair.destination);
    trial_require(trial, !clv_accumulate(pair.destination.array, addend.array), "writing failed");
    expression.array = clv_copy(expression.array);
    if (expression.array) {
        trial_require(trial, !share_bytes(trial, &pair.destination, &pair.source),
                      "a stale expression was let through");
        model_check(trial, &expression);
    } else {
        trial_require(trial, clv_last_status() == CLV_ERR_STALE, "copying failed");
    }
}

typedef enum Fold { SUM, MIN, MAX, ARGMIN, ARGMAX, ANY, ALL, COUNT_NONZERO, PRODUCT } Fold;

static const struct {
    const char *name;
    clv_array *(*call)(clv_array *a, int count, const int64_t *axes, bool keepdims);
} folds[] = {{"sum", clv_sum_axes},       {"min", clv_min_axes},
             {"max", clv_max_axes},       {"argmin", clv_argmin_axes},
             {"argmax", clv_argmax_axes}, {"any", clv_any_axes},
             {"all", clv_all_axes},       {"count_nonzero", clv_count_nonzero_axes},
             {"prod", clv_prod_axes}};

static clv_dtype fold_type(Fold fold, clv_dtype dtype) {
    if (fold == ANY || fold == ALL)
        return CLV_BOOL;
    if (fold == ARGMIN || fold == ARGMAX || fold == COUNT_NONZERO)
        return CLV_I64;
    if (fold == MIN || fold == MAX || dtypes[dtype].kind >= KIND_FLOAT)
        return dtype;
    return dtypes[dtype].kind == KIND_UNSIGNED ? CLV_U64 : CLV_I64;
}

static Scalar fold_line(Fold fold, const Model *model, const int64_t *offsets, int64_t length) {
    clv_dtype dtype = model->dtype, wide = fold_type(SUM, dtype);
    Scalar zero = element_of(dtype, 0, 0), total = element_of(dtype, fold == PRODUCT, 0);
    Scalar best = zero;
    int64_t best_place = 0, nonzero = 0;
    for (int64_t k = 0; k < length; k++) {
        Scalar value = host_load(dtype, model->memory + offsets[k]);
        total = (fold == PRODUCT ? element_multiply : element_add)(wide, total, value);
        nonzero += element_compare(dtype, value, zero) != 0;
        int order = element_compare(dtype, value, best);
        if (k == 0 || (fold == MIN || fold == ARGMIN ? order < 0 : order > 0)) {
            best = value;
            best_place = k;
        }
    }
    if (fold == SUM || fold == PRODUCT)
        return total;
    if (fold == MIN || fold == MAX)
        return best;
    if (fold == ANY || fold == ALL)
        return (Scalar){.integer = fold == ANY ? nonzero > 0 : nonzero == length};
    return (Scalar){.integer = fold == COUNT_NONZERO ? nonzero : best_place};
}

void trial_reduce(Trial *trial) {
    Model view = random_view(trial, start(trial), trial_pick(trial, 2));
    /* Products of floats would be rounded. Sums matter most, and take their place. */
    Fold fold = (Fold)trial_pick(trial, COUNT_OF(folds));
    if (trial_pick(trial, 3) == 0 || (fold == PRODUCT && dtypes[view.dtype].kind >= KIND_FLOAT))
        fold = SUM;
    bool keepdims = trial_pick(trial, 2);
    Shape axes = {0}, shape = {0};
    int64_t length = 1;
    Model lines = view;
    for (int axis = 0; axis < view.shape.rank; axis++) {
        bool reduced = trial_pick(trial, 5) < 3;
        if (!reduced || keepdims)
            shape.dims[shape.rank++] = reduced ? 1 : view.shape.dims[axis];
        if (reduced) {
            model_move_axis(&lines, axis - axes.rank, view.shape.rank - 1);
            axes.dims[axes.rank++] = axis;
            length *= view.shape.dims[axis];
        }
    }
    TELL(".%s(%s, keepdims %d)", folds[fold].name, shape_text(&axes).text, keepdims);
    clv_array *found = folds[fold].call(view.array, axes.rank, axes.dims, keepdims);
    if (length == 0 && fold >= MIN && fold <= ARGMAX) {
        trial_require(trial, !found, "an extreme of nothing was let through");
        return;
    }
    clv_dtype dtype = fold_type(fold, view.dtype);
    unsigned char *elements = elements_new(dtype, shape_count(&shape));
    for (int64_t i = 0; i < shape_count(&shape); i++)
        host_store(dtype, elements + i * dtypes[dtype].size,
                   fold_line(fold, &lines, lines.offsets + i * length, length));
    Model expected = model_dense(dtype, &shape, elements);
    expected.array = found;
    model_check(trial, &expected);
}
