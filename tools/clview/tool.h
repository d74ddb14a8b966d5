/* The clview tool: formulas over .npy files, from the command line. Of the library it uses
 * the public API alone, and it has its own copy of lib/os. */
#ifndef CLVIEW_TOOL_H
#define CLVIEW_TOOL_H

#include "os/os.h"

#include <clview/clview.h>

typedef enum Exit {
    EXIT_OK = 0,
    EXIT_FAILED = 1, /* the formula, a check or a case of the benchmark */
    EXIT_USAGE = 2,
    EXIT_FILE = 3,
    EXIT_DEVICE = 4,
} Exit;

/* NAME=PATH. An output without a name is the last line's value. */
typedef struct NamedPath {
    const char *name, *path;
} NamedPath;

typedef struct Options {
    const char *device;     /* NULL for the library's choice */
    const char *colour_map; /* NULL for grey */
    const char *text, *text_path;
    NamedPath *inputs, *outputs;
    size_t input_count, output_count;
    const char **cases; /* of the benchmark; none stands for all */
    size_t case_count;
    int size; /* of the benchmark's arrays, or 0 */
    bool help, profile, json, tune;
} Options;

enum { SMALLEST_BENCH_SIZE = 32, LARGEST_BENCH_SIZE = 16384 };

/* What a command takes besides a device. */
typedef enum Syntax { TAKES_FORMULA = 1, TAKES_PROFILE = 2, TAKES_CASES = 4 } Syntax;

/* Reads the arguments after the command, and cuts each NAME=PATH in two. Whatever the outcome,
 * call options_free. */
Exit options_parse(Options *options, int count, char **arguments, unsigned syntax);
void options_free(Options *options);

/* Each prints a message on stderr. The second gives the library's, after `subject` if not NULL. */
Exit fail(Exit code, const char *format, ...) PRINTF_LIKE(2);
Exit fail_from_library(const char *subject);

/* fail_from_library after a load or a save, where a limit is the file's fault. */
Exit fail_from_file(void);

bool has_extension(const char *path, const char *extension);

/* Where an output goes, and what it holds once the formula has run. */
typedef struct Output {
    const char *name, *path;
    char target[OS_PATH_BYTES]; /* the same for every spelling of one file */
    clv_array *result;
} Output;

/* Fills in the targets, and refuses two outputs that would overwrite each other. If `saving`, a
 * path that can't be written is refused too. */
Exit check_outputs(size_t count, Output *outputs, bool saving);

/* Whether an output goes to the file or pipe that standard output does. */
bool outputs_take_stdout(size_t count, const Output *outputs);

/* Saves the results, once each has been found to suit its format. */
Exit save_outputs(size_t count, const Output *outputs, const char *colour_map);

typedef struct Progress {
    bool on_terminal;
    double started, next_update; /* seconds */
} Progress;

/* Between these two, Ctrl-C ends the process with a message. */
void progress_start(Progress *progress);
void progress_finish(void);

/* The clv_progress_callback that draws a line on stderr, and how to take that line away. */
int progress_show(void *data, const clv_progress *state);
void progress_erase(void);

/* A stream that erases the line and then writes to `stream`. NULL if memory ran out. */
FILE *progress_wrap(FILE *stream);
void progress_unwrap(void);
bool progress_has_printed(void);

/* The first lines of a report: the version, the system and the device. */
void print_heading(const char *title, const clv_device_info *info);

/* A simulator would take days over large work. */
bool is_simulator(const clv_device_info *info);

Exit command_bench(const Options *options);
Exit command_devices(const Options *options);
Exit command_run(const Options *options);
Exit command_explain(const Options *options);
Exit command_selftest(const Options *options);

#endif
