/* clview-bench: the command line. */
#include "cases.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE_STEP = 256, MAX_SIDE = 32768, MAX_RUNS = 1000 };

static const char usage[] =
    "usage: clview-bench [OPTION...] [CASE...]\n"
    "Checks each case against plain C, then times it. With no CASE, runs those without a variant.\n"
    "\n"
    "  --all       run every case\n"
    "  --list      name and describe every case\n"
    "  --explain   print each case's kernels instead of timing it\n"
    "  --side N    use arrays of N x N elements, for a multiple of 256 (default 4096)\n"
    "  --runs N    report the median of N runs (default 7)\n"
    "  --serve     time the case named on each line of input, and keep its arrays for next time\n"
    "  --startup   print the milliseconds from opening the device to ten statements' results\n"
    "\n"
    "CLVIEW_DEVICE chooses the device. tools/bench/compare.py runs this beside other libraries.\n";

typedef struct Options {
    int all, list, explain, serve, startup;
    int64_t side, runs;
} Options;

static clv_context *open_device(void) {
    clv_context *ctx = clv_open(NULL);
    if (!ctx)
        fail("%s", clv_last_error());
    return ctx;
}

static void print_heading(void) {
    clv_context *ctx = open_device();
    clv_device_info info;
    check(clv_context_describe(ctx, &info));
    printf("# %s: %s, %s %s, %s schedule\n", info.type, info.name, info.platform, info.driver,
           info.schedule);
    printf("%-18s %12s %9s %11s %8s %10s\n", "case", "ms", "GB/s", "bytes", "launches",
           "temporary");
    fflush(stdout);
    clv_close(ctx);
}

static void time_case(Case *c, const Options *options) {
    if (!c->bench.ctx) {
        case_prepare(c, open_device(), options->side);
        case_verify(c);
    }
    double milliseconds = case_milliseconds(c, (int)options->runs);
    printf("%-18s %12.6f %9.2f %11lld %8lld %10lld\n", c->name, milliseconds,
           1e-6 * (double)c->bench.bytes / milliseconds, (long long)c->bench.bytes,
           (long long)c->launches, (long long)c->temporary_bytes);
    fflush(stdout);
}

static void close_case(Case *c) {
    clv_context *ctx = c->bench.ctx;
    case_release(c);
    clv_close(ctx);
}

static void run_case(Case *c, const Options *options) {
    if (options->list) {
        printf("%-18s %s\n", c->name, c->workload->text);
    } else if (options->explain) {
        case_prepare(c, open_device(), options->side);
        case_explain(c);
    } else {
        time_case(c, options);
    }
    close_case(c);
}

static void serve(Case *cases, const Options *options) {
    char line[sizeof cases->name];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\r\n")] = '\0';
        time_case(find_case(cases, line), options);
    }
    for (Case *c = cases; c->workload; c++)
        close_case(c);
}

/* The arrays are small, so nearly all of the time is in getting the kernels. */
static void time_startup(Case *cases) {
    static const char *const names[] = {"triad", "math", "broadcast", "transpose", "stencil",
                                        "deep",  "soa",  "reduce",    "colsum",    "softmax"};
    double start = now_milliseconds();
    clv_context *ctx = open_device();
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        Case *c = find_case(cases, names[k]);
        case_prepare(c, ctx, SIDE_STEP);
        case_verify(c);
        case_release(c);
    }
    printf("%.3f\n", now_milliseconds() - start);
    clv_close(ctx);
}

static int64_t parse_number(const char *option, int64_t step, int64_t limit) {
    char *rest = NULL;
    long long value = strtoll(optarg, &rest, 10);
    if (*rest || value < step || value > limit || value % step != 0)
        fail("%s takes a number from %lld to %lld in steps of %lld, not '%s'", option,
             (long long)step, (long long)limit, (long long)step, optarg);
    return value;
}

static Options parse_options(int argc, char **argv) {
    Options options = {.side = 4096, .runs = 7};
    const struct option known[] = {
        {"all", no_argument, &options.all, 1},
        {"list", no_argument, &options.list, 1},
        {"explain", no_argument, &options.explain, 1},
        {"serve", no_argument, &options.serve, 1},
        {"startup", no_argument, &options.startup, 1},
        {"side", required_argument, NULL, 's'},
        {"runs", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (letter == 's') {
            options.side = parse_number("--side", SIDE_STEP, MAX_SIDE);
        } else if (letter == 'r') {
            options.runs = parse_number("--runs", 1, MAX_RUNS);
        } else if (letter != 0) {
            fputs(usage, letter == 'h' ? stdout : stderr);
            exit(letter == 'h' ? EXIT_SUCCESS : 2);
        }
    }
    return options;
}

int main(int argc, char **argv) {
    Options options = parse_options(argc, argv);
    Case *cases = all_cases();
    for (int k = optind; k < argc; k++)
        find_case(cases, argv[k]); /* a misspelt name fails before any long run */
    if (!options.list && !options.explain && !options.startup)
        print_heading();

    if (options.startup) {
        time_startup(cases);
    } else if (options.serve) {
        serve(cases, &options);
    } else if (optind < argc) {
        for (int k = optind; k < argc; k++)
            run_case(find_case(cases, argv[k]), &options);
    } else {
        for (Case *c = cases; c->workload; c++)
            if (options.all || options.list || !strchr(c->name, '/'))
                run_case(c, &options);
    }
    free(cases);
    return EXIT_SUCCESS;
}
