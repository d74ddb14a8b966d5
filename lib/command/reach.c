#include "command/reach.h"

#include "base/integer.h"
#include "view/overlap.h"

static void reach_finish(void *self) {
    Reach *reach = self;
    for (int k = 0; k < reach->count; k++)
        object_release(reach->accesses[k].map);
}

Reach *reach_of_plan(const Plan *plan) {
    Reach *reach =
        object_new(sizeof *reach + (size_t)plan->access_count * sizeof(Access), reach_finish);
    if (!reach)
        return NULL;
    reach->shape = *plan->work->shape;
    reach->loops = plan->loops;
    for (; reach->count < plan->access_count; reach->count++) {
        reach->accesses[reach->count] = plan->accesses[reach->count];
        object_retain(plan->accesses[reach->count].map);
    }
    return reach;
}

static bool walk_alike(const Command *a, const Command *b) {
    const Reach *x = a->detail, *y = b->detail;
    bool alike = shape_equal(&x->shape, &y->shape) && x->loops.count == y->loops.count &&
                 a->blueprint.code->deep == b->blueprint.code->deep;
    for (int k = 0; alike && k < x->loops.count; k++) {
        const LoopAxis *p = &x->loops.axes[k], *q = &y->loops.axes[k];
        alike = p->length == q->length && p->factor == q->factor && p->source == q->source;
    }
    return alike;
}

/* Whether swaps may give `b` the memory that `a` has in some trip. */
static bool may_share_memory(const Repeat *repeat, Storage *a, Storage *b) {
    a = storage_memory(a);
    b = storage_memory(b);
    Storage *at = a;
    while (at != b) {
        for (const Swap *swap = repeat->swaps; swap < repeat->swaps + repeat->swap_count; swap++)
            at = at == swap->a ? swap->b : at == swap->b ? swap->a : at;
        if (at == a)
            return false;
    }
    return true;
}

/* The offsets that the first position may have in any trip: multiples of `step` from `low`. */
typedef struct Origins {
    int64_t low, high, step;
} Origins;

static bool find_origins(const Map *map, Origins *origins) {
    *origins = (Origins){map->offset.base, map->offset.base, 0};
    for (const Term *term = map->terms; term < map->terms + map->term_count; term++) {
        if (!term->table || !term->table->varying.counter)
            return false;
        *(term->scale < 0 ? &origins->low : &origins->high) += term->scale * (term->extent - 1);
        origins->step = int_gcd(int_abs(term->scale), origins->step);
    }
    return !map->below;
}

/* Whether two accesses share elements only at the same position. All the origins of both become one
 * more axis of a map, which must then be one-to-one. */
static bool meet_only_in_place(const Access *a, const Access *b) {
    Map joint = {.shape = a->map->shape, .offset = a->map->offset};
    Affine other = b->map->offset;
    other.base = joint.offset.base;
    Origins x, y;
    if (joint.shape.rank == MAX_AXES || !shape_equal(&joint.shape, &b->map->shape) ||
        !affine_equal(&joint.offset, &other, joint.shape.rank) || !find_origins(a->map, &x) ||
        !find_origins(b->map, &y))
        return false;
    int64_t step = int_gcd(int_gcd(x.step, y.step), int_abs(x.low - y.low));
    int64_t span = int_max(x.high, y.high) - int_min(x.low, y.low);
    joint.offset.strides[joint.shape.rank] = step;
    joint.shape.dims[joint.shape.rank++] = step ? span / step + 1 : 1;
    return map_is_one_to_one(&joint, int_max(dtypes[a->dtype].size, dtypes[b->dtype].size));
}

static bool reads_table_in(const Map *map, Storage *storage) {
    for (; map; map = map->below)
        for (const Term *term = map->terms; term < map->terms + map->term_count; term++)
            if (term->table && term->table->values &&
                storage_memory(term->table->values) == storage_memory(storage))
                return true;
    return false;
}

/* Whether only its own position, in the launch with that reach, can see what `write` wrote. */
static bool keeps_to_itself(const Repeat *repeat, const Access *write, const Reach *reach) {
    int size = dtypes[write->dtype].size;
    for (const Access *other = reach->accesses; other < reach->accesses + reach->count; other++) {
        if (reads_table_in(other->map, write->storage))
            return false;
        if (other->storage && may_share_memory(repeat, write->storage, other->storage) &&
            maps_may_ever_overlap(write->map, size, other->map, dtypes[other->dtype].size) &&
            !meet_only_in_place(write, other))
            return false;
    }
    return true;
}

bool positions_are_independent(const Repeat *repeat, int count, const Command *const *launches) {
    for (int k = 0; k < count; k++) {
        const KernelCode *code = launches[k]->blueprint.code;
        const Reach *reach = launches[k]->detail;
        if (code->action != ACTION_STORE || code->fold_passes || code->stage_rows ||
            !walk_alike(launches[0], launches[k]))
            return false;
        for (const Access *write = reach->accesses; write < reach->accesses + reach->count; write++)
            for (int n = 0; write->written && n < count; n++)
                if (!keeps_to_itself(repeat, write, launches[n]->detail))
                    return false;
    }
    return true;
}
