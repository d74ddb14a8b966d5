#include "syntax/kernel_outline.h"

static clv_status add_name(Outline *outline, const KernelToken *name) {
    return numbering_add(outline->names, name->start, name->length, &(size_t){0});
}

static bool is_attribute(const KernelToken *token) {
    return kernel_token_is(token, "__attribute__");
}

const KernelToken *outline_skip_specifiers(const KernelToken *token) {
    while (kernel_token_is(token, "static") || kernel_token_is(token, "inline") ||
           is_attribute(token))
        token = is_attribute(token) ? kernel_token_past(token->next) : token->next;
    return token;
}

static clv_status add_enumerators(Outline *outline, const KernelToken *brace) {
    bool starts = true;
    for (const KernelToken *token = brace->next; token != brace->closing;
         token = kernel_token_past(token)) {
        if (starts)
            TRY(add_name(outline, token));
        starts = kernel_token_is(token, ",");
    }
    return CLV_OK;
}

/* Finds the end of a declaration, and notes the names that it declares. Outside brackets and
 * initial values, those are the names that one of `;[=,{` follows. */
static clv_status read_declaration(Outline *outline, KernelItem *item) {
    bool in_value = false, is_enum = false;
    const KernelToken *token = item->first;
    for (; !kernel_token_is(token, ";"); token = kernel_token_past(token)) {
        if (!token->length)
            return kernel_expected(&outline->text, "\";\"", token);
        in_value = kernel_token_is(token, "=") || (in_value && !kernel_token_is(token, ","));
        is_enum = is_enum || kernel_token_is(token, "enum");
        bool is_keyword = kernel_token_is(token, "enum") || kernel_token_is(token, "struct") ||
                          kernel_token_is(token, "union");
        if (!in_value && !is_keyword && kernel_token_is_name(token) &&
            kernel_token_in(outline_skip_specifiers(token->next), ";[=,{"))
            TRY(add_name(outline, token));
        if (is_enum && !in_value && kernel_token_is(token, "{"))
            TRY(add_enumerators(outline, token));
    }
    item->last = token;
    return CLV_OK;
}

static clv_status read_item(Outline *outline, KernelItem *item) {
    const KernelToken *token = outline_skip_specifiers(item->first);
    for (; !kernel_token_is(token->next, "("); token = outline_skip_specifiers(token->next)) {
        if (kernel_token_is(token, "kernel") || kernel_token_is(token, "__kernel"))
            return kernel_expected(&outline->text, "a plain function of one element", token);
        if (!token->length || kernel_token_in(token, ";=[{(") || is_attribute(token->next))
            return read_declaration(outline, item);
    }
    if (!kernel_token_is_name(token))
        return read_declaration(outline, item);
    item->name = token;
    token = outline_skip_specifiers(kernel_token_past(token->next));
    if (!kernel_token_in(token, "{;"))
        return kernel_expected(&outline->text, "\"{\"", token);
    item->body = token->closing ? token : NULL;
    item->last = token->closing ? token->closing : token;
    return CLV_OK;
}

clv_status outline_read(const char *source, Outline *outline) {
    *outline = (Outline){.names = numbering_new()};
    TRY(source && outline->names ? kernel_tokenize(source, &outline->text) : error_status());
    for (const KernelToken *token = outline->text.all; token->length; token++) {
        outline->has_directives = outline->has_directives || token->in_directive;
        if (token->in_directive && kernel_token_is(token, "#") &&
            kernel_token_is(token + 1, "define") && kernel_token_is_name(token + 2))
            TRY(add_name(outline, token + 2));
    }
    for (const KernelToken *token = outline->text.first; token->length; token = token->next) {
        if (kernel_token_is(token, ";"))
            continue;
        KernelItem item = {.first = token};
        TRY(read_item(outline, &item));
        TRY(list_append(&outline->items, item));
        token = item.last;
    }
    return CLV_OK;
}

static clv_dtype named_type(const KernelToken *token) {
    FOR_EACH_DTYPE (dtype)
        if (dtype != CLV_F16 && kernel_token_is(token, function_type_name(dtype)))
            return dtype;
    return DTYPE_NONE;
}

static const KernelToken *skip_qualifiers(const KernelToken *token) {
    for (token = outline_skip_specifiers(token); kernel_token_is(token, "const");)
        token = outline_skip_specifiers(token->next);
    return token;
}

/* Reads a scalar type, and moves `token` past it. */
static clv_status read_type(const KernelText *text, const KernelToken **token, clv_dtype *dtype) {
    const KernelToken *at = skip_qualifiers(*token);
    bool is_unsigned = kernel_token_is(at, "unsigned");
    at = is_unsigned ? at->next : at;
    *dtype = named_type(at);
    if (*dtype == DTYPE_NONE ? !is_unsigned : is_unsigned && !dtype_is_integer(*dtype))
        return kernel_expected(text, "a scalar type such as float, double, int or bool", at);
    *token = skip_qualifiers(*dtype == DTYPE_NONE ? at : at->next);
    if (is_unsigned)
        *dtype = *dtype == DTYPE_NONE ? CLV_U32 : dtype_find(KIND_UNSIGNED, dtypes[*dtype].size);
    return CLV_OK;
}

static bool is_empty_bracket(const KernelToken *token) {
    return kernel_token_is(token, "[") && token->closing == token->next;
}

clv_status outline_parameter(const KernelText *text, const KernelToken *first,
                             ArrayParameter *parameter) {
    const KernelToken *token = first;
    bool is_array = false;
    for (; !kernel_token_in(token, ",)"); token = kernel_token_past(token))
        is_array = is_array || is_empty_bracket(token);
    *parameter = (ArrayParameter){.end = token};
    if (!is_array)
        return CLV_OK;
    token = first;
    TRY(read_type(text, &token, &parameter->dtype));
    if (!kernel_token_is_name(token))
        return kernel_expected(text, "a name", token);
    parameter->name = token;
    for (token = token->next; is_empty_bracket(token); token = kernel_token_past(token))
        parameter->rank++;
    if (token != parameter->end)
        return kernel_expected(text, "\"[]\" for each axis", token);
    if (parameter->rank <= CLV_MAX_RANK)
        return CLV_OK;
    error_set(CLV_ERR_LIMIT, "an array can have at most %d axes", CLV_MAX_RANK);
    return kernel_blame(text, token);
}

static clv_status add_result(const KernelText *text, const KernelToken *at, clv_dtype dtype,
                             Signature *signature) {
    if (signature->result_count == MAX_RESULTS) {
        error_set(CLV_ERR_LIMIT, "a function can have at most %d results", MAX_RESULTS);
        return kernel_blame(text, at);
    }
    signature->results[signature->result_count++] = dtype;
    return CLV_OK;
}

static clv_status add_input(const KernelText *text, const ArrayParameter *input,
                            Signature *signature) {
    if (signature->result_count > signature->returns)
        return kernel_expected(text, "a pointer, since results come after all inputs", input->name);
    if (signature->arity == MAX_OPERANDS) {
        error_set(CLV_ERR_LIMIT, "a function can have at most %d parameters as its inputs",
                  MAX_OPERANDS);
        return kernel_blame(text, input->name);
    }
    int k = signature->arity++;
    signature->parameters[k] = input->dtype;
    signature->ranks[k] = input->rank;
    signature->parameter_names[k] = kernel_token_string(input->name);
    return signature->parameter_names[k] ? CLV_OK : error_status();
}

/* Adds a parameter that is no array: a plain one is an input, and a pointer is a result. */
static clv_status add_scalar(const KernelText *text, const KernelToken *token,
                             ArrayParameter *scalar, Signature *signature) {
    bool is_const = kernel_token_is(token, "const");
    TRY(read_type(text, &token, &scalar->dtype));
    bool is_pointer = kernel_token_is(token, "*");
    if (is_pointer && (is_const || signature->arity == 0))
        return kernel_expected(text, "a name for an input (an array is written table[])", token);
    scalar->name = is_pointer ? skip_qualifiers(token->next) : token;
    if (!kernel_token_is_name(scalar->name))
        return kernel_expected(text, "a name", scalar->name);
    if (scalar->name->next != scalar->end)
        return kernel_expected(text, "\",\" or \")\"", scalar->name->next);
    return is_pointer ? add_result(text, token, scalar->dtype, signature)
                      : add_input(text, scalar, signature);
}

clv_status outline_signature(const KernelText *text, const KernelItem *function,
                             Signature *signature) {
    const KernelToken *token = skip_qualifiers(function->first);
    *signature = (Signature){.returns = !kernel_token_is(token, "void")};
    if (signature->returns)
        TRY(read_type(text, &token, &signature->results[signature->result_count++]));
    else
        token = token->next;
    if (token != function->name)
        return kernel_expected(text, "a name", token);
    for (token = token->next; !kernel_token_is(token, ")");) {
        ArrayParameter parameter;
        TRY(outline_parameter(text, token->next, &parameter));
        TRY(parameter.rank ? add_input(text, &parameter, signature)
                           : add_scalar(text, token->next, &parameter, signature));
        token = parameter.end;
    }
    return signature->result_count ? CLV_OK
                                   : kernel_expected(text, "a pointer for a result", token);
}
