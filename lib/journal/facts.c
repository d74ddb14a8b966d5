#include "journal/facts.h"

#include "graph/elementwise.h"

static void fact_table_finish(void *self) {
    FactTable *fact_table = self;
    for (size_t k = 0; k < fact_table->list.count; k++) {
        object_release(fact_table->list.items[k]->ghost);
        object_release(fact_table->list.items[k]->shadow);
        free(fact_table->list.items[k]);
    }
    list_free(&fact_table->list);
    object_release(fact_table->numbers);
}

FactTable *fact_table_new(void) {
    FactTable *fact_table = object_new(sizeof *fact_table, fact_table_finish);
    if (!fact_table)
        return NULL;
    fact_table->list.on_heap = true;
    return (fact_table->numbers = object_retain(numbering_new())) ? fact_table : NULL;
}

static const void *key_of(const Node *node) {
    return node->storage ? (const void *)node->storage : node;
}

static Facts *find(const FactTable *fact_table, const void *key) {
    int64_t number = numbering_find(fact_table->numbers, &key, sizeof key);
    return number < 0 ? NULL : fact_table->list.items[number];
}

static Facts *find_or_add(FactTable *fact_table, const void *key, Ghost *ghost) {
    Facts *facts = find(fact_table, key);
    if (facts || list_reserve(&fact_table->list, 1) ||
        !(facts = memory_resize(NULL, sizeof *facts)))
        return facts;
    if (numbering_add(fact_table->numbers, &key, sizeof key, &(size_t){0})) {
        free(facts);
        return NULL;
    }
    *facts = (Facts){.ghost = object_retain(ghost), .first_use = NEVER, .active_from = NEVER};
    return fact_table->list.items[fact_table->list.count++] = facts;
}

Facts *facts_find(const FactTable *fact_table, const Node *node) {
    return find(fact_table, key_of(node));
}

Facts *facts_find_storage(const FactTable *fact_table, const Storage *storage) {
    return find(fact_table, storage);
}

Facts *facts_of(FactTable *fact_table, const Node *node) {
    return find_or_add(fact_table, key_of(node), as_ghost(node->storage));
}

Facts *facts_of_storage(FactTable *fact_table, Storage *storage) {
    return find_or_add(fact_table, storage, as_ghost(storage));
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
