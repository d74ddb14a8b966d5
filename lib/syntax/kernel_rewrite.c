#include "syntax/kernel_rewrite.h"

#include <string.h>

/* What becomes of one token. Each string may be NULL. */
typedef struct Edit {
    const char *before, *replacement, *after;
    bool keeps_name;
} Edit;

typedef struct Rewriter {
    const Outline *outline;
    uint32_t id;
    Edit *edits; /* one for each token */
    uint32_t array_ranks[DTYPE_COUNT];
    bool failed;
} Rewriter;

/* The array parameters of one function, in the order of the numbers of their names. */
typedef struct Arrays {
    Numbering *names;
    LIST_OF(ArrayParameter) list;
} Arrays;

static Edit *edit_of(const Rewriter *rewriter, const KernelToken *token) {
    return &rewriter->edits[token - rewriter->outline->text.all];
}

PRINTF_LIKE(2) static const char *formatted(Rewriter *rewriter, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    rewriter->failed = rewriter->failed || text.failed;
    return text.failed ? "" : text_string(&text);
}

static void drop(Rewriter *rewriter, const KernelToken *token, const KernelToken *end) {
    for (; token != end; token = token->next)
        edit_of(rewriter, token)->replacement = "";
}

/* Keeps the prefix off each use of `name` in the tokens after it, up to `last`. */
static void keep_own_name(Rewriter *rewriter, const KernelToken *name, const KernelToken *last) {
    for (const KernelToken *token = name + 1; token <= last; token++)
        if (token->length == name->length && memcmp(token->start, name->start, name->length) == 0)
            edit_of(rewriter, token)->keeps_name = true;
}

static void keep_names_of_directive(Rewriter *rewriter, const KernelToken *hash) {
    const KernelToken *last = hash;
    while (last[1].in_directive && !last[1].starts_line)
        last++;
    if (last > hash)
        edit_of(rewriter, hash + 1)->keeps_name = true;
    if (last > hash + 1 && kernel_token_is(hash + 1, "define"))
        keep_own_name(rewriter, hash + 2, last);
}

static void keep_names_of_members(Rewriter *rewriter, const KernelToken *keyword) {
    const KernelToken *brace = keyword->next;
    brace = kernel_token_is_name(brace) ? brace->next : brace;
    if (!kernel_token_is(brace, "{"))
        return;
    for (const KernelToken *token = brace->next; token != brace->closing;
         token = kernel_token_past(token))
        if (kernel_token_in(token->next, ";,["))
            edit_of(rewriter, token)->keeps_name = true;
}

/* Keeps the prefix off struct members and the words of directives, even where they are spelt like a
 * name that the module declares. */
static void keep_other_names(Rewriter *rewriter) {
    for (const KernelToken *token = rewriter->outline->text.all; token->length; token++) {
        if (token->in_directive && token->starts_line)
            keep_names_of_directive(rewriter, token);
        else if (kernel_token_is(token, ".") || kernel_token_is(token, "->"))
            edit_of(rewriter, token + 1)->keeps_name = true;
        else if (kernel_token_is(token, "struct") || kernel_token_is(token, "union"))
            keep_names_of_members(rewriter, token);
    }
}

static clv_status rewrite_parameters(Rewriter *rewriter, const KernelItem *function,
                                     Arrays *arrays) {
    ArrayParameter array = {.end = function->name->next};
    while (!kernel_token_is(array.end, ")")) {
        const KernelToken *first = array.end->next;
        TRY(outline_parameter(&rewriter->outline->text, first, &array));
        if (!array.rank)
            continue;
        drop(rewriter, first, array.end);
        edit_of(rewriter, first)->replacement =
            formatted(rewriter, "const " ARRAY_TYPE_FORMAT " %.*s", dtypes[array.dtype].tag,
                      array.rank, (int)array.name->length, array.name->start);
        rewriter->array_ranks[array.dtype] |= 1U << array.rank;
        size_t number;
        TRY(numbering_add(arrays->names, array.name->start, array.name->length, &number));
        if (number == arrays->list.count)
            TRY(list_append(&arrays->list, array));
    }
    return CLV_OK;
}

/* Turns `grid[i][j]` into a call. Each index gets `| 0`, which only compiles for an integer. */
static clv_status rewrite_read(Rewriter *rewriter, const KernelToken *name,
                               const ArrayParameter *array) {
    edit_of(rewriter, name)->before =
        formatted(rewriter, " " ARRAY_READ_FORMAT "(", dtypes[array->dtype].tag, array->rank);
    const KernelToken *bracket = name->next;
    for (int axis = 0; axis < array->rank; axis++, bracket = kernel_token_past(bracket)) {
        if (!kernel_token_is(bracket, "["))
            return kernel_expected(&rewriter->outline->text, "\"[\" for each axis", bracket);
        edit_of(rewriter, bracket)->replacement = ", (";
        edit_of(rewriter, bracket->closing)->replacement =
            axis + 1 < array->rank ? ") | 0" : ") | 0)";
        for (const KernelToken *token = bracket->next; token != bracket->closing;
             token = kernel_token_past(token))
            if (kernel_token_is(token, ","))
                return kernel_expected(&rewriter->outline->text, "one index, as in [i][j]", token);
    }
    return CLV_OK;
}

static clv_status rewrite_reads(Rewriter *rewriter, const KernelToken *body, const Arrays *arrays) {
    for (const KernelToken *token = body; token != body->closing; token = token->next) {
        int64_t number = numbering_find(arrays->names, token->start, token->length);
        if (number < 0 || kernel_token_is(token - 1, ".") || kernel_token_is(token - 1, "->"))
            continue;
        edit_of(rewriter, token)->keeps_name = true;
        if (kernel_token_is(token->next, "["))
            TRY(rewrite_read(rewriter, token, &arrays->list.items[number]));
    }
    return CLV_OK;
}

static void append_word(const Rewriter *rewriter, const KernelToken *token, Text *out) {
    if (!edit_of(rewriter, token)->keeps_name &&
        numbering_find(rewriter->outline->names, token->start, token->length) >= 0)
        text_format(out, MODULE_PREFIX_FORMAT, rewriter->id);
    text_append_bytes(out, token->start, token->length);
}

/* The code to put at the start of each loop's body, which returns zero once an index was bad. The
 * return type may be a scalar or a struct; as the second member of a struct that is initialised
 * with {0}, either becomes zero. */
static const char *loop_exit(Rewriter *rewriter, const KernelItem *function) {
    if (kernel_token_is(function->name - 1, "void"))
        return " if (clview_fault->array) return; else ";
    Text type = {0};
    for (const KernelToken *token = outline_skip_specifiers(function->first);
         token != function->name; token = outline_skip_specifiers(token->next)) {
        append_word(rewriter, token, &type);
        text_append(&type, " ");
    }
    rewriter->failed = rewriter->failed || type.failed;
    return formatted(rewriter,
                     " if (clview_fault->array) { struct { int first; %s value; } none = {0}; "
                     "return none.value; } else ",
                     type.failed ? "" : text_string(&type));
}

/* Puts loop_exit at the start of each loop's body. The `while` that closes a `do` starts no loop:
 * it is the next one at the same depth of braces that follows a `;` or a `}`. */
static clv_status guard_loops(Rewriter *rewriter, const KernelItem *function) {
    const char *exit = loop_exit(rewriter, function);
    LIST_OF(int) open_dos = {0};
    int depth = 0;
    for (const KernelToken *previous = function->body, *token = previous->next;
         token != function->last; previous = token, token = token->next) {
        depth += kernel_token_is(token, "{") - kernel_token_is(token, "}");
        bool is_while = kernel_token_is(token, "while");
        if (kernel_token_is(token, "do")) {
            edit_of(rewriter, token)->after = exit;
            TRY(list_append(&open_dos, depth));
        } else if (is_while && open_dos.count && *list_last(&open_dos) == depth &&
                   kernel_token_in(previous, ";}")) {
            open_dos.count--;
        } else if ((is_while || kernel_token_is(token, "for")) && token->next->closing) {
            edit_of(rewriter, token->next->closing)->after = exit;
        }
    }
    return CLV_OK;
}

static clv_status rewrite_function(Rewriter *rewriter, const KernelItem *function) {
    for (const KernelToken *token = function->first; token != function->name; token = token->next)
        if (kernel_token_is(token, "static") || kernel_token_is(token, "inline"))
            drop(rewriter, token, token->next);
    edit_of(rewriter, function->first)->before = "static ";
    edit_of(rewriter, function->name)->replacement =
        formatted(rewriter, MODULE_PREFIX_FORMAT "%.*s", rewriter->id, (int)function->name->length,
                  function->name->start);
    keep_own_name(rewriter, function->name, function->last);
    Arrays arrays = {.names = numbering_new()};
    TRY(arrays.names ? rewrite_parameters(rewriter, function, &arrays) : error_status());
    if (!function->body || arrays.list.count == 0)
        return CLV_OK;
    /* All the arrays of one call note their faults in one place. */
    edit_of(rewriter, function->body)->after =
        formatted(rewriter, " const clview_index_fault *const clview_fault = %s.fault;",
                  (const char *)numbering_key(arrays.names, 0));
    TRY(rewrite_reads(rewriter, function->body, &arrays));
    return guard_loops(rewriter, function);
}

static void write_tokens(const Rewriter *rewriter, Text *out) {
    const KernelText *text = &rewriter->outline->text;
    for (const KernelToken *token = text->all; token->length; token++) {
        const Edit *edit = edit_of(rewriter, token);
        kernel_append_gap(out, text, token);
        text_append(out, edit->before ? edit->before : "");
        if (edit->replacement)
            text_append(out, edit->replacement);
        else
            append_word(rewriter, token, out);
        text_append(out, edit->after ? edit->after : "");
    }
    text_append(out, "\n\n");
}

static UserModule *module_of(const Rewriter *rewriter, bool only_functions) {
    Text out = {0};
    write_tokens(rewriter, &out);
    /* The user's text may have allowed contraction with a pragma, so it is turned off again. Having
     * a directive also keeps the text out of bundles (codegen/bundle.h), whose simple search for
     * declared names could misread a user's types and constants. */
    if (!only_functions)
        text_append(&out, "#pragma OPENCL FP_CONTRACT OFF\n");
    if (rewriter->failed || out.failed)
        return NULL;
    UserModule *module = object_new(sizeof *module + out.length + 1, NULL);
    if (!module)
        return NULL;
    module->id = rewriter->id;
    memcpy(module->array_ranks, rewriter->array_ranks, sizeof module->array_ranks);
    memcpy(module->text, out.characters, out.length);
    return module;
}

UserModule *kernel_rewrite(Outline *outline, uint32_t id, bool functions_are_shared) {
    Rewriter rewriter = {outline, id, .edits = pool_array(outline->text.count, sizeof(Edit))};
    if (!rewriter.edits)
        return NULL;
    const KernelItem *items = outline->items.items, *end = items + outline->items.count;
    for (const KernelItem *item = items; item < end && functions_are_shared; item++)
        if (item->name &&
            numbering_add(outline->names, item->name->start, item->name->length, &(size_t){0}))
            return NULL;
    keep_other_names(&rewriter);
    bool only_functions = !outline->has_directives;
    for (const KernelItem *item = items; item < end; item++) {
        only_functions = only_functions && item->name;
        if (item->name && rewrite_function(&rewriter, item))
            return NULL;
    }
    return module_of(&rewriter, only_functions);
}
