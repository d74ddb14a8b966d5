#include "support/model.h"

#include "api/context.h"
#include "base/integer.h"
#include "base/object.h"
#include "support/support.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Small enough that sums of elements are exact, in whatever order they are added. */
enum { VALUE_BOUND = 60 };

int64_t trial_pick(Trial *trial, int64_t bound) {
    return test_random(&trial->random, bound);
}

void trial_require(Trial *trial, bool holds, const char *what) {
    if (holds)
        return;
    /* The story may be longer than Check lets a message be. */
    (void)fprintf(stderr, "%s\n", text_string(&trial->story));
    ck_abort_msg("%s [%s]; rerun with CLVIEW_TEST_CASES=1 CLVIEW_TEST_SEED=%" PRIu64, what,
                 clv_last_error(), trial->seed);
}

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

void trials_run(void (*run)(Trial *trial), int count, int64_t size) {
    uint64_t first = setting("CLVIEW_TEST_SEED", 0);
    uint64_t end = first + setting("CLVIEW_TEST_CASES", (uint64_t)count);
    static Capabilities capabilities;
    capabilities = *device_capabilities(ctx->device);
    for (uint64_t seed = first; seed < end; seed++) {
        capabilities.wide_indices = seed % 2;
        capabilities.large_work = seed % 3 ? 1 : device_capabilities(ctx->device)->large_work;
        ctx->executor.capabilities = &capabilities;
        PoolMark mark = pool_mark();
        clv_scope scope = clv_scope_begin(ctx);
        Trial trial = {.seed = seed, .random = seed * UINT64_C(0xD1342543DE82EF95), .size = size};
        run(&trial);
        clv_scope_end(scope);
        trial_require(&trial, clv_counter(ctx, "device_bytes") == 0, "device memory is left");
        pool_drain(mark);
        clv_clear_error();
        ctx->executor.capabilities = device_capabilities(ctx->device);
    }
}

static Model strided_model(clv_dtype dtype, const Shape *shape, unsigned char *memory,
                           int64_t first, int64_t stride) {
    Model model = {.shape = *shape, .memory = memory, .dtype = dtype};
    model.offsets = integers_new(model_count(&model));
    for (int64_t i = 0; i < model_count(&model); i++)
        model.offsets[i] = first + i * stride;
    return model;
}

Model model_dense(clv_dtype dtype, const Shape *shape, unsigned char *elements) {
    Model model = strided_model(dtype, shape, elements, 0, dtypes[dtype].size);
    model.array = clv_from_host(ctx, dtype, shape->rank, shape->dims, elements);
    return model;
}

static void fill(Trial *trial, clv_dtype dtype, unsigned char *at, int64_t count, int64_t bound) {
    for (int64_t i = 0; i < count; i++) {
        int64_t real = trial_pick(trial, bound);
        host_store(dtype, at + i * dtypes[dtype].size,
                   element_of(dtype, real, trial_pick(trial, bound)));
    }
}

Model model_random(Trial *trial, clv_dtype dtype, const Shape *shape, int64_t bound) {
    unsigned char *elements = elements_new(dtype, shape_count(shape));
    fill(trial, dtype, elements, shape_count(shape), bound);
    return model_dense(dtype, shape, elements);
}

/* Axes of similar length, one of them often a multiple of a vector's width. */
static Shape base_shape(Trial *trial) {
    Shape shape = {.rank = 1 + (int)trial_pick(trial, 4)};
    int64_t room = trial->size / 2;
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t most = int_max(2, (int64_t)pow((double)room, 1.0 / (shape.rank - axis)));
        shape.dims[axis] = most - trial_pick(trial, most / 2 + 1);
        if (trial_pick(trial, 3) == 0)
            shape.dims[axis] = int_round_up(shape.dims[axis], 4);
        shape.dims[axis] = int_max(shape.dims[axis], 1);
        room /= shape.dims[axis];
    }
    return shape;
}

/* Structs whose field "in.x" lies between another field and padding, none of which may change. */
static Model struct_base(Trial *trial, clv_dtype dtype, const Shape *shape, bool packed) {
    size_t size = (size_t)dtypes[dtype].size, unit = packed ? 1 : size;
    int64_t length = trial_pick(trial, 2) ? 0 : 1 + trial_pick(trial, 4);
    size_t field_bytes = size * (size_t)int_max(length, 1);
    clv_member x = {"x", dtype, NULL, 0, field_bytes, length > 0, {length}};
    clv_struct inner = {field_bytes, 1, &x};
    clv_member members[] = {{"tag", CLV_U8, NULL, 0, 1, 0, {0}},
                            {"in", CLV_RECORD, &inner, unit, field_bytes, 0, {0}}};
    clv_struct outer = {unit * (size_t)(1 + trial_pick(trial, 3)) + field_bytes, 2, members};

    trial->bytes = shape_count(shape) * (int64_t)outer.size;
    unsigned char *memory = elements_new(CLV_U8, trial->bytes);
    fill(trial, CLV_U8, memory, trial->bytes, 256);
    Model model = strided_model(dtype, shape, memory, (int64_t)unit, (int64_t)outer.size);
    for (int64_t i = 0; i < model_count(&model); i++)
        fill(trial, dtype, memory + model.offsets[i], int_max(length, 1), VALUE_BOUND);
    trial->base = model.array =
        clv_structs_from_host(ctx, &outer, shape->rank, shape->dims, memory);
    model.field = "in.x";
    model.field_length = length;
    TELL(" in structs of %zu bytes, at %zu, of length %" PRId64, outer.size, unit, length);
    return model;
}

/* The middle part of a vector, or all of it if there are no others. */
static Model vector_base(Trial *trial, clv_dtype dtype, const Shape *shape, int64_t margin) {
    int64_t size = dtypes[dtype].size, count = shape_count(shape) + 2 * margin;
    Model whole = model_random(trial, dtype, margin ? &(Shape){1, {count}} : shape, VALUE_BOUND);
    trial->base = whole.array;
    trial->bytes = count * size;
    if (!margin)
        return whole;
    clv_part parts[] = {{"head", 1, {margin}}, {"x", shape->rank, {0}}, {"tail", 1, {margin}}};
    memcpy(parts[1].dims, shape->dims, sizeof parts[1].dims);
    Model model = strided_model(dtype, shape, whole.memory, margin * size, size);
    model.array = clv_field(clv_label(whole.array, COUNT_OF(parts), parts), "x");
    TELL(" as a component at %" PRId64, margin);
    return model;
}

Model model_base(Trial *trial, clv_dtype dtype) {
    Shape shape = base_shape(trial);
    TELL("%s %s", dtypes[dtype].name, shape_text(&shape).text);
    int64_t kind = trial_pick(trial, 6);
    Model model = kind < 2 ? struct_base(trial, dtype, &shape, kind)
                           : vector_base(trial, dtype, &shape, kind == 2 ? 3 : 0);
    trial->memory = model.memory;
    trial_require(trial, model.array, "making the base failed");
    return model;
}

unsigned char *model_elements(const Model *model) {
    int64_t count = model_count(model), size = dtypes[model->dtype].size;
    unsigned char *elements = elements_new(model->dtype, count);
    for (int64_t i = 0; i < count; i++)
        memcpy(elements + i * size, model->memory + model->offsets[i], (size_t)size);
    return elements;
}

void model_gather(Model *model, int axis, int64_t count, const int64_t *indices) {
    const int64_t *old = model->offsets;
    int64_t length = model->shape.dims[axis], inner = 1;
    for (int k = axis + 1; k < model->shape.rank; k++)
        inner *= model->shape.dims[k];
    model->shape.dims[axis] = count;
    int64_t total = model_count(model);
    model->offsets = integers_new(total);
    for (int64_t i = 0; i < total; i++)
        model->offsets[i] =
            old[(i / inner / count * length + indices[i / inner % count]) * inner + i % inner];
}

void model_permute(Model *model, const int64_t *order) {
    Model old = *model;
    int64_t strides[MAX_AXES], total = model_count(model);
    shape_strides(&old.shape, strides);
    for (int axis = 0; axis < old.shape.rank; axis++)
        model->shape.dims[axis] = old.shape.dims[order[axis]];
    model->offsets = integers_new(total);
    for (int64_t i = 0; i < total; i++) {
        int64_t rest = i, from = 0;
        for (int axis = old.shape.rank - 1; axis >= 0; axis--) {
            from += rest % model->shape.dims[axis] * strides[order[axis]];
            rest /= model->shape.dims[axis];
        }
        model->offsets[i] = old.offsets[from];
    }
}

void model_move_axis(Model *model, int from, int to) {
    int64_t order[MAX_AXES] = {0}, next = 0;
    for (int axis = 0; axis < model->shape.rank; axis++) {
        next += next == from;
        order[axis] = axis == to ? from : next++;
    }
    model_permute(model, order);
}

void model_regroup(Model *model, int axis, int count, const Shape *axes) {
    Shape shape = model->shape;
    shape.rank = axis;
    for (int k = 0; k < axes->rank; k++)
        shape.dims[shape.rank++] = axes->dims[k];
    for (int k = axis + count; k < model->shape.rank; k++)
        shape.dims[shape.rank++] = model->shape.dims[k];
    model->shape = shape;
}

void model_check(Trial *trial, const Model *model) {
    int64_t count = model_count(model);
    trial_require(trial, clv_rank(model->array) == model->shape.rank, "the rank is wrong");
    for (int axis = 0; axis < model->shape.rank; axis++)
        trial_require(trial, clv_dim(model->array, axis) == model->shape.dims[axis],
                      "the shape is wrong");
    trial_require(trial, clv_dtype_of(model->array) == model->dtype, "the type is wrong");
    unsigned char *found = elements_new(model->dtype, count);
    size_t bytes = (size_t)(count * dtypes[model->dtype].size);
    trial_require(trial, !clv_read(model->array, model->dtype, found, bytes), "reading failed");
    int64_t wrong = elements_differ(model->dtype, found, model_elements(model), count);
    if (wrong >= 0)
        TELL("\nfirst wrong at position %" PRId64, wrong);
    trial_require(trial, wrong < 0, "the elements are wrong");
}

void model_check_base(Trial *trial) {
    unsigned char *found = elements_new(CLV_U8, trial->bytes);
    trial_require(trial,
                  !clv_read(trial->base, clv_dtype_of(trial->base), found, (size_t)trial->bytes),
                  "reading the base failed");
    int64_t wrong = elements_differ(CLV_U8, found, trial->memory, trial->bytes);
    if (wrong >= 0)
        TELL("\nfirst wrong at byte %" PRId64, wrong);
    trial_require(trial, wrong < 0, "the base is wrong");
}
