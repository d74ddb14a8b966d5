/* The adjoint of a statement is the steps that pass cotangents back through it. The shadow of each
 * destination holds that destination's cotangent. The adjoint adds a share of it to the shadow of
 * each array that the source read. Then, unless the statement adds, it clears the destination's
 * shadow, since the overwritten values had no effect on what followed.
 *
 * As much as possible goes into one joint statement, so that the shares have their common work done
 * once. */
#include "grad/parts.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "journal/derivation.h"
#include "view/overlap.h"

enum { MOST_COMPARED_PARTS = 64 };

/* A destination whose shadow may be other than zeros. */
typedef struct AdjointTarget {
    size_t pair;
    Facts *facts;
    Node *shadow;
    Node *cotangent;    /* NULL unless it flows to the source */
    Cotangent replaced; /* what the source's loads of the same elements get, if it has any */
} AdjointTarget;

/* What the elements of one type in one shadow receive, at positions that count those elements. */
typedef struct Recipient {
    Facts *facts;
    clv_dtype dtype;
    Parts parts;
    Shape grid;
} Recipient;

typedef struct StatementAdjoint {
    Reversal *reversal;
    const Step *step;
    LIST_OF(AdjointTarget) targets;
    Nodes leaves;
    bool detached; /* the cotangents were copied out of their shadows, and those were cleared */
    LIST_OF(Recipient) recipients;
    LIST_OF(Assignment) pairs; /* of the joint statement */
} StatementAdjoint;

clv_status reversal_append(Reversal *reversal, Step *step) {
    if (step)
        step->mirror = reversal->mirror;
    return steps_append(reversal->steps, step);
}

clv_status reversal_prepare(Reversal *reversal, Facts *facts) {
    return facts->filled ? CLV_OK : reversal_append(reversal, shadow_fill(facts));
}

static clv_status list_targets(StatementAdjoint *adjoint) {
    const Reversal *reversal = adjoint->reversal;
    Numbering *listed = numbering_new();
    for (size_t k = 0; k < adjoint->step->writes.count; k++) {
        const Assignment *pair = &adjoint->step->pairs[k];
        AdjointTarget target = {.pair = k,
                                .facts = facts_find(reversal->fact_table, pair->destination)};
        if (target.facts->active_from > reversal->position || !target.facts->filled ||
            target.facts->is_zero || shape_count(&pair->destination->shape) == 0)
            continue;
        if (!(target.shadow = shadow_of(target.facts, pair->destination)))
            return error_status();
        if (pair->source && node_varies_smoothly(pair->destination)) {
            TRY(list_active_leaves(reversal->fact_table, pair->source, reversal->position, listed,
                                   &adjoint->leaves));
            if (!(target.cotangent = node_snapshot(target.shadow)))
                return error_status();
        }
        TRY(list_append(&adjoint->targets, target));
    }
    return CLV_OK;
}

static const Node *destination_of(const StatementAdjoint *adjoint, const AdjointTarget *target) {
    return adjoint->step->pairs[target->pair].destination;
}

static bool is_replaced_by(const StatementAdjoint *adjoint, const Node *load,
                           const AdjointTarget *target) {
    const Node *destination = destination_of(adjoint, target);
    return !adjoint->step->writes.adds && load->storage == destination->storage &&
           load->dtype == destination->dtype && map_equal(load->map, destination->map);
}

/* Whether the joint statement would go wrong: an element of a destination's shadow might be handed
 * on twice, or also be due a share. The cotangents must then be detached first. */
static bool is_tangled(const StatementAdjoint *adjoint) {
    const AdjointTarget *first = adjoint->targets.items;
    bool adds = adjoint->step->writes.adds;
    for (const AdjointTarget *target = first; target < first + adjoint->targets.count; target++) {
        const Node *destination = destination_of(adjoint, target);
        if (!adds && !node_is_one_to_one(destination))
            return true;
        for (const AdjointTarget *earlier = first; !adds && earlier < target; earlier++)
            if (nodes_may_overlap(destination, destination_of(adjoint, earlier)))
                return true;
        for (size_t k = 0; k < adjoint->leaves.count; k++)
            if (nodes_may_overlap(destination, adjoint->leaves.items[k]) &&
                !is_replaced_by(adjoint, adjoint->leaves.items[k], target))
                return true;
    }
    return false;
}

/* Where a destination shows an element several times, only the last write to it counts. This keeps
 * the cotangent of that position, and gives the others 0. */
static Node *of_last_writers(Reversal *reversal, const Node *destination, Node *cotangent) {
    clv_dtype dtype = counting_type(shape_count(&destination->shape));
    Node *positions = node_position(map_dense(&destination->shape, 0, 1), dtype);
    Node *writers = ghost_beside(destination, dtype);
    if (reversal_append(reversal, step_assign(writers, positions)))
        return NULL;
    return node_where(node_binary(OP_EQUAL, writers, positions), cotangent, node_real(0));
}

/* Copies a target's cotangent out of its shadow, and unless the statement adds, clears the
 * shadow. */
static clv_status detach(StatementAdjoint *adjoint, AdjointTarget *target) {
    const Node *destination = destination_of(adjoint, target);
    bool adds = adjoint->step->writes.adds;
    Assignment pairs[2];
    size_t count = 0;
    if (target->cotangent && adjoint->leaves.count > 0) {
        Node *copy = ghost_array(target->shadow->dtype, &destination->shape);
        pairs[count++] = (Assignment){
            copy, !adds && !node_is_one_to_one(destination)
                      ? of_last_writers(adjoint->reversal, destination, target->cotangent)
                      : target->cotangent};
        target->cotangent = node_snapshot(copy);
    }
    if (!adds)
        pairs[count++] = (Assignment){target->shadow, node_literal(target->shadow->dtype, 0)};
    return count ? reversal_append(adjoint->reversal,
                                   step_new((Writes){.pairs = pairs, .count = count}))
                 : CLV_OK;
}

/* Whether a cotangent of 0 could meet an infinity or a NaN on its way down. */
static clv_status may_spoil_zeros(Node *source, bool *spoils) {
    Order order;
    TRY(graph_walk(1, &source, node_blocks_gradients, NULL, &order));
    *spoils = false;
    for (size_t k = 0; k < order.count && !*spoils; k++) {
        const Node *node = order.nodes[k];
        if (node->input_count == 0 || node->constant || node_blocks_gradients(node, NULL))
            continue;
        if (node->kind != NODE_ELEMENTWISE)
            *spoils = node->kind != NODE_VIEW && !node->part_maps &&
                      (node->kind != NODE_REDUCE || node->reduction != REDUCE_SUM);
        else if (node->op == OP_MULTIPLY || node->op == OP_DIVIDE)
            *spoils =
                !node->inputs[1]->constant && (node->op == OP_DIVIDE || !node->inputs[0]->constant);
        else
            *spoils = node->op != OP_ADD && node->op != OP_SUBTRACT && node->op != OP_NEGATIVE &&
                      node->op != OP_CAST && node->op != OP_WHERE;
    }
    return CLV_OK;
}

static clv_status sweep(const StatementAdjoint *adjoint, Gradient *shares) {
    LIST_OF(Seed) seeds = {0};
    for (size_t k = 0; k < adjoint->targets.count; k++) {
        const AdjointTarget *target = &adjoint->targets.items[k];
        if (!target->cotangent)
            continue;
        Seed seed = {
            node_broadcast(adjoint->step->pairs[target->pair].source, &target->shadow->shape),
            cotangent_of(target->cotangent)};
        TRY(may_spoil_zeros(seed.output, &seed.cotangent.masked));
        if (seed.cotangent.masked &&
            !(seed.cotangent.condition = node_unary(OP_MATTERS, target->cotangent)))
            return error_status();
        TRY(list_append(&seeds, seed));
    }
    for (size_t k = 0; k < adjoint->leaves.count; k++)
        shares[k].variable = adjoint->leaves.items[k];
    return grad_backward(seeds.count, seeds.items, adjoint->leaves.count, shares, NULL);
}

static Node *value_for(const Node *shadow, Cotangent cotangent) {
    return shadow ? node_cast(cotangent_resolve(cotangent), shadow->dtype) : NULL;
}

/* Adds a share by a statement of its own, which comes before the joint one. */
static clv_status add_apart(StatementAdjoint *adjoint, Facts *facts, Node *shadow,
                            Cotangent cotangent) {
    facts->is_zero = false;
    return reversal_append(adjoint->reversal, step_add(shadow, value_for(shadow, cotangent)));
}

static clv_status add_jointly(StatementAdjoint *adjoint, const Facts *facts, Node *shadow,
                              Cotangent cotangent) {
    Node *value = value_for(shadow, cotangent);
    return list_append(
        &adjoint->pairs,
        (Assignment){shadow, facts->is_zero ? value : node_binary(OP_ADD, shadow, value)});
}

static clv_status receive(StatementAdjoint *adjoint, const Node *load, Cotangent share) {
    for (size_t k = 0; !adjoint->detached && k < adjoint->targets.count; k++) {
        Cotangent *sum = &adjoint->targets.items[k].replaced;
        if (is_replaced_by(adjoint, load, &adjoint->targets.items[k]))
            return (*sum = sum->value ? cotangent_add(*sum, share) : share).value ? CLV_OK
                                                                                  : error_status();
    }
    Facts *facts = facts_find(adjoint->reversal->fact_table, load);
    Node *shadow = shadow_of(facts, load);
    TRY(shadow ? reversal_prepare(adjoint->reversal, facts) : error_status());
    size_t k = 0;
    while (k < adjoint->recipients.count && adjoint->recipients.items[k].facts != facts)
        k++;
    if (k == adjoint->recipients.count)
        TRY(list_append(&adjoint->recipients, (Recipient){.facts = facts, .dtype = shadow->dtype}));
    Recipient *recipient = &adjoint->recipients.items[k];
    int size = node_item_size(shadow);
    if (recipient->dtype != shadow->dtype || !map_is_aligned(shadow->map, size))
        return add_apart(adjoint, facts, shadow, share);
    return parts_add(&recipient->parts, map_rebase(shadow->map, 0, size), share);
}

static Node *elements_at(const Recipient *recipient, const Map *positions) {
    const Map *offsets = map_append_axes(positions, &(Shape){0}, dtypes[recipient->dtype].size, 0);
    return node_stored(recipient->facts->shadow->storage, offsets, recipient->dtype);
}

static bool lie_apart(const Parts *parts) {
    const Part *first = parts->placed.items;
    for (const Part *part = first; part < first + parts->placed.count; part++) {
        if (part - first == MOST_COMPARED_PARTS || !map_is_one_to_one(part->map, 1))
            return false;
        for (const Part *earlier = first; earlier < part; earlier++)
            if (maps_may_overlap(part->map, 1, earlier->map, 1))
                return false;
    }
    return true;
}

static bool holds_a_cotangent(const StatementAdjoint *adjoint, const Facts *facts) {
    for (size_t k = 0; !adjoint->detached && k < adjoint->targets.count; k++)
        if (adjoint->targets.items[k].facts == facts)
            return true;
    return false;
}

/* Leaves only the parts that the joint statement can take, and adds the others apart. Large ones
 * that overlap, as a stencil's do, become one stencil over the whole shadow. */
static clv_status sort_out(StatementAdjoint *adjoint, Recipient *recipient) {
    Parts *parts = &recipient->parts;
    Facts *facts = recipient->facts;
    TRY(parts_simplify(parts));
    if (lie_apart(parts))
        return CLV_OK;
    int64_t count = facts->shadow->storage->bytes / dtypes[recipient->dtype].size;
    if (!facts->ghost->mixed && !holds_a_cotangent(adjoint, facts) &&
        parts_find_grid(parts, count, &recipient->grid))
        TRY(parts_invert_large(parts, &recipient->grid));
    for (const Part *part = parts->placed.items; part < parts->placed.items + parts->placed.count;
         part++)
        TRY(add_apart(adjoint, facts, elements_at(recipient, part->map), part->cotangent));
    parts->placed.count = 0;
    return CLV_OK;
}

static clv_status add_pairs(StatementAdjoint *adjoint, const Recipient *recipient) {
    const Parts *parts = &recipient->parts;
    if (parts->whole.value)
        TRY(add_jointly(adjoint, recipient->facts,
                        elements_at(recipient, map_dense(&recipient->grid, 0, 1)), parts->whole));
    for (const Part *part = parts->placed.items; part < parts->placed.items + parts->placed.count;
         part++)
        TRY(add_jointly(adjoint, recipient->facts, elements_at(recipient, part->map),
                        part->cotangent));
    recipient->facts->is_zero = false;
    return CLV_OK;
}

static clv_status hand_out(StatementAdjoint *adjoint) {
    Gradient *shares = pool_array(adjoint->leaves.count, sizeof *shares);
    TRY(shares ? sweep(adjoint, shares) : error_status());
    for (const Gradient *share = shares; share < shares + adjoint->leaves.count; share++) {
        Facts *facts = facts_find(adjoint->reversal->fact_table, share->variable);
        if (share->variable->storage && share->cotangent.value) {
            TRY(receive(adjoint, share->variable, share->cotangent));
        } else if (!share->variable->storage) {
            TRY(add_jointly(adjoint, facts, facts->shadow, cotangent_of(share->value)));
            facts->is_zero = false;
        }
    }
    for (size_t k = 0; k < adjoint->recipients.count; k++)
        TRY(sort_out(adjoint, &adjoint->recipients.items[k]));
    for (size_t k = 0; k < adjoint->recipients.count; k++)
        TRY(add_pairs(adjoint, &adjoint->recipients.items[k]));
    return CLV_OK;
}

static clv_status clear_targets(StatementAdjoint *adjoint) {
    for (size_t k = 0; k < adjoint->targets.count; k++) {
        const AdjointTarget *target = &adjoint->targets.items[k];
        Node *left = target->replaced.value ? value_for(target->shadow, target->replaced)
                                            : node_literal(target->shadow->dtype, 0);
        if (target->replaced.value)
            target->facts->is_zero = false;
        if (!left || left != target->cotangent)
            TRY(list_append(&adjoint->pairs, (Assignment){target->shadow, left}));
    }
    return CLV_OK;
}

clv_status append_adjoint(Reversal *reversal) {
    StatementAdjoint adjoint = {.reversal = reversal, .step = reversal->mirror};
    TRY(list_targets(&adjoint));
    adjoint.detached = is_tangled(&adjoint);
    for (size_t k = adjoint.targets.count; adjoint.detached && k-- > 0;)
        TRY(detach(&adjoint, &adjoint.targets.items[k]));
    /* A shadow whose whole storage is a target counts as zeros from here on. Any share that it gets
     * then is assigned, and not added. */
    for (size_t k = 0; k < adjoint.targets.count; k++)
        if (step_replaces_storage(adjoint.step, adjoint.targets.items[k].pair))
            adjoint.targets.items[k].facts->is_zero = true;
    if (adjoint.leaves.count > 0)
        TRY(hand_out(&adjoint));
    if (!adjoint.detached && !adjoint.step->writes.adds)
        TRY(clear_targets(&adjoint));
    Writes writes = {.pairs = adjoint.pairs.items, .count = adjoint.pairs.count};
    return writes.count > 0 ? reversal_append(reversal, step_new(writes)) : CLV_OK;
}
