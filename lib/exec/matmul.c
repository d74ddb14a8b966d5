/* Matrix products over any view.
 *
 * CLBlast addresses a matrix in which one axis has stride 1 and the other steps over all of it.
 * Such operands and destinations are used where they lie; any other goes through a dense copy. */
#include "base/integer.h"
#include "device/blas.h"
#include "exec/algorithms.h"
#include "exec/explain.h"
#include "view/movement.h"

#include <inttypes.h>

enum { A, B, C, MATRICES };
enum { BLAS_USUAL_GROUP = 256 };

/* One batch axis, with its stride in each of the matrices. */
typedef struct BatchAxis {
    int64_t length;
    int64_t strides[MATRICES];
} BatchAxis;

/* A batched call, repeated over the remaining batch axes. */
typedef struct Calls {
    BlasProduct product;
    int loop_count;
    BatchAxis loops[MAX_AXES];
} Calls;

static bool has_whole_strides(const Node *node) {
    const Affine *offset = &node->map->offset;
    for (int axis = 0; axis < node->shape.rank; axis++)
        if (offset->strides[axis] < 0 || offset->strides[axis] % node_item_size(node) != 0)
            return false;
    return offset->base % node_item_size(node) == 0;
}

/* Whether CLBlast can address a node that has storage and a map, and how. */
static bool describe_matrix(const Node *node, BlasMatrix *matrix) {
    int size = node_item_size(node), last = node->shape.rank - 1;
    if (!map_is_affine(node->map) || !has_whole_strides(node) ||
        node->map->high / size >= BLAS_MAX_INDEX ||
        (node->storage->foreign && node->storage->alignment < BLAS_ALIGNMENT))
        return false;
    int64_t rows = node->shape.dims[last - 1], columns = node->shape.dims[last];
    int64_t down = node->map->offset.strides[last - 1] / size;
    int64_t across = node->map->offset.strides[last] / size;
    *matrix = (BlasMatrix){.storage = node->storage, .offset = node->map->offset.base / size};
    if ((columns == 1 || across == 1) && (rows == 1 || down >= columns)) {
        matrix->leading = rows == 1 ? columns : down;
        return true;
    }
    matrix->column_major = true;
    matrix->leading = columns == 1 ? rows : across;
    return (rows == 1 || down == 1) && matrix->leading >= rows;
}

static bool is_addressable(const Node *node) {
    BlasMatrix matrix;
    return (node->kind == NODE_STORED || node->kind == NODE_LOAD) && describe_matrix(node, &matrix);
}

/* A dense copy in which a matrix that the batch axes repeat is stored once. */
static Node *pack(Executor *executor, Node *node) {
    AxisSet batch_axes = (1U << (node->shape.rank - 2)) - 1;
    AxisSet repeated = node->map ? map_broadcast_axes(node->map) & batch_axes : 0;
    if (!repeated)
        return exec_copy(executor, node);
    Node *part = node_view(node, move_first_along(&node->shape, repeated));
    return part ? node_broadcast(exec_copy(executor, part), &node->shape) : NULL;
}

static Node *addressable_input(Executor *executor, Node *input) {
    const Node *operand =
        input->kind == NODE_VIEW && !node_result(input) ? input->inputs[0] : input;
    const Node *held = operand->storage ? operand : node_result(operand);
    if (held) {
        const Map *map = operand == input ? held->map : map_compose(input->map, held->map);
        input = node_stored(held->storage, map, held->dtype);
    }
    return !input || is_addressable(input) ? input : pack(executor, input);
}

static bool continues(const BatchAxis *outer, const BatchAxis *inner) {
    for (int i = 0; i < MATRICES; i++)
        if (outer->strides[i] != inner->strides[i] * inner->length)
            return false;
    return true;
}

static void collapse_batch_axes(Node *const *matrices, Calls *calls) {
    const Shape *shape = &matrices[C]->shape;
    for (int axis = 0; axis < shape->rank - 2; axis++) {
        BatchAxis next = {.length = shape->dims[axis]};
        if (next.length == 1)
            continue;
        for (int i = 0; i < MATRICES; i++)
            next.strides[i] = matrices[i]->map->offset.strides[axis] / node_item_size(matrices[i]);
        if (calls->loop_count > 0 && continues(&calls->loops[calls->loop_count - 1], &next))
            next.length *= calls->loops[--calls->loop_count].length;
        calls->loops[calls->loop_count++] = next;
    }
}

/* A stack of matrices times one matrix is a single taller product, if its rows are evenly spaced.
 */
static bool extends_rows(const BlasProduct *p, const BatchAxis *axis) {
    return axis->strides[B] == 0 && !p->a.column_major && !p->c.column_major &&
           axis->strides[A] == p->m * p->a.leading && axis->strides[C] == p->m * p->c.leading;
}

static void batch_longest_axis(Calls *calls) {
    int longest = 0;
    for (int i = 1; i < calls->loop_count; i++)
        if (calls->loops[i].length > calls->loops[longest].length)
            longest = i;
    BatchAxis axis = calls->loops[longest];
    calls->loops[longest] = calls->loops[--calls->loop_count];
    calls->product.batch = axis.length;
    calls->product.a.batch_stride = axis.strides[A];
    calls->product.b.batch_stride = axis.strides[B];
    calls->product.c.batch_stride = axis.strides[C];
}

static clv_status plan_calls(Node *const *matrices, Calls *calls) {
    const Shape *left = &matrices[A]->shape, *right = &matrices[B]->shape;
    int last = left->rank - 1;
    BlasProduct *product = &calls->product;
    *product = (BlasProduct){.dtype = matrices[C]->dtype,
                             .batch = 1,
                             .m = left->dims[last - 1],
                             .n = right->dims[last],
                             .k = left->dims[last]};
    if (!describe_matrix(matrices[A], &product->a) || !describe_matrix(matrices[B], &product->b) ||
        !describe_matrix(matrices[C], &product->c))
        return error_set(CLV_ERR_LIMIT,
                         "the product of %s and %s is too large: each operand and the result must "
                         "have at most %" PRId64 " elements",
                         shape_text(left).text, shape_text(right).text, BLAS_MAX_INDEX);
    calls->loop_count = 0;
    collapse_batch_axes(matrices, calls);
    if (calls->loop_count > 0 && extends_rows(product, &calls->loops[calls->loop_count - 1]))
        product->m *= calls->loops[--calls->loop_count].length;
    if (calls->loop_count > 0)
        batch_longest_axis(calls);
    return CLV_OK;
}

static clv_status run_calls(Device *device, const Calls *calls, int loop, BlasProduct product) {
    if (loop == calls->loop_count)
        return blas_multiply(device, &product);
    const BatchAxis *axis = &calls->loops[loop];
    for (int64_t i = 0; i < axis->length; i++) {
        TRY(run_calls(device, calls, loop + 1, product));
        product.a.offset += axis->strides[A];
        product.b.offset += axis->strides[B];
        product.c.offset += axis->strides[C];
    }
    return CLV_OK;
}

static clv_status explain_calls(Explanation *explanation, Node *const *matrices,
                                const BlasProduct *product) {
    const char *routine = product->batch > 1 ? "batched GEMM" : "GEMM";
    Text summary = {0};
    text_format(&summary, "CLBlast %s, %s %s @ %s", blas_uses_gemv(product) ? "GEMV" : routine,
                dtypes[product->dtype].name, shape_text(&matrices[A]->shape).text,
                shape_text(&matrices[B]->shape).text);
    if (!text_string(&summary))
        return error_status();
    int64_t bytes = 0;
    for (int i = 0; i < MATRICES; i++)
        bytes += shape_count(&matrices[i]->shape) * node_item_size(matrices[i]);
    explain_kernel(explanation, text_string(&summary), bytes, NULL);
    return CLV_OK;
}

/* GEMV keeps a NaN that is in its output. CLBlast may refuse a device with small groups, so there a
 * first run finds that out while the output is still whole. */
static clv_status clear_for_gemv(Executor *executor, const Calls *calls, Node *out) {
    if (executor->capabilities->group_size < BLAS_USUAL_GROUP && !executor->explanation)
        TRY(blas_multiply(executor->device, &calls->product));
    return exec_fill_with_zeros(executor, out);
}

static clv_status multiply(Executor *executor, Node *const *matrices) {
    Calls calls;
    TRY(plan_calls(matrices, &calls));
    if (blas_uses_gemv(&calls.product))
        TRY(clear_for_gemv(executor, &calls, matrices[C]));
    if (executor->explanation)
        return explain_calls(executor->explanation, matrices, &calls.product);
    return run_calls(executor->device, &calls, 0, calls.product);
}

clv_status compute_matmul(Executor *executor, const Node *node, Node *out) {
    if (shape_count(&node->inputs[A]->shape) == 0)
        return exec_fill_with_zeros(executor, out);
    Node *matrices[MATRICES];
    for (int i = A; i <= B; i++) {
        matrices[i] = addressable_input(executor, node->inputs[i]);
        if (!matrices[i])
            return error_status();
    }
    matrices[C] = is_addressable(out) ? out : exec_allocate(executor, out->dtype, &out->shape);
    if (!matrices[C])
        return error_status();
    TRY(multiply(executor, matrices));
    return matrices[C] == out ? CLV_OK : exec_assign(executor, 1, &(Assignment){out, matrices[C]});
}
