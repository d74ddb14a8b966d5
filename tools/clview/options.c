/* The command line. Not getopt, which would take the formula '-x + 1' for options. */
#include "tool.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Cursor {
    char **next, **end;
} Cursor;

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* The length of NAME in NAME=PATH, or 0. */
static size_t name_prefix(const char *argument) {
    size_t length = 0;
    while (isalnum((unsigned char)argument[length]) || argument[length] == '_' ||
           (unsigned char)argument[length] >= 0x80)
        length++;
    return argument[length] == '=' && !isdigit((unsigned char)argument[0]) ? length : 0;
}

static NamedPath split(char *argument) {
    size_t length = name_prefix(argument);
    if (length == 0)
        return (NamedPath){NULL, argument};
    argument[length] = '\0';
    return (NamedPath){argument, argument + length + 1};
}

static Exit add_input(Options *options, char *argument) {
    NamedPath input = split(argument);
    if (!input.name)
        return fail(EXIT_USAGE, "'%s' is not NAME=FILE; the formula goes in one pair of quotes",
                    argument);
    for (size_t k = 0; k < options->input_count; k++)
        if (strcmp(options->inputs[k].name, input.name) == 0)
            return fail(EXIT_USAGE, "there are two inputs named '%s'", input.name);
    options->inputs[options->input_count++] = input;
    return EXIT_OK;
}

static Exit add_output(Options *options, char *argument) {
    NamedPath output = split(argument);
    if (!has_extension(output.path, ".npz") && !has_extension(output.path, ".npy") &&
        !has_extension(output.path, ".png") && !os_is_stream(output.path))
        return fail(EXIT_USAGE, "the output '%s' must end in .npy, .npz or .png", output.path);
    options->outputs[options->output_count++] = output;
    return EXIT_OK;
}

/* Whether the cursor is at this option. If so, `value` is its value, or NULL if that is missing. */
static bool take_option(Cursor *cursor, const char *brief, const char *full, char **value) {
    char *argument = *cursor->next;
    size_t length = strlen(full);
    if (strncmp(argument, full, length) == 0 && argument[length] == '=')
        *value = argument + length + 1;
    else if (strcmp(argument, brief) == 0 || strcmp(argument, full) == 0)
        *value = cursor->next + 1 < cursor->end ? *++cursor->next : NULL;
    else
        return false;
    return true;
}

static bool looks_like_option(const char *argument) {
    return (argument[0] == '-' && argument[1] == '-' && isalpha((unsigned char)argument[2]));
}

static Exit take_operand(Options *options, char *argument) {
    bool names_file = name_prefix(argument) > 0 &&
                      (has_extension(argument, ".npy") || has_extension(argument, ".npz"));
    if (options->text || options->text_path || names_file)
        return add_input(options, argument);
    options->text = argument;
    return EXIT_OK;
}

static Exit take_size(Options *options, const char *text) {
    for (options->size = SMALLEST_BENCH_SIZE; options->size <= LARGEST_BENCH_SIZE;
         options->size *= 2) {
        char digits[16];
        snprintf(digits, sizeof digits, "%d", options->size);
        if (strcmp(text, digits) == 0)
            return EXIT_OK;
    }
    return fail(EXIT_USAGE, "--size takes a power of two from %d to %d, not '%s'",
                SMALLEST_BENCH_SIZE, LARGEST_BENCH_SIZE, text);
}

/* The member that an option without a value sets, or NULL. */
static bool *find_flag(Options *options, const char *argument, unsigned syntax) {
    if (strcmp(argument, "-h") == 0 || strcmp(argument, "--help") == 0)
        return &options->help;
    if ((syntax & TAKES_PROFILE) && strcmp(argument, "--profile") == 0)
        return &options->profile;
    if ((syntax & TAKES_CASES) && strcmp(argument, "--json") == 0)
        return &options->json;
    return (syntax & TAKES_CASES) && strcmp(argument, "--tune") == 0 ? &options->tune : NULL;
}

static Exit take_argument(Options *options, Cursor *cursor, unsigned syntax) {
    bool takes_formula = syntax & TAKES_FORMULA, takes_cases = syntax & TAKES_CASES;
    char *argument = *cursor->next;
    char *value = argument;
    bool *flag = find_flag(options, argument, syntax);
    if (flag) {
        *flag = true;
    } else if (takes_cases && argument[0] != '-') {
        options->cases[options->case_count++] = argument;
    } else if (takes_cases && take_option(cursor, "--size", "--size", &value)) {
        if (value)
            return take_size(options, value);
    } else if (take_option(cursor, "-d", "--device", &value)) {
        options->device = value;
    } else if (takes_formula && take_option(cursor, "-f", "--file", &value)) {
        if (options->text_path)
            return fail(EXIT_USAGE, "%s is given twice", argument);
        options->text_path = value;
    } else if (takes_formula && take_option(cursor, "--colours", "--colours", &value)) {
        options->colour_map = value;
    } else if (takes_formula && take_option(cursor, "-o", "--output", &value)) {
        if (value)
            return add_output(options, value);
    } else if (!takes_formula || looks_like_option(argument) ||
               (argument[0] == '-' && (options->text || options->text_path))) {
        return fail(EXIT_USAGE, "unknown %s '%s'", argument[0] == '-' ? "option" : "argument",
                    argument);
    } else {
        return take_operand(options, argument);
    }
    return value ? EXIT_OK : fail(EXIT_USAGE, "%s needs a value", argument);
}

Exit options_parse(Options *options, int count, char **arguments, unsigned syntax) {
    bool takes_formula = syntax & TAKES_FORMULA;
    *options = (Options){.inputs = calloc(2 * (size_t)count + 1, sizeof(NamedPath)),
                         .cases = calloc((size_t)count + 1, sizeof(const char *))};
    if (!options->inputs || !options->cases)
        return fail(EXIT_DEVICE, "out of memory");
    options->outputs = options->inputs + count;
    Cursor cursor = {arguments, arguments + count};
    for (; cursor.next < cursor.end; cursor.next++) {
        bool rest_are_operands = takes_formula && strcmp(*cursor.next, "--") == 0;
        Exit code = rest_are_operands ? EXIT_OK : take_argument(options, &cursor, syntax);
        while (rest_are_operands && code == EXIT_OK && cursor.next + 1 < cursor.end)
            code = take_operand(options, *++cursor.next);
        if (code != EXIT_OK)
            return code;
    }
    if (options->text && options->text_path)
        return fail(EXIT_USAGE, "give the formula as text or with -f, not both");
    if (takes_formula && !options->help && !options->text && !options->text_path)
        return fail(EXIT_USAGE, "there is no formula; give it in quotes, or with -f FILE");
    return EXIT_OK;
}

void options_free(Options *options) {
    free(options->inputs);
    free(options->cases);
}
