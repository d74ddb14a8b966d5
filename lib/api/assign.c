/* Assignments, updates and accumulations, and their explanations. */
#include "api/call.h"
#include "api/check.h"
#include "api/statement.h"
#include "exec/explain.h"

typedef clv_status (*Runner)(Executor *executor, const Statement *statement);

static clv_status run_assignments(Executor *executor, const Statement *statement) {
    return exec_assign(executor, statement->pairs.count, statement->pairs.items);
}

static clv_status run_updates(Executor *executor, const Statement *statement) {
    for (size_t k = 0; k < statement->pairs.count; k++)
        TRY(exec_require_distinct(executor, statement->pairs.items[k].destination));
    return run_assignments(executor, statement);
}

static clv_status run_accumulations(Executor *executor, const Statement *statement) {
    /* The fields of a record are added one at a time, so every source is read beforehand. */
    for (size_t k = 0; statement->pairs.count > 1 && k < statement->pairs.count; k++) {
        Assignment *pair = &statement->pairs.items[k];
        if (pair->destination->storage->read_only)
            return error_set(CLV_ERR_READ_ONLY, "the destination is a read-only buffer");
        pair->source = exec_copy(executor, pair->source);
        if (!pair->source)
            return error_status();
    }
    for (size_t k = 0; k < statement->pairs.count; k++)
        TRY(exec_accumulate(executor, statement->pairs.items[k]));
    return CLV_OK;
}

static const Runner runners[] = {[PAIR_ASSIGN] = run_assignments,
                                 [PAIR_ACCUMULATE] = run_accumulations,
                                 [PAIR_UPDATE] = run_updates};

static clv_status run_statement(PairRule rule, size_t count, clv_array *const *dsts,
                                clv_array *const *srcs) {
    if (count == 0)
        return CLV_OK;
    CALL(call);
    if (!call_begin(&call, count, srcs) || !call_check(&call, count, dsts))
        return error_status();
    Statement statement;
    statement_start(&statement, rule);
    clv_status status = CLV_OK;
    for (size_t k = 0; k < count && !status; k++)
        status = pair_values(&statement.pairing, handle_value(dsts[k]), handle_value(srcs[k]));
    return status ? status : runners[rule](call.executor, &statement);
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

/* Makes the context of `a` describe its work in place of doing it. */
static Executor *explain_begin(Call *call, const clv_array *a, Explanation *explanation) {
    if (!call_begin_on(call, a) || check_pointer(explanation->stream, "the stream"))
        return NULL;
    call->executor->explanation = explanation;
    return call->executor;
}

static clv_status explain_end(Executor *executor, clv_status status) {
    const Explanation *explanation = executor->explanation;
    executor->explanation = NULL;
    TRY(status);
    explain_totals(explanation);
    return check_explained(explanation->stream);
}

static clv_status explain_statement(PairRule rule, size_t count, clv_array *const *dsts,
                                    clv_array *const *srcs, FILE *stream) {
    if (count == 0)
        return CLV_OK;
    Explanation explanation = {.stream = stream};
    TRY(check_pointer(srcs, "the list of arrays"));
    CALL(call);
    Executor *executor = explain_begin(&call, srcs[0], &explanation);
    if (!executor)
        return error_status();
    return explain_end(executor, run_statement(rule, count, dsts, srcs));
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
    Explanation explanation = {.stream = stream};
    CALL(call);
    Executor *executor = explain_begin(&call, a, &explanation);
    if (!executor)
        return error_status();
    clv_array *copy = clv_copy(a);
    clv_status status = copy ? CLV_OK : error_status();
    clv_release(copy);
    return explain_end(executor, status);
}
