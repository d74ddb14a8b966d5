#include "formula/storing.h"

#include "api/call.h"
#include "formula/strict.h"
#include "formula/views.h"
#include "graph/history.h"
#include "graph/readers.h"
#include "graph/sequence.h"

clv_status cells_add_unstored(Cells *cells, const Datum *datum) {
    Cell *root = datum->cell ? cell_root(datum->cell) : NULL;
    if (!root || !root->listed || root->read_only)
        return CLV_OK;
    for (size_t k = 0; k < cells->count; k++)
        if (cells->items[k] == root)
            return CLV_OK;
    return list_append(cells, root);
}

/* The writes that store some cells, gathered to run as one statement. */
typedef struct CellWrites {
    Executor *executor;
    LIST_OF(Assignment) pairs;
    LIST_OF(Node *) originals; /* for each pair */
} CellWrites;

/* Allocates memory for one node of a value, and adds the write that fills it. A field that is
 * stored already is left where it is. */
static Node *allocate_leaf(Node *node, void *argument) {
    CellWrites *pending = argument;
    if (node->kind == NODE_STORED)
        return node;
    Node *source = node_strong(node);
    Node *stored = source ? exec_allocate(pending->executor, source->dtype, &source->shape) : NULL;
    if (!stored || list_append(&pending->pairs, (Assignment){stored, source}) ||
        list_append(&pending->originals, node))
        return NULL;
    return stored;
}

/* A passed-in expression must stay read-only, so its new memory is wrapped in a load. */
static Node *snapshot_leaf(Node *node, void *unused) {
    (void)unused;
    return node->kind == NODE_STORED && history_is_automatic(node->storage) ? node_snapshot(node)
                                                                            : node;
}

static clv_status run_writes(const Machine *machine, const CellWrites *pending) {
    Executor *executor = pending->executor;
    Writes writes = {.pairs = pending->pairs.items, .count = pending->pairs.count};
    if (machine->explanation) {
        fputs("Storing computed locals:\n", machine->explanation);
        TRY(exec_explain(executor, writes, machine->explanation));
    }
    clv_status status = exec_write(executor, writes);
    for (size_t k = 0; status == CLV_OK && k < writes.count; k++)
        status = history_note_store(writes.pairs[k].destination, pending->originals.items[k]);
    return status;
}

/* Gives each of `cells` its new value, and then takes each view of them again, and each view of
 * those. */
static clv_status replace_with_views(Machine *machine, Cells cells, const Value *values) {
    for (size_t k = 0, roots = cells.count; k < cells.count; k++) {
        Cell *cell = cells.items[k];
        clv_array *view = k < roots ? NULL : view_again(machine->ctx, cell);
        if (k >= roots && !view)
            return error_status();
        for (Cell *above = cell->views; above; above = above->next_view)
            TRY(pool_hold(above) ? list_append(&cells, above) : error_status());
        cell_replace(cell, view ? handle_value(view) : values[k], &machine->holdings);
    }
    return CLV_OK;
}

clv_status store_cells(Machine *machine, Cells cells) {
    if (cells.count == 0)
        return CLV_OK;
    CellWrites pending = {.executor = &machine->ctx->executor};
    Value *values = pool_array(cells.count, sizeof *values);
    if (!values)
        return error_status();
    for (size_t k = 0; k < cells.count; k++) {
        /* If the cell is older than the traced trip, only this trip stores it. The trace's commands
         * would do so in every trip, so they can't be repeated. */
        uint64_t serial = cell_root(cells.items[k])->serial;
        if (machine->recipes && serial > 0 && serial <= machine->traced_serial)
            machine->recipes->unrepeatable = true;
        values[k] =
            value_replace_nodes(handle_value(cells.items[k]->array), allocate_leaf, &pending);
        if (value_failed(values[k]) || !pool_hold(cells.items[k]))
            return error_status();
    }
    TRY(run_writes(machine, &pending));
    for (size_t k = 0; k < cells.count; k++)
        if (cells.items[k]->read_only &&
            value_failed(values[k] = value_replace_nodes(values[k], snapshot_leaf, NULL)))
            return error_status();
    return replace_with_views(machine, cells, values);
}

/* If only one smaller view of a cell will be read, storing that is enough. */
static Cell *part_worth_storing(Cell *root) {
    Cell *best = root;
    for (Cell *cell = root; !root->read_only && cell && cell->holders == 1;) {
        for (cell = cell->views; cell && cell->holders == 0;)
            cell = cell->next_view;
        if (cell && clv_size(cell->array) < clv_size(best->array))
            best = cell;
    }
    return best;
}

clv_status store_newer(Machine *machine, uint64_t serial) {
    Cells cells = {0};
    for (Cell *cell = machine->holdings.lazy; cell; cell = cell->next)
        if (cell->serial > serial && !cell->read_only)
            TRY(list_append(&cells, part_worth_storing(cell)));
    return store_cells(machine, cells);
}

clv_status store_for_writing(Machine *machine, const Datum *destination) {
    TRY(strict_check_written(machine, destination));
    if (!destination->cell || clv_is_stored(destination->array))
        return CLV_OK;
    Cell *root = cell_root(destination->cell);
    return root->read_only ? CLV_OK : store_cells(machine, (Cells){&root, 1, 1, false});
}

/* Whether the cell is among `readers`, the nodes that read what is about to be written. A cell that
 * is stale already, as a passed-in expression can be, is not stored: it fails where it is read. */
static clv_status would_spoil(const Numbering *readers, const Cell *cell, bool *spoils) {
    Value value = handle_value(cell->array);
    Leaves leaves = {&value.node, 1};
    if (value.columns)
        TRY(value_leaves(value, &leaves));
    *spoils = false;
    for (size_t k = 0; k < leaves.count; k++) {
        if (leaves.nodes[k]->memo.stale) {
            *spoils = false;
            break;
        }
        *spoils = *spoils || numbering_find(readers, &leaves.nodes[k], sizeof(Node *)) >= 0;
    }
    return CLV_OK;
}

clv_status store_before_writing(Machine *machine, size_t count, clv_array *const *destinations) {
    machine->effects++;
    if (!machine->holdings.lazy)
        return CLV_OK;
    Numbering *readers = numbering_new();
    if (!readers)
        return error_status();
    for (size_t k = 0; k < count; k++) {
        Value value = handle_value(destinations[k]);
        Leaves leaves;
        if (value_kind(value) == CLV_STRUCTS) /* its text and padding may be written too */
            value = value_plain(structs_words(value, structs_word_type(value)));
        TRY(value_failed(value) ? error_status() : value_leaves(value, &leaves));
        for (size_t leaf = 0; leaf < leaves.count; leaf++)
            TRY(readers_add(readers, leaves.nodes[leaf]));
    }
    Cells cells = {0};
    for (Cell *cell = machine->holdings.lazy; cell && numbering_count(readers) > 0;
         cell = cell->next) {
        bool spoils = false;
        TRY(would_spoil(readers, cell, &spoils));
        if (spoils)
            TRY(list_append(&cells, part_worth_storing(cell)));
    }
    return store_cells(machine, cells);
}
