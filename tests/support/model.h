/* A plain C model of views: each element's byte offset in a host copy of the memory.
 *
 * A model pairs those offsets with the clview handle that should show the same elements. Models are
 * values, and their arrays last until the pool is drained. */
#ifndef CLVIEW_TESTS_MODEL_H
#define CLVIEW_TESTS_MODEL_H

#include "base/shape.h"
#include "base/text.h"
#include "support/elements.h"

typedef struct Model {
    clv_array *array;
    Shape shape;
    int64_t *offsets; /* row-major */
    unsigned char *memory;
    clv_dtype dtype;
    /* While `array` is a record, the field that the model follows, and the length of its own axis,
     * or 0 if it has none. */
    const char *field;
    int64_t field_length;
    bool may_broadcast; /* a step may have given an axis the stride 0 */
} Model;

/* One random case. */
typedef struct Trial {
    uint64_t seed, random;
    int64_t size; /* about the most elements that a view may have */
    Text story;   /* the calls so far, for the report of a failure */
    clv_array *base;
    unsigned char *memory; /* what `base` should hold */
    int64_t bytes;
} Trial;

/* Adds to the story of the `trial` in scope. */
#define TELL(...) text_format(&trial->story, __VA_ARGS__)

/* In [0, bound). */
int64_t trial_pick(Trial *trial, int64_t bound);

/* Unless `holds`, fails the test with the story and the way to run this case alone. */
void trial_require(Trial *trial, bool holds, const char *what);

/* Runs `count` cases, the even seeds with 32-bit indices and the odd with 64. CLVIEW_TEST_CASES and
 * CLVIEW_TEST_SEED set the count and the first seed. */
void trials_run(void (*run)(Trial *trial), int count, int64_t size);

/* A dense array with the given elements, which the model keeps. */
Model model_dense(clv_dtype dtype, const Shape *shape, unsigned char *elements);

/* A dense array of random whole numbers below `bound`. */
Model model_random(Trial *trial, clv_dtype dtype, const Shape *shape, int64_t bound);

/* Makes the trial's base: a plain array, padded or packed structs, or a component vector. */
Model model_base(Trial *trial, clv_dtype dtype);

/* The elements that the model shows now, dense. */
unsigned char *model_elements(const Model *model);

/* These change the offsets alone: every kind of view is a combination of them. */
void model_gather(Model *model, int axis, int64_t count, const int64_t *indices);
void model_permute(Model *model, const int64_t *order);
void model_move_axis(Model *model, int from, int to);
/* Replaces `count` axes from `axis` with `axes`, which hold as many elements. */
void model_regroup(Model *model, int axis, int count, const Shape *axes);

/* Compares what the handle reads, or all of the base, with the model. */
void model_check(Trial *trial, const Model *model);
void model_check_base(Trial *trial);

static inline int64_t model_count(const Model *model) {
    return shape_count(&model->shape);
}

#endif
