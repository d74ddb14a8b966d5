/* `clview selftest`: runs the checks, and reports. */
#include "self_checks.h"
#include "tool.h"

#include <inttypes.h>
#include <string.h>

static void run_check(clv_context *ctx, const SelfCheck *self, Note *note) {
    Problem problem = self_check_problem(self->scale);
    Inputs inputs = {.ctx = ctx, .problem = &problem};
    Binding binding;
    clv_scope scope = clv_scope_begin(ctx);
    if (inputs_bind(&inputs, self->check.formula, &binding, note))
        check_result(&self->check, &problem, binding_evaluate(&binding), note);
    clv_scope_end(scope);
}

static bool is_skipped(const SelfCheck *self, const clv_device_info *info) {
    return (!info->fp64 && strstr(self->check.formula, "float64")) ||
           (self->scale != SCALE_SMALL && is_simulator(info));
}

Exit command_selftest(const Options *options) {
    clv_device_info info;
    clv_context *ctx =
        clv_open_with(&(clv_options){.device = options->device, .products = "generated"});
    clv_context *clblast =
        clv_context_describe(ctx, &info) == CLV_OK && self_checks_prepare(ctx) == CLV_OK
            ? clv_open_with(&(clv_options){.device = options->device, .products = "clblast"})
            : NULL;
    if (!clblast) {
        clv_close(ctx);
        return fail(EXIT_DEVICE, "%s", clv_last_error());
    }
    Note notes[self_check_count];
    memset(notes, 0, sizeof notes);
    for (int k = 0; k < self_check_count; k++) {
        const SelfCheck *self = &self_checks[k];
        fprintf(stderr, "[%2d/%d] %s\n", k + 1, self_check_count, self->check.name);
        if (!is_skipped(self, &info))
            run_check(self->scale == SCALE_CLBLAST ? clblast : ctx, self, &notes[k]);
    }
    print_heading("self-test", &info);
    int failed = 0;
    int skipped = 0;
    for (int k = 0; k < self_check_count; k++) {
        const Check *check = &self_checks[k].check;
        bool skip = is_skipped(&self_checks[k], &info);
        skipped += skip;
        failed += notes[k].text[0] != '\0';
        printf("%-8s%s\n", skip ? "skipped" : notes[k].text[0] ? "FAILED" : "ok", check->name);
        if (notes[k].text[0])
            printf("        %s\n        %s\n", check->formula, notes[k].text);
    }
    printf("%d passed, %d failed, %d skipped; %" PRId64 " kernels built\n",
           self_check_count - failed - skipped, failed, skipped, clv_counter(ctx, "builds"));
    clv_close(clblast);
    clv_close(ctx);
    return failed ? EXIT_FAILED : EXIT_OK;
}
