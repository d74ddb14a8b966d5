/* A tiled product computes its operands as it copies them into blocks. If only one kernel reads the
 * product, and reads each element once, that kernel's work moves into the product's, and the
 * product itself is never stored. */
#include "base/integer.h"
#include "base/product.h"
#include "group/grouping.h"
#include "view/movement.h"

/* If the reading only reorders or reshapes the axes of the node, sets `back` to its inverse: the
 * reader's position for each of the node's. */
static clv_status find_way_back(const Node *node, const Shape *shape, const Map *at,
                                const Map **back) {
    int order[MAX_AXES] = {0};
    if (shape_count(shape) != shape_count(&node->shape) || (at && !map_is_affine(at)))
        return CLV_OK;
    for (int axis = 0; axis < shape->rank; axis++)
        order[axis] = axis;
    if (at)
        order_by_stride(shape->rank, at->offset.strides, order);
    const Map *ordered = move_permute(shape, order);
    const Map *read = at ? map_compose(ordered, at) : ordered;
    if (!read)
        return error_status();
    if (read->offset.base != 0 || !map_is_dense(read, 1))
        return CLV_OK;
    *back = map_compose(move_reshape(&node->shape), ordered);
    return *back ? CLV_OK : error_status();
}

static clv_status try_to_join(Grouping *grouping, Node *node, bool *joined) {
    const Usage *usage = usage_of(grouping, node);
    OpenGroup *open = usage->latest;
    Group *group = &open->group;
    *joined = false;
    if (node == grouping->deliverable || usage->whole || usage->reader_count != 1 ||
        group->kind != GROUP_KERNEL || group->product || group->total_count || group->unrolled ||
        open->repeats || !has_room_for_output(grouping, open, node))
        return CLV_OK;
    TRY(find_way_back(node, &group->shape, reader_at(grouping, usage->first_reader).at,
                      &group->from_product));
    *joined = group->from_product != NULL;
    return CLV_OK;
}

clv_status group_product(Grouping *grouping, Node *node) {
    OpenGroup *open = usage_of(grouping, node)->latest;
    bool joined;
    TRY(try_to_join(grouping, node, &joined));
    if (!joined) {
        open = open_group(grouping, GROUP_KERNEL, &node->shape);
        Node *memory = give_memory(grouping, open, node, "it is a product");
        if (!memory)
            return error_status();
        open->group.pairs[open->group.pair_count++] = (Assignment){memory, node};
    }
    open->group.product = node;
    /* Each operand is packed again for each tile along the other's side of the result. */
    int last = node->shape.rank - 1;
    int side =
        grouping->capabilities->schedule == SCHEDULE_GPU ? GPU_PRODUCT_SIDE : CPU_PRODUCT_COLUMNS;
    for (int k = 0; k < 2; k++)
        TRY(add_reading(grouping, open, (Reading){node->inputs[k], NULL},
                        int_divide_up(node->shape.dims[last - k], side)));
    return CLV_OK;
}
