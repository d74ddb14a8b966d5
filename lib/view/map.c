#include "view/layer.h"

#include "base/error.h"
#include "base/integer.h"

static void release_values(void *self) {
    object_release(((Table *)self)->values);
    object_release(((Table *)self)->varying.counter);
}

Table *table_of_varying(Varying varying, int64_t extent) {
    Table *table = object_new(sizeof *table, release_values);
    if (!table)
        return NULL;
    table->varying = varying;
    object_retain(varying.counter);
    table->dtype = CLV_I64;
    table->count = 1;
    table->high = extent - 1;
    table->distinct = true;
    return table;
}

static bool has_changing_table(const Map *map, bool or_pending) {
    for (; map; map = map->below)
        for (const Term *term = map->terms; term < map->terms + map->term_count; term++)
            if (term->table &&
                (term->table->varying.counter || (or_pending && term->table->pending)))
                return true;
    return false;
}

bool map_varies(const Map *map) {
    return has_changing_table(map, false);
}

bool map_may_change(const Map *map) {
    return has_changing_table(map, true);
}

Table *table_new(Storage *values, clv_dtype dtype, int64_t count, int64_t extent) {
    Table *table = values ? object_new(sizeof *table, release_values) : NULL;
    if (!table)
        return NULL;
    table->values = object_retain(values);
    table->dtype = dtype;
    table->count = count;
    table->high = int_max(extent - 1, 0);
    return table;
}

const Map *map_dense(const Shape *shape, int64_t base, int64_t step) {
    Map draft = {.shape = *shape, .offset.base = base};
    shape_strides(shape, draft.offset.strides);
    for (int axis = 0; axis < shape->rank; axis++)
        draft.offset.strides[axis] *= step;
    return map_finish(&draft);
}

const Map *map_strided(const Shape *shape, int64_t base, const int64_t *strides) {
    Map draft = {.shape = *shape, .offset.base = base};
    for (int axis = 0; axis < shape->rank; axis++)
        draft.offset.strides[axis] = strides[axis];
    return map_finish(&draft);
}

/* Multiplies a layer's result by factor / divisor. */
static void rescale(Map *layer, int64_t factor, int64_t divisor) {
    layer->offset.base = layer->offset.base * factor / divisor;
    for (int axis = 0; axis < layer->shape.rank; axis++)
        layer->offset.strides[axis] = layer->offset.strides[axis] * factor / divisor;
    for (int t = 0; t < layer->term_count; t++)
        layer->terms[t].scale = layer->terms[t].scale * factor / divisor;
}

const Map *map_rebase(const Map *map, int64_t shift, int64_t divisor) {
    if (!map)
        return NULL;
    LayerDraft bottom;
    draft_copy(&bottom, map_bottom(map));
    bottom.map.offset.base += shift;
    rescale(&bottom.map, 1, divisor);
    return map_with_bottom(map, map_finish(&bottom.map));
}

const Map *map_append_axes(const Map *map, const Shape *trailing, int64_t factor, int64_t step) {
    if (!map)
        return NULL;
    int rank = map->shape.rank;
    if (rank + trailing->rank > MAX_AXES)
        return error_null(CLV_ERR_LIMIT, "a view has more than %d axes", CLV_MAX_RANK);
    LayerDraft draft;
    draft_copy(&draft, map);
    if (map->below) {
        /* The layers below carry the new axes along as one. */
        Shape carried = {1, {shape_count(trailing)}};
        draft.map.below = map_append_axes(map->below, &carried, factor, step);
        if (!draft.map.below)
            return NULL;
        factor = carried.dims[0];
        step = 1;
    }
    rescale(&draft.map, factor, 1);
    int64_t strides[MAX_AXES];
    shape_strides(trailing, strides);
    draft.map.shape.rank += trailing->rank;
    for (int k = 0; k < trailing->rank; k++) {
        draft.map.shape.dims[rank + k] = trailing->dims[k];
        draft.map.offset.strides[rank + k] = strides[k] * step;
        for (int t = 0; t < map->term_count; t++)
            draft.terms[t].index.strides[rank + k] = 0;
    }
    return map_finish(&draft.map);
}

bool affine_equal(const Affine *a, const Affine *b, int rank) {
    for (int axis = 0; axis < rank; axis++)
        if (a->strides[axis] != b->strides[axis])
            return false;
    return a->base == b->base;
}

static bool layer_equal(const Map *a, const Map *b) {
    if (a->term_count != b->term_count || !shape_equal(&a->shape, &b->shape) ||
        !affine_equal(&a->offset, &b->offset, a->shape.rank))
        return false;
    for (int t = 0; t < a->term_count; t++) {
        const Term *x = &a->terms[t];
        const Term *y = &b->terms[t];
        if (x->kind != y->kind || x->table != y->table || x->scale != y->scale ||
            x->extent != y->extent || !affine_equal(&x->index, &y->index, a->shape.rank))
            return false;
    }
    return true;
}

bool map_equal(const Map *a, const Map *b) {
    while (a && b && a != b && layer_equal(a, b)) {
        a = a->below;
        b = b->below;
    }
    return a == b;
}

static void put_words(Key *key, int count, const int64_t *words) {
    for (int k = 0; k < count; k++)
        key->items[key->count++] = words[k];
}

static void put_affine(Key *key, int rank, const Affine *affine) {
    put_words(key, 1, &affine->base);
    put_words(key, rank, affine->strides);
}

clv_status map_add_to_key(const Map *map, Key *key) {
    for (; map; map = map->below) {
        int rank = map->shape.rank;
        TRY(list_reserve(key, (size_t)((map->term_count + 2) * (rank + 5))));
        put_words(key, 2, (const int64_t[]){rank, map->term_count});
        put_words(key, rank, map->shape.dims);
        put_affine(key, rank, &map->offset);
        for (const Term *term = map->terms; term < map->terms + map->term_count; term++) {
            put_words(
                key, 4,
                (const int64_t[]){term->kind, (intptr_t)term->table, term->scale, term->extent});
            put_affine(key, rank, &term->index);
        }
    }
    return list_append(key, -1);
}

bool map_moves_nothing(const Map *movement, const Shape *shape) {
    return shape_equal(&movement->shape, shape) && movement->offset.base == 0 &&
           map_is_dense(movement, 1);
}

bool map_is_affine(const Map *map) {
    return !map->below && map->term_count == 0;
}

bool map_is_dense(const Map *map, int64_t step) {
    if (shape_count(&map->shape) == 0)
        return true;
    for (int axis = map->shape.rank - 1; axis >= 0; axis--) {
        if (map->shape.dims[axis] > 1 && map->offset.strides[axis] != step)
            return false;
        step *= map->shape.dims[axis];
    }
    return map_is_affine(map);
}

AxisSet map_broadcast_axes(const Map *map) {
    AxisSet axes = 0;
    for (int axis = 0; axis < map->shape.rank; axis++) {
        bool used = map->shape.dims[axis] == 1 || map->offset.strides[axis] != 0;
        for (int t = 0; t < map->term_count; t++)
            used = used || map->terms[t].index.strides[axis] != 0;
        if (!used)
            axes |= 1U << axis;
    }
    return axes && shape_count(&map->shape) > 0 ? axes : 0;
}

const Map *map_bottom(const Map *map) {
    while (map->below)
        map = map->below;
    return map;
}

int64_t map_granule(const Map *map) {
    const Map *bottom = map_bottom(map);
    int64_t granule = 0;
    for (int axis = 0; axis < bottom->shape.rank; axis++)
        granule = int_gcd(granule, bottom->offset.strides[axis]);
    for (int t = 0; t < bottom->term_count; t++)
        granule = int_gcd(granule, bottom->terms[t].scale);
    return granule;
}

bool map_is_aligned(const Map *map, int64_t size) {
    const Map *bottom = map_bottom(map);
    int64_t bits = bottom->offset.base;
    for (int axis = 0; axis < bottom->shape.rank; axis++)
        bits |= bottom->offset.strides[axis];
    for (int t = 0; t < bottom->term_count; t++)
        bits |= bottom->terms[t].scale;
    return (bits & (size - 1)) == 0;
}

static int64_t affine_at(const Affine *affine, const Shape *shape, int64_t position) {
    int64_t result = affine->base;
    for (int axis = shape->rank - 1; axis >= 0; position /= shape->dims[axis--])
        result += position % shape->dims[axis] * affine->strides[axis];
    return result;
}

int64_t map_result_at(const Map *map, int64_t position) {
    for (; map; map = map->below) {
        int64_t result = affine_at(&map->offset, &map->shape, position);
        for (const Term *term = map->terms; term < map->terms + map->term_count; term++) {
            int64_t index = affine_at(&term->index, &map->shape, position);
            result += term->scale * (term->kind == TERM_WRAP
                                         ? index % term->extent
                                         : int_min(int_max(index, 0), term->extent - 1));
        }
        position = result;
    }
    return position;
}
