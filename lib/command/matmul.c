/* Matrix products over any view.
 *
 * CLBlast addresses a matrix in which one axis has stride 1 and the other steps over all of it.
 * Such operands and destinations are used where they lie; any other goes through a dense copy. */
#include "base/integer.h"
#include "command/algorithms.h"
#include "command/launch.h"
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

static const char UNADDRESSABLE[] = "CLBlast can't address the matrix where it lies";

/* A dense copy in which a matrix that the batch axes repeat is stored once. */
static Node *pack(Recorder *recorder, Node *node) {
    AxisSet batch_axes = (1U << (node->shape.rank - 2)) - 1;
    AxisSet repeated = node->map ? map_broadcast_axes(node->map) & batch_axes : 0;
    Node *part = node_view(node, move_first_along(&node->shape, repeated));
    return node_broadcast(record_copy(recorder, part, UNADDRESSABLE), &node->shape);
}

static Node *addressable_input(Recorder *recorder, Node *input) {
    input = seen_in_memory(input);
    return !input || is_addressable(input) ? input : pack(recorder, input);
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

static clv_status record_call(Recorder *recorder, const BlasProduct *p) {
    const char *summary = p->batch > 1 ? "CLBlast batched GEMM" : "CLBlast GEMM";
    Command command = {.kind = COMMAND_PRODUCT,
                       .buffer_count = MATRICES,
                       .buffers = (Storage *[]){p->a.storage, p->b.storage, p->c.storage},
                       .summary = blas_uses_gemv(p) ? "CLBlast GEMV" : summary,
                       .bytes_moved = p->batch * (p->m * p->k + p->k * p->n + p->m * p->n) *
                                      dtypes[p->dtype].size,
                       .product = *p};
    return chain_append(&recorder->commands->all, &command);
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each batch axis. */
static clv_status record_calls(Recorder *recorder, const Calls *calls, int loop,
                               BlasProduct product) {
    if (loop == calls->loop_count)
        return record_call(recorder, &product);
    const BatchAxis *axis = &calls->loops[loop];
    for (int64_t i = 0; i < axis->length; i++) {
        TRY(record_calls(recorder, calls, loop + 1, product));
        product.a.offset += axis->strides[A];
        product.b.offset += axis->strides[B];
        product.c.offset += axis->strides[C];
    }
    return CLV_OK;
}

/* GEMV keeps a NaN that is in its output. CLBlast may refuse a device with small groups, so there a
 * first run finds that out while the output is still whole. */
static clv_status clear_for_gemv(Recorder *recorder, const Calls *calls, Node *out) {
    if (recorder->capabilities->group_size < BLAS_USUAL_GROUP)
        TRY(record_call(recorder, &calls->product));
    return record_zeros(recorder, out);
}

static clv_status multiply(Recorder *recorder, Node *const *matrices) {
    Calls calls;
    TRY(plan_calls(matrices, &calls));
    if (blas_uses_gemv(&calls.product))
        TRY(clear_for_gemv(recorder, &calls, matrices[C]));
    return record_calls(recorder, &calls, 0, calls.product);
}

clv_status record_matmul(Recorder *recorder, const Node *node, Node *out) {
    if (shape_count(&node->inputs[A]->shape) == 0)
        return record_zeros(recorder, out);
    Node *matrices[MATRICES];
    for (int i = A; i <= B; i++) {
        matrices[i] = addressable_input(recorder, node->inputs[i]);
        if (!matrices[i])
            return error_status();
    }
    matrices[C] =
        is_addressable(out) ? out : node_temporary(out->dtype, &out->shape, UNADDRESSABLE);
    if (!matrices[C])
        return error_status();
    TRY(multiply(recorder, matrices));
    return matrices[C] == out ? CLV_OK : record_store(recorder, out, matrices[C]);
}
