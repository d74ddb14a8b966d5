#include "command/sequence.h"

#include "base/integer.h"
#include "base/text.h"
#include "command/reach.h"
#include "command/routine.h"

#include <string.h>

enum {
    /* These bound the time that one kernel takes to build. */
    MOST_STEPS = 24,
    MOST_INSTRUCTIONS = 4096,
    /* Work counts one instruction on one element. */
    COSTLY_WORK_FACTOR = 12,
    STEP_WORK = 1 << 11,
    SMALL_WORK = 1 << 19,
    /* What waking a CPU's other cores costs, with moving the arrays between their caches. */
    CPU_SHARING_WORK = 3 << 20,
    WORK_PER_LAUNCH = 1 << 28, /* of each compute unit: some milliseconds */
    MOST_TRIPS = 4096,
    MOST_ROW_WORDS = 1 << 16,  /* of all trips of a launch */
    CPU_TILE_BYTES = 24 << 10, /* stays in the first-level cache from trip to trip */
    WHOLE_VECTORS = 16,
};

/* Launches in a row, and the memory that they use. */
typedef struct Run {
    const Capabilities *capabilities;
    int count, instructions, buffer_count;
    double work;
    const Command *launches[MOST_STEPS];
    Storage *buffers[MAX_BUFFERS + 1];
} Run;

/* Only a kernel can declare local memory, and a step is a function. */
static bool can_be_step(const Command *command) {
    const KernelCode *code = command->blueprint.code;
    if (command->kind != COMMAND_LAUNCH || !code || !command->detail || code->is_product ||
        !command_can_be_bundled(command))
        return false;
    if (code->schedule == SCHEDULE_CPU)
        return code->action == ACTION_STORE || code->action == ACTION_REDUCE;
    return code->action == ACTION_STORE && !code->fold_passes && !code->stage_rows;
}

static double work_of(const Command *launch) {
    const KernelCode *code = launch->blueprint.code;
    int work = 0;
    for (const Instruction *at = code->instructions; at < code->instructions + code->count; at++)
        if (at->level == LEVEL_COLUMN)
            work += at->kind == VALUE_APPLY && ops[at->op].costly ? COSTLY_WORK_FACTOR : 1;
    return STEP_WORK + (double)shape_count(&((const Reach *)launch->detail)->shape) * work;
}

/* Whether one group does it about as soon as all of them would. */
static bool is_small(const Capabilities *device, const Command *launch) {
    if (device->schedule != SCHEDULE_CPU)
        return work_of(launch) <= SMALL_WORK;
    return work_of(launch) * (1 - 1.0 / device->compute_units) <= CPU_SHARING_WORK;
}

static int place_of(const Run *run, Storage *storage) {
    int k = 0;
    while (k < run->buffer_count && run->buffers[k] != storage_memory(storage))
        k++;
    return k;
}

static bool add_buffer(Run *run, Storage *storage) {
    if (place_of(run, storage) < run->buffer_count)
        return true;
    if (run->buffer_count == int_min(MAX_BUFFERS, run->capabilities->parameter_bytes / 8 - 2))
        return false;
    run->buffers[run->buffer_count++] = storage_memory(storage);
    return true;
}

static bool add_launch(Run *run, const Command *launch) {
    if (run->count == MOST_STEPS || !can_be_step(launch) ||
        run->instructions + launch->blueprint.code->count > MOST_INSTRUCTIONS)
        return false;
    int buffer_count = run->buffer_count;
    for (int k = 0; k < launch->buffer_count; k++)
        if (!add_buffer(run, launch->buffers[k])) {
            run->buffer_count = buffer_count;
            return false;
        }
    run->launches[run->count++] = launch;
    run->instructions += launch->blueprint.code->count;
    run->work += work_of(launch);
    return true;
}

static void joined_finish(void *self) {
    JoinedLaunches *joined = self;
    object_release(joined->launches);
    free(joined->words);
}

static uint32_t *tiling_word(const JoinedLaunches *joined, int step, TilingField field) {
    const KernelCode *code = joined->steps[step].blueprint.code;
    return joined->words + joined->steps[step].first_word + code->tiling_word +
           (code->wide ? 2 : 1) * (size_t)field;
}

static void set_tiling(JoinedLaunches *joined, TilingField field, int64_t value) {
    for (int k = 0; k < joined->kernel.step_count; k++)
        scalar_to_words(joined->steps[k].blueprint.code->wide ? CLV_I64 : CLV_I32,
                        (Scalar){.integer = value}, tiling_word(joined, k, field));
}

static int64_t first_tiling(const JoinedLaunches *joined, TilingField field) {
    const uint32_t *word = tiling_word(joined, 0, field);
    return word[0] | (joined->steps->blueprint.code->wide ? (int64_t)word[1] << 32 : 0);
}

/* Gives every step the same tiles, so that a position stays with one group. Counts the tiles. */
static int64_t share_tiles(const Run *run, JoinedLaunches *joined) {
    int64_t columns = first_tiling(joined, TILING_COLUMNS),
            rows = first_tiling(joined, TILING_ROWS);
    int64_t depth = first_tiling(joined, TILING_DEPTH);
    int64_t size =
        first_tiling(joined, TILING_TILE_COLUMNS) * first_tiling(joined, TILING_TILE_ROWS);
    if (run->capabilities->schedule == SCHEDULE_CPU)
        size = int_min(CPU_TILE_BYTES / (run->buffer_count * (int64_t)sizeof(float)),
                       int_divide_up(rows * depth * columns, run->capabilities->compute_units));
    int64_t across = int_divide_up(columns, int_round_up(size, WHOLE_VECTORS));
    int64_t tile_columns = int_round_up(int_divide_up(columns, across), WHOLE_VECTORS);
    int64_t tile_depth = int_min(int_max(size / columns, 1), depth);
    int64_t tile_rows = int_max(size / (columns * tile_depth), 1);
    across = int_divide_up(columns, tile_columns);
    int64_t tiles = across * int_divide_up(depth, tile_depth) * int_divide_up(rows, tile_rows);
    set_tiling(joined, TILING_TILE_COLUMNS, tile_columns);
    set_tiling(joined, TILING_COLUMN_TILES, across);
    set_tiling(joined, TILING_TILE_DEPTH, tile_depth);
    set_tiling(joined, TILING_DEPTH_TILES, int_divide_up(depth, tile_depth));
    set_tiling(joined, TILING_TILE_ROWS, tile_rows);
    set_tiling(joined, TILING_TILES, tiles);
    return tiles;
}

static clv_status add_step(JoinedLaunches *joined, const Run *run, const Command *launch) {
    KernelSequence *kernel = &joined->kernel;
    TRY(chain_append(&joined->launches->all, launch));
    launch = joined->launches->all.last;
    KernelStep *step = &joined->steps[kernel->step_count++];
    *step = (KernelStep){
        launch->blueprint, {0}, kernel->word_count, launch->patch_count, launch->patches};
    for (int k = 0; k < launch->buffer_count; k++)
        step->buffers[k] = (uint8_t)place_of(run, launch->buffers[k]);
    kernel->word_count += launch->blueprint.code->word_count;
    for (int k = 0; k < launch->patch_count; k++)
        kernel->row_words += (uint32_t)patch_word_count(&launch->patches[k]);
    return CLV_OK;
}

static size_t count_words(const JoinedLaunches *joined) {
    return joined->kernel.word_count + (size_t)joined->most_trips * joined->kernel.row_words;
}

static JoinedLaunches *join(const Run *run, double most_trips) {
    JoinedLaunches *joined =
        object_new(sizeof *joined + (size_t)run->count * sizeof(KernelStep), joined_finish);
    if (!joined || !(joined->launches = object_retain(commands_new())))
        return NULL;
    joined->kernel = (KernelSequence){.buffer_count = run->buffer_count, .steps = joined->steps};
    for (int k = 0; k < run->count; k++)
        if (add_step(joined, run, run->launches[k]))
            return NULL;
    int64_t room = int_min(MOST_TRIPS, MOST_ROW_WORDS / int_max(joined->kernel.row_words, 1));
    joined->most_trips = int_max(most_trips < (double)room ? (int64_t)most_trips : room, 1);
    if (!(joined->words = memory_resize(NULL, count_words(joined) * sizeof *joined->words)))
        return NULL;
    memset(joined->words, 0, count_words(joined) * sizeof *joined->words);
    for (int k = 0; k < run->count; k++)
        memcpy(joined->words + joined->steps[k].first_word, run->launches[k]->parameters,
               run->launches[k]->parameter_bytes);
    set_tiling(joined, TILING_STREAM, 0);
    return joined;
}

/* The key in the cache of kernels. It starts with a plus sign, which no other kind of key does. */
static Text key_of(const KernelSequence *kernel) {
    Text key = {0};
    text_format(&key, "+%d %d %d ", kernel->step_count, kernel->buffer_count, kernel->swap_count);
    text_append_bytes(&key, (const char *)kernel->swaps, 2 * (size_t)kernel->swap_count);
    for (const KernelStep *step = kernel->steps; step < kernel->steps + kernel->step_count;
         step++) {
        const KernelCode *code = step->blueprint.code;
        text_append_bytes(&key, (const char *)code, kernel_key_bytes(code));
        text_append_bytes(&key, (const char *)step->buffers, code->buffer_count);
        for (int k = 0; k < step->patch_count; k++)
            text_format(&key, "%u ", step->patches[k].word);
        text_append(&key, ";");
    }
    return key;
}

static const char *write_source(const Command *command) {
    return sequence_source(&((const JoinedLaunches *)command->detail)->kernel);
}

/* Replaces the run's launches, which follow `previous`, by the joined one. */
static clv_status replace(Chain *chain, Command *previous, Run *run, JoinedLaunches *joined,
                          int64_t groups) {
    Text key = key_of(&joined->kernel);
    Node *words = routine_vector(CLV_U32, (int64_t)count_words(joined));
    if (!words || !text_string(&key))
        return error_status();
    run->buffers[run->buffer_count] = words->storage;
    Command command = {.kind = COMMAND_SEQUENCE,
                       .buffer_count = run->buffer_count + 1,
                       .buffers = run->buffers,
                       .summary =
                           groups == 1 ? "steps of one group" : "steps of groups that work alone",
                       .key = key.characters,
                       .key_bytes = key.length,
                       .write_source = write_source,
                       .groups = groups,
                       .group_size = run->launches[0]->group_size,
                       .detail = joined};
    for (int k = 0; k < run->count; k++)
        command.bytes_moved += run->launches[k]->bytes_moved;
    TRY(chain_insert(chain, previous, &command));
    previous = previous ? previous->next : chain->first;
    for (int k = 0; k < run->count; k++)
        chain_remove(chain, previous);
    return CLV_OK;
}

clv_status join_small_launches(const Capabilities *capabilities, Commands *commands) {
    Chain *chain = &commands->all;
    for (Command *previous = NULL, *first = chain->first; first && !capabilities->short_loops;
         first = previous->next) {
        Run run = {.capabilities = capabilities};
        for (const Command *next = first;
             next && can_be_step(next) && is_small(capabilities, next) && add_launch(&run, next);)
            next = next->next;
        if (run.count > 1) {
            JoinedLaunches *joined = join(&run, 1);
            TRY(joined ? replace(chain, previous, &run, joined, 1) : error_status());
        }
        previous = previous ? previous->next : chain->first;
    }
    return CLV_OK;
}

static bool gather_body(const Repeat *repeat, Run *run, bool *small) {
    *small = true;
    for (const Command *command = repeat->body->all.first; command; command = command->next) {
        if (!add_launch(run, command))
            return false;
        *small = *small && is_small(run->capabilities, command);
    }
    for (const Swap *swap = repeat->swaps; swap < repeat->swaps + repeat->swap_count; swap++)
        if (!add_buffer(run, swap->a) || !add_buffer(run, swap->b))
            return false;
    return run->count > 0 && repeat->swap_count <= MAX_BUFFERS && !run->capabilities->short_loops;
}

clv_status join_body(const Capabilities *capabilities, Repeat *repeat) {
    Run run = {.capabilities = capabilities};
    bool small = false;
    bool gathered = gather_body(repeat, &run, &small);
    bool apart = gathered && positions_are_independent(repeat, run.count, run.launches);
    if (!gathered || (!apart && !small))
        return join_small_launches(capabilities, repeat->body);
    /* Few positions occupy few units, however many the device has. */
    double units = apart ? run.work / SMALL_WORK : 1;
    units = units < 1                             ? 1
            : units > capabilities->compute_units ? capabilities->compute_units
                                                  : units;
    JoinedLaunches *joined = join(&run, WORK_PER_LAUNCH * units / run.work);
    if (!joined)
        return error_status();
    for (const Swap *swap = repeat->swaps; swap < repeat->swaps + repeat->swap_count; swap++) {
        uint8_t *places = joined->kernel.swaps[joined->kernel.swap_count++];
        places[0] = (uint8_t)place_of(&run, swap->a);
        places[1] = (uint8_t)place_of(&run, swap->b);
    }
    int64_t groups = apart ? int_min(share_tiles(&run, joined), MOST_GROUPS) : 1;
    TRY(replace(&repeat->body->all, NULL, &run, joined, groups));
    repeat->in_kernel = true;
    return CLV_OK;
}
