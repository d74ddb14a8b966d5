#include "graph/history.h"

#include "base/epoch.h"
#include "graph/elementwise.h"
#include "graph/rewrite.h"
#include "view/overlap.h"

enum {
    MAX_PARTS = 8,    /* views of one storage with a stamp each; any others share one */
    MAX_RENEWALS = 4, /* how many of a storage's latest renewals are remembered */
    SHORT_GRAPH = 24,
};

typedef struct Stamp {
    Object object;
    const Map *map; /* retained; NULL for all of a storage, and for a host scalar */
    int size;       /* of an element */
    bool expired;
    bool per_trip; /* while a loop is noted: each trip overwrites these elements */
    size_t place;  /* where add_tie last put it, so that a repeat is found at once */
} Stamp;

typedef struct Tie {
    Stamp *stamp;
    Ways ways;
    Ways returning; /* ways that passed through the stamp's own storage again */
} Tie;

typedef LIST_OF(Tie) Ties;

/* A renewal is a write that replaced part of a storage. Ways that ended before it started from the
 * old contents, so they don't count for a variable in that part. */
typedef struct Renewal {
    const Map *map; /* retained, or NULL for none */
    int size;
    uint64_t epoch; /* after the write */
} Renewal;

/* A storage keeps its history in Storage.history, and a host scalar in its Memo. */
typedef struct History {
    Object object;
    bool automatic;
    Node *origin;                 /* retained, or NULL */
    Stamp *stamps[MAX_PARTS + 1]; /* retained, or NULL; the last is of the whole */
    Tie *ties;                    /* on the heap, with their stamps retained */
    size_t tie_count;
    Renewal renewals[MAX_RENEWALS];
} History;

static void stamp_finish(void *self) {
    object_release(((Stamp *)self)->map);
}

static void expire(Stamp **stamp) {
    if (*stamp)
        (*stamp)->expired = true;
    object_release(*stamp);
    *stamp = NULL;
}

static void drop_ties(History *history) {
    for (size_t k = 0; k < history->tie_count; k++)
        object_release(history->ties[k].stamp);
    free(history->ties);
    history->ties = NULL;
    history->tie_count = 0;
}

static void history_finish(void *self) {
    History *history = self;
    for (int k = 0; k <= MAX_PARTS; k++)
        expire(&history->stamps[k]);
    for (int k = 0; k < MAX_RENEWALS; k++)
        object_release(history->renewals[k].map);
    drop_ties(history);
    object_release(history->origin);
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

static bool is_stamp_of(const Stamp *stamp, const Node *node) {
    return stamp->size == node_item_size(node) && map_equal(stamp->map, node->map);
}

/* Whether every element of `part` is provably one of `whole`. */
static bool lies_within(const Map *part, int part_size, const Map *whole, int whole_size) {
    const Map *positions;
    return part_size <= whole_size &&
           (map_equal(part, whole) ||
            (map_is_affine(whole) && map_is_one_to_one(whole, whole_size) &&
             map_locate(part, whole, &positions)));
}

/* The stamp of a node that has storage, or of a host scalar. It is made if there is none. */
static Stamp *stamp_of(Node *node) {
    History *history = history_at(node->storage ? &node->storage->history : &node->memo.history);
    if (!history)
        return NULL;
    int place = MAX_PARTS;
    for (int k = 0; node->storage && k < MAX_PARTS; k++) {
        if (history->stamps[k] && is_stamp_of(history->stamps[k], node))
            return history->stamps[k];
        /* A map with terms would keep its index tables alive. */
        if (!history->stamps[k] && map_is_affine(node->map))
            place = k;
    }
    if (history->stamps[place])
        return history->stamps[place];
    Stamp *stamp = object_retain(object_new(sizeof *stamp, stamp_finish));
    if (stamp && place < MAX_PARTS) {
        stamp->map = object_retain(node->map);
        stamp->size = node_item_size(node);
    }
    return history->stamps[place] = stamp;
}

static clv_status add_tie(Ties *ties, Tie tie) {
    if (!tie.stamp)
        return error_status();
    if (tie.stamp->expired)
        return CLV_OK;
    size_t place = tie.stamp->place;
    if (place < ties->count && ties->items[place].stamp == tie.stamp) {
        ties->items[place].ways = ways_either(ties->items[place].ways, tie.ways);
        ties->items[place].returning = ways_either(ties->items[place].returning, tie.returning);
        return CLV_OK;
    }
    tie.stamp->place = ties->count;
    return list_append(ties, tie);
}

static clv_status tie_to(Ties *ties, Node *source, Ways ways) {
    return add_tie(ties, (Tie){.stamp = stamp_of(source), .ways = ways});
}

static clv_status add_ties(Ties *ties, size_t count, const Tie *more) {
    for (size_t k = 0; k < count; k++)
        TRY(add_tie(ties, more[k]));
    return CLV_OK;
}

static Node *origin_of(const Node *node) {
    Node *origin = node->storage && history_of(node) ? history_of(node)->origin : NULL;
    bool usable = origin && !origin->memo.stale && origin->dtype == node->dtype &&
                  map_is_aligned(node->map, node_item_size(node));
    return usable ? origin : NULL;
}

bool history_has_origin(const Node *stored) {
    return history_of(stored) && history_of(stored)->origin;
}

static bool is_kept(const Node *node, const void *unused) {
    (void)unused;
    return node->kind == NODE_ELEMENTWISE && node->op == OP_KEPT;
}

static Node *show_origin(Node *node, void *unused) {
    (void)unused;
    if (!origin_of(node))
        return node;
    const Map *positions = map_rebase(node->map, 0, node_item_size(node));
    return node_operation(OP_KEPT, node, node_view(origin_of(node), positions));
}

clv_status history_show_origins(size_t count, Node **roots) {
    return graph_rewrite(count, roots, &(Rewrite){show_origin, NULL, is_kept});
}

/* Lists the nodes that a gradient of `source` could reach, looking through origins. */
static clv_status walk_smooth(Node *source, Order *order) {
    TRY(graph_walk(1, &source, node_blocks_gradients, NULL, order));
    for (size_t k = 0; k < order->count; k++)
        if (origin_of(order->nodes[k]))
            return history_show_origins(1, &source)
                       ? error_status()
                       : graph_walk(1, &source, node_blocks_gradients, NULL, order);
    return CLV_OK;
}

/* The history whose ties a node of such a walk hands on, or NULL. An array with a fresh origin
 * hands on none, since the walk sees the origin itself. */
static const History *history_that_counts(const Node *node) {
    return node_blocks_gradients(node, NULL) || origin_of(node) ? NULL : history_of(node);
}

/* The tie that a write's destination inherits from `tie`, which belongs to a source with that
 * history. */
static Tie passed_on(const History *history, Tie tie, Ways write) {
    for (int k = 0; k <= MAX_PARTS; k++)
        if (history->stamps[k] == tie.stamp)
            tie = (Tie){.stamp = tie.stamp, .returning = ways_either(tie.ways, tie.returning)};
    return (Tie){tie.stamp, ways_then(tie.ways, write), ways_then(tie.returning, write)};
}

static clv_status inherit_ties(const Order *order, Ways write, Ties *ties) {
    for (size_t k = 0; k < order->count; k++) {
        const History *history = history_that_counts(order->nodes[k]);
        for (size_t n = 0; history && n < history->tie_count; n++)
            if (!history->ties[n].stamp->per_trip)
                TRY(add_tie(ties, passed_on(history, history->ties[n], write)));
    }
    return CLV_OK;
}

/* What the value of `source` would be tied to, after that write. */
static clv_status gather_ties(Node *source, Ways write, Ties *ties) {
    Order order;
    TRY(walk_smooth(source, &order));
    for (size_t k = 0; k < order.count; k++) {
        Node *node = order.nodes[k];
        if (!node_blocks_gradients(node, NULL) &&
            (node->storage || (node->constant && !node->literal)))
            TRY(tie_to(ties, node, write));
    }
    return inherit_ties(&order, write, ties);
}

static clv_status set_ties(History *history, const Ties *ties) {
    if (!history)
        return error_status();
    Tie *kept = NULL;
    if (ties->count > 0 && !(kept = memory_resize(NULL, ties->count * sizeof *kept)))
        return error_status();
    for (size_t k = 0; k < ties->count; k++) {
        kept[k] = ties->items[k];
        object_retain(kept[k].stamp);
    }
    drop_ties(history);
    history->ties = kept;
    history->tie_count = ties->count;
    return CLV_OK;
}

static bool replaces_stamp(const Node *written, int k) {
    const Stamp *stamp = history_of(written) ? history_of(written)->stamps[k] : NULL;
    return stamp && (node_covers_storage(written) ||
                     (k < MAX_PARTS &&
                      lies_within(stamp->map, stamp->size, written->map, node_item_size(written))));
}

bool write_keeps_some(Assignment pair) {
    if (!pair.source || pair.source->kind != NODE_ELEMENTWISE || pair.source->op != OP_WHERE)
        return false;
    const Node *other = pair.source->inputs[2];
    return other->storage == pair.destination->storage &&
           map_equal(other->map, pair.destination->map);
}

void history_forget_origin(const Node *written) {
    History *history = history_of(written);
    if (history) {
        object_release(history->origin);
        history->origin = NULL;
    }
}

clv_status history_forget_origins(Node *source) {
    Order order;
    TRY(graph_walk(1, &source, NULL, NULL, &order));
    for (size_t k = 0; k < order.count; k++)
        if (order.nodes[k]->storage)
            history_forget_origin(order.nodes[k]);
    return CLV_OK;
}

/* Overwrites the renewal of the same elements if there is one, and otherwise the oldest. */
static void note_renewal(History *history, const Node *written) {
    Renewal *place = history->renewals;
    for (Renewal *other = place; other < history->renewals + MAX_RENEWALS; other++) {
        bool same = other->map && map_equal(other->map, written->map);
        place = same || other->epoch < place->epoch ? other : place;
        if (same)
            break;
    }
    object_release(place->map);
    *place = (Renewal){object_retain(written->map), node_item_size(written), epoch_advance()};
}

/* Drops the destination's origin, and if the write replaces its elements, their stamps. */
static void outdate(Assignment pair, bool replaces) {
    History *history = history_of(pair.destination);
    history_forget_origin(pair.destination);
    for (int k = 0; replaces && k <= MAX_PARTS; k++)
        if (replaces_stamp(pair.destination, k))
            expire(&history->stamps[k]);
    if (replaces && history && map_is_affine(pair.destination->map) &&
        !node_covers_storage(pair.destination))
        note_renewal(history, pair.destination);
}

void history_note_overwrite(Assignment pair, bool adds) {
    bool replaces = history_of(pair.destination) && !adds && !write_keeps_some(pair);
    outdate(pair, replaces);
    if (replaces && node_covers_storage(pair.destination))
        drop_ties(history_of(pair.destination));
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
        TRY(add_ties(&all, history->tie_count, history->ties));
    TRY(add_ties(&all, added->count, added->items));
    return set_ties(history_at(&destination->storage->history), &all);
}

/* Every source is read first, as in the statement itself. */
clv_status history_note_writes(size_t count, const Passage *passages, bool adds) {
    Ties *added = pool_array(count, sizeof *added);
    if (!added)
        return error_status();
    for (size_t k = 0; k < count; k++)
        TRY(gather_ties(passages[k].pair.source, passages[k].way, &added[k]));
    for (size_t k = 0; k < count; k++) {
        const Node *destination = passages[k].pair.destination;
        TRY(tie_destination(destination, &added[k], !adds && node_covers_storage(destination)));
    }
    for (size_t k = 0; k < count; k++)
        outdate(passages[k].pair, !write_keeps_some(passages[k].pair));
    return CLV_OK;
}

clv_status history_note_cut(const Node *destination, Node *source) {
    Ties ties = {0};
    TRY(tie_to(&ties, source, (Ways){.kinds = WAY_CUT}));
    return tie_destination(destination, &ties, false);
}

clv_status history_note_store(const Node *stored, Node *original) {
    if (!history_at(&stored->storage->history))
        return error_status();
    history_of(stored)->automatic = true;
    /* The user may now differentiate by the new memory, but expressions that were already built on
     * `original` don't read it. This tie makes such a gradient an error. */
    if (!original->memo.users || original->storage)
        return CLV_OK;
    Ties alias = {0};
    TRY(tie_to(&alias, (Node *)stored, (Ways){.kinds = WAY_LOST}));
    return set_ties(history_at(&original->memo.history), &alias);
}

clv_status history_note_origin(const Node *stored, Node *origin) {
    if (!(origin = node_snapshot(origin)) || history_show_origins(1, &origin) ||
        !history_at(&stored->storage->history))
        return error_status();
    history_of(stored)->origin = object_retain(origin);
    return CLV_OK;
}

clv_status history_note_stand_in(Node *node, Node *original) {
    Ties ties = {0};
    TRY(node ? gather_ties(original, (Ways){.kinds = WAY_LOST}, &ties) : error_status());
    return set_ties(history_at(&node->memo.history), &ties);
}

static void mark_per_trip(size_t count, const Passage *passages, bool per_trip) {
    for (const Passage *passage = passages; passage < passages + count; passage++)
        for (int k = 0; k <= MAX_PARTS; k++)
            if (replaces_stamp(passage->pair.destination, k))
                history_of(passage->pair.destination)->stamps[k]->per_trip = per_trip;
}

/* A number that grows whenever a tie is added or gains a kind of way, so spread_ties can tell when
 * it is done. */
static size_t weigh_ties(const Node *node) {
    const History *history = history_of(node);
    size_t weight = 0;
    for (size_t k = 0; history && k < history->tie_count; k++)
        if (!history->ties[k].stamp->expired)
            weight += history->ties[k].ways.kinds + history->ties[k].returning.kinds;
    return weight;
}

static clv_status spread_ties(size_t count, const Passage *passages) {
    Order *orders = pool_array(count + 1, sizeof *orders);
    for (size_t k = 0; k < count; k++)
        TRY(orders ? walk_smooth(passages[k].pair.source, &orders[k]) : error_status());
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t k = 0; k < count; k++) {
            const Node *destination = passages[k].pair.destination;
            size_t before = weigh_ties(destination);
            Ties inherited = {0};
            TRY(inherit_ties(&orders[k], passages[k].way, &inherited));
            TRY(tie_destination(destination, &inherited, false));
            grew = grew || weigh_ties(destination) > before;
        }
    }
    return CLV_OK;
}

clv_status history_note_loop(size_t count, const Passage *passages) {
    mark_per_trip(count, passages, true);
    clv_status status = spread_ties(count, passages);
    mark_per_trip(count, passages, false);
    return status;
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

/* Drops WAY_CUT, for ways from an array back into itself: updating it in place is no cut. */
static Ways uncut(Ways ways) {
    ways.kinds &= ~(unsigned)WAY_CUT;
    return ways;
}

/* Drops the flowing ways that ended before the whole variable was last overwritten. */
static Ways since_renewal(Ways ways, const History *own, const Node *variable) {
    for (const Renewal *last = own->renewals; last < own->renewals + MAX_RENEWALS; last++)
        if (last->map && ways.last && ways.last < last->epoch &&
            lies_within(variable->map, node_item_size(variable), last->map, last->size))
            return (Ways){.kinds = ways.kinds & ~(unsigned)(WAY_RECORDED | WAY_CAPTURED),
                          .call = ways.call};
    return ways;
}

static Ways ways_from(const History *history, const History *own, const Node *variable) {
    Ways ways = {0};
    for (int part = 0; part <= MAX_PARTS; part++) {
        const Stamp *stamp = own->stamps[part];
        if (!stamp || (stamp->map && !maps_may_overlap(stamp->map, stamp->size, variable->map,
                                                       node_item_size(variable))))
            continue;
        for (size_t k = 0; k < history->tie_count; k++) {
            const Tie *tie = &history->ties[k];
            if (tie->stamp != stamp)
                continue;
            ways = ways_either(ways, since_renewal(tie->ways, own, variable));
            if (variable->storage && !node_covers_storage(variable))
                ways = ways_either(ways, since_renewal(uncut(tie->returning), own, variable));
        }
    }
    return ways;
}

Ways history_ways_into(const Node *stored, const Node *variable) {
    const History *history = history_of(stored), *own = history_of(variable);
    return history && own && history != own ? ways_from(history, own, variable) : (Ways){0};
}

static bool is_within(const Node *load, const Node *variable) {
    return node_covers_storage(variable) ||
           lies_within(load->map, node_item_size(load), variable->map, node_item_size(variable));
}

clv_status history_find_ways(Node *output, const Node *variable, Ways *ways) {
    const History *own = history_of(variable);
    *ways = (Ways){0};
    if (!own)
        return CLV_OK;
    Order order;
    TRY(graph_walk(1, &output, node_blocks_gradients, NULL, &order));
    for (size_t k = 0; k < order.count; k++) {
        const Node *node = order.nodes[k];
        const History *history = history_that_counts(node);
        /* The variable is what it holds now, whatever that was computed from. */
        if (!history || node == variable || (history == own && is_within(node, variable)))
            continue;
        Ways found = ways_from(history, own, variable);
        *ways = ways_either(
            *ways, history == own && nodes_may_overlap(node, variable) ? uncut(found) : found);
    }
    return CLV_OK;
}
