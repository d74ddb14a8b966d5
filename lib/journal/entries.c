/* A variable that was partly overwritten after the loss had begun to read it.
 *
 * The gradient is by its present contents, and those entered the program at several points: each
 * element at the last write to it. So a new array, the stand-in, becomes the variable. After each
 * write, an OP_AS_IF sends the gradient of the elements that no later write reaches to the
 * stand-in. */
#include "graph/elementwise.h"
#include "graph/history.h"
#include "graph/sequence.h"
#include "journal/derivation.h"

static clv_status refuse(void) {
    return error_set(CLV_ERR_GRADIENT,
                     "the variable was written through a mask or in a loop, after part of the loss "
                     "was computed from it; differentiate by an array that stays as it is, and "
                     "write to array(...) of that");
}

static Node *numbers_for(Node *image, const Node *node) {
    return node_view(image, map_rebase(node->map, 0, node_item_size(node)));
}

static bool is_plain(const Node *node, const Node *variable) {
    return node->dtype == variable->dtype && map_is_aligned(node->map, node_item_size(node));
}

/* Gives each element of `image` the position after the last step that writes it. */
static clv_status append_writers(Steps *steps, const Step *step, size_t position, Node *image,
                                 const Node *variable) {
    if (step->body)
        return refuse();
    for (const Assignment *pair = step->pairs; pair < step->pairs + step->writes.count; pair++) {
        if (!nodes_may_overlap(pair->destination, variable))
            continue;
        if (!is_plain(pair->destination, variable) || write_keeps_some(*pair))
            return refuse();
        TRY(steps_append(
            steps, step_assign(numbers_for(image, pair->destination),
                               node_cast(node_weak_integer((int64_t)position + 1), CLV_I32))));
    }
    return CLV_OK;
}

static Step *entry_step(Node *variable, Node *stand_in, Node *writers, size_t position) {
    Node *enters = node_binary(OP_EQUAL, writers, node_weak_integer((int64_t)position));
    return step_assign(variable,
                       node_binary(OP_AS_IF, variable, node_where(enters, stand_in, variable)));
}

clv_status stage_entries(Derivation *derivation, Unknown *unknown, uint64_t first_read) {
    Step *const *old = derivation->program->list.items;
    size_t count = derivation->program->list.count, first = 0, last = 0;
    Node *variable = unknown->variable;
    for (size_t k = 0; k < count; k++)
        if (step_may_write(old[k], variable))
            *(old[k]->epoch <= first_read ? &first : &last) = k + 1;
    if (last == 0)
        return CLV_OK;
    if (!is_plain(variable, variable) || !node_is_one_to_one(variable))
        return refuse();
    Node *image =
        ghost_array(CLV_I32, &(Shape){1, {variable->storage->bytes / node_item_size(variable)}});
    Node *stand_in = ghost_array(variable->dtype, &variable->shape);
    Steps *steps = steps_new();
    TRY(steps_append(steps, step_assign(stand_in, node_literal(variable->dtype, 0))));
    TRY(steps_append(steps,
                     step_assign(image, node_cast(node_weak_integer((int64_t)first), CLV_I32))));
    for (size_t k = first; k < last; k++)
        if (step_may_write(old[k], variable))
            TRY(append_writers(steps, old[k], k, image, variable));
    for (size_t k = 0; k < count; k++) {
        if (k == first || (k > first && step_may_write(old[k - 1], variable)))
            TRY(steps_append(steps,
                             entry_step(variable, stand_in, numbers_for(image, variable), k)));
        TRY(steps_append(steps, old[k]));
    }
    derivation->program = steps;
    unknown->variable = stand_in;
    return CLV_OK;
}
