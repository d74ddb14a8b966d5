#include "journal/steps.h"

#include <string.h>

/* More pairs than this are not tried against one another. */
enum { MOST_COMPARED_PAIRS = 32 };

static void steps_finish(void *self) {
    steps_truncate(self, 0);
    list_free(&((Steps *)self)->list);
}

Steps *steps_new(void) {
    Steps *steps = object_new(sizeof *steps, steps_finish);
    if (steps)
        steps->list.on_heap = true;
    return steps;
}

clv_status steps_append(Steps *steps, Step *step) {
    return steps && step ? list_append(&steps->list, object_retain(step)) : error_status();
}

clv_status steps_extend(Steps *steps, const Steps *more) {
    if (!steps || !more)
        return error_status();
    FOR_EACH_STEP (step, more)
        TRY(steps_append(steps, step));
    return CLV_OK;
}

void steps_truncate(Steps *steps, size_t count) {
    while (steps->list.count > count)
        object_release(steps->list.items[--steps->list.count]);
}

void steps_reverse(Steps *steps) {
    Step **items = steps->list.items;
    for (size_t k = 0, count = steps->list.count; k < count / 2; k++) {
        Step *held = items[k];
        items[k] = items[count - 1 - k];
        items[count - 1 - k] = held;
    }
}

static void host_data_finish(void *self) {
    list_free(&((HostData *)self)->bytes);
}

HostData *host_data_new(int64_t first) {
    HostData *data = object_new(sizeof *data, host_data_finish);
    if (data) {
        data->first = first;
        data->bytes.on_heap = true;
    }
    return data;
}

clv_status host_data_append(HostData *data, const void *bytes, size_t count) {
    TRY(data ? list_reserve(&data->bytes, count + 1) : error_status());
    if (count > 0)
        memcpy(data->bytes.items + data->bytes.count, bytes, count);
    data->bytes.count += count;
    return CLV_OK;
}

static void body_finish(void *self) {
    Body *body = self;
    object_release(body->steps);
    object_release(body->counter);
    for (size_t k = 0; k < body->swaps.count; k++) {
        object_release(body->swaps.items[k].a);
        object_release(body->swaps.items[k].b);
    }
    list_free(&body->swaps);
}

Body *body_new(Steps *steps, Counter *counter) {
    Body *body = steps && counter ? object_new(sizeof *body, body_finish) : NULL;
    if (body) {
        body->steps = object_retain(steps);
        body->counter = object_retain(counter);
        body->swaps.on_heap = true;
    }
    return body;
}

Body *body_like(const Body *like, Steps *steps) {
    Body *body = body_new(steps, like->counter);
    for (size_t k = 0; body && k < like->swaps.count; k++)
        if (body_add_swap(body, like->swaps.items[k].a, like->swaps.items[k].b))
            return NULL;
    return body;
}

clv_status body_add_swap(Body *body, Storage *a, Storage *b) {
    return body && a && b ? list_append(&body->swaps, (Swap){object_retain(a), object_retain(b)})
                          : error_status();
}

clv_status body_add_real_swaps(Body *body, size_t count, const Swap *swaps) {
    for (size_t k = 0; k < count; k++) {
        Ghost *a = ghost_of(swaps[k].a), *b = ghost_of(swaps[k].b);
        TRY(a && b ? body_add_swap(body, &a->storage, &b->storage) : error_status());
    }
    return CLV_OK;
}

static void step_finish(void *self) {
    Step *step = self;
    object_release(step->body);
    object_release(step->data);
    for (size_t k = 0; k < step->writes.count; k++) {
        object_release(step->pairs[k].destination);
        object_release(step->pairs[k].source);
    }
}

static Step *step_of(Writes writes, HostData *data) {
    Step *step =
        object_new(sizeof *step + writes.count * (sizeof(Assignment) + sizeof(bool)) + sizeof(bool),
                   step_finish);
    if (!step)
        return NULL;
    step->data = object_retain(data);
    step->writes = (Writes){step->pairs, writes.count, writes.adds, writes.merge};
    step->needed = (bool *)(step->pairs + writes.count);
    for (size_t k = 0; k < writes.count; k++) {
        step->pairs[k].destination = object_retain(writes.pairs[k].destination);
        step->pairs[k].source = object_retain(node_snapshot(writes.pairs[k].source));
        if (!step->pairs[k].destination || (!data && !step->pairs[k].source))
            return NULL;
    }
    return step;
}

Step *step_new(Writes writes) {
    return step_of(writes, NULL);
}

Step *step_assign(Node *destination, Node *source) {
    return step_new((Writes){&(Assignment){destination, source}, 1, false, REDUCE_SUM});
}

Step *step_add(Node *destination, Node *source) {
    return step_new((Writes){&(Assignment){destination, source}, 1, true, REDUCE_SUM});
}

Step *step_upload(Node *destination, HostData *data) {
    Assignment pair = {destination, NULL};
    return data ? step_of((Writes){.pairs = &pair, .count = 1}, data) : NULL;
}

Step *step_loop(Body *body, TripRange trips, HostData *rows) {
    Step *step = body ? step_of((Writes){0}, rows) : NULL;
    if (step) {
        step->body = object_retain(body);
        step->trips = trips;
    }
    return step;
}

static Step *in_place_of(Step *copy, const Step *step) {
    if (copy) {
        copy->epoch = step->epoch;
        copy->mirror = step->mirror;
    }
    return copy;
}

Step *step_with_pairs(const Step *step, size_t count, const Assignment *pairs) {
    Writes writes = {pairs, count, step->writes.adds, step->writes.merge};
    return in_place_of(step_of(writes, step->data), step);
}

Step *step_with_body(const Step *step, Body *body) {
    return in_place_of(step_loop(body, step->trips, step->data), step);
}

static Node **list_sources(const Step *step) {
    Node **sources = pool_array(step->writes.count + 1, sizeof(Node *));
    for (size_t k = 0; sources && k < step->writes.count; k++)
        sources[k] = step->pairs[k].source;
    return sources;
}

Step *step_rewritten(const Step *step, const Rewrite *rewrite, bool destinations_too) {
    size_t count = step->writes.count;
    Node **sources = list_sources(step);
    Assignment *pairs = sources ? pool_array(count + 1, sizeof *pairs) : NULL;
    if (!pairs || (!step->data && graph_rewrite(count, sources, rewrite)))
        return NULL;
    for (size_t k = 0; k < count; k++) {
        pairs[k] = (Assignment){step->pairs[k].destination, sources[k]};
        if (destinations_too &&
            !(pairs[k].destination = rewrite->replace(pairs[k].destination, rewrite->data)))
            return NULL;
    }
    return step_with_pairs(step, count, pairs);
}

static bool is_constant(const Node *node, const void *unused) {
    (void)unused;
    return node->constant;
}

clv_status list_loads(size_t count, Node *const *roots, Nodes *loads) {
    Order order;
    TRY(roots ? graph_walk(count, roots, is_constant, NULL, &order) : error_status());
    for (size_t k = 0; k < order.count; k++)
        if (order.nodes[k]->storage)
            TRY(list_append(loads, order.nodes[k]));
    return CLV_OK;
}

clv_status step_list_loads(const Step *step, Nodes *loads) {
    return step->data || step->body ? CLV_OK
                                    : list_loads(step->writes.count, list_sources(step), loads);
}

clv_status list_smooth_leaves(Node *source, Nodes *leaves) {
    Order order = {0};
    if (source)
        TRY(graph_walk(1, &source, node_blocks_gradients, NULL, &order));
    for (size_t k = 0; k < order.count; k++) {
        Node *node = order.nodes[k];
        if (node_varies_smoothly(node) && (node->storage || (node->constant && !node->literal)))
            TRY(list_append(leaves, node));
    }
    return CLV_OK;
}

bool step_replaces_storage(const Step *step, size_t k) {
    const Node *own = step->pairs[k].destination;
    if (step->writes.adds || node_covers_storage(own) || step->writes.count > MOST_COMPARED_PAIRS)
        return !step->writes.adds && node_covers_storage(own);
    double bytes = 0;
    for (size_t n = 0; n < step->writes.count; n++) {
        const Node *part = step->pairs[n].destination;
        bool apart =
            part->storage == own->storage && map_is_affine(part->map) && node_is_one_to_one(part);
        for (size_t earlier = 0; apart && earlier < n; earlier++)
            apart = !nodes_may_overlap(part, step->pairs[earlier].destination);
        bytes += apart ? node_bytes(part) : 0;
    }
    return bytes >= (double)own->storage->bytes;
}

/* NOLINTNEXTLINE(misc-no-recursion): loops nest to a limited depth. */
bool step_may_write(const Step *step, const Node *node) {
    for (size_t k = 0; k < step->writes.count; k++)
        if (nodes_may_overlap(step->pairs[k].destination, node))
            return true;
    for (size_t k = 0; step->body && k < step->body->steps->list.count; k++)
        if (step_may_write(step->body->steps->list.items[k], node))
            return true;
    for (size_t k = 0; step->body && k < step->body->swaps.count; k++)
        if (step->body->swaps.items[k].a == node->storage ||
            step->body->swaps.items[k].b == node->storage)
            return true;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): loops nest to a limited depth. */
clv_status step_visit_ghosts(const Step *step, VisitGhost *visit, void *data) {
    if (step->body) {
        FOR_EACH_STEP (inner, step->body->steps)
            TRY(step_visit_ghosts(inner, visit, data));
        for (size_t k = 0; k < step->body->swaps.count; k++) {
            TRY(visit(as_ghost(step->body->swaps.items[k].a), true, data));
            TRY(visit(as_ghost(step->body->swaps.items[k].b), true, data));
        }
    }
    Nodes loads = {0};
    TRY(step_list_loads(step, &loads));
    for (size_t k = 0; k < loads.count; k++)
        if (as_ghost(loads.items[k]->storage))
            TRY(visit(as_ghost(loads.items[k]->storage), false, data));
    for (size_t k = 0; k < step->writes.count; k++)
        TRY(visit(as_ghost(step->pairs[k].destination->storage), true, data));
    return CLV_OK;
}
