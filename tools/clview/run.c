/* `clview run` and `clview explain`. */
#include "tool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* One past the library's limit, so that it refuses a longer file in its own words. */
enum { MAX_READ_BYTES = (1 << 20) + 1 };

/* What one run holds. The context owns the arrays. */
typedef struct Job {
    clv_context *ctx;
    char *file_text;
    char *input_names, *output_names;
    clv_array **inputs;
    clv_array **named; /* for each distinct output name, at the place of its first use */
    Output *outputs;
    Progress progress;
} Job;

static void show_surprise(void *data, clv_log_level level, const char *message) {
    (void)data;
    if (level == CLV_LOG_SURPRISE)
        fprintf(stderr, "clview: warning: %s\n", message);
}

static Exit read_text(const char *path, char **text) {
    if (!(*text = calloc(MAX_READ_BYTES + 1, 1)))
        return fail(EXIT_DEVICE, "out of memory");
    FILE *file = strcmp(path, "-") == 0 ? stdin : os_open(path, OS_READ);
    size_t length = file ? fread(*text, 1, MAX_READ_BYTES, file) : 0;
    Exit code = EXIT_OK;
    if (!file || ferror(file))
        code = fail(EXIT_FILE, "can't read '%s': %s", path, strerror(errno));
    else if (strlen(*text) < length)
        code = fail(EXIT_FILE,
                    "'%s' holds NUL bytes, so it is UTF-16 or not text; save it as UTF-8", path);
    if (file && file != stdin)
        fclose(file);
    return code;
}

/* The place of paths[index]'s name among the distinct names. With `index` at the end, their count.
 */
static size_t distinct_place(const NamedPath *paths, size_t count, size_t index) {
    size_t place = 0;
    for (size_t k = 0; k < count; k++) {
        if (!paths[k].name)
            continue;
        if (index < count && strcmp(paths[k].name, paths[index].name) == 0)
            break;
        size_t first = 0;
        while (!paths[first].name || strcmp(paths[first].name, paths[k].name) != 0)
            first++;
        place += first == k;
    }
    return place;
}

static char *join_distinct_names(const NamedPath *paths, size_t count) {
    size_t bytes = 1;
    for (size_t k = 0; k < count; k++)
        bytes += paths[k].name ? strlen(paths[k].name) + 1 : 0;
    char *list = calloc(bytes, 1);
    for (size_t k = 0, listed = 0, length = 0; list && k < count; k++)
        if (paths[k].name && distinct_place(paths, count, k) == listed)
            length += (size_t)sprintf(list + length, "%s%s", listed++ ? "," : "", paths[k].name);
    return list;
}

static Exit prepare(Job *job, const Options *options, bool saving) {
    Exit code = options->text_path ? read_text(options->text_path, &job->file_text) : EXIT_OK;
    if (code != EXIT_OK)
        return code;
    job->input_names = join_distinct_names(options->inputs, options->input_count);
    job->output_names = join_distinct_names(options->outputs, options->output_count);
    job->inputs = calloc(options->input_count + options->output_count + 1, sizeof(clv_array *));
    job->outputs = calloc(options->output_count + 1, sizeof(Output));
    if (!job->input_names || !job->output_names || !job->inputs || !job->outputs)
        return fail(EXIT_DEVICE, "out of memory");
    job->named = job->inputs + options->input_count;
    for (size_t k = 0; k < options->output_count; k++)
        job->outputs[k] =
            (Output){.name = options->outputs[k].name, .path = options->outputs[k].path};
    code = check_outputs(options->output_count, job->outputs, saving);
    if (code != EXIT_OK)
        return code;
    clv_options opening = {.device = options->device,
                           .log = show_surprise,
                           .strict = CLV_STRICT_WARN,
                           .progress = progress_show,
                           .progress_data = &job->progress,
                           .profile = options->profile ? stderr : NULL};
    if (!(job->ctx = clv_open_with(&opening)))
        return fail(EXIT_DEVICE, "%s", clv_last_error());
    /* A misspelt colour map should not cost a long run. */
    if (options->colour_map &&
        clv_picture_check(clv_reshape(clv_int(job->ctx, 0), CLV_DIMS(1, 1)), options->colour_map))
        return fail(EXIT_USAGE, "%s", clv_last_error());
    for (size_t k = 0; k < options->input_count; k++)
        if (!(job->inputs[k] = clv_load(job->ctx, options->inputs[k].path)))
            return fail_from_file();
    return EXIT_OK;
}

static Exit deliver(Job *job, const Options *options, clv_array *last) {
    const NamedPath *outputs = options->outputs;
    size_t count = options->output_count;
    for (size_t k = 0; k < count; k++) {
        job->outputs[k].result =
            outputs[k].name ? job->named[distinct_place(outputs, count, k)] : last;
        if (!job->outputs[k].result)
            return fail(EXIT_FAILED, "the last line has no value to save; write -o NAME=%s",
                        outputs[k].path);
    }
    /* Text after a file's bytes would spoil it. */
    bool prints = last && !outputs_take_stdout(count, job->outputs);
    Exit code = save_outputs(count, job->outputs, options->colour_map);
    if (code != EXIT_OK)
        return code;
    if (prints ? clv_print(last, stdout) != CLV_OK : clv_sync(job->ctx) != CLV_OK)
        return fail_from_library(NULL);
    if (!last && count == 0 && !progress_has_printed())
        fputs("clview: nothing was printed or saved; end with an expression, or add -o NAME=FILE\n",
              stderr);
    return EXIT_OK;
}

static Exit perform(Job *job, const Options *options, FILE *explanation) {
    clv_array *last = NULL;
    clv_run_options wanted = {
        .output_names = job->output_names,
        .output_count =
            distinct_place(options->outputs, options->output_count, options->output_count),
        .outputs = job->named,
        .last = &last,
        .explanation = explanation,
    };
    const char *text = options->text_path ? job->file_text : options->text;
    wanted.print_stream =
        progress_wrap(outputs_take_stdout(options->output_count, job->outputs) ? stderr : stdout);
    if (!wanted.print_stream)
        return fail(EXIT_DEVICE, "out of memory");
    progress_start(&job->progress);
    clv_status status =
        clv_run_with(job->ctx, text, job->input_names, options->input_count, job->inputs, &wanted);
    if (status == CLV_OK)
        status = clv_sync(job->ctx);
    progress_finish();
    progress_unwrap();
    if (status == CLV_OK)
        return explanation ? EXIT_OK : deliver(job, options, last);
    Exit code = fail_from_library(options->text_path);
    if (strstr(clv_last_error(), "never read"))
        fputs("To save a local, name it in -o NAME=FILE.\n", stderr);
    return code;
}

static Exit run_job(const Options *options, FILE *explanation) {
    Job job = {0};
    Exit code = prepare(&job, options, !explanation);
    if (code == EXIT_OK)
        code = perform(&job, options, explanation);
    fflush(stdout); /* a profile follows the results */
    clv_close(job.ctx);
    free(job.file_text);
    free(job.input_names);
    free(job.output_names);
    free(job.inputs);
    free(job.outputs);
    return code;
}

Exit command_run(const Options *options) {
    return run_job(options, NULL);
}

Exit command_explain(const Options *options) {
    return run_job(options, stdout);
}
