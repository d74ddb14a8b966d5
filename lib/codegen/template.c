#include "codegen/template.h"

#include "base/integer.h"
#include "base/number.h"
#include "cl_kernels.h"

#include <string.h>

enum { MAX_COEFFICIENTS = 32 };

typedef struct Expansion {
    Templates *templates;
    clv_dtype operand, result;
    Text text;
} Expansion;

typedef struct Snippet {
    const char *start;
    size_t length;
} Snippet;

static const char WORD_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static void emit(Templates *templates, Snippet code, clv_dtype operand, clv_dtype result);

TypeName vector_type(const char *scalar, int lanes) {
    TypeName name;
    int stem = (int)strcspn(scalar, "2");
    if (lanes == 1)
        snprintf(name.text, sizeof name.text, "%s", scalar);
    else
        snprintf(name.text, sizeof name.text, "%.*s%d", stem, scalar,
                 scalar[stem] ? 2 * lanes : lanes);
    return name;
}

bool templates_claim(Templates *templates, const char *name) {
    char entry[96];
    snprintf(entry, sizeof entry, " %s ", name);
    const char *defined = text_string(&templates->defined);
    bool is_new = defined && !strstr(defined, entry);
    if (is_new)
        text_append(&templates->defined, entry);
    if (templates->defined.failed)
        templates->source->failed = true;
    return is_new;
}

static bool is(Snippet word, const char *text) {
    return strlen(text) == word.length && memcmp(word.start, text, word.length) == 0;
}

/* A float16 is held in a float. */
static clv_dtype held_as(clv_dtype dtype) {
    return dtype == CLV_F16 ? CLV_F32 : dtype;
}

/* The type that a letter stands for, or DTYPE_NONE. */
static clv_dtype lettered_type(const Expansion *expansion, char letter) {
    clv_dtype real = dtypes[expansion->operand].real;
    switch (letter) {
    case 'T':
        return expansion->operand;
    case 'Y':
        return expansion->result;
    case 'R':
        return real;
    case 'Q':
        return dtypes[expansion->result].real;
    case 'I':
        return dtype_find(KIND_SIGNED, dtypes[real].size);
    case 'U':
        return dtype_find(KIND_UNSIGNED, dtypes[real].size);
    case 'H':
        return dtype_find(KIND_UNSIGNED, dtypes[real].size / 2);
    case 'W':
        return dtype_find(KIND_UNSIGNED, dtypes[real].size * 2);
    case 'F':
        return CLV_F32;
    case 'J':
        return CLV_I32;
    default:
        return DTYPE_NONE;
    }
}

/* Writes `prefix` and the type's name, or a plain cast for a conversion of one real number. */
static void write_type(Expansion *expansion, const char *prefix, clv_dtype dtype) {
    int lanes = expansion->templates->lanes;
    TypeName name = vector_type(dtypes[dtype].cl_value, lanes);
    if (lanes * dtype_parts(dtype) == 1 && strcmp(prefix, "convert_") == 0)
        text_format(&expansion->text, "(%s)", name.text);
    else
        text_format(&expansion->text, "%s%s", prefix, name.text);
}

static bool expand_type(Expansion *expansion, Snippet word) {
    Snippet start = {word.start, word.length - 1};
    clv_dtype dtype = lettered_type(expansion, word.start[start.length]);
    if (dtype == DTYPE_NONE || !(is(start, "") || is(start, "as_") || is(start, "to_")))
        return false;
    const char *prefix = is(start, "as_") ? "as_" : "convert_";
    write_type(expansion, start.length ? prefix : "", dtype);
    return true;
}

static bool expand_word(Expansion *expansion, Snippet word) {
    Text *text = &expansion->text;
    bool scalar = expansion->templates->lanes == 1;
    bool is_double = dtype_needs_fp64(expansion->operand);
    int size = dtypes[expansion->operand].size;
    if (is(word, "BITS") && scalar) /* narrower types would be promoted to a signed int */
        text_append(text, size == 8 ? "(ulong)" : "(uint)");
    else if (is(word, "BITS"))
        write_type(expansion, "as_", lettered_type(expansion, 'U'));
    else if (is(word, "WRAP"))
        write_type(expansion, scalar ? "convert_" : "as_", expansion->operand);
    else if (is(word, "S") || is(word, "S4"))
        text_format(text, "%s%s", dtypes[expansion->operand].cl_value, word.length > 1 ? "4" : "");
    else if (is(word, "LANES"))
        text_format(text, "%d", expansion->templates->lanes);
    else if (is(word, "WIDTH"))
        text_format(text, "%d", 8 * size);
    else if (is(word, "FRACTION"))
        text_append(text, is_double ? "52" : "23");
    else if (is(word, "BIAS"))
        text_append(text, is_double ? "1023" : "127");
    else if (is(word, "ROUNDER"))
        text_append(text, is_double ? "0x1.8p52" : "0x1.8p23f");
    else if (is(word, "Y_MIN"))
        text_format(text, "(%lldL - 1)", (long long)(integer_least(expansion->result) + 1));
    else if (is(word, "Y_MAX"))
        text_format(text, "%lluUL", (unsigned long long)integer_greatest(expansion->result));
    else
        return false;
    return true;
}

/* The text of a helper: from `static`, at the start of a line, to the brace at the start of one. */
static Snippet find_helper(Snippet name) {
    const char *const files[] = {
        cl_math_integer,         cl_math_division, cl_math_real,    cl_math_exponential,
        cl_math_logarithm,       cl_math_circular, cl_math_complex, cl_math_complex_exponential,
        cl_math_complex_inverse, cl_math_gamma};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        for (const char *at = files[k]; (at = strstr(at, "\nstatic ")); at++) {
            const char *end = strchr(at, '(');
            const char *start = end - name.length;
            /* Helpers are declared for T, whichever type their callers ask for. */
            if (start[-1] == ' ' && memcmp(start, name.start, name.length - 1) == 0)
                return (Snippet){at + 1, (size_t)(strstr(at, "\n}\n") + 2 - at)};
        }
    }
    return (Snippet){"", 0};
}

/* NOLINTBEGIN(misc-no-recursion): only as deep as the library's own helpers call one another. */
static bool expand_helper(Expansion *expansion, Snippet word) {
    if (word.length < 3 || word.start[word.length - 2] != '_')
        return false;
    clv_dtype dtype = lettered_type(expansion, word.start[word.length - 1]);
    if (dtype == DTYPE_NONE)
        return false;
    char name[64];
    snprintf(name, sizeof name, "%.*s%s", (int)word.length - 1, word.start, dtypes[dtype].tag);
    if (templates_claim(expansion->templates, name))
        emit(expansion->templates, find_helper(word), dtype, dtype);
    text_append(&expansion->text, name);
    return true;
}

static const char *expand_literal(Expansion *expansion, const char *at) {
    bool hexadecimal = at[0] == '0' && at[1] == 'x';
    const char *end = at;
    while (*end && (strchr(WORD_CHARACTERS, *end) || *end == '.' ||
                    (*end == '-' && end[-1] == (hexadecimal ? 'p' : 'e'))))
        end++;
    text_append_bytes(&expansion->text, at, (size_t)(end - at));
    if (memchr(at, '.', (size_t)(end - at)) && !dtype_needs_fp64(expansion->operand))
        text_append(&expansion->text, "f");
    return end;
}

/* The argument that follows the bracket or comma at `at`. */
static Snippet argument_after(const char *at) {
    const char *start = at + 1 + strspn(at + 1, " \n");
    const char *end = start;
    for (int depth = 0; depth || (*end != ',' && *end != ')'); end++)
        depth += (*end == '(') - (*end == ')');
    return (Snippet){start, (size_t)(end - start)};
}

static const char *end_of(Snippet span) {
    return span.start + span.length;
}

static void expand(Expansion *expansion, Snippet code);

/* This and the next take the bracket that opens the arguments, and return the end of the call. */
static const char *expand_choice(Expansion *expansion, const char *at, bool takes_first) {
    Snippet first = argument_after(at);
    Snippet second = argument_after(end_of(first));
    expand(expansion, takes_first ? first : second);
    return end_of(second) + 1;
}

static const char *expand_polynomial(Expansion *expansion, const char *at) {
    Text *text = &expansion->text;
    Snippet variable = argument_after(at);
    Snippet coefficient = variable;
    Snippet coefficients[MAX_COEFFICIENTS];
    int count = 0;
    while (*end_of(coefficient) == ',' && count < MAX_COEFFICIENTS)
        coefficients[count++] = coefficient = argument_after(end_of(coefficient));
    for (int k = 1; k < count; k++)
        text_format(text, "fma(%.*s, ", (int)variable.length, variable.start);
    for (int k = count - 1; k >= 0; k--) {
        expand(expansion, (Snippet){"(T)", 3});
        expand(expansion, coefficients[k]);
        text_append(text, k == count - 1 ? "" : ")");
        text_append(text, k ? ", " : "");
    }
    return end_of(coefficient) + 1;
}

static void expand(Expansion *expansion, Snippet code) {
    const char *at = code.start;
    while (at < end_of(code)) {
        Snippet word = {at, strspn(at, WORD_CHARACTERS)};
        if (at[0] == '/' && at[1] == '*') {
            at = strstr(at, "*/") + 2;
        } else if (*at >= '0' && *at <= '9') {
            at = expand_literal(expansion, at);
        } else if (is(word, "BY_TYPE")) {
            at = expand_choice(expansion, end_of(word), !dtype_needs_fp64(expansion->operand));
        } else if (is(word, "BY_SCHEDULE")) {
            at = expand_choice(expansion, end_of(word), expansion->templates->for_cpu);
        } else if (is(word, "POLYNOMIAL")) {
            at = expand_polynomial(expansion, end_of(word));
        } else if (word.length && (expand_type(expansion, word) || expand_word(expansion, word) ||
                                   expand_helper(expansion, word))) {
            at += word.length;
        } else {
            size_t length = word.length ? word.length : 1;
            text_append_bytes(&expansion->text, at, length);
            at += length;
        }
    }
}

static void emit(Templates *templates, Snippet code, clv_dtype operand, clv_dtype result) {
    Expansion expansion = {templates, held_as(operand), held_as(result), {0}};
    expand(&expansion, code);
    const char *text = text_string(&expansion.text);
    if (text)
        text_append(templates->source, text);
    else
        templates->source->failed = true;
}
/* NOLINTEND(misc-no-recursion) */

void templates_emit(Templates *templates, const char *code, clv_dtype operand, clv_dtype result) {
    if (code)
        emit(templates, (Snippet){code, strlen(code)}, operand, result);
    else
        templates->source->failed = true;
}
