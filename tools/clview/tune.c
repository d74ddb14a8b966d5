/* `clview bench --tune`.
 *
 * The parameters are tuned one after another. Each value races the tuning so far, on contexts of
 * their own. The two take turns, so that a drift in the device's speed favours neither. */
#include "bench.h"

#include <string.h>

enum { MOST_VALUES = 4, TUNING_BYTES = 64 };

typedef struct Parameter {
    bool gpu_only;     /* the CPU schedule has no groups, and generates all its products */
    const char *cases; /* that it changes most, each between spaces */
    const char *values[MOST_VALUES];
} Parameter;

static const Parameter parameters[] = {
    {true,
     " triad transpose sum row-sums column-sums running-sum fused-product sort few-bins ",
     {"group=128", "group=64"}},
    {false, " triad functions heat ", {"tile=25", "tile=50", "tile=200", "tile=400"}},
    {true, " product ", {"products=generated"}},
};

/* One side of a race. */
typedef struct Racer {
    char tuning[TUNING_BYTES];
    Inputs inputs;
    int count;
    Trial trials[MAX_WORKLOADS];
} Racer;

typedef struct Tuner {
    const char *device;
    const Workloads *workloads;
    char tuning[TUNING_BYTES]; /* the winners so far */
    int failures;
} Tuner;

static bool is_changed_by(const Parameter *parameter, const Workload *workload) {
    char word[32];
    snprintf(word, sizeof word, " %s ", workload->check.name);
    return strstr(parameter->cases, word) != NULL;
}

/* `value` may be empty. Whatever the outcome, close the racer's context. */
static bool racer_start(Racer *racer, const Tuner *tuner, const Parameter *parameter,
                        const char *value, Note *note) {
    const Workloads *workloads = tuner->workloads;
    *racer = (Racer){.inputs.problem = &workloads->problem};
    snprintf(racer->tuning, sizeof racer->tuning, "%.40s%s%s", tuner->tuning,
             tuner->tuning[0] && value[0] ? " " : "", value);
    clv_options options = {.device = tuner->device,
                           .tuning = racer->tuning[0] ? racer->tuning : "off"};
    if (!(racer->inputs.ctx = bench_open(&options, &(clv_device_info){0})))
        return note_library(note);
    for (int k = 0; k < workloads->count; k++)
        if (is_changed_by(parameter, &workloads->items[k]) &&
            !trial_start(&racer->trials[racer->count++], &workloads->items[k], &racer->inputs,
                         note)) {
            printf("%s: ", workloads->items[k].check.name);
            return false;
        }
    return true;
}

static bool race(const Racer *holder, const Racer *challenger, Outcome *outcome, Note *note) {
    const Racer *racers[] = {holder, challenger};
    Speedups speedups[MAX_WORKLOADS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int k = 0; k < holder->count; k++) {
            double seconds[2];
            for (int turn = round; turn < round + 2; turn++)
                if (!timer_sample(&racers[turn % 2]->trials[k].timer, &seconds[turn % 2], note))
                    return false;
            speedups[k].rounds[round] = seconds[0] / seconds[1];
        }
    }
    *outcome = judge_speedups(speedups, holder->count);
    return true;
}

static void begin_line(const char *tuning) {
    printf("%-20s", tuning);
    fflush(stdout);
}

static void end_failed_line(Tuner *tuner, const Note *note) {
    printf("FAILED: %s\n", note->text);
    tuner->failures++;
}

static void try_values(Tuner *tuner, const Parameter *parameter, const Racer *holder) {
    char winner[TUNING_BYTES] = "";
    double best = 0;
    for (int k = 0; k < MOST_VALUES && parameter->values[k]; k++) {
        Racer challenger;
        Outcome outcome;
        Note note;
        begin_line(parameter->values[k]);
        bool raced = racer_start(&challenger, tuner, parameter, parameter->values[k], &note) &&
                     race(holder, &challenger, &outcome, &note);
        clv_close(challenger.inputs.ctx);
        if (!raced) {
            end_failed_line(tuner, &note);
            continue;
        }
        printf("%.2f times as fast, and ahead in %d of %d rounds%s\n", outcome.speedup,
               outcome.rounds_won, ROUNDS, outcome.wins ? ": a clear gain" : "");
        if (outcome.wins && outcome.speedup > best) {
            best = outcome.speedup;
            memcpy(winner, challenger.tuning, sizeof winner);
        }
    }
    if (winner[0])
        memcpy(tuner->tuning, winner, sizeof winner);
}

static bool applies(const Parameter *parameter, const clv_device_info *info,
                    const Workloads *workloads) {
    bool has_cases = false;
    for (int k = 0; k < workloads->count; k++)
        has_cases = has_cases || is_changed_by(parameter, &workloads->items[k]);
    return has_cases && (!parameter->gpu_only || strcmp(info->schedule, "gpu") == 0);
}

static Exit save(const char *device, const char *tuning) {
    clv_context *ctx = clv_open_with(&(clv_options){.device = device, .tuning = tuning});
    printf("\nThe best is CLVIEW_TUNING='%s'.\n", tuning);
    Exit code = clv_save_tuning(ctx) == CLV_OK ? EXIT_OK : fail_from_library(NULL);
    if (code == EXIT_OK)
        puts("It is kept in the cache, where later runs on this device will find it.");
    clv_close(ctx);
    return code;
}

Exit tune(const char *device, const clv_device_info *info, const Workloads *workloads) {
    Tuner tuner = {.device = device, .workloads = workloads};
    int tried = 0;
    for (size_t k = 0; k < sizeof parameters / sizeof *parameters; k++) {
        if (!applies(&parameters[k], info, workloads))
            continue;
        Racer holder;
        Note note;
        tried++;
        putchar('\n');
        if (racer_start(&holder, &tuner, &parameters[k], "", &note))
            try_values(&tuner, &parameters[k], &holder);
        else
            end_failed_line(&tuner, &note);
        clv_close(holder.inputs.ctx);
    }
    if (tried == 0)
        return fail(EXIT_USAGE, "no parameter is tuned on those cases; name none, or triad");
    Exit code = save(device, tuner.tuning[0] ? tuner.tuning : "off");
    return code == EXIT_OK && tuner.failures ? EXIT_FAILED : code;
}
