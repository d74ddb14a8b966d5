/* `clview selftest`: runs the checks, and reports. */
#include "checks.h"
#include "tool.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Note {
    char text[1024]; /* empty if the check passed */
} Note;

static void compare(const Check *check, const double *values, Note *note) {
    for (int k = 0; !note->text[0] && k < check->count; k++) {
        double expected = check->expected(k);
        if (!(fabs(values[k] - expected) <= check->tolerance * fmax(1, fabs(expected))))
            snprintf(note->text, sizeof note->text, "element %d is %.17g, not %.17g", k, values[k],
                     expected);
    }
}

static void run_check(clv_context *ctx, const Check *check, Note *note) {
    size_t bytes = (size_t)check->count * sizeof(double);
    double *values = malloc(bytes);
    clv_scope scope = clv_scope_begin(ctx);
    if (!values)
        snprintf(note->text, sizeof note->text, "out of host memory");
    else if (clv_read(check_evaluate(ctx, check), CLV_F64, values, bytes) != CLV_OK)
        snprintf(note->text, sizeof note->text, "%s", clv_last_error());
    else
        compare(check, values, note);
    clv_scope_end(scope);
    free(values);
}

/* A simulator would take days over large work. */
static bool is_skipped(const Check *check, const clv_device_info *info) {
    return (check->needs_fp64 && !info->fp64) ||
           (check->scale != SCALE_SMALL && strstr(info->platform, "Oclgrind"));
}

static void print_heading(const clv_device_info *info) {
    printf("clview " CLVIEW_VERSION_STRING " self-test on %s\n", os_description().text);
    print_device(info);
}

Exit command_selftest(const Options *options) {
    clv_device_info info;
    clv_context *ctx =
        clv_open_with(&(clv_options){.device = options->device, .products = "generated"});
    clv_context *clblast =
        clv_context_describe(ctx, &info) == CLV_OK
            ? clv_open_with(&(clv_options){.device = options->device, .products = "clblast"})
            : NULL;
    if (!clblast) {
        clv_close(ctx);
        return fail(EXIT_DEVICE, "%s", clv_last_error());
    }
    Note notes[check_count];
    memset(notes, 0, sizeof notes);
    for (int k = 0; k < check_count; k++) {
        fprintf(stderr, "[%2d/%d] %s\n", k + 1, check_count, checks[k].name);
        if (!is_skipped(&checks[k], &info))
            run_check(checks[k].scale == SCALE_CLBLAST ? clblast : ctx, &checks[k], &notes[k]);
    }
    print_heading(&info);
    int failed = 0;
    int skipped = 0;
    for (int k = 0; k < check_count; k++) {
        bool skip = is_skipped(&checks[k], &info);
        skipped += skip;
        failed += notes[k].text[0] != '\0';
        printf("%-8s%s\n", skip ? "skipped" : notes[k].text[0] ? "FAILED" : "ok", checks[k].name);
        if (notes[k].text[0])
            printf("        %s\n        %s\n", checks[k].formula, notes[k].text);
    }
    printf("%d passed, %d failed, %d skipped; %" PRId64 " kernels built\n",
           check_count - failed - skipped, failed, skipped, clv_counter(ctx, "builds"));
    clv_close(clblast);
    clv_close(ctx);
    return failed ? EXIT_FAILED : EXIT_OK;
}
