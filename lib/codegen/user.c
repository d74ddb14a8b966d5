#include "codegen/user.h"

#include "cl_kernels.h"

static void define_array(Templates *templates, const TypeInfo *type, clv_dtype dtype, int rank) {
    Text *source = templates->source;
    char name[40];
    snprintf(name, sizeof name, ARRAY_TYPE_FORMAT, type->tag, rank);
    if (templates_claim(templates, "clview_index_fault"))
        text_append(source, cl_user_arrays);
    if (!templates_claim(templates, name))
        return;
    text_format(source,
                "typedef struct {\n"
                "    global const %s *first;\n"
                "    long shape[%d], strides[%d];\n"
                "    global clview_index_fault *record;\n"
                "    clview_index_fault *fault;\n"
                "    int number;\n"
                "} %s;\n"
                "static %s " ARRAY_READ_FORMAT "(const %s a",
                type->cl_memory, rank, rank, name, function_type_name(dtype), type->tag, rank,
                name);
    for (int axis = 0; axis < rank; axis++)
        text_format(source, ", long i%d", axis);
    text_append(source, ") {\n");
    for (int axis = 0; axis < rank; axis++)
        text_format(source,
                    "    if (clview_is_outside(a.fault, a.number, %1$d, i%1$d, a.shape[%1$d]))\n"
                    "        return 0;\n",
                    axis);
    text_append(source, "    return a.first[");
    for (int axis = 0; axis < rank; axis++)
        text_format(source, "%si%d * a.strides[%d]", axis ? " + " : "", axis, axis);
    text_append(source, "];\n}\n");
}

void user_define_module(Templates *templates, const UserModule *module, const char *preface) {
    char name[24];
    snprintf(name, sizeof name, "module_%u", (unsigned)module->id);
    if (!templates_claim(templates, name))
        return;
    FOR_EACH_DTYPE (dtype)
        for (int rank = 1; rank <= CLV_MAX_RANK; rank++)
            if (module->array_ranks[dtype] >> rank & 1U)
                define_array(templates, &dtypes[dtype], dtype, rank);
    text_append(templates->source, preface);
    text_append(templates->source, module->text);
}

static void write_heading(Text *source, const Signature *signature, const char *name, int lanes) {
    bool several = signature->result_count > 1;
    if (several) {
        text_append(source, "typedef struct {\n");
        for (int k = 0; k < signature->result_count; k++)
            text_format(source, "    %s r%d[%d];\n", dtypes[signature->results[k]].cl_value, k,
                        lanes);
        text_format(source, "} %s_results;\n", name);
    }
    text_format(source, "static %s %s(",
                several ? "void" : vector_type(dtypes[signature->results[0]].cl_value, lanes).text,
                name);
    for (int k = 0; k < signature->arity; k++) {
        const TypeInfo *type = &dtypes[signature->parameters[k]];
        text_append(source, k ? ", " : "");
        if (signature->ranks[k])
            text_format(source, ARRAY_TYPE_FORMAT " a%d", type->tag, signature->ranks[k], k);
        else
            text_format(source, "%s a%d", vector_type(type->cl_value, lanes).text, k);
    }
    if (several)
        text_format(source, ", %s_results *y", name);
    text_append(source, ") {\n");
}

static void write_lane(Text *source, const UserFunction *user, int lane) {
    const Signature *signature = &user->signature;
    text_append(source, "    {");
    for (int k = 0; k < signature->result_count; k++)
        text_format(source, " %s r%d = 0;", function_type_name(signature->results[k]), k);
    text_format(source, " %s%s(", signature->returns ? "r0 = " : "", user->symbol);
    for (int k = 0; k < signature->arity; k++) {
        text_append(source, k ? ", " : "");
        if (signature->ranks[k])
            text_format(source, "a%d", k);
        else
            text_format(source, "((%s *)&a%d)[%d]", dtypes[signature->parameters[k]].cl_value, k,
                        lane);
    }
    for (int k = signature->returns; k < signature->result_count; k++)
        text_format(source, ", &r%d", k);
    text_append(source, ");");
    if (signature->result_count == 1)
        text_format(source, " ((%s *)&y)[%d] = r0;", dtypes[signature->results[0]].cl_value, lane);
    for (int k = 0; signature->result_count > 1 && k < signature->result_count; k++)
        text_format(source, " y->r%d[%d] = r%d;", k, lane, k);
    text_append(source, " }\n");
}

void user_define(Templates *templates, const UserFunction *user, const char *name) {
    Text *source = templates->source;
    const Signature *signature = &user->signature;
    user_define_module(templates, user->module, "");
    write_heading(source, signature, name, templates->lanes);
    int last_array = -1;
    for (int k = 0; k < signature->arity; k++) {
        if (!signature->ranks[k])
            continue;
        if (last_array < 0)
            text_append(source, "    clview_index_fault fault = {0, 0, 0, 0};\n");
        text_format(source, "    a%d.fault = &fault, a%d.number = %d;\n", k, k,
                    function_array_number(user, k));
        last_array = k;
    }
    if (signature->result_count == 1)
        text_format(source, "    %s y;\n",
                    vector_type(dtypes[signature->results[0]].cl_value, templates->lanes).text);
    for (int lane = 0; lane < templates->lanes; lane++)
        write_lane(source, user, lane);
    if (last_array >= 0)
        text_format(source, "    clview_report(&fault, a%d.record);\n", last_array);
    text_append(source, signature->result_count == 1 ? "    return y;\n}\n" : "}\n");
}
