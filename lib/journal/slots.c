#include "journal/slots.h"

#include "graph/elementwise.h"

static void slots_finish(void *self) {
    Slots *slots = self;
    for (size_t k = 0; k < slots->list.count; k++) {
        object_release(slots->list.items[k]->ghost);
        object_release(slots->list.items[k]->shadow);
        free(slots->list.items[k]);
    }
    list_free(&slots->list);
    object_release(slots->numbers);
}

Slots *slots_new(void) {
    Slots *slots = object_new(sizeof *slots, slots_finish);
    if (!slots)
        return NULL;
    slots->list.on_heap = true;
    return (slots->numbers = object_retain(numbering_new())) ? slots : NULL;
}

static const void *key_of(const Node *node) {
    return node->storage ? (const void *)node->storage : node;
}

static Facts *find(const Slots *slots, const void *key) {
    int64_t number = numbering_find(slots->numbers, &key, sizeof key);
    return number < 0 ? NULL : slots->list.items[number];
}

static Facts *find_or_add(Slots *slots, const void *key, Ghost *ghost) {
    Facts *facts = find(slots, key);
    if (facts || list_reserve(&slots->list, 1) || !(facts = memory_resize(NULL, sizeof *facts)))
        return facts;
    if (numbering_add(slots->numbers, &key, sizeof key, &(size_t){0})) {
        free(facts);
        return NULL;
    }
    *facts = (Facts){.ghost = object_retain(ghost), .first_use = NEVER, .active_from = NEVER};
    return slots->list.items[slots->list.count++] = facts;
}

Facts *facts_find(const Slots *slots, const Node *node) {
    return find(slots, key_of(node));
}

Facts *facts_find_storage(const Slots *slots, const Storage *storage) {
    return find(slots, storage);
}

Facts *facts_of(Slots *slots, const Node *node) {
    return find_or_add(slots, key_of(node), as_ghost(node->storage));
}

Facts *facts_of_storage(Slots *slots, Storage *storage) {
    return find_or_add(slots, storage, as_ghost(storage));
}

Storage *shadow_storage(Facts *facts) {
    if (!facts->shadow) {
        const Ghost *ghost = facts->ghost;
        facts->doubled = ghost->float_type == CLV_F16 && !ghost->mixed;
        Shape bytes = {1, {ghost->storage.bytes << facts->doubled}};
        facts->shadow = object_retain(ghost_array(CLV_U8, &bytes));
    }
    return facts->shadow ? facts->shadow->storage : NULL;
}

Node *shadow_of(Facts *facts, const Node *node) {
    if (!facts->ghost)
        return facts->shadow;
    Storage *storage = shadow_storage(facts);
    if (!facts->doubled)
        return node_stored(storage, node->map, node->dtype);
    /* Integers keep their size, and only ever get zeros. */
    return node_stored(storage, map_append_axes(node->map, &(Shape){0}, 2, 0),
                       summing_type(node->dtype));
}

Step *shadow_fill(Facts *facts) {
    facts->filled = facts->is_zero = true;
    return shadow_storage(facts) ? step_assign(facts->shadow, node_literal(facts->shadow->dtype, 0))
                                 : NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): loops nest to a limited depth. */
clv_status step_visit_ghosts(const Step *step, VisitGhost *visit, void *data) {
    if (step->body) {
        FOR_EACH_STEP (inner, step->body->steps)
            TRY(step_visit_ghosts(inner, visit, data));
        for (size_t k = 0; k < step->body->swaps.count; k++) {
            TRY(visit(as_ghost(step->body->swaps.items[k].a), true, data));
            TRY(visit(as_ghost(step->body->swaps.items[k].b), true, data));
        }
    }
    Nodes loads = {0};
    TRY(step_list_loads(step, &loads));
    for (size_t k = 0; k < loads.count; k++)
        if (as_ghost(loads.items[k]->storage))
            TRY(visit(as_ghost(loads.items[k]->storage), false, data));
    for (size_t k = 0; k < step->writes.count; k++)
        TRY(visit(as_ghost(step->pairs[k].destination->storage), true, data));
    return CLV_OK;
}
