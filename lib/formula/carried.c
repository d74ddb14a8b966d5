#include "formula/carried.h"

#include "api/handle.h"
#include "graph/history.h"

enum { MOST_COMPARED_ITEMS = 1024 };

/* The next trip must find in `old` what this one left in `new`. */
typedef struct Succession {
    Storage *old, *new;
} Succession;

typedef struct Comparison {
    Recipes *recipes;
    int budget;
    LIST_OF(Succession) successions;
} Comparison;

static clv_status repeat_only_if(Comparison *comparison, bool holds) {
    comparison->recipes->unrepeatable = comparison->recipes->unrepeatable || !holds;
    return CLV_OK;
}

/* Locals that shared a storage before the trip must share one after it, and no others may. */
static clv_status add_succession(Comparison *comparison, Storage *old, Storage *new) {
    for (size_t k = 0; k < comparison->successions.count; k++) {
        Succession known = comparison->successions.items[k];
        if (known.old == old || known.new == new)
            return repeat_only_if(comparison, known.old == old && known.new == new);
    }
    return list_append(&comparison->successions, (Succession){old, new});
}

static clv_status compare_nodes(Comparison *comparison, const Node *old, const Node *new) {
    if (old->kind != NODE_STORED || new->kind != NODE_STORED)
        return repeat_only_if(comparison, old == new);
    repeat_only_if(comparison,
                   old->dtype == new->dtype &&map_equal(old->map, new->map) &&
                       history_is_automatic(old->storage) == history_is_automatic(new->storage));
    return add_succession(comparison, old->storage, new->storage);
}

static clv_status list_nodes(Value *value, Leaves *leaves) {
    *leaves = (Leaves){&value->node, 1};
    return value->columns ? value_leaves(*value, leaves) : CLV_OK;
}

static bool is_scalar_cell(const Datum *datum) {
    return datum->cell && datum->cell->scalar;
}

static clv_status compare_arrays(Comparison *comparison, const Datum *old, const Datum *new) {
    Value before = handle_value(old->array), after = handle_value(new->array);
    Leaves olds, news;
    TRY(list_nodes(&before, &olds));
    TRY(list_nodes(&after, &news));
    bool named_alike = before.layout && after.layout ? layout_equal(before.layout, after.layout)
                                                     : before.layout == after.layout;
    comparison->budget -= (int)olds.count;
    if (!named_alike || olds.count != news.count || comparison->budget < 0 ||
        !shape_equal(value_shape(before), value_shape(after)) ||
        is_scalar_cell(old) != is_scalar_cell(new) ||
        ((old->picked || new->picked) && old->cell != new->cell))
        return repeat_only_if(comparison, false);
    for (size_t k = 0; k < olds.count; k++)
        TRY(compare_nodes(comparison, olds.nodes[k], news.nodes[k]));
    return CLV_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): the budget bounds its depth. */
static clv_status compare(Comparison *comparison, const Datum *old, const Datum *new) {
    if (old->kind != new->kind || --comparison->budget < 0)
        return repeat_only_if(comparison, false);
    if (datum_is_host_number(old) && datum_is_host_number(new)) {
        HostNumber before = host_number_of(old), after = host_number_of(new);
        recipes_pin(comparison->recipes, 1, new);
        return repeat_only_if(comparison, host_numbers_equal(&before, &after));
    }
    if (old->kind == DATUM_ARRAY)
        return compare_arrays(comparison, old, new);
    if (!datum_has_sequence(old))
        return repeat_only_if(comparison, old->kind == DATUM_STRING ? old->string == new->string
                                          : old->kind == DATUM_TYPE ? old->dtype == new->dtype
                                                                    : true);
    if (old->integer != new->integer || old->sequence->count != new->sequence->count)
        return repeat_only_if(comparison, false);
    for (size_t k = 0; k < old->sequence->count && !comparison->recipes->unrepeatable; k++)
        TRY(compare(comparison, &old->sequence->items[k], &new->sequence->items[k]));
    return CLV_OK;
}

static clv_status compare_local(Comparison *comparison, const LocalAtStart *entry,
                                const Local *local) {
    Recipes *recipes = comparison->recipes;
    const Datum *old = entry->box ? entry->box->items : NULL;
    const Datum *new = local->held ? local->box->items : NULL;
    /* If the trip replaced the value without reading it, the next trip won't read it either. */
    if (!old || (!entry->read && entry->box != local->box)) {
        if (new &&datum_is_sequence(new))
            recipes_pin(recipes, 1, new);
        return repeat_only_if(comparison, !new || !new->picked);
    }
    int carried = recipe_of(recipes, old);
    if (!new || carried < 0)
        return new ? compare(comparison, old, new) : repeat_only_if(comparison, false);
    int next = datum_is_host_number(new) ? recipe_for(recipes, new) : -1;
    recipes->items[carried].operands[0] = next;
    return repeat_only_if(comparison, next >= 0);
}

static bool can_swap(const Storage *storage, uint64_t epoch) {
    return storage->epoch >= epoch && !storage->temporary && !storage->foreign;
}

static bool is_filled_by_each_trip(const Comparison *comparison, const Storage *new) {
    for (size_t k = 0; k < comparison->successions.count; k++)
        if (comparison->successions.items[k].old == new)
            return true;
    return new->epoch >= comparison->recipes->tape->epoch;
}

/* Orders the swaps. Each one gives an `old` storage the memory that it needs. The memory that it
 * had is then in the `new` one, so later swaps must fetch it from there. */
static clv_status list_swaps(Comparison *comparison, uint64_t epoch, Swaps *swaps) {
    Succession *items = comparison->successions.items, *end = items + comparison->successions.count;
    for (const Succession *at = items; at < end; at++)
        repeat_only_if(comparison, at->old == at->new ||
                                       (can_swap(at->old, epoch) && can_swap(at->new, epoch) &&
                                        at->old->bytes == at->new->bytes &&is_filled_by_each_trip(
                                                              comparison, at->new)));
    for (Succession *at = items; at < end; at++) {
        if (at->old == at->new)
            continue;
        TRY(list_append(swaps, (Swap){at->old, at->new}));
        for (Succession *later = at + 1; later < end; later++)
            later->new = later->new == at->old ? at->new : later->new;
    }
    return CLV_OK;
}

clv_status carry_over(const Machine *machine, const LocalAtStart *entries, uint64_t epoch,
                      Swaps *swaps) {
    Comparison comparison = {.recipes = machine_recipes(machine), .budget = MOST_COMPARED_ITEMS};
    for (size_t k = 0; k < machine->script->symbols.count && !comparison.recipes->unrepeatable; k++)
        TRY(compare_local(&comparison, &entries[k], &machine->locals[k]));
    return list_swaps(&comparison, epoch, swaps);
}
