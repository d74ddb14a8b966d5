#include "formula/reuse.h"

#include "api/handle.h"
#include "base/integer.h"
#include "exec/rerun.h"
#include "graph/history.h"

#include <string.h>

enum { MOST_LEAVES = 32 };

typedef struct CallLayout {
    Key key;
    size_t count;
    Node *leaves[MOST_LEAVES];
    Storage *storages[MOST_LEAVES]; /* NULL for a host scalar */
    bool usable;
} CallLayout;

/* What a script remembers of its last call. */
typedef struct Precedent {
    Object object;
    Key key;                       /* on the heap */
    LIST_OF(const Object *) named; /* whatever the key has the address of; retained */
    CommandLog *log;               /* retained, or NULL */
    /* For each leaf, a bit for each leaf that the text writes into it in a way that cuts gradients.
     * Strict mode must learn of those cuts when the log runs, too. */
    uint32_t cut_from[MOST_LEAVES];
} Precedent;

static void precedent_finish(void *self) {
    Precedent *precedent = self;
    list_free(&precedent->key);
    for (size_t k = 0; k < precedent->named.count; k++)
        object_release(precedent->named.items[k]);
    list_free(&precedent->named);
    object_release(precedent->log);
}

static clv_status add_words(Key *key, size_t count, const int64_t *words) {
    TRY(list_reserve(key, count));
    memcpy(key->items + key->count, words, count * sizeof *words);
    key->count += count;
    return CLV_OK;
}

static clv_status describe_node(CallLayout *layout, Node *node) {
    Storage *storage = node->storage;
    bool plain = node->kind == NODE_STORED ? map_is_affine(node->map) && !history_has_origin(node)
                                           : node->kind == NODE_CONSTANT;
    layout->usable = layout->usable && plain && layout->count < MOST_LEAVES;
    if (!layout->usable)
        return CLV_OK;
    size_t twin = 0;
    while (twin < layout->count &&
           (storage ? layout->storages[twin] != storage : layout->leaves[twin] != node))
        twin++;
    layout->leaves[layout->count] = node;
    layout->storages[layout->count++] = storage;
    int64_t words[] = {node->dtype, (int64_t)twin, storage ? storage->bytes : -1 - node->weak, 0,
                       0};
    if (!storage) {
        bool real = dtypes[node->dtype].kind >= KIND_FLOAT;
        memcpy(&words[3], &node->value, real ? sizeof node->value : sizeof node->value.integer);
        return add_words(&layout->key, COUNT_OF(words), words);
    }
    words[3] = storage->alignment;
    words[4] = storage->foreign | storage->read_only << 1;
    TRY(add_words(&layout->key, COUNT_OF(words), words));
    return map_add_to_key(node->map, &layout->key);
}

/* NOLINTNEXTLINE(misc-no-recursion): records nest to a limited depth. */
static clv_status describe_value(CallLayout *layout, Value value) {
    int64_t words[] = {(int64_t)(intptr_t)value.layout,
                       value.columns ? value.columns->shape.rank : -1};
    TRY(add_words(&layout->key, COUNT_OF(words), words));
    for (size_t k = 0; value.columns && k < value.columns->count && layout->usable; k++)
        TRY(describe_value(layout, value.columns->values[k]));
    return value.columns ? CLV_OK : describe_node(layout, value.node);
}

/* The WayKinds by which leaf `k % count` reaches leaf `k / count`. */
static unsigned kinds_of_way(const CallLayout *layout, size_t k) {
    size_t to = k / layout->count, from = k % layout->count;
    return layout->storages[to] ? history_ways_into(layout->leaves[to], layout->leaves[from]).kinds
                                : 0;
}

static clv_status describe_call(const Machine *machine, CallLayout *layout) {
    const Script *script = machine->script;
    TRY(list_append(&layout->key, (int64_t)(intptr_t)machine->ctx->functions));
    for (size_t k = 0; k < script->argument_count && layout->usable; k++)
        TRY(describe_value(layout, handle_value(machine->arguments[k])));
    /* What one argument was computed from decides whether a gradient is refused. */
    for (size_t k = 0; script->differentiates && k < layout->count * layout->count; k++) {
        layout->usable = layout->usable && !(kinds_of_way(layout, k) & WAY_RECORDED);
        TRY(list_append(&layout->key, kinds_of_way(layout, k)));
    }
    return CLV_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): records nest to a limited depth. */
static clv_status hold_layouts(Precedent *precedent, Value value) {
    for (size_t k = 0; value.columns && k < value.columns->count; k++)
        TRY(hold_layouts(precedent, value.columns->values[k]));
    return value.layout ? list_append(&precedent->named, object_retain(value.layout)) : CLV_OK;
}

static clv_status set_precedent(const Machine *machine, const CallLayout *layout) {
    Script *script = (Script *)machine->script;
    Precedent *precedent = object_new(sizeof *precedent, precedent_finish);
    if (!precedent)
        return error_status();
    precedent->key.on_heap = precedent->named.on_heap = true;
    TRY(add_words(&precedent->key, layout->key.count, layout->key.items));
    for (size_t k = 0; k < script->argument_count; k++)
        TRY(hold_layouts(precedent, handle_value(machine->arguments[k])));
    object_release(script->precedent);
    script->precedent = object_retain(precedent);
    return CLV_OK;
}

static clv_status run_logged(Machine *machine, const CallLayout *layout, Precedent *precedent) {
    Executor *executor = &machine->ctx->executor;
    CommandLog *log = log_open(executor, layout->count, layout->storages);
    if (!log)
        return error_status();
    clv_status status = machine_run(machine);
    machine_finish(machine);
    if (status) {
        executor->log = NULL;
        return status;
    }
    TRY(log_close(executor));
    for (size_t k = 0; executor->tracks_cuts && k < layout->count * layout->count; k++)
        if (kinds_of_way(layout, k) & WAY_CUT)
            precedent->cut_from[k / layout->count] |= 1U << k % layout->count;
    precedent->log = object_retain(log);
    return CLV_OK;
}

static clv_status run_again(const Machine *machine, const CallLayout *layout,
                            const Precedent *precedent) {
    TRY(log_run(&machine->ctx->executor, precedent->log, layout->storages));
    for (size_t to = 0; to < layout->count; to++)
        for (size_t from = 0; precedent->cut_from[to] && from < layout->count; from++)
            if (precedent->cut_from[to] >> from & 1)
                TRY(history_note_cut(layout->leaves[to], layout->leaves[from]));
    return CLV_OK;
}

clv_status run_or_reuse(Machine *machine) {
    const clv_context *ctx = machine->ctx;
    int64_t room[256];
    CallLayout layout;
    layout.key = (Key){room, 0, COUNT_OF(room), false};
    layout.count = 0;
    /* A log has no statements, so it can't call the progress callback, warn or dump for each. */
    layout.usable = !ctx->executor.tape && !ctx->progress.callback && !ctx->executor.trace &&
                    ctx->strictness != CLV_STRICT_WARN;
    if (layout.usable)
        TRY(describe_call(machine, &layout));
    if (!layout.usable)
        return machine_run(machine);
    Precedent *precedent = (Precedent *)machine->script->precedent;
    if (!precedent || precedent->key.count != layout.key.count ||
        memcmp(precedent->key.items, layout.key.items, layout.key.count * sizeof *room) != 0)
        return set_precedent(machine, &layout) ? error_status() : machine_run(machine);
    if (!precedent->log)
        return run_logged(machine, &layout, precedent);
    return precedent->log->spoilt ? machine_run(machine) : run_again(machine, &layout, precedent);
}
