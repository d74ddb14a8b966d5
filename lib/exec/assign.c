/* Assignments: pairs of one shape share a kernel, and all reads come before all writes.
 *
 * Every kernel of the statement is planned before the first one is launched. A source that would
 * read what an earlier kernel, or another item of its own, has written goes to a temporary first.
 */
#include "exec/destination.h"
#include "exec/evaluation.h"
#include "exec/rows.h"
#include "exec/workspace.h"
#include "exec/written.h"
#include "view/overlap.h"

/* A pair may join one of this many batches before it. */
enum { OPEN_BATCHES = 8 };

/* The outputs of one kernel. No two of them overlap. */
typedef struct Batch {
    struct Batch *previous, *next;
    size_t count;
    Output outputs[MAX_OUTPUTS];
} Batch;

typedef struct Batches {
    Executor *executor;
    Batch *first, *last;
    size_t batch_count;
    bool ordered;    /* some batch must follow another, because both write one element */
    Written written; /* by the batches settled so far */
} Batches;

static const Shape *batch_shape(const Batch *batch) {
    return &batch->outputs[0].destination->shape;
}

static Work batch_work(const Batch *batch) {
    return (Work){.action = ACTION_STORE,
                  .shape = batch_shape(batch),
                  .count = batch->count,
                  .outputs = batch->outputs};
}

static bool batch_overlaps(const Batch *batch, const Node *destination) {
    for (size_t k = 0; k < batch->count; k++)
        if (nodes_may_overlap(batch->outputs[k].destination, destination))
            return true;
    return false;
}

static Batch *insert_batch(Batches *batches, Batch *after) {
    Batch *batch = pool_array(1, sizeof *batch);
    if (!batch)
        return NULL;
    batch->previous = after;
    batch->next = after ? after->next : NULL;
    *(after ? &after->next : &batches->first) = batch;
    *(batch->next ? &batch->next->previous : &batches->last) = batch;
    batches->batch_count++;
    return batch;
}

static clv_status add_pair(Batches *batches, Assignment pair) {
    Batch *home = NULL;
    Batch *batch = batches->last;
    for (int age = 0; batch && age < OPEN_BATCHES; age++, batch = batch->previous) {
        if (batch_overlaps(batch, pair.destination)) {
            batches->ordered = true;
            break;
        }
        if (!home && batch->count < MAX_OUTPUTS &&
            shape_equal(batch_shape(batch), &pair.destination->shape))
            home = batch;
    }
    home = home ? home : insert_batch(batches, batches->last);
    if (!home)
        return error_status();
    Output *output = &home->outputs[home->count++];
    *output = (Output){pair.destination, pair.source, NULL};
    return destination_guard(batches->executor, pair.destination, &output->guard);
}

/* With the large batches first, it is the small ones that need temporaries. */
static void put_largest_first(Batches *batches) {
    if (batches->ordered || batches->batch_count > OPEN_BATCHES)
        return;
    for (Batch *next = batches->first; next; next = next->next)
        for (Batch *b = next, *a; (a = b->previous); b = a) {
            if (shape_count(batch_shape(a)) >= shape_count(batch_shape(b)))
                break;
            Batch held = *a;
            *a = *b;
            *b = held;
            a->previous = held.previous;
            b->next = a->next;
            a->next = b;
            b->previous = a;
        }
}

/* Whether the kernel planned last, for some of the batch's outputs, reads anything too late. */
static bool has_hazard(const Batches *batches, const Batch *batch) {
    const Plan *plan = &batches->executor->workspace->plan;
    return plan_reads_outputs(plan, batch->count, batch->outputs) ||
           written_is_read(&batches->written, plan);
}

static clv_status store_hazardous_sources(Batches *batches, Batch *batch) {
    Executor *executor = batches->executor;
    Assignment copies[MAX_OUTPUTS];
    size_t count = 0;
    for (size_t k = 0; k < batch->count; k++) {
        Output *output = &batch->outputs[k];
        Work alone = {.shape = batch_shape(batch), .count = 1, .outputs = output};
        TRY(work_plan(executor, &alone));
        if (!has_hazard(batches, batch))
            continue;
        Node *source = output->source;
        output->source = exec_allocate(executor, source->dtype, &source->shape);
        if (!output->source)
            return error_status();
        copies[count++] = (Assignment){output->source, source};
    }
    return exec_assign(executor, count, copies);
}

static clv_status halve(Batches *batches, Batch *batch) {
    Batch *rest = insert_batch(batches, batch);
    if (!rest)
        return error_status();
    rest->count = batch->count / 2;
    batch->count -= rest->count;
    for (size_t k = 0; k < rest->count; k++)
        rest->outputs[k] = batch->outputs[batch->count + k];
    return CLV_OK;
}

/* Makes the batch fit one kernel that is free of hazards, and leaves that planned for `work`. */
static clv_status settle(Batches *batches, Batch *batch, Work *work) {
    Executor *executor = batches->executor;
    for (;;) {
        *work = batch_work(batch);
        TRY(batch->count == 1 ? work_fit(executor, work, &batch->outputs[0].source)
                              : work_plan(executor, work));
        if (executor->workspace->plan.too_big)
            TRY(halve(batches, batch));
        else if (has_hazard(batches, batch))
            TRY(store_hazardous_sources(batches, batch));
        else
            return CLV_OK;
    }
}

static clv_status settle_all(Batches *batches, size_t count, const Assignment *pairs, Work *work) {
    for (Batch *batch = batches->first; batch; batch = batch->next) {
        TRY(settle(batches, batch, work));
        if (batches->batch_count == 1)
            break;
        if (batch == batches->first)
            TRY(written_start(&batches->written, count, pairs));
        for (size_t k = 0; k < batch->count; k++)
            written_mark(&batches->written, batch->outputs[k].destination);
    }
    return CLV_OK;
}

static clv_status launch_all(const Batches *batches, Work *work) {
    for (const Batch *batch = batches->first; batch; batch = batch->next) {
        /* The plan of a single batch still stands. */
        if (batches->batch_count > 1) {
            *work = batch_work(batch);
            TRY(work_plan(batches->executor, work));
        }
        TRY(work_launch(batches->executor));
    }
    return CLV_OK;
}

static clv_status write_pairs(Executor *executor, size_t count, const Assignment *pairs) {
    Batches batches = {.executor = executor};
    for (size_t k = 0; k < count; k++)
        if (shape_count(&pairs[k].destination->shape) > 0)
            TRY(add_pair(&batches, pairs[k]));
    put_largest_first(&batches);
    Work work;
    TRY(settle_all(&batches, count, pairs, &work));
    clv_status status = launch_all(&batches, &work);
    if (batches.batch_count == 1)
        for (size_t k = 0; k < count; k++)
            exec_report_write(executor, pairs[k].destination);
    else if (!executor->explanation)
        written_report(&batches.written);
    return status;
}

static clv_status run_statement(Evaluation *evaluation, size_t count, const Assignment *pairs) {
    TRY(rows_try_to_assign(evaluation, count, pairs));
    TRY(evaluation_finish(evaluation, count == 1 ? pairs : NULL));
    return evaluation->delivered ? CLV_OK : write_pairs(evaluation->executor, count, pairs);
}

clv_status exec_assign(Executor *executor, size_t count, const Assignment *assignments) {
    if (count == 0)
        return CLV_OK;
    Node *few[MAX_OUTPUTS];
    Node **sources = count <= MAX_OUTPUTS ? few : pool_array(count, sizeof(Node *));
    if (!sources)
        return error_status();
    for (size_t k = 0; k < count; k++) {
        if (!assignments[k].destination || !assignments[k].source)
            return error_status();
        TRY(destination_check_assignable(assignments[k].destination));
        sources[k] = assignments[k].source;
    }
    Evaluation evaluation;
    clv_status status = evaluation_begin(&evaluation, executor, count, sources);
    if (!status)
        status = run_statement(&evaluation, count, assignments);
    evaluation_end(&evaluation);
    return status;
}

clv_status compute_reinterpretation(Executor *executor, const Node *node, Node *out) {
    Node *input = node->inputs[0];
    const Map *map = map_dense(&input->shape, out->map->offset.base, node_item_size(input));
    return exec_assign(executor, 1,
                       &(Assignment){node_stored(out->storage, map, input->dtype), input});
}

void exec_report_write(const Executor *executor, const Node *destination) {
    if (!executor->explanation)
        watch_report_write(destination->storage, destination->map, node_item_size(destination));
}

clv_status exec_fill_with_zeros(Executor *executor, Node *destination) {
    if (!destination)
        return error_status();
    Node *zero = node_constant(destination->dtype, (Scalar){.real = 0, .imag = 0});
    return exec_assign(executor, 1, &(Assignment){destination, zero});
}
