#include "formula/gradients.h"

#include "api/handle.h"
#include "formula/storing.h"
#include "graph/walk.h"
#include "journal/journal.h"

clv_status gradients_begin_text(Machine *machine) {
    Executor *executor = &machine->ctx->executor;
    const Script *script = machine->script;
    if (executor->journal)
        return CLV_OK;
    Journal *journal = journal_new(false);
    if (!(machine->chapter = chapter_open(journal, NULL, false)))
        return error_status();
    journal->is_straight = !script->writes && script->loop_count == 0;
    executor->journal = object_retain(journal);
    if (!script->differentiates)
        chapter_expect_none(machine->chapter);
    return CLV_OK;
}

void gradients_end_text(Machine *machine, bool succeeded) {
    Executor *executor = &machine->ctx->executor;
    if (!machine->chapter)
        return;
    if (succeeded)
        journal_end(executor->journal);
    object_release(executor->journal);
    executor->journal = NULL;
    machine->chapter = NULL;
}

clv_status gradients_begin_trip(Machine *machine) {
    Executor *executor = &machine->ctx->executor;
    Loop *loop = &machine->loops[machine->loop_count - 1];
    if (!loop->opening->differentiates)
        return CLV_OK;
    loop->chapter = chapter_open(executor->journal, (Object *)executor->tape, false);
    return loop->chapter ? CLV_OK : error_status();
}

void gradients_end_trip(Machine *machine) {
    Loop *loop = &machine->loops[machine->loop_count - 1];
    if (loop->chapter)
        chapter_close(machine->ctx->executor.journal);
    loop->chapter = NULL;
}

/* Goes outwards through the loops of the running function. A gradient inside a loop concerns the
 * chapter of that loop's trip, so each outer chapter looks only at what follows the loop. */
void gradients_look_ahead(Machine *machine, bool evaluated) {
    const ScriptStep *steps = machine->script->steps.items, *statement = machine->statement;
    if (!machine->script->differentiates)
        return;
    bool pending = statement->differentiates && !evaluated;
    for (size_t k = machine->loop_count; k-- > 0;) {
        const Loop *loop = &machine->loops[k];
        if (loop->opening->definition != machine->statement->definition)
            return;
        if (loop->chapter && !pending && statement->next_gradient > loop->opening->jump)
            chapter_expect_none(loop->chapter);
        statement = &steps[loop->opening->jump];
        pending = false;
    }
    if (machine->chapter && !statement->definition && !pending &&
        statement->next_gradient == UINT32_MAX)
        chapter_expect_none(machine->chapter);
}

bool loops_ask_for_gradients(const Machine *machine) {
    for (size_t k = 0; k < machine->loop_count; k++)
        if (machine->loops[k].opening->differentiates)
            return true;
    return false;
}

/* Lists can nest to any depth and share their items, so this looks only `depth` levels down, and
 * at no more than `budget` items. */
static clv_status list_computed(const Datum *datum, int depth, int *budget, Cells *cells) {
    size_t count = datum_is_sequence(datum) && depth > 0 ? datum->sequence->count : 0;
    for (size_t k = 0; k < count && --*budget >= 0; k++)
        TRY(list_computed(&datum->sequence->items[k], depth - 1, budget, cells));
    if (!datum->cell || clv_is_host_scalar(cell_root(datum->cell)->array))
        return CLV_OK;
    return cells_add_unstored(cells, datum);
}

static clv_status list_computed_variable(const Machine *machine, size_t symbol, Cells *cells) {
    const Sequence *box = machine->locals[symbol].box;
    return box && machine->script->symbols.items[symbol].differentiated_by
               ? list_computed(box->items, MAX_NESTING, &(int){MAX_SEQUENCE_ITEMS}, cells)
               : CLV_OK;
}

clv_status store_variable(Machine *machine, uint32_t symbol) {
    const Script *script = machine->script;
    const ScriptStep *statement = machine->statement;
    Cells cells = {0};
    if (!script->differentiates)
        return CLV_OK;
    if (statement->differentiates || statement->next_gradient != UINT32_MAX ||
        statement->definition || loops_ask_for_gradients(machine))
        TRY(list_computed_variable(machine, symbol, &cells));
    /* Store the other variables in the same statement, since they often share most of their
     * work. */
    for (size_t k = 0; cells.count > 0 && k < script->symbols.count; k++)
        TRY(list_computed_variable(machine, k, &cells));
    return store_cells(machine, cells);
}

static const Node *host_scalar_of(const Machine *machine, size_t symbol) {
    const Symbol *name = &machine->script->symbols.items[symbol];
    const Sequence *box = machine->locals[symbol].box;
    const clv_array *array = box                   ? box->items->array
                             : name->argument >= 0 ? machine->arguments[name->argument]
                                                   : NULL;
    const Node *node = array ? handle_value(array).node : NULL;
    return node && node->constant ? node : NULL;
}

clv_status follows_a_variable(const Machine *machine, const Datum *datum, bool *follows) {
    Node *node = datum->array ? handle_value(datum->array).node : NULL;
    Order order = {0};
    *follows = false;
    for (size_t k = 0; node && node->constant && k < machine->script->symbols.count; k++) {
        const Node *variable =
            machine->script->symbols.items[k].differentiated_by ? host_scalar_of(machine, k) : NULL;
        if (variable && order.count == 0)
            TRY(graph_walk(1, &node, NULL, NULL, &order));
        *follows = *follows || (variable && order_place(&order, variable) < order.count);
    }
    return CLV_OK;
}
