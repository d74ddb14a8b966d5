/* Estimates (graph/memo.h) of what each node would cost if it were fused, and of which axes a
 * kernel should unroll for it. To unroll a short axis is to write the kernel's body once for each
 * slice along it, so that the slices can share their common work. */
#include "base/integer.h"
#include "simplify/rewrites.h"
#include "view/movement.h"

enum {
    /* An axis this short is worth unrolling to share any costly work among its slices. */
    SHORT_BROADCAST = 8,
    MOST_WORK = 1 << 20,
};

/* Adds the view's axes that run along an axis that its input wants unrolled. A reshape can join
 * that axis into a far longer one, whose slices would overflow a GPU's registers. */
static clv_status add_axes_from_below(const Node *view, bool for_gpu, AxisSet *axes) {
    const Node *input = view->inputs[0];
    for (int axis = 0; axis < input->shape.rank; axis++) {
        if (!axes_have(input->memo.estimate.unrolled, axis))
            continue;
        const Map *coordinate = map_compose(view->map, move_to_coordinate(&input->shape, axis));
        if (!coordinate)
            return error_status();
        AxisSet moving = ~map_broadcast_axes(coordinate);
        int64_t longest = int_max(input->shape.dims[axis], SHORT_BROADCAST);
        for (int k = 0; k < view->shape.rank; k++)
            if (!for_gpu || view->shape.dims[k] <= longest)
                *axes |= moving & 1U << k;
    }
    return CLV_OK;
}

/* Slices along a broadcast axis all read the same value, so unrolled they compute it once. */
static clv_status choose_axes_of_view(const Node *view, bool for_gpu, Estimate *estimate) {
    AxisSet axes = 0;
    TRY(add_axes_from_below(view, for_gpu, &axes));
    AxisSet broadcast = view->inputs[0]->shape.rank ? map_broadcast_axes(view->map) : 0;
    estimate->unrolled = 0;
    for (int axis = 0; axis < view->shape.rank; axis++) {
        bool shares = axes_have(broadcast, axis) &&
                      (estimate->has_short_sum ||
                       (estimate->costly && view->shape.dims[axis] <= SHORT_BROADCAST));
        if ((shares || axes_have(axes, axis)) && axis_is_unrollable(&view->shape, axis))
            estimate->unrolled |= 1U << axis;
    }
    return CLV_OK;
}

static void add_input(Estimate *estimate, const Node *node, size_t k) {
    const Estimate *input = &node->inputs[k]->memo.estimate;
    /* Scalars are computed outside the loops, and a square reads its operand once. */
    if (node->inputs[k]->shape.rank == 0 || (k > 0 && node->inputs[k] == node->inputs[k - 1]))
        return;
    int work = node->kind == NODE_CHOICE ? (int)int_max(estimate->work, input->work)
                                         : estimate->work + input->work;
    estimate->work = (int)int_min(work, MOST_WORK);
    estimate->costly = estimate->costly || input->costly;
    estimate->has_short_sum = estimate->has_short_sum || input->has_short_sum;
    estimate->has_total = estimate->has_total || input->has_total;
    estimate->unrolled |= input->unrolled;
    estimate->reads |= input->reads;
}

static AxisSet steady_axes(const Node *node) {
    if (node->kind != NODE_ELEMENTWISE)
        return node->map && node->kind != NODE_CHOICE ? map_broadcast_axes(node->map) : 0;
    AxisSet axes = (1U << node->shape.rank) - 1;
    for (size_t k = 0; axes && k < node->input_count; k++)
        axes &= node->inputs[k]->shape.rank ? node->inputs[k]->memo.estimate.steady : axes;
    return axes;
}

clv_status estimate_node(Node *node, size_t array, bool for_gpu) {
    Estimate *estimate = &node->memo.estimate;
    if (node_role(node) != ROLE_FUSED) {
        *estimate = (Estimate){.work = node->constant ? 0 : LOAD_WORK,
                               .has_total = node->kind == NODE_REDUCE,
                               .steady = steady_axes(node),
                               .reads = (uint64_t)1 << array % 64};
        return CLV_OK;
    }
    bool costly = node->kind == NODE_ELEMENTWISE && ops[node->op].costly;
    *estimate = (Estimate){.work = costly ? COSTLY_WORK : node->kind == NODE_ELEMENTWISE,
                           .costly = costly,
                           .steady = steady_axes(node)};
    for (size_t k = 0; k < node->input_count; k++)
        add_input(estimate, node, k);
    if (node->kind == NODE_CHOICE)
        estimate->unrolled |= 1U << node->axis;
    return node->kind == NODE_VIEW ? choose_axes_of_view(node, for_gpu, estimate) : CLV_OK;
}
