#include "exec/stages.h"

#include "base/integer.h"
#include "command/destination.h"
#include "command/explain.h"
#include "command/record.h"
#include "exec/results.h"
#include "graph/print.h"

static clv_status check(const Compiler *compiler, Compiled *compiled) {
    (void)compiler;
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

static clv_status simplify(const Compiler *compiler, Compiled *compiled) {
    TRY(simplify_statement(compiled->simplified.writes, &compiled->simplified));
    const Order *order = &compiled->simplified.originals;
    for (size_t k = 0; !compiler->capabilities->fp64 && k < order->count; k++)
        if (dtype_needs_fp64(order->nodes[k]->dtype))
            return error_set(CLV_ERR_UNSUPPORTED,
                             "this device has no double precision (fp64), which %s work needs; use "
                             "float32 or complex64",
                             dtypes[order->nodes[k]->dtype].name);
    return CLV_OK;
}

static clv_status group(const Compiler *compiler, Compiled *compiled) {
    return group_statement(&compiled->simplified, compiler->capabilities, &compiled->groups);
}

/* Plans each group's kernels (lib/plan), and lists their launches. */
static clv_status plan(const Compiler *compiler, Compiled *compiled) {
    Recorder recorder = {compiler->capabilities, compiler->plan, commands_new()};
    compiled->commands = recorder.commands;
    return recorder.commands ? record_groups(&recorder, &compiled->groups) : error_status();
}

static clv_status place_in_memory(const Compiler *compiler, Compiled *compiled) {
    (void)compiler;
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

clv_status compile_statement(const Compiler *compiler, Writes writes, Compiled *compiled) {
    /* The last stage, in run.c, takes the commands to the device. */
    static clv_status (*const stages[])(const Compiler *, Compiled *) = {check, simplify, group,
                                                                         plan, place_in_memory};
    *compiled = (Compiled){.simplified.writes = writes};
    for (size_t k = 0; k < COUNT_OF(stages); k++)
        TRY(stages[k](compiler, compiled));
    return compiler->trace ? print_stages(compiled, compiler->trace) : CLV_OK;
}
