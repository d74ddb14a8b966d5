#include "formula/storing.h"

#include "api/call.h"
#include "formula/strict.h"
#include "formula/views.h"
#include "graph/history.h"
#include "graph/readers.h"
#include "graph/sequence.h"

typedef struct Batch {
    Executor *executor;
    LIST_OF(Assignment) pairs;
    LIST_OF(Node *) originals; /* for each pair */
} Batch;

/* A record's stored fields stay what they are. */
static Node *allocate_leaf(Node *node, void *argument) {
    Batch *batch = argument;
    if (node->kind == NODE_STORED)
        return node;
    Node *source = node_strong(node);
    Node *stored = source ? exec_allocate(batch->executor, source->dtype, &source->shape) : NULL;
    if (!stored || list_append(&batch->pairs, (Assignment){stored, source}) ||
        list_append(&batch->originals, node))
        return NULL;
    return stored;
}

/* The same elements, as a value that can't be written. */
static Node *snapshot_leaf(Node *node, void *unused) {
    (void)unused;
    return node->kind == NODE_STORED && history_is_automatic(node->storage) ? node_snapshot(node)
                                                                            : node;
}

static clv_status run_batch(const Machine *machine, const Batch *batch) {
    Executor *executor = batch->executor;
    Writes writes = {.pairs = batch->pairs.items, .count = batch->pairs.count};
    if (machine->explanation) {
        fputs("Storing computed locals:\n", machine->explanation);
        TRY(exec_explain(executor, writes, machine->explanation));
    }
    clv_status status = exec_write(executor, writes);
    for (size_t k = 0; status == CLV_OK && k < writes.count; k++)
        status = history_note_store(writes.pairs[k].destination, batch->originals.items[k]);
    return status;
}

/* Gives each of `cells`, and every view above them, its new value. */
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
    Batch batch = {.executor = &machine->ctx->executor};
    Value *values = pool_array(cells.count, sizeof *values);
    if (!values)
        return error_status();
    for (size_t k = 0; k < cells.count; k++) {
        /* The next trip will find it stored, and must not compute it again. */
        uint64_t serial = cell_root(cells.items[k])->serial;
        if (machine->recipes && serial > 0 && serial <= machine->traced_serial)
            machine->recipes->unrepeatable = true;
        values[k] = value_replace_nodes(handle_value(cells.items[k]->array), allocate_leaf, &batch);
        if (value_failed(values[k]) || !pool_hold(cells.items[k]))
            return error_status();
    }
    TRY(run_batch(machine, &batch));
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

/* One that is stale already, as a passed-in expression can be, is left to fail where it is read. */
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
