/* The running totals of reductions and folds.
 *
 * The totals of pass 0 are the struct Totals0, and so on. It has a vector of partial results for
 * each stream, named after the stream's instruction: m7 for instruction 7. Terms0 has the same
 * members for what one step brings, and f7 for the second factor if that term is a product.
 * Totals may merge in any order: of equal values, and of NaNs, the least position wins. */
#include "codegen/emit.h"

static clv_dtype stream_type(const KernelCode *code, int k) {
    return (clv_dtype)code->instructions[code->instructions[k].operands[0]].dtype;
}

/* The first stream of the pass at or after instruction `from`, or the count if there is none. */
static int next_stream(const KernelCode *code, int pass, int from) {
    for (; from < code->count; from++) {
        const Instruction *stream = &code->instructions[from];
        if (instruction_is_total(code, stream) &&
            (stream->kind == OUTPUT || stream->stage == pass + 1))
            break;
    }
    return from;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `k` is declared here. */
#define FOR_STREAMS(k, code, pass)                                \
    for (int k = next_stream(code, pass, 0); (k) < (code)->count; \
         (k) = next_stream(code, pass, (k) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

FunctionUse total_function_use(const KernelCode *code, int k) {
    Op op = reduction_op((Reduction)code->instructions[k].op);
    return (FunctionUse){op, stream_type(code, k), stream_type(code, k), NULL};
}

/* Defines a function for argmin and argmax. It gives the position of a total that holds the best
 * value, and for any other the greatest integer, so that the least result is the winner's. */
static Phrase define_claim(Templates *templates, clv_dtype value, clv_dtype position) {
    Phrase name = phrase("claim_%s_%s", dtypes[value].tag, dtypes[position].tag);
    if (!templates_claim(templates, name.text))
        return name;
    Text text = {0};
    text_format(&text,
                "static Y %s(T value, Y position, T best) {\n"
                "    return to_Y(%s) != (Y)0 ? position : (Y)Y_MAX;\n}\n",
                name.text,
                dtypes[value].kind == KIND_COMPLEX
                    ? "complex_equal_T(value, best) || complex_has_nan_T(value)"
                    : "(value == best) | (value != value)");
    templates_emit(templates, text_string(&text), value, position);
    return name;
}

/* A spread, from which a variance comes, is four streams: the sum of squares about a centre, that
 * centre, the sum of the differences from it, and a count. To merge two, both move to a centre near
 * their joint mean. The algebra is exact for any centre, so rounding it loses nothing, however
 * large the mean is. */
static void write_spread_merge(Text *text, const KernelCode *code, int squares) {
    int centre = next_output(code, squares + 1), sum = next_output(code, centre + 1);
    int count = next_output(code, sum + 1);
    TypeName type = value_type(code, stream_type(code, squares));
    text_format(text,
                "    {\n"
                "        both.m%4$d = a.m%4$d + b.m%4$d;\n"
                "        %5$s share = b.m%4$d / max(both.m%4$d, (%5$s)1);\n"
                "        both.m%2$d = a.m%2$d + (b.m%2$d - a.m%2$d) * share;\n"
                "        %5$s a_step = a.m%2$d - both.m%2$d, a_sum = a.m%3$d + a.m%4$d * a_step;\n"
                "        %5$s b_step = b.m%2$d - both.m%2$d, b_sum = b.m%3$d + b.m%4$d * b_step;\n"
                "        both.m%3$d = a_sum + b_sum;\n"
                "        both.m%1$d = a.m%1$d + (b.m%1$d + a_step * (a.m%3$d + a_sum) +\n"
                "                                b_step * (b.m%3$d + b_sum));\n"
                "    }\n",
                squares, centre, sum, count, type.text);
}

static void write_merge_of(Templates *templates, Text *text, const KernelCode *code, int k,
                           bool of_terms) {
    Reduction reduction = (Reduction)code->instructions[k].op;
    if (of_terms && code->instructions[k].operands[2]) {
        text_format(text, "    both.m%1$d = fma(b.m%1$d, b.f%1$d, a.m%1$d);\n", k);
        return;
    }
    if (reduction == REDUCE_SPREAD) {
        write_spread_merge(text, code, k);
        return;
    }
    FunctionUse use = total_function_use(code, k);
    text_format(text, "    both.m%1$d = %2$s(a.m%1$d, b.m%1$d);\n", k, function_name(&use).text);
    if (!reduction_finds_place(reduction))
        return;
    int place = next_output(code, k + 1);
    text_format(text,
                "    both.m%2$d = min(%3$s(a.m%1$d, a.m%2$d, both.m%1$d),\n"
                "                     %3$s(b.m%1$d, b.m%2$d, both.m%1$d));\n",
                k, place,
                define_claim(templates, stream_type(code, k), stream_type(code, place)).text);
}

static void write_merge_lanes(Text *text, const KernelCode *code, int pass) {
    text_format(text, "static Totals%1$d merge_lanes_%1$d(Totals%1$d total) {\n", pass);
    text_format(text, "    Totals%d turned;\n", pass);
    for (int reach = code->lanes / 2; reach > 0; reach /= 2) {
        FOR_STREAMS (k, code, pass)
            text_format(text, "    turned.m%d = total.m%d%s;\n", k, k,
                        swizzle(stream_type(code, k), code->lanes, reach, 1).text);
        text_format(text, "    total = merge_%d(total, turned);\n", pass);
    }
    text_append(text, "    return total;\n}\n");
}

/* The type of the totals or of the terms, and the function that merges one into totals. */
static void write_merge(Templates *templates, Text *text, const KernelCode *code, int pass,
                        bool of_terms) {
    text_append(text, "typedef struct {\n");
    FOR_STREAMS (k, code, pass)
        text_format(text,
                    of_terms && code->instructions[k].operands[2] ? "    %1$s m%2$d, f%2$d;\n"
                                                                  : "    %1$s m%2$d;\n",
                    value_type(code, stream_type(code, k)).text, k);
    text_format(text,
                "} %2$s%1$d;\nstatic Totals%1$d %3$s_%1$d(Totals%1$d a, %2$s%1$d b) {\n"
                "    Totals%1$d both;\n",
                pass, of_terms ? "Terms" : "Totals", of_terms ? "absorb" : "merge");
    FOR_STREAMS (k, code, pass)
        if (code->instructions[k].word == 0)
            write_merge_of(templates, text, code, k, of_terms);
    text_append(text, "    return both;\n}\n");
}

void define_totals(Templates *templates, const KernelCode *code, int pass) {
    Text text = {0};
    write_merge(templates, &text, code, pass, false);
    write_merge(templates, &text, code, pass, true);
    if (code->reduces_columns || code->fold_passes)
        write_merge_lanes(&text, code, pass);
    if (text_string(&text))
        text_append(templates->source, text_string(&text));
    else
        templates->source->failed = true;
}

void emit_local_totals(const Emitter *emitter) {
    if (code_is_for_gpu(emitter->code))
        text_format(emitter->text, "local Totals%1$d totals_%1$d[%2$d];\n", emitter->pass,
                    emitter->code->group_size);
}

void emit_totals_start(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    int streams = 0;
    text_format(
        emitter->text,
        "#undef absorb\n#undef merge\n#undef merge_lanes\n#define absorb absorb_%1$d\n#define "
        "merge merge_%1$d\n"
        "#define merge_lanes merge_lanes_%1$d\ntypedef Totals%1$d Total;\nTotal identity;\n",
        emitter->pass);
    FOR_STREAMS (k, code, emitter->pass) {
        text_format(emitter->text, "identity.m%d = v%d;\n", k, code->instructions[k].operands[1]);
        streams++;
    }
    if (code_is_for_gpu(code))
        text_format(emitter->text, "local Total *const totals = totals_%d;\n", emitter->pass);
    else /* Several streams keep the processor busy by themselves, and need the registers. */
        text_format(emitter->text, "enum { TURNS = %d };\n",
                    streams <= 2   ? 4
                    : streams <= 5 ? 2
                                   : 1);
}

/* A mask for choosing between vectors of `dtype`. It is set in the lanes past the last column. */
static Phrase past_the_end(const KernelCode *code, clv_dtype dtype) {
    int size = dtype == CLV_F16 ? 4 : dtypes[dtypes[dtype].real].size;
    TypeName mask = value_type(code, dtype_find(KIND_SIGNED, size));
    int selector_length = dtypes[dtype].kind == KIND_COMPLEX ? 2 + 2 * code->lanes : 0;
    return phrase("convert_%s(LANE_NUMBERS >= (Index)n)%.*s", mask.text, selector_length,
                  ".s0011223344556677");
}

/* Lanes past the end of a reduced axis hold the identity. */
static void emit_member(const Emitter *emitter, char letter, int k, int operand) {
    const KernelCode *code = emitter->code;
    text_format(emitter->text, "term.%c%d = ", letter, k);
    if ((code->reduces_columns || code->fold_passes) && emitter->filling != FILLING_WHOLE)
        text_format(emitter->text, "%s ? v%d : ", past_the_end(code, stream_type(code, k)).text,
                    code->instructions[k].operands[1]);
    text_format(emitter->text, "v%d;\n", code->instructions[k].operands[operand]);
}

void emit_term(const Emitter *emitter) {
    text_format(emitter->text, "Terms%d term;\n", emitter->pass);
    FOR_STREAMS (k, emitter->code, emitter->pass) {
        emit_member(emitter, 'm', k, 0);
        if (emitter->code->instructions[k].operands[2])
            emit_member(emitter, 'f', k, 2);
    }
}

void emit_fold_values(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    FOR_STREAMS (k, code, emitter->pass)
        text_format(emitter->text, "%s v%d;\n", value_type(code, stream_type(code, k)).text, k);
}

void emit_fold_end(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    FOR_STREAMS (k, code, emitter->pass) {
        /* The lanes merged in different orders, so they may differ in the sign of a zero. */
        clv_dtype dtype = stream_type(code, k);
        text_format(emitter->text, "v%d = total.m%d%s%s;\n", k, k, first_lane(code, dtype).text,
                    to_all_lanes(code, dtype).text);
        emit_packing(emitter, k, phrase("total.m%d", k).text);
        text_append(emitter->text, code_is_for_gpu(code) ? "if (active && x == 0)\n    " : "");
        emit_store(emitter, k, "");
    }
}

/* A spread that is not to be merged again moves from its centre to its mean. */
static Phrase written_total(const KernelCode *code, int k) {
    int centre = next_output(code, k + 1);
    if (code->instructions[k].op != REDUCE_SPREAD || code->instructions[k].word != 0 ||
        code->instructions[centre].address.pattern != PATTERN_NOWHERE)
        return phrase("total.m%d", k);
    int sum = next_output(code, centre + 1), count = next_output(code, sum + 1);
    return phrase("fabs(total.m%1$d - total.m%2$d * (total.m%2$d / total.m%3$d))", k, sum, count);
}

void emit_total_writes(const Emitter *emitter) {
    const KernelCode *code = emitter->code;
    FOR_OUTPUTS (k, code) {
        if (code->instructions[k].address.pattern == PATTERN_NOWHERE)
            continue;
        emit_packing(emitter, k, written_total(code, k).text);
        emit_store(emitter, k, " + part * span");
    }
}
