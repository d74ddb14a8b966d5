/* Products with sparse matrices in compressed rows. A product gathers rows of `x` by column index,
 * multiplies them by the entries, and sums each row's segment. The transposed product repeats each
 * row of `x` over its segment, multiplies, and scatter-adds by column index. */
#include "api/call.h"
#include "api/take.h"
#include "graph/elementwise.h"
#include "graph/segments.h"

#include <string.h>

/* A matrix in compressed rows, as the user gave it. */
typedef struct Csr {
    Node *data, *indices, *indptr;
    int64_t columns;
} Csr;

static clv_status blame(const char *part) {
    return error_set(error_status(), "%s: %s", part, error_message());
}

static clv_status check_shapes(const Csr *matrix, const Node *x, bool transposed) {
    const Shape *data = &matrix->data->shape, *indptr = &matrix->indptr->shape;
    if (data->rank != 1 || !shape_equal(data, &matrix->indices->shape))
        return error_set(CLV_ERR_SHAPE,
                         "data and indices must be vectors of one length, not of shapes %s and %s",
                         shape_text(data).text, shape_text(&matrix->indices->shape).text);
    if (indptr->rank != 1 || indptr->dims[0] == 0)
        return error_set(CLV_ERR_SHAPE, "indptr must be a vector that starts with 0, not shape %s",
                         shape_text(indptr).text);
    if (x->shape.rank < 1 || x->shape.rank > 2)
        return error_set(CLV_ERR_SHAPE,
                         "a sparse matrix multiplies a vector or a matrix, not shape %s",
                         shape_text(&x->shape).text);
    int64_t inner = transposed ? indptr->dims[0] - 1 : matrix->columns;
    if (x->shape.dims[0] != inner)
        return error_set(CLV_ERR_SHAPE, "the sparse product needs %lld rows, not shape %s",
                         (long long)inner, shape_text(&x->shape).text);
    return CLV_OK;
}

/* Multiplies row k of `x` by entry k of the matrix. */
static Node *times_entries(Node *data, Node *x) {
    if (!x)
        return NULL;
    Shape column = {x->shape.rank, {data->shape.dims[0], 1}};
    return node_binary(OP_MULTIPLY, node_reshape(node_cast(data, x->dtype), &column), x);
}

static Node *multiply(Executor *executor, const Csr *matrix, Node *x, bool transposed) {
    if (!matrix->data || !matrix->indices || !matrix->indptr || !x ||
        check_shapes(matrix, x, transposed))
        return NULL;
    Shape by_column = x->shape;
    by_column.dims[0] = matrix->columns;
    if (shape_check(&by_column))
        return NULL;
    int64_t entries = matrix->data->shape.dims[0];
    AxisIndex offsets =
        capture_axis(executor, &(Shape){1, {entries + 1}}, 0, matrix->indptr, INDEX_OFFSETS);
    if (!offsets.table)
        return blame("indptr"), NULL;
    AxisIndex columns = capture_axis(executor, &by_column, 0, matrix->indices, INDEX_POSITION);
    if (!columns.table)
        return blame("indices"), NULL;
    Segments rows = segments_from_offsets(offsets.table, 0, entries);
    const Map *places = checked_gather(&by_column, 1, &columns, &columns.shape, 0);

    clv_dtype dtype = node_result_type(2, (Node *[]){matrix->data, x});
    x = node_cast(x, summing_type(dtype));
    Node *terms = times_entries(matrix->data,
                                transposed ? node_segment_fill(x, &rows) : node_view(x, places));
    if (!terms)
        return NULL;
    return node_cast(
        transposed ? node_from_parts(NODE_SCATTER, terms->dtype, &by_column, 1, &terms, &places)
                   : node_segments(terms, REDUCE_SUM, &rows),
        dtype);
}

clv_array *clv_csr_matmul(clv_array *data, clv_array *indices, clv_array *indptr, clv_array *x) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(data, indices, indptr, x)))
        return NULL;
    Csr matrix = {handle_node(data), handle_node(indices), handle_node(indptr),
                  clv_rank(x) ? clv_dim(x, 0) : 0};
    return call_return_node(&call, multiply(call.executor, &matrix, handle_node(x), false));
}

clv_array *clv_csr_transposed_matmul(clv_array *data, clv_array *indices, clv_array *indptr,
                                     int64_t columns, clv_array *x) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(data, indices, indptr, x)))
        return NULL;
    Csr matrix = {handle_node(data), handle_node(indices), handle_node(indptr), columns};
    return call_return_node(&call, multiply(call.executor, &matrix, handle_node(x), true));
}

static int64_t field_number(Value record, const char *name) {
    return value_is_record(record) ? layout_find(record.layout, name, strlen(name)) : -1;
}

static clv_status find_member(Value record, const char *name, Node **member) {
    int64_t number = field_number(record, name);
    Value field = number < 0 ? NO_VALUE : value_field(record, (size_t)number);
    if (number < 0 || value_is_record(field))
        return error_set(CLV_ERR_TYPE,
                         "a sparse matrix is a record with the arrays data, indices, indptr and "
                         "shape, as a CSR or CSC archive is, and this has no array '%s'",
                         name);
    *member = field.node;
    return field.node ? CLV_OK : error_status();
}

/* Reads a few small integers to the host. They go through the cache of index tables, so a loop
 * waits for them only once. */
static clv_status read_counts(Executor *executor, Node *counts, int64_t *values) {
    const Table *table =
        capture_axis(executor, &(Shape){1, {MAX_ELEMENTS}}, 0, counts, INDEX_POSITION).table;
    if (!table)
        return error_status();
    if (!table->known)
        return exec_read(executor, node_cast(counts, CLV_I64), values);
    memcpy(values, table->known_values, (size_t)table->count * sizeof *values);
    return CLV_OK;
}

static clv_status read_format(Executor *executor, Value record, bool *by_columns) {
    enum { LETTERS = 3 };
    int64_t number = field_number(record, "format"), letters[LETTERS] = {0};
    *by_columns = false;
    if (number < 0)
        return CLV_OK;
    if (value_field_code(record, (size_t)number).kind == CODE_TEXT) {
        Node *text = value_field(value_field(record, (size_t)number), 0).node;
        if (!text || (shape_count(&text->shape) == LETTERS && read_counts(executor, text, letters)))
            return error_status();
    }
    *by_columns = letters[2] == 'c';
    if (letters[0] != 'c' || letters[1] != 's' || (letters[2] != 'r' && !*by_columns))
        return error_set(CLV_ERR_TYPE, "the format of the sparse matrix is not 'csr' or 'csc'; "
                                       "save its tocsr()");
    return CLV_OK;
}

/* Compressed columns are the compressed rows of the transpose. */
static clv_status open_archive(Executor *executor, Value record, Csr *matrix, bool *by_columns) {
    Node *shape;
    int64_t sides[2];
    TRY(read_format(executor, record, by_columns));
    TRY(find_member(record, "data", &matrix->data));
    TRY(find_member(record, "indices", &matrix->indices));
    TRY(find_member(record, "indptr", &matrix->indptr));
    TRY(find_member(record, "shape", &shape));
    if (!shape_equal(&shape->shape, &(Shape){1, {2}}))
        return error_set(CLV_ERR_SHAPE, "the shape of a sparse matrix must be two numbers");
    if (read_counts(executor, shape, sides))
        return blame("shape");
    matrix->columns = sides[!*by_columns];
    int64_t offsets = sides[*by_columns] + 1;
    if (shape_count(&matrix->indptr->shape) != offsets)
        return error_set(CLV_ERR_SHAPE, "indptr has shape %s, and this matrix needs (%lld,)",
                         shape_text(&matrix->indptr->shape).text, (long long)offsets);
    return CLV_OK;
}

clv_array *clv_sparse_matmul(clv_array *matrix, clv_array *x, bool transposed) {
    CALL(call);
    Csr rows = {0};
    bool by_columns;
    if (!call_begin(&call, CLV_ARRAYS(matrix, x)) ||
        open_archive(call.executor, handle_value(matrix), &rows, &by_columns))
        return NULL;
    return call_return_node(
        &call, multiply(call.executor, &rows, handle_node(x), transposed != by_columns));
}
