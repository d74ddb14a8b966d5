/* Each use of an operation becomes one small function, so a kernel's body is a list of calls and
 * a program holds only the text that it needs. */
#include "codegen/functions.h"

#include "codegen/user.h"

FunctionName function_name(const FunctionUse *use) {
    FunctionName name;
    const char *operand = dtypes[use->operand].tag;
    if (use->op == OP_USER)
        snprintf(name.text, sizeof name.text, "user_%u", (unsigned)use->user->id);
    else if (use->op == OP_CAST || use->op == OP_BITCAST)
        snprintf(name.text, sizeof name.text, "%s_%s_%s", use->op == OP_CAST ? "cast" : "bitcast",
                 operand, dtypes[use->result].tag);
    else if (!ops[use->op].name && use->op != OP_THREEFRY)
        snprintf(name.text, sizeof name.text, "operation%d_%s", (int)use->op, operand);
    else
        snprintf(name.text, sizeof name.text, "%s_%s",
                 use->op == OP_THREEFRY ? "random_bits" : ops[use->op].name, operand);
    return name;
}

/* `half` is optional as a type of value, but every device can load and store it. The mask
 * clears bits that are 0 already. It hides where a float came from, or LLVM would compare and round
 * it as a half, one lane at a time. */
static void define_half(Text *source, int lanes) {
    TypeName value = vector_type("float", lanes);
    TypeName bits = vector_type("ushort", lanes);
    TypeName half = vector_type("half", lanes);
    text_format(source,
                "static %s f16_from_bits(%s a) {\n"
                "    return as_%s(as_%s(vload_%s(0, (const half *)&a)) & 0xffffe000U);\n"
                "}\n",
                value.text, bits.text, value.text, vector_type("uint", lanes).text, half.text);
    text_format(source,
                "static %s f16_to_bits(%s a) { %s h; vstore_%s_rte(a, 0, (half *)&h); return h; }\n"
                "static %s f16_round(%s a) { return f16_from_bits(f16_to_bits(a)); }\n",
                bits.text, value.text, bits.text, half.text, value.text, value.text);
}

/* For a result of bool, an expression is a comparison or any integer. */
static const char *cast_code(clv_dtype from, clv_dtype to) {
    TypeKind source = dtypes[from].kind;
    if (from == to)
        return "a";
    if (to == CLV_BOOL)
        return source == KIND_COMPLEX ? "!complex_is_zero_T(a)" : "a != (T)0";
    if (dtypes[to].kind == KIND_COMPLEX && source != KIND_COMPLEX)
        return "complex_of_Y(to_Q(a), (Q)0)";
    if (from == CLV_F64 && to == CLV_F16)
        return NULL;
    if (source == KIND_FLOAT && dtype_is_integer(to))
        return "to_Y(a >= (T)Y_MAX) != (Y)0 ? (Y)Y_MAX"
               " : to_Y(a < (T)Y_MIN ? (T)Y_MIN : a < (T)Y_MAX ? a : (T)0)";
    return "to_Y(a)";
}

/* Rounds to a float whose last bit is set if anything was lost, which keeps the second rounding,
 * to half, from landing on a false tie. */
static void write_double_to_half(Text *code, int lanes) {
    text_format(code,
                "    I nearest = to_I(as_%s(to_Y(a)));\n"
                "    T back = to_T(to_Y(a));\n"
                "    I toward_zero = fabs(back) > fabs(a) ? nearest - (I)1 : nearest;\n"
                "    I odd = back != a ? toward_zero | (I)1 : toward_zero;\n"
                "    return f16_round(as_Y(convert_%s(odd)));\n",
                vector_type("int", lanes).text, vector_type("int", lanes).text);
}

static void write_bitcast(Text *code, const FunctionUse *use, int lanes) {
    if (use->result == CLV_F16)
        text_format(code, "    return f16_from_bits(as_%s(a));\n",
                    vector_type("ushort", lanes).text);
    else if (use->result == CLV_BOOL)
        text_append(code, "    return to_Y(a != (T)0) & (Y)1;\n");
    else
        text_format(code, "    return as_Y(%s);\n",
                    use->operand == CLV_F16 ? "f16_to_bits(a)" : "a");
}

static const char *expression_of(const FunctionUse *use) {
    if (use->op == OP_CAST)
        return cast_code(use->operand, use->result);
    const OpInfo *info = &ops[use->op];
    if (use->operand == CLV_F16 && info->half_code)
        return info->half_code;
    return info->code[dtypes[use->operand].kind];
}

static void write_body(Text *code, const FunctionUse *use, int lanes) {
    if (use->op == OP_BITCAST) {
        write_bitcast(code, use, lanes);
        return;
    }
    const char *expression = expression_of(use);
    bool compares = use->op == OP_CAST || ops[use->op].result == RESULT_BOOL;
    if (!expression)
        write_double_to_half(code, lanes);
    else if (use->result == CLV_BOOL && compares)
        text_format(code, "    return to_Y(%s) & (Y)1;\n", expression);
    else if (use->result == CLV_F16 && use->op != OP_WHERE)
        text_format(code, "    return f16_round(%s);\n", expression);
    else
        text_format(code, "    return %s;\n", expression);
}

static void define_operation(Templates *templates, const FunctionUse *use, const char *name) {
    static const char *const parameters[] = {"", "T a", "T a, T b", "T a, T b, T c"};
    Text code = {0};
    if (use->op == OP_WHERE)
        text_format(&code, "static Y %s(%s a, T b, T c) {\n", name,
                    vector_type("uchar", templates->lanes).text);
    else
        text_format(&code, "static Y %s(%s) {\n", name, parameters[ops[use->op].arity]);
    write_body(&code, use, templates->lanes);
    text_append(&code, "}\n");
    templates_emit(templates, text_string(&code), use->operand, use->result);
}

static bool has_type(uint32_t types, clv_dtype dtype) {
    return (types >> dtype) & 1U;
}

void functions_define(Templates *templates, uint32_t types, size_t count, const FunctionUse *uses) {
    Text *source = templates->source;
    int lanes = templates->lanes;
    for (size_t k = 0; k < count; k++) {
        types |= 1U << uses[k].operand | 1U << uses[k].result;
        for (int n = 0; uses[k].user && n < uses[k].user->signature.result_count; n++)
            types |= 1U << uses[k].user->signature.results[n];
    }
    text_append(source, "#pragma OPENCL FP_CONTRACT OFF\n");
    if (has_type(types, CLV_F64) || has_type(types, CLV_C128))
        text_append(source, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    if (has_type(types, CLV_F16))
        define_half(source, lanes);
    for (size_t k = 0; k < count; k++) {
        FunctionName name = function_name(&uses[k]);
        if (!templates_claim(templates, name.text))
            continue;
        if (uses[k].op == OP_USER)
            user_define(templates, uses[k].user, name.text);
        else
            define_operation(templates, &uses[k], name.text);
    }
}
