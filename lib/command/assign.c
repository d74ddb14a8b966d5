/* Assignments, and the totals that are computed with them.
 *
 * All of a statement's reads come before all its writes. A source that would read what an earlier
 * kernel, or another item of its own, has written is a hazard, and goes to a temporary first. */
#include "command/assign.h"

#include "command/destination.h"
#include "command/launch.h"
#include "command/reduce.h"
#include "view/movement.h"

_Static_assert((int)MAX_GROUP_OUTPUTS <= MAX_OUTPUTS && (int)MAX_TOTALS <= MAX_FOLDS &&
                   PHASE_COUNT * GROUP_ACCESS_BUDGET < MAX_ACCESSES &&
                   (int)GROUP_BUFFER_BUDGET < MAX_BUFFERS,
               "a group must fit a plan");

static const char READS_TOO_LATE[] = "it reads what the statement writes";

/* Pairs of a group's shape as the work of one kernel. */
typedef struct Stores {
    Shape shape;
    Output outputs[MAX_OUTPUTS];
    Output folds[MAX_TOTALS];
    Work work;
} Stores;

static clv_status describe_stores(const Shape *shape, AxisSet unrolled, size_t count,
                                  const Output *pairs, Stores *stores) {
    int64_t slices = shape_count_over(shape, unrolled);
    Output *output = stores->outputs;
    for (size_t k = 0; k < count; k++)
        for (int64_t slice = 0; slice < slices; slice++, output++) {
            *output = pairs[k];
            if (unrolled) {
                output->at = move_to_slice(shape, unrolled, slice);
                output->destination = node_view(output->destination, output->at);
            }
            if (!output->destination)
                return error_status();
        }
    stores->shape = shape_with_unit_axes(shape, unrolled);
    stores->work = (Work){.shape = &stores->shape,
                          .slices = unrolled ? slices : 0,
                          .count = (size_t)(output - stores->outputs),
                          .outputs = stores->outputs};
    return CLV_OK;
}

clv_status written_add(Written *written, const Group *group) {
    Footprint *footprints = pool_array(group->pair_count, sizeof *footprints);
    if (!footprints || (!written->storages && !(written->storages = numbering_new())))
        return error_status();
    for (size_t k = 0; k < group->pair_count; k++) {
        const Node *destination = group->pairs[k].destination;
        size_t number;
        TRY(numbering_add(written->storages, &destination->storage, sizeof(Storage *), &number));
        if (number == written->footprints.count)
            TRY(list_append(&written->footprints, NULL));
        footprints[k] = (Footprint){.map = destination->map, .size = node_item_size(destination)};
        footprints_add(&written->footprints.items[number], &footprints[k], destination->storage);
    }
    return CLV_OK;
}

static bool reads_written(const Plan *plan, const Written *written) {
    for (int k = 0; written->storages && k < plan->access_count; k++) {
        const Access *read = &plan->accesses[k];
        int64_t number = numbering_find(written->storages, &read->storage, sizeof(Storage *));
        if (!read->written && number >= 0 &&
            footprints_next(written->footprints.items[number], access_reach(read),
                            dtypes[read->dtype].size, NULL))
            return true;
    }
    return false;
}

/* Whether the kernel planned last reads what `work`, or an earlier final kernel, writes. It may be
 * the kernel of just some of the outputs of `work`. */
static bool has_hazard(const Plan *plan, const Work *work, const Written *written) {
    for (size_t k = 0; written && k < work->count; k++)
        if (plan_reads(plan, work->outputs[k].destination, true))
            return true;
    return written && reads_written(plan, written);
}

static clv_status record_stores(Recorder *recorder, const Shape *shape, AxisSet unrolled,
                                size_t count, const Output *pairs) {
    Stores stores;
    if (count == 0)
        return CLV_OK;
    TRY(describe_stores(shape, unrolled, count, pairs, &stores));
    TRY(plan_work(recorder, &stores.work));
    return record_launch(recorder);
}

static clv_status store_hazardous_sources(Recorder *recorder, const Group *group, const Work *whole,
                                          const Written *written, Output *pairs) {
    Output arrays[MAX_PAIRS], scalars[MAX_PAIRS];
    size_t array_count = 0, scalar_count = 0;
    for (size_t k = 0; k < group->pair_count; k++) {
        Stores alone;
        TRY(describe_stores(&group->shape, group->unrolled, 1, &pairs[k], &alone));
        TRY(plan_work(recorder, &alone.work));
        if (!has_hazard(recorder->plan, whole, written))
            continue;
        Node *source = pairs[k].source;
        pairs[k].source = node_temporary(source->dtype, &source->shape, READS_TOO_LATE);
        if (!pairs[k].source)
            return error_status();
        *(source->shape.rank ? &arrays[array_count++] : &scalars[scalar_count++]) =
            (Output){.destination = pairs[k].source, .source = source};
    }
    TRY(record_stores(recorder, &group->shape, group->unrolled, array_count, arrays));
    return record_stores(recorder, &(Shape){0}, 0, scalar_count, scalars);
}

/* Each stage is one pass over the terms, after those whose totals it reads. */
static clv_status record_totals_by_stage(Recorder *recorder, const Group *group) {
    int stages[MAX_TOTALS];
    for (size_t k = 0; k < group->total_count; k++)
        stages[k] = recorder->plan->fold_stages[k];
    for (int stage = 1; stage <= (int)group->total_count; stage++) {
        Assignment totals[MAX_TOTALS];
        size_t count = 0;
        for (size_t k = 0; k < group->total_count; k++)
            if (stages[k] == stage)
                totals[count++] = group->totals[k];
        if (count)
            TRY(record_totals(recorder, count, totals, 0));
        for (size_t k = 0; k < count; k++)
            totals[k].source->memo.memory = totals[k].destination;
    }
    return CLV_OK;
}

/* The totals also go to memory, for whatever else uses them. */
static clv_status plan_with_folds(Recorder *recorder, const Group *group, Stores *stores) {
    for (size_t k = 0; k < group->total_count; k++) {
        Assignment total = group->totals[k];
        stores->folds[k] = (Output){.destination = node_broadcast(total.destination, &group->shape),
                                    .source = total.source};
        if (!stores->folds[k].destination)
            return error_status();
    }
    stores->work.axes = group->reduced;
    stores->work.fold_count = group->total_count;
    stores->work.folds = stores->folds;
    return plan_kernel(recorder->plan, recorder->capabilities, &stores->work);
}

static clv_status plan_pairs(Recorder *recorder, const Group *group, const Output *pairs,
                             Stores *stores) {
    TRY(describe_stores(&group->shape, group->unrolled, group->pair_count, pairs, stores));
    return plan_work(recorder, &stores->work);
}

static clv_status plan_product(Recorder *recorder, const Node *product, const Map *at, size_t count,
                               const Output *pairs, Stores *stores) {
    TRY(describe_stores(&product->shape, 0, count, pairs, stores));
    for (size_t k = 0; at && k < count; k++) {
        stores->outputs[k].at = at;
        if (!(stores->outputs[k].destination = node_view(pairs[k].destination, at)))
            return error_status();
    }
    stores->work.product = product;
    return plan_work(recorder, &stores->work);
}

/* A product goes to memory first if the kernel that uses it would overwrite its operands. */
static clv_status store_product(Recorder *recorder, Node *product) {
    Output output = {.destination = node_temporary(product->dtype, &product->shape, READS_TOO_LATE),
                     .source = product};
    Stores stores;
    TRY(plan_product(recorder, product, NULL, 1, &output, &stores));
    product->memo.memory = output.destination;
    return record_launch(recorder);
}

clv_status record_kernel_group(Recorder *recorder, const Group *group, const Written *written) {
    if (group->total_count && !group->chained)
        return record_totals(recorder, group->total_count, group->totals, group->unrolled);
    clv_status (*record)(Recorder *) = written ? record_final_launch : record_launch;
    Output pairs[MAX_PAIRS];
    for (size_t k = 0; k < group->pair_count; k++) {
        pairs[k] =
            (Output){.destination = group->pairs[k].destination, .source = group->pairs[k].source};
        TRY(destination_guard(recorder, pairs[k].destination, &pairs[k].guard));
    }
    Stores stores;
    if (group->product) {
        TRY(plan_product(recorder, group->product, group->from_product, group->pair_count, pairs,
                         &stores));
        if (!has_hazard(recorder->plan, &stores.work, written))
            return record(recorder);
        TRY(store_product(recorder, group->product));
    } else if (group->chained) {
        TRY(describe_stores(&group->shape, 0, group->pair_count, pairs, &stores));
        TRY(plan_with_folds(recorder, group, &stores));
        if (!recorder->plan->too_big && !has_hazard(recorder->plan, &stores.work, written))
            return record(recorder);
        TRY(record_totals_by_stage(recorder, group));
        if (group->pair_count == 0)
            return CLV_OK;
    }
    TRY(plan_pairs(recorder, group, pairs, &stores));
    if (has_hazard(recorder->plan, &stores.work, written)) {
        TRY(store_hazardous_sources(recorder, group, &stores.work, written, pairs));
        TRY(plan_pairs(recorder, group, pairs, &stores));
    }
    return record(recorder);
}
