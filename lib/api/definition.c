/* Each derivative that is an expression becomes one more function after the user's text, so it can
 * call the helpers there. */
#include "api/definition.h"

#include "api/check.h"
#include "api/trial.h"
#include "syntax/kernel_rewrite.h"

#include <string.h>

static const KernelItem *find_entry(const Outline *outline, const char *name) {
    for (size_t k = outline->items.count; k-- > 0;) {
        const KernelItem *item = &outline->items.items[k];
        if (item->body && (!name || kernel_token_is(item->name, name)))
            return item;
    }
    if (name)
        return error_null(CLV_ERR_NAME, "the text defines no function named %s", name);
    kernel_expected(&outline->text, "a function", &outline->text.all[outline->text.count - 1]);
    return NULL;
}

static clv_status check_plain(const Outline *outline, const Signature *signature) {
    bool plain = outline->items.count == 1 && signature->returns && signature->result_count == 1;
    for (int k = 0; k < signature->arity; k++)
        plain = plain && !signature->ranks[k];
    return plain ? CLV_OK
                 : error_set(CLV_ERR_SYNTAX, "clv_define takes one function of scalars, with one "
                                             "result; clv_define_with takes more");
}

static const char *symbol_for(const Registration *registration, const char *name) {
    Text symbol = {0};
    text_format(&symbol, MODULE_PREFIX_FORMAT "%s", registration->id, name);
    return text_string(&symbol);
}

static clv_status read_entry(Registration *registration, const char *wanted, bool plain) {
    Outline outline;
    TRY(outline_read(registration->source, &outline));
    const KernelItem *entry = find_entry(&outline, wanted);
    TRY(entry ? outline_signature(&outline.text, entry, &registration->signature) : error_status());
    if (plain)
        TRY(check_plain(&outline, &registration->signature));
    const char *name = kernel_token_string(entry->name);
    if (!name)
        return error_status();
    if (function_find(registration->newest, name))
        return error_set(CLV_ERR_NAME, "there is already a function named %s", name);
    registration->members[registration->count++] =
        (ModuleFunction){name, .symbol = symbol_for(registration, name)};
    text_append(&registration->whole, registration->source);
    return CLV_OK;
}

static bool is_parameter(const Signature *signature, const char *name) {
    for (int k = 0; k < signature->arity; k++)
        if (strcmp(signature->parameter_names[k], name) == 0)
            return true;
    return false;
}

static bool can_be_derivative(const Signature *of, const Signature *named) {
    bool fits = named->arity == of->arity && named->result_count == 1 &&
                dtypes[named->results[0]].kind == KIND_FLOAT;
    for (int k = 0; fits && k < of->arity; k++)
        fits = named->parameters[k] == of->parameters[k] && named->ranks[k] == of->ranks[k];
    return fits;
}

static void append_heading(Text *text, const Signature *signature, int result, const char *name) {
    text_format(text, "\n\n%s %s(", function_type_name(signature->results[result]), name);
    for (int k = 0; k < signature->arity; k++) {
        text_format(text, "%s%s %s", k ? ", " : "", function_type_name(signature->parameters[k]),
                    signature->parameter_names[k]);
        for (int axis = 0; axis < signature->ranks[k]; axis++)
            text_append(text, "[]");
    }
    text_append(text, ") {");
}

static clv_status add_expression(Registration *registration, ModuleFunction member) {
    const Signature *signature = &registration->signature;
    Text name = {0}, *whole = &registration->whole;
    text_append(&name, "the derivative of ");
    if (signature->result_count > 1)
        text_format(&name, "result %d of ", member.result);
    text_format(&name, "%s by %s", registration->members->name,
                signature->parameter_names[member.parameter]);
    if (!(member.name = text_string(&name)))
        return error_status();
    if (strpbrk(member.expression, "{};"))
        return error_set(CLV_ERR_SYNTAX, "%s must be one expression", member.name);
    if (kernel_tokenize(member.expression, &(KernelText){0}))
        return error_set(error_status(), "in %s, %s", member.name, error_message());
    char own_name[40];
    snprintf(own_name, sizeof own_name, "clview_derivative_%d", registration->count);
    member.symbol = symbol_for(registration, own_name);
    append_heading(whole, signature, member.result, own_name);
    if (whole->failed)
        return error_status();
    member.first_line = kernel_line_at(whole->characters, whole->characters + whole->length);
    text_format(whole, " return %s\n; }", member.expression);
    registration->members[registration->count++] = member;
    return CLV_OK;
}

static clv_status add_derivative(Registration *registration, int result, int k, const char *text) {
    const Signature *signature = &registration->signature;
    const char *name = registration->members->name;
    if (dtypes[signature->results[result]].kind != KIND_FLOAT)
        return error_set(CLV_ERR_TYPE, "result %d of %s is %s, so it can't have derivatives",
                         result, name, dtypes[signature->results[result]].name);
    if (signature->ranks[k])
        return error_set(CLV_ERR_ARGUMENT, "%s can have no derivative by its array %s; give NULL",
                         name, signature->parameter_names[k]);
    UserFunction *named =
        is_parameter(signature, text) ? NULL : function_find(registration->newest, text);
    if (!named)
        return add_expression(
            registration, (ModuleFunction){.expression = text, .result = result, .parameter = k});
    if (!can_be_derivative(signature, &named->signature))
        return error_set(CLV_ERR_TYPE,
                         "to be a derivative of %s, %s must take the same types and return a float",
                         name, named->name);
    registration->derivatives[result][k] = named;
    return CLV_OK;
}

static clv_status add_derivatives(Registration *registration, size_t count,
                                  const char *const *texts) {
    int arity = registration->signature.arity,
        wanted = arity * registration->signature.result_count;
    if (count)
        TRY(check_pointer(texts, "derivatives"));
    if (count && count != (size_t)wanted)
        return error_set(CLV_ERR_ARGUMENT, "%s needs no derivatives or %d, but was given %zu",
                         registration->members->name, wanted, count);
    for (int k = 0; k < (int)count; k++)
        if (texts[k])
            TRY(add_derivative(registration, k / arity, k % arity, texts[k]));
    return CLV_OK;
}

static clv_status make_functions(Registration *registration, bool plain) {
    Outline outline;
    TRY(outline_read(text_string(&registration->whole), &outline));
    UserModule *module = kernel_rewrite(&outline, registration->id, !plain);
    for (int k = 0; k < registration->count; k++) {
        ModuleFunction *member = &registration->members[k];
        Signature signature = registration->signature;
        if (member->expression) {
            signature.returns = true;
            signature.result_count = 1;
            signature.results[0] = signature.results[member->result];
        }
        member->function = function_new(registration->id - (uint32_t)k, member->name,
                                        member->symbol, module, &signature);
        if (!member->function)
            return error_status();
        if (member->expression)
            registration->derivatives[member->result][member->parameter] = member->function;
    }
    return CLV_OK;
}

UserFunction *function_define(const Executor *executor, UserFunction *newest, const char *source,
                              const clv_define_options *options, bool plain) {
    Registration registration = {newest, source,
                                 .id = (newest ? newest->id : 0) + 1 + MAX_DERIVATIVES};
    if (read_entry(&registration, options->name, plain) ||
        add_derivatives(&registration, options->derivative_count, options->derivatives) ||
        make_functions(&registration, plain) || trial_build(executor, &registration))
        return NULL;
    UserFunction *function = registration.members->function;
    for (int result = 0; result < MAX_RESULTS; result++)
        for (int k = 0; k < MAX_OPERANDS; k++)
            function->derivatives[result][k] = object_retain(registration.derivatives[result][k]);
    return function;
}
