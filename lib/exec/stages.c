#include "exec/stages.h"

#include "base/integer.h"
#include "command/destination.h"
#include "command/explain.h"
#include "command/record.h"
#include "exec/distinct.h"
#include "exec/results.h"
#include "graph/print.h"
#include "simplify/scalars.h"

static clv_status check(Executor *executor, Compiled *compiled) {
    (void)executor;
    const Writes *writes = &compiled->simplified.writes;
    for (const Assignment *pair = writes->pairs; pair < writes->pairs + writes->count; pair++) {
        if (!pair->destination || !pair->source)
            return error_status();
        TRY(writes->adds ? destination_check_writable(pair->destination)
                         : destination_check_assignable(pair->destination));
        TRY(node_require_fresh(pair->source));
    }
    return CLV_OK;
}

static clv_status search_destinations(Executor *executor, Compiled *compiled) {
    const Writes *writes = &compiled->simplified.writes;
    for (size_t k = 0; k < writes->count; k++)
        TRY(exec_search_tables(executor, writes->pairs[k].destination));
    return CLV_OK;
}

static clv_status simplify(Executor *executor, Compiled *compiled) {
    if (executor->tape || executor->playing)
        TRY(spell_out_elements(&compiled->simplified.writes));
    TRY(simplify_statement(compiled->simplified.writes, executor->capabilities,
                           &compiled->simplified));
    const Order *order = &compiled->simplified.originals;
    for (size_t k = 0; !executor->capabilities->fp64 && k < order->count; k++)
        if (dtype_needs_fp64(order->nodes[k]->dtype))
            return error_set(CLV_ERR_UNSUPPORTED,
                             "this device has no double precision (fp64), which %s work needs; use "
                             "float32 or complex64",
                             dtypes[order->nodes[k]->dtype].name);
    return CLV_OK;
}

static clv_status group(Executor *executor, Compiled *compiled) {
    return group_statement(&compiled->simplified, executor->capabilities, &compiled->groups);
}

/* This comes after grouping, since only the groups show the scatter-adds within gradients. */
static clv_status count_repeats(Executor *executor, Compiled *compiled) {
    for (size_t k = 0; k < compiled->groups.count; k++) {
        const Group *group = compiled->groups.items[k];
        if (group->kind == GROUP_ADDITION && group->merge == REDUCE_SUM && group->pair_count)
            TRY(exec_count_tables(executor, group->pairs->destination));
    }
    return CLV_OK;
}

/* Plans each group's kernels (lib/plan), and lists their launches. */
static clv_status plan(Executor *executor, Compiled *compiled) {
    Recorder recorder = {executor->capabilities, executor->plan, commands_new(), executor->tape};
    compiled->commands = recorder.commands;
    return recorder.commands ? record_groups(&recorder, &compiled->groups) : error_status();
}

static clv_status place_in_memory(Executor *executor, Compiled *compiled) {
    (void)executor;
    TRY(results_choose(&compiled->simplified, &compiled->groups, &compiled->results));
    return commands_close(compiled->commands);
}

static clv_status print_stages(const Compiled *compiled, FILE *stream) {
    fputs("graph:\n", stream);
    graph_print(&compiled->simplified.originals, stream);
    fputs("simplified graph:\n", stream);
    graph_print(&compiled->simplified.order, stream);
    fputs("groups:\n", stream);
    groups_print(&compiled->groups, &compiled->simplified.order, stream);
    fputs("commands:\n", stream);
    return commands_explain(compiled->commands, false, stream);
}

clv_status compile_statement(Executor *executor, Writes writes, Compiled *compiled) {
    /* The last stage, in run.c, takes the commands to the device. */
    static clv_status (*const stages[])(Executor *, Compiled *) = {
        check, search_destinations, simplify, group, count_repeats, plan, place_in_memory};
    *compiled = (Compiled){.simplified.writes = writes};
    for (size_t k = 0; k < COUNT_OF(stages); k++)
        TRY(stages[k](executor, compiled));
    return executor->trace ? print_stages(compiled, executor->trace) : CLV_OK;
}
