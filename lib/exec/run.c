#include "exec/run.h"

#include "base/integer.h"
#include "command/sequence.h"
#include "device/blas.h"
#include "device/fourier.h"
#include "exec/build.h"

#include <string.h>

typedef struct Runner {
    Device *device;
    Progress *progress;
    bool outside_loops;
} Runner;

static void time_as(Device *device, const Command *command) {
    if (command->time)
        device_time_launches(device, command->time);
}

static clv_status launch(Device *device, const Command *command) {
    Storage *buffers[MAX_BUFFERS + 1];
    for (const Patch *patch = command->patches; patch < command->patches + command->patch_count;
         patch++)
        scalar_to_words(patch->dtype, varying_now(&patch->varying),
                        (uint32_t *)command->parameters + patch->word);
    Launch launch = {.buffers = command->buffers,
                     .buffer_count = command->buffer_count,
                     .parameters = command->parameters,
                     .parameter_bytes = command->parameter_bytes,
                     .groups = command->groups,
                     .group_size = command->group_size};
    if (command->parameters_in_buffer) {
        int64_t bytes = (int64_t)command->parameter_bytes;
        Storage *words = device_allocate(device, bytes);
        TRY(words ? device_write(device, words, 0, command->parameters, bytes) : error_status());
        memcpy(buffers, command->buffers, (size_t)command->buffer_count * sizeof(Storage *));
        buffers[launch.buffer_count++] = words;
        launch.buffers = buffers;
        launch.parameter_bytes = 0;
    }
    return device_launch(device, program_for(device, command), &launch);
}

static clv_status allocate(Device *device, const Command *command) {
    Temporary *temporary = storage_as_temporary(command->buffers[0]);
    Temporary *dead = command->buffer_count > 1 ? storage_as_temporary(command->buffers[1]) : NULL;
    temporary_back(temporary,
                   dead ? dead->backing : device_allocate(device, temporary->storage.bytes));
    if (dead)
        temporary_back(dead, NULL);
    return temporary->backing ? CLV_OK : error_status();
}

static clv_status check(Device *device, const Command *command) {
    Storage *storage = command->buffers[0];
    void *found = pool_array((size_t)storage->bytes, 1);
    TRY(found ? device_read(device, storage, 0, found, storage->bytes) : error_status());
    return command->verdict(found, command->parameters);
}

/* Sets the counter to the trip that follows `done` others of the range. */
static void move_to_trip(Counter *counter, const Trips *trips, int64_t done) {
    size_t columns = (size_t)counter->column_count;
    int64_t place = trips->range.backwards ? trips->range.count - 1 - done : done;
    counter->trip = trips->range.first + place;
    memcpy(counter->row, trips->rows + (size_t)place * columns, columns * sizeof(Scalar));
}

/* Writes the present trip's varying numbers into its row. Returns whether the row changed. */
static bool fill_row(const KernelSequence *kernel, uint32_t *row) {
    uint32_t differences = 0;
    for (const KernelStep *step = kernel->steps; step < kernel->steps + kernel->step_count; step++)
        for (int k = 0; k < step->patch_count; k++) {
            uint32_t words[MAX_SCALAR_WORDS];
            const Patch *patch = &step->patches[k];
            int count = scalar_to_words(patch->dtype, varying_now(&patch->varying), words);
            for (int n = 0; n < count; n++) {
                differences |= *row ^ words[n];
                *row++ = words[n];
            }
        }
    return differences != 0;
}

/* Makes `count` trips of `counter` after `done` others; with no counter, the present one. */
static clv_status launch_sequence(Device *device, const Command *command, Counter *counter,
                                  const Trips *trips, int64_t done, int32_t count) {
    JoinedLaunches *joined = command->detail;
    const KernelSequence *kernel = &joined->kernel;
    size_t used = kernel->word_count + (size_t)count * kernel->row_words;
    bool changed = joined->loses_words || used > joined->words_present;
    for (int32_t k = kernel->row_words ? 0 : count - 1; k < count; k++) {
        if (counter)
            move_to_trip(counter, trips, done + k);
        changed |=
            fill_row(kernel, joined->words + kernel->word_count + (size_t)k * kernel->row_words);
    }
    if (changed) {
        joined->words_present = 0;
        TRY(device_write(device, command->buffers[command->buffer_count - 1], 0, joined->words,
                         (int64_t)(used * sizeof *joined->words)));
        joined->words_present = used;
    }
    Launch launch = {command->buffers, command->buffer_count, &count,
                     sizeof count,     command->groups,       command->group_size};
    return device_launch(device, program_for(device, command), &launch);
}

static void make_swaps(const Repeat *repeat, int64_t times) {
    for (int64_t time = 0; repeat->swap_count && time < times; time++)
        for (size_t k = 0; k < repeat->swap_count; k++)
            device_exchange(repeat->swaps[k].a, repeat->swaps[k].b);
}

/* NOLINTBEGIN(misc-no-recursion): loops nest to a limited depth. */
static clv_status run_all(Runner runner, const Commands *commands);

/* Makes one trip, or as many as one launch can. */
static clv_status make_trips(Runner runner, const Repeat *repeat, const Trips *trips, int64_t done,
                             int64_t *made) {
    make_swaps(repeat, done > 0 || trips->range.swaps_first);
    *made = 1;
    if (!repeat->in_kernel) {
        move_to_trip(repeat->counter, trips, done);
        runner.outside_loops = false;
        return run_all(runner, repeat->body);
    }
    const Command *command = repeat->body->all.first;
    *made =
        int_min(trips->range.count - done, ((const JoinedLaunches *)command->detail)->most_trips);
    /* With a callback, launches start short and double, so that it is soon called and can cancel.
     */
    if (runner.progress->callback)
        *made = int_min(*made, trips->range.first + done + 1);
    time_as(runner.device, command);
    TRY(launch_sequence(runner.device, command, repeat->counter, trips, done, (int32_t)*made));
    make_swaps(repeat, *made - 1);
    return CLV_OK;
}

static clv_status run_loop(Runner runner, const Repeat *repeat, const Trips *trips) {
    Progress *progress = runner.progress;
    if (runner.outside_loops && repeat->counter->trip_count >= 0)
        progress->now = (clv_progress){0, repeat->counter->trip_count};
    for (int64_t done = 0, made; done < trips->range.count; done += made) {
        TRY(make_trips(runner, repeat, trips, done, &made));
        progress->now.trips_done += runner.outside_loops ? made : 0;
        TRY(progress_keep_pace(progress, runner.device));
        TRY(progress_report(progress));
    }
    make_swaps(repeat, trips->range.swaps_last);
    return CLV_OK;
}

/* The command's parameters hold each buffer's version at the last run, plus 1 so that 0 can mean
 * that it has not run. */
static clv_status run_if_changed(Runner runner, const Command *command) {
    uint64_t *seen = (uint64_t *)command->parameters;
    bool changed = command->always || !seen[0];
    for (int k = 1; k < command->buffer_count; k++)
        changed |= command->buffers[k]->foreign || seen[k] != command->buffers[k]->version + 1;
    if (!changed)
        return CLV_OK;
    seen[0] = 0;
    command->buffers[0]->version++;
    TRY(run_all(runner, command->detail));
    for (int k = 0; k < command->buffer_count; k++)
        seen[k] = command->buffers[k]->version + 1;
    return CLV_OK;
}

static clv_status perform(Runner runner, const Command *command) {
    Device *device = runner.device;
    time_as(device, command);
    switch (command->kind) {
    case COMMAND_ALLOCATE:
        return allocate(device, command);
    case COMMAND_LAUNCH:
        return launch(device, command);
    case COMMAND_PRODUCT:
        return blas_multiply(device, &command->product);
    case COMMAND_FOURIER:
        return fourier_run(device, command->parameters, command->buffer_count, command->buffers);
    case COMMAND_CHECK:
        return check(device, command);
    case COMMAND_UPLOAD:
        return device_write(device, command->buffers[0], command->offset, command->parameters,
                            (int64_t)command->parameter_bytes);
    case COMMAND_SEQUENCE:
        return launch_sequence(device, command, NULL, NULL, 0, 1);
    case COMMAND_REPEAT:
        return run_loop(runner, command->detail, command->parameters);
    case COMMAND_IF_CHANGED:
        return run_if_changed(runner, command);
    case COMMAND_FREE:
        temporary_back(storage_as_temporary(command->buffers[0]), NULL);
        break;
    }
    return CLV_OK;
}

static clv_status run_all(Runner runner, const Commands *commands) {
    clv_status status = CLV_OK;
    for (const Command *command = commands->all.first; command && !status;
         command = command->next) {
        PoolMark mark = pool_mark();
        status = perform(runner, command);
        pool_drain(mark);
    }
    return status;
}
/* NOLINTEND(misc-no-recursion) */

clv_status commands_run(Device *device, const Commands *commands) {
    const Command *first = commands->all.first;
    /* A kernel that fails to build must do so before anything is written. */
    if (first && first->next)
        TRY(build_missing(device, first));
    return commands_replay(device, commands, NULL, false);
}

clv_status commands_replay(Device *device, const Commands *commands, Progress *progress,
                           bool outside_loops) {
    return run_all((Runner){device, progress ? progress : &(Progress){0}, outside_loops}, commands);
}
