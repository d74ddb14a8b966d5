#include "graph/history.h"

#include "graph/walk.h"
#include "view/overlap.h"

enum {
    MAX_PARTS = 8, /* of one storage that have readings of their own; the rest share one */
    SHORT_GRAPH = 24,
};

typedef struct Reading {
    Object object;
    const Map *map; /* retained; NULL for all of a storage, and for a host scalar */
    int size;       /* of an element */
    bool expired;
    size_t place; /* in the list of ties that took it last */
} Reading;

typedef struct Tie {
    Reading *reading;
    Cut cut;
} Tie;

typedef LIST_OF(Tie) Ties;

/* Of a storage, or of a node. */
typedef struct History {
    Object object;
    bool automatic;
    Reading *readings[MAX_PARTS + 1]; /* retained, or NULL; the last is of the whole */
    Tie *ties;                        /* on the heap, with their readings retained */
    size_t tie_count;
} History;

static void reading_finish(void *self) {
    object_release(((Reading *)self)->map);
}

static void expire(Reading **reading) {
    if (*reading)
        (*reading)->expired = true;
    object_release(*reading);
    *reading = NULL;
}

static void drop_ties(History *history) {
    for (size_t k = 0; k < history->tie_count; k++)
        object_release(history->ties[k].reading);
    free(history->ties);
    history->ties = NULL;
    history->tie_count = 0;
}

static void history_finish(void *self) {
    History *history = self;
    for (int k = 0; k <= MAX_PARTS; k++)
        expire(&history->readings[k]);
    drop_ties(history);
}

/* NULL if it has none. */
static History *history_of(const Node *node) {
    return (History *)(node->storage ? node->storage->history : node->memo.history);
}

static History *history_at(Object **place) {
    if (!*place)
        *place = object_retain(object_new(sizeof(History), history_finish));
    return (History *)*place;
}

static bool reads_just(const Reading *reading, const Node *node) {
    return reading->size == node_item_size(node) && map_equal(reading->map, node->map);
}

/* The reading for a node that has storage, or for a host scalar. */
static Reading *reading_of(Node *node) {
    History *history = history_at(node->storage ? &node->storage->history : &node->memo.history);
    if (!history)
        return NULL;
    int place = MAX_PARTS;
    for (int k = 0; node->storage && k < MAX_PARTS; k++) {
        if (history->readings[k] && reads_just(history->readings[k], node))
            return history->readings[k];
        /* A map with terms would keep its index tables alive. */
        if (!history->readings[k] && map_is_affine(node->map))
            place = k;
    }
    if (history->readings[place])
        return history->readings[place];
    Reading *reading = object_retain(object_new(sizeof *reading, reading_finish));
    if (reading && place < MAX_PARTS) {
        reading->map = object_retain(node->map);
        reading->size = node_item_size(node);
    }
    return history->readings[place] = reading;
}

static clv_status add_tie(Ties *ties, Reading *reading, Cut cut) {
    if (!reading)
        return error_status();
    if (reading->expired)
        return CLV_OK;
    if (reading->place < ties->count && ties->items[reading->place].reading == reading) {
        if (cut > ties->items[reading->place].cut)
            ties->items[reading->place].cut = cut;
        return CLV_OK;
    }
    reading->place = ties->count;
    return list_append(ties, (Tie){reading, cut});
}

/* No added tie has a cut past `worst`. */
static clv_status add_ties(Ties *ties, size_t count, const Tie *more, Cut worst) {
    for (size_t k = 0; k < count; k++)
        TRY(add_tie(ties, more[k].reading, more[k].cut < worst ? more[k].cut : worst));
    return CLV_OK;
}

static bool blocks_gradients(const Node *node, const void *unused) {
    (void)unused;
    bool smooth =
        dtypes[node->dtype].kind >= KIND_FLOAT || (node->weak && dtype_is_integer(node->dtype));
    return !smooth || (node->kind == NODE_ELEMENTWISE && node->op == OP_STOP_GRADIENT);
}

/* What the value of `source` would be tied to, past a cut of that kind. */
static clv_status gather_ties(Node *source, Cut cut, Ties *ties) {
    Order order;
    TRY(graph_walk(1, &source, blocks_gradients, NULL, &order));
    for (size_t k = 0; k < order.count; k++) {
        Node *node = order.nodes[k];
        if (blocks_gradients(node, NULL))
            continue;
        const History *history = history_of(node);
        if (history)
            TRY(add_ties(ties, history->tie_count, history->ties, cut));
        if (node->storage || (node->constant && !node->literal))
            TRY(add_tie(ties, reading_of(node), cut));
    }
    return CLV_OK;
}

static clv_status set_ties(History *history, const Ties *ties) {
    if (!history)
        return error_status();
    Tie *kept = NULL;
    if (ties->count > 0 && !(kept = memory_resize(NULL, ties->count * sizeof *kept)))
        return error_status();
    for (size_t k = 0; k < ties->count; k++)
        kept[k] = (Tie){object_retain(ties->items[k].reading), ties->items[k].cut};
    drop_ties(history);
    history->ties = kept;
    history->tie_count = ties->count;
    return CLV_OK;
}

static bool covers_storage(const Node *node) {
    return map_is_affine(node->map) && node_bytes(node) >= (double)node->storage->bytes &&
           map_is_one_to_one(node->map, node_item_size(node));
}

static void expire_readings(const Node *written) {
    History *history = history_of(written);
    bool whole = history && covers_storage(written);
    for (int k = 0; history && k <= MAX_PARTS; k++)
        if (whole ||
            (k < MAX_PARTS && history->readings[k] && reads_just(history->readings[k], written)))
            expire(&history->readings[k]);
}

bool history_keeps_some(Assignment pair) {
    if (pair.source->kind != NODE_ELEMENTWISE || pair.source->op != OP_WHERE)
        return false;
    const Node *other = pair.source->inputs[2];
    return other->storage == pair.destination->storage &&
           map_equal(other->map, pair.destination->map);
}

void history_note_overwrite(const Node *written) {
    expire_readings(written);
    if (history_of(written) && covers_storage(written))
        drop_ties(history_of(written));
}

bool history_is_automatic(const Storage *storage) {
    return storage->history && ((const History *)storage->history)->automatic;
}

static clv_status tie_destination(const Node *destination, const Ties *added, bool replaces) {
    const History *history = history_of(destination);
    if (!history && added->count == 0)
        return CLV_OK;
    Ties all = {0};
    if (history && !replaces)
        TRY(add_ties(&all, history->tie_count, history->ties, CUT_AUTOMATIC));
    TRY(add_ties(&all, added->count, added->items, CUT_AUTOMATIC));
    return set_ties(history_at(&destination->storage->history), &all);
}

/* Every source is read first, as in the statement itself. */
clv_status history_note_writes(Writes writes) {
    Ties *added = pool_array(writes.count, sizeof *added);
    if (!added)
        return error_status();
    for (size_t k = 0; k < writes.count; k++) {
        bool automatic = history_is_automatic(writes.pairs[k].destination->storage);
        TRY(gather_ties(writes.pairs[k].source, automatic ? CUT_AUTOMATIC : CUT_BY_WRITE,
                        &added[k]));
    }
    for (size_t k = 0; k < writes.count; k++) {
        const Node *destination = writes.pairs[k].destination;
        TRY(tie_destination(destination, &added[k], !writes.adds && covers_storage(destination)));
    }
    for (size_t k = 0; k < writes.count; k++)
        if (!history_keeps_some(writes.pairs[k]))
            expire_readings(writes.pairs[k].destination);
    return CLV_OK;
}

clv_status history_note_store(const Node *stored, Node *original) {
    Ties ties = {0};
    TRY(gather_ties(original, CUT_AUTOMATIC, &ties));
    TRY(set_ties(history_at(&stored->storage->history), &ties));
    history_of(stored)->automatic = true;
    /* The memory can be a variable, and what was built on the expression does not read it. */
    if (!original->memo.users || original->storage)
        return CLV_OK;
    Ties alias = {0};
    TRY(add_tie(&alias, reading_of((Node *)stored), CUT_AUTOMATIC));
    return set_ties(history_at(&original->memo.history), &alias);
}

clv_status history_note_stand_in(Node *node, Node *original) {
    Ties ties = {0};
    TRY(node ? gather_ties(original, CUT_AUTOMATIC, &ties) : error_status());
    return set_ties(history_at(&node->memo.history), &ties);
}

clv_status history_note_loop(size_t count, Node *const *destinations) {
    Ties all = {0};
    for (size_t k = 0; k < count; k++) {
        const History *history = history_of(destinations[k]);
        if (history)
            TRY(add_ties(&all, history->tie_count, history->ties, CUT_AUTOMATIC));
    }
    for (size_t k = 0; k < count; k++) {
        const History *history = history_of(destinations[k]);
        if (history && history->tie_count > 0)
            TRY(tie_destination(destinations[k], &all, false));
    }
    return CLV_OK;
}

clv_status history_shorten(Node *scalar) {
    Order order;
    TRY(graph_walk(1, &scalar, NULL, NULL, &order));
    if (order.count <= SHORT_GRAPH)
        return CLV_OK;
    TRY(history_note_stand_in(scalar, scalar));
    node_forget_inputs(scalar);
    return CLV_OK;
}

static Cut worst_tie(const History *history, const History *own, const Node *variable, bool exact) {
    Cut worst = CUT_NONE;
    for (int part = 0; part <= MAX_PARTS - exact; part++) {
        const Reading *reading = own->readings[part];
        if (!reading ||
            (reading->map && !maps_may_overlap(reading->map, reading->size, variable->map,
                                               node_item_size(variable))))
            continue;
        for (size_t k = 0; k < history->tie_count; k++)
            if (history->ties[k].reading == reading && history->ties[k].cut > worst)
                worst = history->ties[k].cut;
    }
    return worst;
}

clv_status history_find_cut(Node *output, const Node *variable, Cut *cut) {
    const History *own = history_of(variable);
    *cut = CUT_NONE;
    if (!own)
        return CLV_OK;
    Order order;
    TRY(graph_walk(1, &output, blocks_gradients, NULL, &order));
    for (size_t k = 0; k < order.count; k++) {
        const Node *node = order.nodes[k];
        const History *history = blocks_gradients(node, NULL) ? NULL : history_of(node);
        /* The variable is what it holds now, whatever that was computed from. */
        if (!history || node == variable || (history == own && nodes_may_overlap(node, variable)))
            continue;
        Cut found = worst_tie(history, own, variable, history == own);
        *cut = found > *cut ? found : *cut;
    }
    return CLV_OK;
}
