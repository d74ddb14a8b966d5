/* A change passes through the graph by way of the nodes' own `pending` links, so it needs neither
 * recursion nor memory, and can't fail. */
#include "base/error.h"
#include "graph/node.h"

static void push(Node **pending, Node *node) {
    node->memo.pending = *pending;
    *pending = node;
}

static Node *pop(Node **pending) {
    Node *node = *pending;
    if (node)
        *pending = node->memo.pending;
    return node;
}

/* Marks `user` stale or foreign if `input` is. Returns whether that changed anything. */
static bool inherit(Node *user, const Node *input) {
    Memo *memo = &user->memo;
    bool news = (input->memo.stale && !memo->stale) || (input->memo.foreign && !memo->foreign);
    memo->stale = memo->stale || input->memo.stale;
    memo->foreign = memo->foreign || input->memo.foreign;
    return news;
}

void memo_link(Node *node, size_t k) {
    NodeUse **users = &node->inputs[k]->memo.users;
    NodeUse *use = &node->uses[k];
    *use = (NodeUse){node, *users, users};
    if (use->next)
        use->next->link = &use->next;
    *users = use;
    inherit(node, node->inputs[k]);
}

void memo_unlink(Node *node, size_t k) {
    NodeUse *use = &node->uses[k];
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
}

void memo_finish(Node *node) {
    for (size_t k = 0; k < node->input_count && node->uses[k].link; k++)
        memo_unlink(node, k);
    object_release(node->memo.history);
    object_release(node->memo.result);
    object_release(node->memo.tables);
}

void memo_spread_change(Node *load) {
    load->memo.stale = load->watch.stale;
    load->memo.foreign = load->storage->foreign;
    Node *pending = NULL;
    for (Node *node = load; node; node = pop(&pending))
        for (const NodeUse *use = node->memo.users; use; use = use->next)
            if (inherit(use->user, load))
                push(&pending, use->user);
}

void node_demand(Node *node) {
    if (!node || node->memo.demand++ > 0)
        return;
    for (Node *pending = NULL; node; node = pop(&pending))
        for (size_t k = 0; k < node->input_count; k++)
            if (node->inputs[k]->memo.demand++ == 0)
                push(&pending, node->inputs[k]);
}

static void waive_inputs(Node *node) {
    for (Node *pending = NULL; node; node = pop(&pending)) {
        if (node->memo.result) {
            object_release(node->memo.result);
            node->memo.result = NULL;
            continue;
        }
        for (size_t k = 0; k < node->input_count; k++)
            if (--node->inputs[k]->memo.demand == 0)
                push(&pending, node->inputs[k]);
    }
}

void node_waive(Node *node) {
    if (node && --node->memo.demand == 0)
        waive_inputs(node);
}

Node *node_result(const Node *node) {
    Node *result = node->memo.result;
    return result && !node->memo.foreign && !result->memo.stale && !result->memo.foreign ? result
                                                                                         : NULL;
}

void node_keep_result(Node *node, Node *result) {
    if (!result || node->memo.demand == 0)
        return;
    Node *old = node->memo.result;
    if (!old)
        waive_inputs(node);
    node->memo.result = object_retain(result);
    object_release(old);
}

clv_status node_require_fresh(const Node *node) {
    if (!node->memo.stale)
        return CLV_OK;
    while (node->input_count > 0) {
        Node *const *input = node->inputs;
        while (!(*input)->memo.stale)
            input++;
        node = *input;
    }
    return refuse_stale(node);
}

clv_status refuse_stale(const Node *load) {
    return error_set(
        CLV_ERR_STALE,
        "an expression is stale: the %s array of shape %s that it reads was written "
        "after it was built; build it again, or keep its value with clv_copy before the write. "
        "To read it after a program's run, make that copy inside the capture",
        dtypes[load->dtype].name, shape_text(&load->shape).text);
}
