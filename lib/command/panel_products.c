/* Bringing the columns beside a panel up to date, by tiled products of real matrices. */
#include "command/launch.h"
#include "command/panels.h"
#include "graph/elementwise.h"
#include "graph/matrices.h"
#include "view/movement.h"

/* The real or the imaginary parts of a stack, where they lie. */
static Node *part_of(Node *stack, int part) {
    clv_dtype real = dtypes[stack->dtype].real;
    return node_stored(stack->storage, map_rebase(stack->map, (int64_t)part * dtypes[real].size, 1),
                       real);
}

/* target += sign * (left @ right), for real stacks. The sign is an argument of the one kernel. */
static clv_status add_real_product(Recorder *recorder, Node *target, Node *left, Node *right,
                                   double sign) {
    if (!target)
        return error_status();
    Node *product =
        node_new(NODE_PRODUCT, target->dtype, &target->shape, 2, (Node *[]){left, right});
    Node *terms =
        node_operation(OP_MULTIPLY, product, node_constant(target->dtype, (Scalar){.real = sign}));
    Output output = {.destination = target, .source = node_operation(OP_ADD, target, terms)};
    if (!output.source)
        return error_status();
    Work work = {.shape = &target->shape, .count = 1, .outputs = &output, .product = product};
    TRY(plan_work(recorder, &work));
    return record_launch(recorder);
}

/* A product's kernel writes along rows, so it is given the transposes, in the other order. */
clv_status update_by_product(Recorder *recorder, Node *target, int sign, Node *left, Node *right,
                             Adjoint adjoint) {
    target = matrix_transposed(target);
    left = adjoint == ADJOINT_LEFT ? left : matrix_transposed(left);
    right = adjoint == ADJOINT_RIGHT ? right : matrix_transposed(right);
    if (!target || !left || !right)
        return error_status();
    int parts = dtype_parts(target->dtype);
    for (int l = 0; l < parts; l++)
        for (int r = 0; r < parts; r++) {
            int negations =
                (l && r) + (l && adjoint == ADJOINT_LEFT) + (r && adjoint == ADJOINT_RIGHT);
            TRY(add_real_product(recorder, part_of(target, l != r), part_of(right, r),
                                 part_of(left, l), negations % 2 ? -sign : sign));
        }
    return CLV_OK;
}
