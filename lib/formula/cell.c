#include "formula/cell.h"

#include "api/handle.h"

#include <utlist.h>

static void leave_base(Cell *cell) {
    if (!cell->base)
        return;
    DL_DELETE2(cell->base->views, cell, previous_view, next_view);
    object_release(cell->recipe.operands);
    object_release(cell->base);
    cell->base = NULL;
}

static void cell_finish(void *self) {
    Cell *cell = self;
    leave_base(cell);
    for (size_t k = 0; k < cell->picked.count; k++)
        object_release(cell->picked.nodes[k]);
    clv_release(cell->array);
}

/* A cell with room after it for `load_count` nodes. */
static Cell *cell_with_room(clv_array *array, size_t load_count) {
    Cell *cell = object_new(sizeof *cell + load_count * sizeof(Node *), cell_finish);
    return cell && (cell->array = clv_keep(clv_alias(array))) ? cell : NULL;
}

Cell *cell_new(clv_array *array) {
    Cell *cell = cell_with_room(array, 0);
    if (cell)
        cell->scalar = handle_shape(array)->rank == 0;
    return cell;
}

Cell *cell_new_pick(clv_array *array) {
    Leaves leaves;
    Cell *cell =
        value_leaves(handle_value(array), &leaves) ? NULL : cell_with_room(array, leaves.count);
    if (!cell)
        return NULL;
    cell->picked.nodes = (Node **)(void *)(cell + 1);
    for (size_t k = 0; k < leaves.count; k++) {
        Node *load = node_snapshot(leaves.nodes[k]);
        if (!load)
            return NULL;
        cell->picked.nodes[cell->picked.count++] = object_retain(load);
    }
    return cell;
}

Cell *cell_new_view(clv_array *array, Cell *base, ViewRecipe recipe) {
    Cell *cell = cell_with_room(array, 0);
    if (!cell)
        return NULL;
    cell->base = object_retain(base);
    cell->recipe = recipe;
    object_retain(recipe.operands);
    DL_APPEND2(base->views, cell, previous_view, next_view);
    return cell;
}

static void update_listing(Cell *cell, Holdings *holdings) {
    bool lazy = cell->holders > 0 && !cell->base && !value_is_stored(handle_value(cell->array));
    if (lazy && !cell->listed)
        DL_APPEND(holdings->lazy, cell);
    if (!lazy && cell->listed)
        DL_DELETE(holdings->lazy, cell);
    cell->listed = lazy;
}

void cell_hold(Cell *cell, Holdings *holdings) {
    for (; cell && cell->holders++ == 0; cell = cell->base) {
        if (!cell->serial)
            cell->serial = ++holdings->last_serial;
        holdings->pick_count += cell->picked.count > 0;
        update_listing(cell, holdings);
    }
}

void cell_unhold(Cell *cell, Holdings *holdings) {
    for (; cell && --cell->holders == 0; cell = cell->base) {
        holdings->pick_count -= cell->picked.count > 0;
        update_listing(cell, holdings);
    }
}

void cell_replace(Cell *cell, Value value, Holdings *holdings) {
    handle_replace(cell->array, value);
    if (cell->holders > 0)
        cell_unhold(cell->base, holdings);
    leave_base(cell);
    update_listing(cell, holdings);
}

Cell *cell_root(Cell *cell) {
    while (cell->base)
        cell = cell->base;
    return cell;
}
