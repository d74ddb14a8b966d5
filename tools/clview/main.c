/* The commands, the help text and the exit codes. */
#include "tool.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static const char help[] =
    "usage: clview run 'TEXT' [NAME=FILE ...] [-o NAME=FILE ...]\n"
    "       clview explain 'TEXT' [NAME=FILE ...] [-o NAME=FILE ...]\n"
    "       clview devices\n"
    "       clview selftest\n"
    "       clview bench [--json | --tune] [--size N] [CASE ...]\n"
    "\n"
    "  run       runs a formula, prints its last line's value and saves the named results\n"
    "  explain   shows its kernels, temporaries, bytes moved and OpenCL source; saves nothing\n"
    "  devices   lists the OpenCL devices\n"
    "  selftest  checks a device against the host, and prints a report\n"
    "  bench     checks and times a device, against its own copy bandwidth and launch cost\n"
    "\n"
    "  NAME=FILE               an input: .npy, or .npz, whose arrays are NAME.member\n"
    "  -o, --output NAME=FILE  saves an input or a local as .npy, .npz or .png;\n"
    "                          without NAME=, the last line's value; /dev/stdout gets .npy\n"
    "      --colours MAP       for pictures: grey, heat, viridis, diverging or '#000080,#ffffff'\n"
    "  -f, --file FILE         takes the text from a file; - is standard input\n"
    "      --profile           after a run, prints each kernel's time beside its line\n"
    "      --json              prints the benchmark's report as JSON\n"
    "      --tune              tries group sizes, tiles and products, and keeps the winners\n"
    "      --size N            uses arrays of N by N, for a power of two (default: by device)\n"
    "  CASE                    a case or a family of the report, such as triad or reductions\n"
    "  -d, --device DEVICE     gpu, cpu, an index or part of a name (default: $CLVIEW_DEVICE)\n"
    "  -h, --help\n"
    "      --version\n"
    "\n"
    "The text is Python, with NumPy's function names:\n"
    "  clview run 'mean(x[x > 0])' x=data.npy\n"
    "  clview run 'd = z[:, 1:] - z[:, :-1]' z=terrain.npy -o d=slope.png\n"
    "\n"
    "Exit status: 0 success, 1 the formula or a check failed, 2 wrong usage,\n"
    "3 a file can't be read or written, 4 no device, or it failed or ran out of memory.\n";

static const struct {
    const char *name;
    Exit (*run)(const Options *options);
    unsigned syntax;
} commands[] = {
    {"run", command_run, TAKES_FORMULA | TAKES_PROFILE},
    {"explain", command_explain, TAKES_FORMULA},
    {"devices", command_devices, 0},
    {"selftest", command_selftest, 0},
    {"bench", command_bench, TAKES_CASES},
};

Exit fail(Exit code, const char *format, ...) {
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs("clview: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputs(code == EXIT_USAGE ? "\nTry 'clview --help'.\n" : "\n", stderr);
    return code;
}

static Exit exit_for(clv_status status) {
    switch (status) {
    case CLV_ERR_FILE:
    case CLV_ERR_FORMAT:
        return EXIT_FILE;
    case CLV_ERR_NO_DEVICE:
    case CLV_ERR_DEVICE:
    case CLV_ERR_MEMORY:
    case CLV_ERR_BUILD:
    case CLV_ERR_UNSUPPORTED:
        return EXIT_DEVICE;
    default:
        return EXIT_FAILED;
    }
}

Exit fail_from_library(const char *subject) {
    return fail(exit_for(clv_last_status()), "%s%s%s", subject ? subject : "", subject ? ": " : "",
                clv_last_error());
}

Exit fail_from_file(void) {
    return clv_last_status() == CLV_ERR_LIMIT ? fail(EXIT_FILE, "%s", clv_last_error())
                                              : fail_from_library(NULL);
}

static Exit dispatch(int count, char **arguments) {
    if (count < 2) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    const char *name = arguments[1];
    if (strcmp(name, "--version") == 0) {
        puts("clview " CLVIEW_VERSION_STRING);
        return EXIT_OK;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        fputs(help, stdout);
        return EXIT_OK;
    }
    for (size_t k = 0; k < sizeof commands / sizeof commands[0]; k++) {
        if (strcmp(name, commands[k].name) != 0)
            continue;
        Options options;
        Exit code = options_parse(&options, count - 2, arguments + 2, commands[k].syntax);
        if (code == EXIT_OK && options.help)
            fputs(help, stdout);
        else if (code == EXIT_OK)
            code = commands[k].run(&options);
        options_free(&options);
        return code;
    }
    return fail(EXIT_USAGE,
                "unknown command '%s'; start with run, explain, devices, selftest or bench", name);
}

int main(int count, char **arguments) {
    if (!os_start_program(&count, &arguments))
        return (int)fail(EXIT_USAGE, "can't read the arguments: %s", strerror(errno));
    Exit code = dispatch(count, arguments);
    if ((fflush(stdout) != 0 || ferror(stdout)) && code == EXIT_OK)
        code = fail(EXIT_FILE, "can't write to standard output: %s", strerror(errno));
    return (int)code;
}
