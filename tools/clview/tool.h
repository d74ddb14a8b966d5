/* The clview tool: formulas over .npy files, from the command line. Of the library it uses
 * the public API alone, and it has its own copy of lib/os. */
#ifndef CLVIEW_TOOL_H
#define CLVIEW_TOOL_H

#include "os/os.h"

#include <clview/clview.h>

typedef enum Exit {
    EXIT_OK = 0,
    EXIT_FAILED = 1, /* the formula, or the self-test */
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
    bool help;
} Options;

/* Reads the arguments after the command, and cuts each NAME=PATH in two. Whatever the outcome,
 * call options_free. */
Exit options_parse(Options *options, int count, char **arguments, bool takes_formula);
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

void print_device(const clv_device_info *info);

Exit command_devices(const Options *options);
Exit command_run(const Options *options);
Exit command_explain(const Options *options);
Exit command_selftest(const Options *options);

#endif
