/* Assignments, updates and accumulations, and their explanations. */
#include "api/assign.h"

#include "api/call.h"
#include "api/check.h"
#include "api/statement.h"
#include "api/strict.h"
#include "exec/distinct.h"
#include "graph/elementwise.h"

static clv_status write_or_explain(Executor *executor, Writes writes, FILE *stream) {
    if (stream)
        return exec_explain(executor, writes, stream) ? error_status() : check_explained(stream);
    executor->intent = INTENT_ASSIGN;
    clv_status status = exec_write(executor, writes);
    executor->intent = INTENT_CREATE;
    return status;
}

/* With a stream, the statement is explained there and not run. */
static clv_status carry_out(PairRule rule, size_t count, clv_array *const *dsts,
                            clv_array *const *srcs, FILE *stream) {
    if (count == 0)
        return CLV_OK;
    CALL(call);
    if (!call_begin(&call, count, srcs) || !call_check(&call, count, dsts))
        return error_status();
    Statement statement;
    statement_start(&statement, call.executor, rule);
    for (size_t k = 0; k < count; k++)
        TRY(pair_values(&statement.pairing, handle_value(dsts[k]), handle_value(srcs[k])));
    Writes writes = {statement.pairs.items, statement.pairs.count, rule == PAIR_ACCUMULATE,
                     REDUCE_SUM};
    for (size_t k = 0; rule == PAIR_UPDATE && k < writes.count; k++)
        TRY(exec_require_distinct(call.executor, writes.pairs[k].destination));
    if (rule == PAIR_UPDATE)
        TRY(strict_check_update(call.context, writes));
    return write_or_explain(call.executor, writes, stream);
}

static clv_status run_statement(PairRule rule, size_t count, clv_array *const *dsts,
                                clv_array *const *srcs) {
    return carry_out(rule, count, dsts, srcs, NULL);
}

clv_status clv_assign(clv_array *dst, clv_array *src) {
    return run_statement(PAIR_ASSIGN, 1, &dst, &src);
}

clv_status clv_assign_many(size_t count, clv_array *const *dsts, clv_array *const *srcs) {
    return run_statement(PAIR_ASSIGN, count, dsts, srcs);
}

clv_status clv_update(clv_array *dst, clv_array *(*operation)(clv_array *, clv_array *),
                      clv_array *src) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(dst, src)))
        return error_status();
    if (!operation)
        return error_set(CLV_ERR_ARGUMENT, "the operation is NULL");
    clv_array *result = operation(dst, src);
    clv_status status = run_statement(PAIR_UPDATE, 1, &dst, &result);
    if (result != dst && result != src)
        clv_release(result);
    return status;
}

clv_status clv_accumulate(clv_array *dst, clv_array *src) {
    return run_statement(PAIR_ACCUMULATE, 1, &dst, &src);
}

/* Clamps integer terms to the range of `dtype`, on the side where they can't be the extreme anyway.
 * Otherwise a large term of a minimum could wrap around to a small one. */
static Node *clamped_to_type(Node *terms, clv_dtype dtype, Reduction reduction) {
    if (!terms || terms->weak || !dtype_is_integer(terms->dtype) || !dtype_is_integer(dtype))
        return terms;
    bool least = reduction == REDUCE_MIN;
    if (least ? integer_greatest(terms->dtype) <= integer_greatest(dtype)
              : integer_least(terms->dtype) >= integer_least(dtype))
        return terms;
    Number limit = number_integer(least ? integer_greatest(dtype) : integer_least(dtype));
    return node_binary(reduction_op(reduction), terms,
                       node_constant(terms->dtype, number_to_scalar(limit, terms->dtype)));
}

clv_status keep_extremes(Reduction reduction, clv_array *dst, clv_array *src, FILE *stream) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(dst, src)) || !handle_node(dst))
        return error_status();
    Node *terms = clamped_to_type(handle_node(src), clv_dtype_of(dst), reduction);
    Statement statement;
    statement_start(&statement, call.executor, PAIR_ACCUMULATE);
    TRY(pair_values(&statement.pairing, handle_value(dst),
                    value_labelled(terms, handle_value(src).layout)));
    return write_or_explain(call.executor, (Writes){statement.pairs.items, 1, true, reduction},
                            stream);
}

clv_status clv_minimum_at(clv_array *dst, clv_array *src) {
    return keep_extremes(REDUCE_MIN, dst, src, NULL);
}

clv_status clv_maximum_at(clv_array *dst, clv_array *src) {
    return keep_extremes(REDUCE_MAX, dst, src, NULL);
}

static clv_status explain_statement(PairRule rule, size_t count, clv_array *const *dsts,
                                    clv_array *const *srcs, FILE *stream) {
    if (count == 0)
        return CLV_OK;
    CALL(call);
    TRY(call_begin(&call, count, srcs) ? check_pointer(stream, "the stream") : error_status());
    return carry_out(rule, count, dsts, srcs, stream);
}

clv_status clv_explain(clv_array *dst, clv_array *src, FILE *stream) {
    return explain_statement(PAIR_ASSIGN, 1, &dst, &src, stream);
}

clv_status clv_explain_many(size_t count, clv_array *const *dsts, clv_array *const *srcs,
                            FILE *stream) {
    return explain_statement(PAIR_ASSIGN, count, dsts, srcs, stream);
}

clv_status explain_update(clv_array *dst, clv_array *result, FILE *stream) {
    return explain_statement(PAIR_UPDATE, 1, &dst, &result, stream);
}

clv_status clv_explain_accumulate(clv_array *dst, clv_array *src, FILE *stream) {
    return explain_statement(PAIR_ACCUMULATE, 1, &dst, &src, stream);
}

clv_status clv_explain_copy(clv_array *a, FILE *stream) {
    CALL(call);
    TRY(call_begin_on(&call, a) ? check_pointer(stream, "the stream") : error_status());
    Statement statement;
    statement_start(&statement, call.executor, PAIR_ASSIGN);
    TRY(pair_with_temporaries(&statement, handle_value(a)));
    Writes writes = {.pairs = statement.pairs.items, .count = statement.pairs.count};
    return write_or_explain(call.executor, writes, stream);
}
