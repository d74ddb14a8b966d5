#include "api/trial.h"

#include "codegen/functions.h"
#include "codegen/user.h"
#include "syntax/kernel_rewrite.h"

#include <stdlib.h>
#include <string.h>

/* What the compiler's log calls the user's text. */
#define TEXT_NAME "your_text"

/* Appends a call of the function that stores its result, so that the compiler can't drop it. */
static void append_trial(Text *text, const UserFunction *function, const char *name) {
    const Signature *signature = &function->signature;
    bool several = signature->result_count > 1;
    text_append(text, "    {\n");
    for (int k = 0; k < signature->arity; k++) {
        const TypeInfo *type = &dtypes[signature->parameters[k]];
        if (signature->ranks[k])
            text_format(text,
                        "        " ARRAY_TYPE_FORMAT " a%d = {(global %s *)data, {data[0]}, {1}, "
                        "(global clview_index_fault *)data};\n",
                        type->tag, signature->ranks[k], k, type->cl_memory);
        else
            text_format(text, "        %1$s a%2$d = ((global %1$s *)data)[%2$d];\n", type->cl_value,
                        k);
    }
    const char *result = dtypes[signature->results[0]].cl_value;
    if (several)
        text_format(text, "        %s_results y;\n        %s(", name, name);
    else
        text_format(text, "        %s y = %s(", result, name);
    for (int k = 0; k < signature->arity; k++)
        text_format(text, "%sa%d", k ? ", " : "", k);
    text_format(text, "%s);\n        *(global %s *)data = %s;\n    }\n", several ? ", &y" : "",
                result, several ? "y.r0[0]" : "y");
}

static const char *trial_source(Registration *registration, uint32_t types) {
    Text text = {0};
    Templates templates = {.source = &text, .lanes = 1};
    FunctionUse uses[1 + MAX_DERIVATIVES];
    for (int k = 0; k < registration->count; k++)
        uses[k] = (FunctionUse){.op = OP_USER, .user = registration->members[k].function};
    /* To the compiler a path with no return is only worth a warning, but its result is garbage. */
    text_append(&text, "#pragma clang diagnostic ignored \"-Weverything\"\n"
                       "#pragma clang diagnostic error \"-Wreturn-type\"\n");
    functions_define(&templates, types, 0, NULL);
    user_define_module(&templates, uses->user->module, "#line 1 \"" TEXT_NAME "\"\n");
    if (text.failed)
        return NULL;
    const char *module = text.characters + text.length - strlen(uses->user->module->text);
    registration->lines_before = kernel_line_at(text.characters, module) - 1;
    text_append(&text, "#line 1 \"clview\"\n");
    functions_define(&templates, types, (size_t)registration->count, uses);
    text_append(&text, "kernel void run(global uchar *data) {\n");
    for (int k = 0; k < registration->count; k++)
        append_trial(&text, uses[k].user, function_name(&uses[k]).text);
    text_append(&text, "}\n");
    return text_string(&text);
}

/* The line of the whole text that the compiler's log names first. Below 1 if there is none. */
static int line_in_log(const Registration *registration, const char *log) {
    const char *place = strstr(log, TEXT_NAME ":");
    if (place)
        return (int)strtol(place + sizeof TEXT_NAME, NULL, 10);
    /* Some compilers, such as Oclgrind's, ignore #line. */
    place = strstr(log, ".cl:");
    int line =
        place ? (int)strtol(place + strlen(".cl:"), NULL, 10) - registration->lines_before : 0;
    const Text *whole = &registration->whole;
    return line <= kernel_line_at(whole->characters, whole->characters + whole->length) ? line : 0;
}

/* Rewrites the standing error, which is the compiler's log: it quotes the user's line that the log
 * names first, and removes the prefixes from the user's names. */
static clv_status blame_line(const Registration *registration) {
    clv_status status = error_status();
    char prefix[24];
    size_t prefix_length =
        (size_t)snprintf(prefix, sizeof prefix, MODULE_PREFIX_FORMAT, registration->id);
    Text plain = {0};
    const char *rest = error_message();
    for (const char *found; (found = strstr(rest, prefix)); rest = found + prefix_length)
        text_append_bytes(&plain, rest, (size_t)(found - rest));
    text_append(&plain, rest);
    const char *log = text_string(&plain);
    if (!log)
        return error_status();
    int line = line_in_log(registration, log);
    const ModuleFunction *member = &registration->members[registration->count - 1];
    while (member->first_line > line && member->expression)
        member--;
    if (line <= 0)
        return error_set(status, "in %s: %s", member->name, log);
    if (member->expression)
        return error_set(status, "in %s:\n  %s\n%s", member->name,
                         kernel_quote_line(member->expression, 1), log);
    return error_set(status, "in %s, line %d:\n  %s\n%s", member->name, line,
                     kernel_quote_line(registration->source, line), log);
}

clv_status trial_build(const Executor *executor, Registration *registration) {
    const Signature *signature = &registration->signature;
    uint32_t types = 0;
    for (int k = 0; k < signature->arity; k++)
        types |= 1U << signature->parameters[k];
    for (int k = 0; k < signature->result_count; k++)
        types |= 1U << signature->results[k];
    if ((types & (1U << CLV_F64 | 1U << CLV_C128)) && !executor->capabilities->fp64)
        return error_set(CLV_ERR_UNSUPPORTED, "%s uses double, which this device lacks",
                         registration->members->name);
    const char *source = trial_source(registration, types);
    if (!source)
        return error_status();
    return device_find_program(executor->device, source, strlen(source)) ||
                   device_build_program(executor->device, source, strlen(source), source)
               ? CLV_OK
               : blame_line(registration);
}
