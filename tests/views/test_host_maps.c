/* Random stacks of movements, and what is proven about them, against a list of every offset. */
#include "base/integer.h"
#include "support/plans.h"
#include "view/overlap.h"

#include <string.h>

enum { TRIALS = 3000, MOST_ELEMENTS = 600, BASE_ELEMENTS = 4 * 6 * 5, ITEM = 4 };

typedef struct Model {
    const Map *map;
    Shape shape;
    int64_t offsets[MOST_ELEMENTS];
} Model;

static void unravel(const Shape *shape, int64_t position, int64_t *at) {
    for (int axis = shape->rank - 1; axis >= 0; position /= shape->dims[axis--])
        at[axis] = position % shape->dims[axis];
}

static int64_t affine_at(const Affine *affine, int rank, const int64_t *at) {
    int64_t sum = affine->base;
    for (int axis = 0; axis < rank; axis++)
        sum += affine->strides[axis] * at[axis];
    return sum;
}

static int64_t term_at(const Term *term, int64_t index) {
    if (term->kind == TERM_TABLE)
        return term->table->known_values[index];
    if (term->kind == TERM_WRAP)
        return index < term->extent ? index : index - term->extent;
    return int_max(0, int_min(index, term->extent - 1));
}

/* What a map means, by its definition in view/map.h. */
static int64_t map_at(const Map *map, int64_t position) {
    for (; map; map = map->below) {
        int64_t at[MAX_AXES] = {0};
        unravel(&map->shape, position, at);
        position = affine_at(&map->offset, map->shape.rank, at);
        for (const Term *term = map->terms; term < map->terms + map->term_count; term++)
            position += term->scale * term_at(term, affine_at(&term->index, map->shape.rank, at));
    }
    return position;
}

/* A movement along one axis, which shows element shown[k] at place k. */
static const Map *random_selection(uint64_t *seed, const Shape *from, int axis, int64_t *shown) {
    int64_t length = from->dims[axis], first = test_random(seed, length);
    int64_t count = 1 + test_random(seed, 7), step = 1 + test_random(seed, 3);
    switch (test_random(seed, 6)) {
    case 0:
        for (int64_t k = 0; k < length; k++)
            shown[(k + first) % length] = k;
        return move_roll(from, axis, first - length * (step - 2));
    case 1:
        for (int64_t k = 0; k < count; k++)
            shown[k] = int_max(0, int_min(k - step + 1, length - 1));
        return move_clamp(from, axis, step - 1, count);
    case 2:
        for (int64_t k = 0; k < count; k++)
            shown[k] = test_random(seed, length);
        return move_gather(from, 1,
                           &(AxisIndex){axis, made_up_table(count, shown, length), {1, {count}}},
                           SHAPE(count), axis);
    case 3:
        step = -step;
        break;
    default:
        break;
    }
    for (count = 0; first + count * step >= 0 && first + count * step < length; count++)
        shown[count] = first + count * step;
    return move_slice(from, axis, first, count, step);
}

static const Map *random_reshape(uint64_t *seed, int64_t count) {
    Shape shape = {0};
    for (int64_t tries = test_random(seed, 6); tries > 0 && shape.rank < 3; tries--) {
        int64_t factor = 1 + test_random(seed, 6);
        if (count % factor == 0)
            count /= shape.dims[shape.rank++] = factor;
    }
    shape.dims[shape.rank++] = count;
    return move_reshape(&shape);
}

typedef enum Move { RESHAPE, SWAP, WINDOWS, BROADCAST, SELECT } Move;

static void move_at_random(uint64_t *seed, Model *model) {
    Shape from = model->shape, wider = from;
    Move move = (Move)int_min(test_random(seed, 8), SELECT);
    int axis = (int)test_random(seed, from.rank), last = from.rank - 1;
    int order[MAX_AXES];
    for (int k = 0; k < from.rank; k++)
        order[k] = k == axis ? last : k == last ? axis : k;
    wider.dims[axis] = from.dims[axis] == 1 ? 3 : from.dims[axis];
    int64_t shown[MOST_ELEMENTS] = {0}, offsets[MOST_ELEMENTS], strides[MAX_AXES];
    const Map *movement = move == RESHAPE     ? random_reshape(seed, shape_count(&from))
                          : move == SWAP      ? move_permute(&from, order)
                          : move == WINDOWS   ? move_windows(&from, axis, 1 + from.dims[axis] / 3)
                          : move == BROADCAST ? move_broadcast(&from, &wider)
                                              : random_selection(seed, &from, axis, shown);
    int64_t count = shape_count(&movement->shape);
    if (count > MOST_ELEMENTS)
        return;
    shape_strides(&from, strides);
    for (int64_t k = 0; k < count; k++) {
        int64_t at[MAX_AXES] = {0}, position = 0;
        unravel(&movement->shape, k, at);
        at[axis] = move == SELECT      ? shown[at[axis]]
                   : move == WINDOWS   ? at[axis] + at[from.rank]
                   : move == BROADCAST ? at[axis] % from.dims[axis]
                                       : at[axis];
        for (int n = 0; n < from.rank; n++)
            position += strides[n] * at[move == SWAP ? order[n] : n];
        offsets[k] = model->offsets[move == RESHAPE ? k : position];
    }
    memcpy(model->offsets, offsets, (size_t)count * sizeof *offsets);
    model->shape = movement->shape;
    model->map = map_compose(movement, model->map);
}

static void random_view(uint64_t *seed, Model *model) {
    model->shape = *SHAPE(4, 6, 5);
    model->map = map_dense(&model->shape, 0, ITEM);
    for (int64_t k = 0; k < BASE_ELEMENTS; k++)
        model->offsets[k] = ITEM * k;
    for (int64_t moves = test_random(seed, 8); moves > 0; moves--)
        move_at_random(seed, model);
}

static bool gives_offsets(const Map *map, const Model *model) {
    bool right = shape_count(&map->shape) == shape_count(&model->shape);
    for (int64_t k = 0; right && k < shape_count(&model->shape); k++)
        right = map_at(map, k) == model->offsets[k] && model->offsets[k] >= map->low &&
                model->offsets[k] <= map->high;
    return right;
}

/* Counts how often each element of the base is shown. Returns the greatest count. */
static int64_t count_showings(const Model *model, int64_t *counts) {
    int64_t most = 0;
    for (int64_t k = 0; k < shape_count(&model->shape); k++)
        most = int_max(most, ++counts[model->offsets[k] / ITEM]);
    return most;
}

START_TEST(stacked_movements_give_the_offsets_of_each_in_turn) {
    uint64_t seed = 1;
    int layered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Model model;
        random_view(&seed, &model);
        if (!gives_offsets(model.map, &model) || !gives_offsets(map_collapse(model.map), &model))
            ck_abort_msg("trial %d", trial);
        int64_t granule = map_granule(model.map);
        bool dense = map_is_dense(model.map, ITEM);
        for (int64_t k = 0; k < shape_count(&model.shape); k++) {
            int64_t distance = model.offsets[k] - model.offsets[0];
            if ((granule ? distance % granule : distance) || (dense && distance != ITEM * k))
                ck_abort_msg("trial %d, element %d", trial, (int)k);
        }
        layered += model.map->below != NULL;
    }
    ck_assert_int_gt(layered, TRIALS / 20);
}
END_TEST

START_TEST(a_map_is_one_to_one_if_that_is_proven) {
    uint64_t seed = 2;
    int distinct = 0, proven = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Model model;
        random_view(&seed, &model);
        int64_t counts[BASE_ELEMENTS] = {0};
        bool is = count_showings(&model, counts) == 1, said = map_is_one_to_one(model.map, ITEM);
        if (said && !is)
            ck_abort_msg("trial %d", trial);
        distinct += is;
        proven += said;
    }
    ck_assert_int_gt(proven, distinct * 3 / 4);
}
END_TEST

START_TEST(maps_share_no_element_if_that_is_proven) {
    uint64_t seed = 3;
    int apart = 0, proven = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Model a, b;
        random_view(&seed, &a);
        random_view(&seed, &b);
        int64_t counts[BASE_ELEMENTS] = {0};
        count_showings(&a, counts);
        bool meet = false, may = maps_may_overlap(a.map, ITEM, b.map, ITEM);
        for (int64_t k = 0; k < shape_count(&b.shape); k++)
            meet = meet || counts[b.offsets[k] / ITEM];
        if ((meet && !may) || (map_equal(a.map, b.map) && !gives_offsets(a.map, &b)))
            ck_abort_msg("trial %d", trial);
        apart += !meet;
        proven += !may;
    }
    ck_assert_int_gt(proven, apart / 2);
    ck_assert_int_gt(apart, TRIALS / 20);
}
END_TEST

START_TEST(a_located_or_split_map_composes_to_itself) {
    uint64_t seed = 4;
    int located = 0, split = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Model part, whole;
        random_view(&seed, &whole);
        part = whole;
        move_at_random(&seed, &part);
        if (trial % 2)
            random_view(&seed, &part);
        const Map *positions, *box;
        bool right = true;
        if (map_is_affine(whole.map) && map_is_one_to_one(whole.map, ITEM) &&
            map_locate(part.map, whole.map, &positions)) {
            right = gives_offsets(map_compose(positions, whole.map), &part);
            located++;
        }
        if (map_split_box(part.map, ITEM, &positions, &box)) {
            right =
                right && map_is_affine(box) && gives_offsets(map_compose(positions, box), &part);
            split++;
        }
        if (!right)
            ck_abort_msg("trial %d", trial);
    }
    ck_assert_int_gt(int_min(located, split), TRIALS / 10);
}
END_TEST

HOST_TESTS(stacked_movements_give_the_offsets_of_each_in_turn,
           a_map_is_one_to_one_if_that_is_proven, maps_share_no_element_if_that_is_proven,
           a_located_or_split_map_composes_to_itself)
