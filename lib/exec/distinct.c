#include "exec/distinct.h"

#include "base/integer.h"
#include "command/destination.h"
#include "command/launch.h"
#include "command/repeats.h"
#include "command/routine.h"
#include "command/scatter_method.h"
#include "exec/recording.h"
#include "exec/replay.h"
#include "view/overlap.h"

/* One of the questions of command/repeats.h. */
typedef clv_status RepeatQuestion(Recorder *recorder, const Node *keys, int64_t low, int64_t high,
                                  Node **answer);

static clv_status ask_now(Executor *executor, RepeatQuestion *question, Node *keys, int64_t low,
                          int64_t high, int64_t *answer) {
    Recorder recorder;
    Node *words;
    uint32_t word = 0;
    TRY(exec_start_recording(executor, &recorder));
    keys = record_dense(&recorder, keys);
    TRY(keys ? question(&recorder, keys, low, high, &words) : error_status());
    if (!temporary_keep(words))
        return CLV_OK;
    TRY(exec_run_recording(executor, &recorder));
    TRY(device_read(executor->device, words->storage, 0, &word, sizeof word));
    *answer = word;
    return CLV_OK;
}

/* Waits for the answer, and leaves `answer` alone if the question can't be asked. The keys never
 * change, so a tape has no need of the question. */
static clv_status ask(Executor *executor, RepeatQuestion *question, Node *keys, int64_t low,
                      int64_t high, int64_t *answer) {
    Tape *tape = executor->tape;
    executor->tape = NULL;
    clv_status status = ask_now(executor, question, keys, low, high, answer);
    executor->tape = tape;
    return status;
}

static clv_status ask_of_table(Executor *executor, RepeatQuestion *question, const Table *table,
                               int64_t *answer) {
    const Map *map = map_dense(&(Shape){1, {table->count}}, 0, dtypes[table->dtype].size);
    return ask(executor, question, node_stored(table->values, map, table->dtype), table->low,
               table->high, answer);
}

clv_status exec_search_tables(Executor *executor, const Node *view) {
    for (const Map *layer = view->map; layer; layer = layer->below)
        for (int t = 0; t < layer->term_count; t++) {
            Table *table = layer->terms[t].table;
            if (!table || !table->checked || table->searched ||
                map_is_one_to_one(view->map, node_item_size(view)))
                continue;
            int64_t repeated = true;
            TRY(ask_of_table(executor, record_search_for_repeats, table, &repeated));
            table->distinct = !repeated;
            table->searched = true;
        }
    return CLV_OK;
}

clv_status exec_count_tables(Executor *executor, const Node *destination) {
    for (const Map *layer = destination->map; layer; layer = layer->below)
        for (int t = 0; t < layer->term_count; t++) {
            Table *table = layer->terms[t].table;
            if (!table || !table->checked || table->distinct || table->repeats ||
                !additions_want_count(destination, table))
                continue;
            int64_t repeats = table->count;
            TRY(ask_of_table(executor, record_count_of_repeats, table, &repeats));
            /* The statement was grouped as one that may repeat, and must stay one. */
            table->repeats = int_max(repeats, 2);
        }
    return CLV_OK;
}

static clv_status refuse_repeats(const void *found, const void *unused) {
    (void)unused;
    return !*(const uint32_t *)found
               ? CLV_OK
               : error_set(CLV_ERR_REPEATED,
                           "the destination shows an element more than once, so an update in "
                           "place would lose all but one change to it; to count each addition, use "
                           "clv_accumulate(...)");
}

static clv_status require_when_run(Executor *executor, Node *keys, int64_t extent) {
    Recorder recorder;
    Node *found = NULL;
    Command *last = executor->tape->commands->all.last;
    TRY(exec_start_recording(executor, &recorder));
    Node *dense = record_dense(&recorder, keys);
    TRY(dense ? record_search_for_repeats(&recorder, dense, 0, extent - 1, &found)
              : error_status());
    if (!found)
        return refuse_repeats(&(uint32_t){true}, NULL);
    TRY(record_check(&recorder, found, "that no index repeats", refuse_repeats, NULL, 0));
    TRY(exec_run_recording(executor, &recorder));
    return exec_is_capturing(executor)
               ? replay_only_if_changed(executor, last, keys, found->storage)
               : CLV_OK;
}

clv_status exec_require_distinct(Executor *executor, Node *destination) {
    TRY(destination_check_assignable(destination));
    TRY(exec_search_tables(executor, destination));
    if (map_is_one_to_one(destination->map, node_item_size(destination)))
        return CLV_OK;
    Split split;
    TRY(destination_split(destination, &split));
    int64_t extent = shape_count(&split.box->shape);
    int64_t repeated = true;
    if (shape_count(&destination->shape) <= extent) {
        Node *keys = split_keys(executor->capabilities, &split);
        if (executor->tape && map_may_change(destination->map))
            return require_when_run(executor, keys, extent);
        TRY(ask(executor, record_search_for_repeats, keys, 0, extent - 1, &repeated));
    }
    return refuse_repeats(&(uint32_t){repeated != 0}, NULL);
}
