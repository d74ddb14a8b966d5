/* Each step returns false, and changes nothing, when it doesn't suit the model. */
#include "support/model_views.h"

#include "base/integer.h"
#include "support/support.h"

#include <inttypes.h>

enum { MAX_MODEL_RANK = 6 };

static int pick_axis(Trial *trial, const Model *model) {
    return (int)trial_pick(trial, model->shape.rank);
}

/* The same axis or index, half of the time counted from the end. */
static int64_t either_way(Trial *trial, int64_t index, int64_t length) {
    return trial_pick(trial, 2) ? index : index - length;
}

static int64_t *progression(int64_t start, int64_t step, int64_t count) {
    int64_t *values = integers_new(count);
    for (int64_t k = 0; k < count; k++)
        values[k] = start + k * step;
    return values;
}

static int64_t *shuffled(Trial *trial, int64_t count) {
    int64_t *values = integers_new(count);
    for (int64_t k = 0; k < count; k++) {
        int64_t other = trial_pick(trial, k + 1);
        values[k] = values[other];
        values[other] = k;
    }
    return values;
}

/* A shape of `rank` axes, at least 1, with `count` elements. */
static Shape factors(Trial *trial, int64_t count, int rank) {
    Shape shape = {.rank = rank};
    for (int axis = 0; axis < rank; axis++)
        shape.dims[axis] = 1;
    for (int64_t factor = 2; count > 1; factor++)
        for (; count % factor == 0; count /= factor)
            shape.dims[trial_pick(trial, rank)] *= factor;
    shape.dims[trial_pick(trial, rank)] *= count;
    return shape;
}

static void apply_slice(Trial *trial, Model *model, int axis, int64_t start, int64_t step,
                        int64_t count) {
    int64_t stop = start + count * step < 0 ? CLV_NONE : start + count * step;
    TELL(".slice(%d, start %" PRId64 ", step %" PRId64 ", count %" PRId64 ")", axis, start, step,
         count);
    model->array = clv_slice(model->array, axis, start, stop, step);
    model_gather(model, axis, count, progression(start, step, count));
}

/* `count` elements of an axis that has as many, with any step and start that fit. */
static void slice_of_count(Trial *trial, Model *model, int axis, int64_t count) {
    int64_t length = model->shape.dims[axis];
    int64_t step = 1 + trial_pick(trial, count > 1 ? int_min((length - 1) / (count - 1), 4) : 1);
    int64_t span = count ? (count - 1) * step : 0;
    int64_t start = length ? trial_pick(trial, length - span) : 0;
    if (trial_pick(trial, 4) == 0)
        apply_slice(trial, model, axis, start + span, -step, count);
    else
        apply_slice(trial, model, axis, start, step, count);
}

static int64_t slice_count(Trial *trial, int64_t length) {
    if (length == 0 || trial_pick(trial, 60) == 0)
        return 0;
    return int_max(1, trial_pick(trial, 2) ? length - trial_pick(trial, 3)
                                           : length / (2 + trial_pick(trial, 2)));
}

static bool slice(Trial *trial, Model *model) {
    int axis = pick_axis(trial, model);
    slice_of_count(trial, model, axis, slice_count(trial, model->shape.dims[axis]));
    return true;
}

static bool at(Trial *trial, Model *model) {
    int axis = pick_axis(trial, model);
    int64_t length = model->shape.dims[axis];
    if (length == 0 || (length * 4 > model_count(model) && trial_pick(trial, 4)))
        return false;
    int64_t index = trial_pick(trial, length);
    TELL(".at(%d, %" PRId64 ")", axis, index);
    model->array = length == 1 ? clv_squeeze(model->array, CLV_DIMS(axis))
                               : clv_at(model->array, axis, either_way(trial, index, length));
    model_gather(model, axis, 1, &index);
    model_regroup(model, axis, 1, &(Shape){0});
    return true;
}

static bool permute(Trial *trial, Model *model) {
    Shape order = {.rank = model->shape.rank};
    const int64_t *axes = shuffled(trial, order.rank);
    for (int axis = 0; axis < order.rank; axis++)
        order.dims[axis] = axes[axis];
    TELL(".permute%s", shape_text(&order).text);
    model->array = clv_permute(model->array, order.rank, axes);
    model_permute(model, axes);
    return true;
}

static bool flip(Trial *trial, Model *model) {
    int axis = pick_axis(trial, model);
    int64_t length = model->shape.dims[axis];
    TELL(".flip(%d)", axis);
    model->array =
        clv_flip(model->array, 1, &(int64_t){either_way(trial, axis, model->shape.rank)});
    model_gather(model, axis, length, progression(length - 1, -1, length));
    return true;
}

static bool roll(Trial *trial, Model *model) {
    int axis = pick_axis(trial, model);
    int64_t length = model->shape.dims[axis],
            shift = trial_pick(trial, 4 * length + 1) - 2 * length;
    int64_t *indices = integers_new(length);
    for (int64_t k = 0; k < length; k++)
        indices[int_modulo(k + shift, length)] = k;
    TELL(".roll(%d, %" PRId64 ")", axis, shift);
    model->array = clv_roll(model->array, axis, shift);
    model_gather(model, axis, length, indices);
    return true;
}

/* Joins two axes into one, at `place`, in which (i, j) is i * (length of `second`) + j. */
static void join_axes(Model *model, int first, int second, int place) {
    int last = model->shape.rank - 1;
    model_move_axis(model, first, last);
    model_move_axis(model, second - (second > first), last);
    model_regroup(model, last - 1, 2,
                  &(Shape){1, {model->shape.dims[last - 1] * model->shape.dims[last]}});
    model_move_axis(model, last - 1, place);
}

static bool diagonal(Trial *trial, Model *model) {
    int first = pick_axis(trial, model), second = pick_axis(trial, model);
    int64_t rows = model->shape.dims[first], columns = model->shape.dims[second];
    int64_t offset = trial_pick(trial, 3) - 1, row = int_max(-offset, 0), column = row + offset;
    int64_t count = int_max(0, int_min(rows - row, columns - column));
    if (first == second || (count < 2 && trial_pick(trial, 10)))
        return false;
    TELL(".diagonal(%" PRId64 ", %d, %d)", offset, first, second);
    model->array = clv_diagonal(model->array, offset, first, second);
    int last = model->shape.rank - 2;
    join_axes(model, first, second, last);
    model_gather(model, last, count, progression(row * columns + column, columns + 1, count));
    return true;
}

static void apply_reshape(Trial *trial, Model *model, const Shape *shape) {
    TELL(".reshape%s", shape_text(shape).text);
    model->array = clv_reshape(model->array, shape->rank, shape->dims);
    model->shape = *shape;
}

static bool reshape(Trial *trial, Model *model) {
    Shape shape = factors(trial, model_count(model), 1 + (int)trial_pick(trial, 4));
    apply_reshape(trial, model, &shape);
    return true;
}

static void apply_broadcast(Trial *trial, Model *model, int axis, int64_t length) {
    TELL(".new_axis(%d, %" PRId64 ")", axis, length);
    model_regroup(model, axis, 0, &(Shape){1, {1}});
    model_gather(model, axis, length, progression(0, 0, length));
    model->array = clv_expand_dims(model->array, axis);
    if (length != 1)
        model->array = clv_broadcast_to(model->array, model->shape.rank, model->shape.dims);
    model->may_broadcast |= length > 1;
}

static bool broadcast(Trial *trial, Model *model) {
    int64_t length = 1 + trial_pick(trial, 4);
    if (model->shape.rank >= MAX_MODEL_RANK || model_count(model) * length > trial->size)
        return false;
    apply_broadcast(trial, model, (int)trial_pick(trial, model->shape.rank + 1), length);
    return true;
}

static bool windows(Trial *trial, Model *model) {
    int axis = pick_axis(trial, model);
    int64_t width = 1 + trial_pick(trial, 4), count = model->shape.dims[axis] - width + 1;
    if (count < 1 || model->shape.rank >= MAX_MODEL_RANK ||
        model_count(model) * width > trial->size)
        return false;
    int64_t *indices = integers_new(count * width);
    for (int64_t k = 0; k < count * width; k++)
        indices[k] = k / width + k % width;
    TELL(".windows(%d, %" PRId64 ")", axis, width);
    model->array = clv_sliding_window(model->array, axis, width);
    model_gather(model, axis, count * width, indices);
    model_regroup(model, axis, 1, &(Shape){2, {count, width}});
    model_move_axis(model, axis + 1, model->shape.rank - 1);
    model->may_broadcast = true;
    return true;
}

/* Indices below `length`: half of the time distinct, if there are few enough. */
static int64_t *pick_indices(Trial *trial, int64_t count, int64_t length) {
    if (count <= length && trial_pick(trial, 2))
        return shuffled(trial, length);
    int64_t *indices = integers_new(count);
    for (int64_t k = 0; k < count; k++)
        indices[k] = trial_pick(trial, length);
    return indices;
}

/* The indices as an array, a view or an expression of some integer type, disguised in ways that
 * `mode` undoes. */
static clv_array *index_array(Trial *trial, const Shape *shape, const int64_t *indices,
                              int64_t length, clv_index_mode mode) {
    clv_dtype dtype = CLV_I8 + (clv_dtype)trial_pick(trial, 8);
    if (length > 60 && dtypes[dtype].size < 4)
        dtype = CLV_I32;
    int64_t count = shape_count(shape), form = trial_pick(trial, 5);
    bool has_sign = dtypes[dtype].kind == KIND_SIGNED;
    unsigned char *elements = elements_new(dtype, count);
    for (int64_t k = 0; k < count; k++) {
        int64_t value = indices[form == 0 ? count - 1 - k : k];
        if (mode == CLV_INDEX_CLIP)
            value += value == length - 1 ? 5 : value == 0 && has_sign ? -5 : 0;
        else if (has_sign)
            value = either_way(trial, value, length);
        value += (mode == CLV_INDEX_WRAP ? trial_pick(trial, 2) * length : 0) + (form == 1);
        host_store(dtype, elements + k * dtypes[dtype].size, (Scalar){.integer = value});
    }
    TELL("%s%s ", dtypes[dtype].name, shape_text(shape).text);
    clv_array *array = clv_from_host(ctx, dtype, shape->rank, shape->dims, elements);
    return form == 0   ? clv_flip(array, CLV_ALL_AXES)
           : form == 1 ? clv_sub(array, clv_int(ctx, 1))
                       : array;
}

static bool take(Trial *trial, Model *model) {
    int axis = pick_axis(trial, model), rank = 1 + (trial_pick(trial, 3) == 0);
    int64_t length = model->shape.dims[axis];
    if (length == 0 || model->shape.rank + rank > MAX_MODEL_RANK)
        return false;
    int64_t most = model_count(model) * 2 <= trial->size ? 2 * length : length;
    int64_t count = trial_pick(trial, 2) ? length : 1 + trial_pick(trial, most);
    Shape shape = factors(trial, count, count == 1 && trial_pick(trial, 2) ? 1 : rank);
    shape.rank = count == 1 && model->shape.rank > 1 ? 0 : shape.rank;
    const int64_t *indices = pick_indices(trial, count, length);
    clv_index_mode mode = (clv_index_mode)int_max(0, trial_pick(trial, 6) - 3);
    TELL(".take(%d, ", axis);
    model->array =
        clv_take_mode(model->array, axis, index_array(trial, &shape, indices, length, mode), mode);
    TELL("mode %d)", mode);
    model_gather(model, axis, count, indices);
    model_regroup(model, axis, 1, &shape);
    return true;
}

static bool take_along(Trial *trial, Model *model) {
    int axis = pick_axis(trial, model);
    int64_t count = model_count(model), length = model->shape.dims[axis], strides[MAX_AXES];
    if (count == 0)
        return false;
    const int64_t *indices = pick_indices(trial, count, length), *old = model->offsets;
    TELL(".take_along(%d, ", axis);
    clv_array *array = index_array(trial, &model->shape, indices, length, CLV_INDEX_CHECK);
    TELL(")");
    model->array = clv_take_along_axis(model->array, axis, array);
    shape_strides(&model->shape, strides);
    model->offsets = integers_new(count);
    for (int64_t i = 0; i < count; i++)
        model->offsets[i] = old[i + (indices[i] - i / strides[axis] % length) * strides[axis]];
    return true;
}

/* Two index arrays in one subscript: either paired, or a column against a row. */
static bool take_two(Trial *trial, Model *model) {
    int first = pick_axis(trial, model), second = pick_axis(trial, model);
    int64_t rows = model->shape.dims[first], columns = model->shape.dims[second];
    if (first >= second || rows * columns == 0)
        return false;
    bool paired = trial_pick(trial, 2);
    Shape joint = {2, {rows, paired ? 1 + trial_pick(trial, columns) : columns}};
    Shape row_shape = paired ? joint : (Shape){2, {rows, 1}};
    Shape column_shape = paired ? joint : (Shape){1, {columns}};
    const int64_t *row = pick_indices(trial, shape_count(&row_shape), rows);
    const int64_t *column = pick_indices(trial, shape_count(&column_shape), columns);
    clv_subscript subscripts[MAX_AXES];
    for (int axis = 0; axis < second; axis++)
        subscripts[axis] = (clv_subscript)CLV_SUB_ALL;
    TELL(".take_two(%d, %d, ", first, second);
    subscripts[first] =
        (clv_subscript)CLV_SUB_ARRAY(index_array(trial, &row_shape, row, rows, CLV_INDEX_CHECK));
    subscripts[second] = (clv_subscript)CLV_SUB_ARRAY(
        index_array(trial, &column_shape, column, columns, CLV_INDEX_CHECK));
    TELL(")");
    model->array = clv_index(model->array, (size_t)second + 1, subscripts);

    int64_t count = shape_count(&joint), *indices = integers_new(count);
    for (int64_t k = 0; k < count; k++)
        indices[k] = row[paired ? k : k / columns] * columns + column[paired ? k : k % columns];
    int place = second == first + 1 ? first : 0;
    join_axes(model, first, second, place);
    model_gather(model, place, count, indices);
    model_regroup(model, place, 1, &joint);
    return true;
}

/* A mask over a run of axes. */
static bool mask(Trial *trial, Model *model) {
    int axis = pick_axis(trial, model);
    Shape shape = {.rank = 1 + (int)trial_pick(trial, model->shape.rank - axis)};
    for (int k = 0; k < shape.rank; k++)
        shape.dims[k] = model->shape.dims[axis + k];
    int64_t length = shape_count(&shape), count = 0, *indices = integers_new(length);
    unsigned char *flags = elements_new(CLV_BOOL, length);
    for (int64_t k = 0; k < length; k++) {
        flags[k] = trial_pick(trial, length < 3 ? 20 : 4) > 0;
        if (flags[k])
            indices[count++] = k;
    }
    clv_array *array = clv_from_host(ctx, CLV_BOOL, shape.rank, shape.dims, flags);
    if (trial_pick(trial, 4) == 0)
        array = clv_logical_and(array, array);
    clv_subscript subscripts[MAX_AXES];
    for (int k = 0; k < axis; k++)
        subscripts[k] = (clv_subscript)CLV_SUB_ALL;
    subscripts[axis] = (clv_subscript)CLV_SUB_ARRAY(array);
    TELL(".mask(%d, %s, %" PRId64 " true)", axis, shape_text(&shape).text, count);
    model->array = axis ? clv_index(model->array, (size_t)axis + 1, subscripts)
                        : clv_mask(model->array, array);
    model_regroup(model, axis, shape.rank, &(Shape){1, {length}});
    model_gather(model, axis, count, indices);
    return true;
}

/* Appends an axis of `count` elements of `dtype`, the first of them `skip` bytes into each. */
static void split_elements(Model *model, clv_dtype dtype, int64_t count, int64_t skip) {
    const int64_t *old = model->offsets;
    model->shape.dims[model->shape.rank++] = count;
    model->dtype = dtype;
    model->offsets = integers_new(model_count(model));
    for (int64_t i = 0; i < model_count(model); i++)
        model->offsets[i] = old[i / count] + skip + i % count * dtypes[dtype].size;
}

static bool complex_part(Trial *trial, Model *model) {
    if (model->field || dtypes[model->dtype].kind != KIND_COMPLEX)
        return false;
    bool imaginary = trial_pick(trial, 2);
    TELL("%s", imaginary ? ".imag" : ".real");
    model->array = (imaginary ? clv_imag : clv_real)(model->array);
    split_elements(model, dtypes[model->dtype].real, 1, imaginary * dtypes[model->dtype].size / 2);
    model->shape.rank--;
    return true;
}

/* Integers as integers of the same or half the size, and complex numbers as their parts. */
static bool reinterpret(Trial *trial, Model *model) {
    const TypeInfo *type = &dtypes[model->dtype];
    clv_dtype dtype = type->real;
    if (dtype_is_integer(dtype))
        dtype = dtype_find(type->kind == KIND_SIGNED ? KIND_UNSIGNED : KIND_SIGNED,
                           type->size >> trial_pick(trial, 2));
    if (model->field || dtype == model->dtype || dtype == DTYPE_NONE ||
        model_count(model) > trial->size)
        return false;
    int last = model->shape.rank - 1;
    int64_t parts = type->size / dtypes[dtype].size;
    TELL(".reinterpret(%s)", dtypes[dtype].name);
    model->array = clv_reinterpret(model->array, dtype);
    split_elements(model, dtype, parts, 0);
    model_regroup(model, last, 2, &(Shape){1, {model->shape.dims[last] * parts}});
    return true;
}

void model_take_field(Trial *trial, Model *model) {
    if (!model->field)
        return;
    TELL(".field(%s)", model->field);
    model->array = clv_field(model->array, model->field);
    if (model->field_length)
        split_elements(model, model->dtype, model->field_length, 0);
    model->field = NULL;
}

/* Leaves a record for its field, or puts a plain array into columns. */
static bool change_record(Trial *trial, Model *model) {
    if (model->field) {
        model_take_field(trial, model);
        return true;
    }
    TELL(".columns");
    clv_array *other = model_random(trial, CLV_I16, &model->shape, 9).array;
    model->array = clv_columns("other, own", CLV_ARRAYS(other, model->array));
    model->field = "own";
    model->field_length = 0;
    return true;
}

void model_add(Trial *trial, Model *model, const Model *other) {
    unsigned char *sums = model_elements(model);
    for (int64_t i = 0; i < model_count(model); i++) {
        unsigned char *sum = sums + i * dtypes[model->dtype].size;
        Scalar addend = host_load(other->dtype, other->memory + other->offsets[i]);
        host_store(model->dtype, sum,
                   element_add(model->dtype, host_load(model->dtype, sum), addend));
    }
    TELL(".add");
    model->array = clv_add(model->array, other->array);
    model->memory = sums;
    model->offsets = progression(0, dtypes[model->dtype].size, model_count(model));
}

/* Adds a new array, or another view of the model itself, so that one node is read in two ways. */
static void compute(Trial *trial, Model *model) {
    model_take_field(trial, model);
    Model other = *model;
    TELL("{");
    if (model->shape.rank > 0 && trial_pick(trial, 2))
        (void)(trial_pick(trial, 2) ? flip : roll)(trial, &other);
    else
        other = model_random(trial, model->dtype, &model->shape, 4);
    TELL("}");
    model_add(trial, model, &other);
}

void model_stack(Trial *trial, Model *model, int depth, bool computed) {
    static bool (*const steps[])(Trial *, Model *) = {
        reshape, broadcast, change_record, complex_part, /* these four also suit rank 0 */
        slice,   slice,     slice,         at,           permute,  permute,    permute,
        flip,    roll,      diagonal,      reshape,      reshape,  windows,    take,
        take,    take_two,  take_along,    mask,         diagonal, reinterpret};
    while (depth > 0) {
        if (computed && trial_pick(trial, 5) == 0)
            compute(trial, model);
        int64_t choices = model->shape.rank ? (int64_t)COUNT_OF(steps) : 4;
        depth -= steps[trial_pick(trial, choices)](trial, model);
        trial_require(trial, model->array, "making a view failed");
    }
}

void model_fit(Trial *trial, Model *model, const Shape *shape) {
    int64_t wanted = shape_count(shape), count = model_count(model);
    if (count < wanted)
        apply_broadcast(trial, model, 0, int_divide_up(wanted, count));
    if (model_count(model) > wanted) {
        apply_reshape(trial, model, &(Shape){1, {model_count(model)}});
        slice_of_count(trial, model, 0, wanted);
    }
    apply_reshape(trial, model, shape);
}

Model model_split(Trial *trial, Model *model) {
    Model other = *model;
    if (model->shape.rank == 0)
        return other;
    int axis = pick_axis(trial, model);
    int64_t count = slice_count(trial, model->shape.dims[axis]);
    TELL("\nsplit into ");
    slice_of_count(trial, model, axis, count);
    TELL(" and ");
    slice_of_count(trial, &other, axis, count);
    return other;
}
