/* Making records of each kind, converting between them, and reaching their fields. */
#include "api/call.h"
#include "api/check.h"
#include "api/statement.h"
#include "api/store.h"
#include "graph/elementwise.h"
#include "graph/packing.h"

#include <inttypes.h>
#include <string.h>

clv_array *clv_structs_zeros(clv_context *ctx, const clv_struct *type, int rank,
                             const int64_t *dims) {
    CALL(call);
    Shape shape;
    if (!call_begin_in(&call, ctx, 0, NULL) || check_shape(rank, dims, &shape))
        return NULL;
    return call_return(&call, zeroed_structs(call.executor, check_struct(type), &shape));
}

clv_array *clv_structs_from_host(clv_context *ctx, const clv_struct *type, int rank,
                                 const int64_t *dims, const void *data) {
    CALL(call);
    Shape shape;
    if (!call_begin_in(&call, ctx, 0, NULL) || check_shape(rank, dims, &shape))
        return NULL;
    const Layout *layout = check_struct(type);
    if (layout && layout->size > 0 && shape_count(&shape) > 0 && check_pointer(data, "the data"))
        layout = NULL;
    return call_return(&call, upload_structs(call.executor, layout, &shape, data));
}

static bool begin_with_fields(Call *call, clv_array *records) {
    return call_begin_on(call, records) && !check_has_fields(handle_value(records));
}

clv_array *clv_to_structs(clv_array *records) {
    CALL(call);
    if (!begin_with_fields(&call, records))
        return NULL;
    Value value = handle_value(records);
    return call_return(&call, copy_to_structs(call.executor, value, pack_as_struct(value)));
}

/* `records` without the fields that `wanted` lacks, at any depth. If it lacks one of those itself,
 * it comes back as it is, and the copy reports that. NOLINTNEXTLINE(misc-no-recursion): records
 * nest to a limited depth. */
static Value only_fields_of(Value records, const Layout *wanted) {
    if (!wanted || !records.layout || wanted->count == 0)
        return records;
    Field *names = pool_array(wanted->count, sizeof *names);
    Value *fields = names ? pool_array(wanted->count, sizeof *fields) : NULL;
    if (!fields)
        return NO_VALUE;
    bool drops = records.layout->count > wanted->count;
    for (size_t k = 0; k < wanted->count; k++) {
        const Field *member = &wanted->fields[k];
        int64_t found = layout_find(records.layout, member->name, strlen(member->name));
        if (found < 0)
            return records;
        Value whole = value_field(records, (size_t)found);
        names[k] = (Field){.name = member->name, .code = value_field_code(records, (size_t)found)};
        fields[k] = only_fields_of(whole, member->nested);
        if (value_failed(fields[k]))
            return NO_VALUE;
        drops = drops || fields[k].layout != whole.layout;
    }
    if (!drops)
        return records;
    /* The columns that are left may share more axes than all of them did. */
    return value_columns_sharing(layout_new(CLV_COLUMNS, 0, wanted->count, names),
                                 records.columns ? CLV_MAX_RANK : value_record_rank(records),
                                 fields);
}

clv_array *clv_structs_as(clv_array *records, const clv_struct *type) {
    CALL(call);
    if (!begin_with_fields(&call, records))
        return NULL;
    const Layout *layout = check_struct(type);
    Value chosen = only_fields_of(handle_value(records), layout);
    return value_failed(chosen)
               ? NULL
               : call_return(&call, copy_to_structs(call.executor, chosen, layout));
}

static Value named_columns(const char *const *names, size_t count, clv_array *const *arrays) {
    const Value *values = names ? handle_values(count, arrays) : NULL;
    Field *fields = values ? pool_array(count, sizeof *fields) : NULL;
    if (!fields)
        return NO_VALUE;
    for (size_t k = 0; k < count; k++) {
        if (check_pointer(names[k], "a field's name"))
            return NO_VALUE;
        fields[k].name = names[k];
    }
    return value_columns_sharing(layout_new(CLV_COLUMNS, 0, count, fields), CLV_MAX_RANK, values);
}

clv_array *clv_columns(const char *names, size_t count, clv_array *const *values) {
    CALL(call);
    if (!call_begin(&call, count, values))
        return NULL;
    return call_return(&call, named_columns(check_name_list(names, count), count, values));
}

clv_array *clv_columns_named(const char *const *names, size_t count, clv_array *const *values) {
    CALL(call);
    if (!call_begin(&call, count, values) || check_pointer(names, "the list of names"))
        return NULL;
    return call_return(&call, named_columns(names, count, values));
}

/* A view of each field, at every level, as a column. */
static Value spread_fields(Value value) {
    if (!value.layout)
        return value;
    Value *fields = value_fields(value);
    for (size_t k = 0; fields && k < value.layout->count; k++)
        if (value_kind(value) == CLV_COMPONENTS || value_is_record(fields[k]))
            fields[k] = spread_fields(fields[k]);
    Shape shape = value_record_shape(value);
    return value_columns(value.layout, &shape, fields);
}

clv_array *clv_to_columns(clv_array *records) {
    CALL(call);
    if (!begin_with_fields(&call, records))
        return NULL;
    return call_return(&call, copy_value(call.executor, spread_fields(handle_value(records))));
}

static Node *joined_parts(Leaves leaves, clv_dtype dtype, int64_t count) {
    Node **parts = pool_array(leaves.count, sizeof(Node *));
    const Map **maps = parts ? pool_array(leaves.count, sizeof(const Map *)) : NULL;
    int64_t start = 0;
    for (size_t k = 0; maps && k < leaves.count; k++) {
        parts[k] = node_cast(leaves.nodes[k], dtype);
        maps[k] = map_dense(&leaves.nodes[k]->shape, start, 1);
        start += shape_count(&leaves.nodes[k]->shape);
    }
    return maps ? node_from_parts(NODE_JOIN, dtype, &(Shape){1, {count}}, leaves.count, parts, maps)
                : NULL;
}

/* Copies the fields of `records` into one vector. Up to FEW_PARTS are copied by one statement, so
 * they share their work. Beyond that each has a statement of its own, which keeps the kernels small
 * and lets the parts reuse them. */
static Value copy_to_components(clv_context *context, Value records) {
    enum { FEW_PARTS = 8 };
    Executor *executor = &context->executor;
    Leaves leaves;
    const Layout *layout = value_failed(records) ? NULL : pack_as_components(records);
    if (!layout || value_leaves(records, &leaves))
        return NO_VALUE;
    clv_dtype dtype = leaves.count > 0 ? node_result_type(leaves.count, leaves.nodes) : CLV_F64;
    if (stays_expression(context, layout->size))
        return value_labelled(joined_parts(leaves, dtype, layout->size), layout);
    Node *vector = exec_allocate(executor, dtype, &(Shape){1, {layout->size}});
    size_t together = leaves.count <= FEW_PARTS ? leaves.count : 1;
    int64_t start = 0;
    for (size_t k = 0; vector && k < leaves.count;) {
        PoolMark mark = pool_mark();
        Statement statement;
        statement_start(&statement, executor, PAIR_ASSIGN);
        for (size_t end = k + together; k < end; k++) {
            Node *leaf = leaves.nodes[k];
            Node *part = node_view(vector, map_dense(&leaf->shape, start, 1));
            if (pair_values(&statement.pairing, value_plain(part), value_plain(leaf)))
                return NO_VALUE;
            start += shape_count(&leaf->shape);
        }
        if (exec_assign(executor, statement.pairs.count, statement.pairs.items))
            return NO_VALUE;
        pool_drain(mark);
    }
    return value_labelled(vector, layout);
}

clv_array *clv_to_components(clv_array *records) {
    CALL(call);
    if (!begin_with_fields(&call, records))
        return NULL;
    Value value = handle_value(records);
    /* A stack of component vectors is a record, whose parts gain the stack's axes. */
    if (value_kind(value) == CLV_COMPONENTS)
        value = spread_fields(value);
    return call_return(&call, copy_to_components(call.context, value));
}

clv_array *clv_components(const char *names, size_t count, clv_array *const *values) {
    CALL(call);
    if (!call_begin(&call, count, values))
        return NULL;
    Value columns = named_columns(check_name_list(names, count), count, values);
    return call_return(&call, copy_to_components(call.context, columns));
}

clv_array *clv_components_named(const char *const *names, size_t count, clv_array *const *values) {
    CALL(call);
    if (!call_begin(&call, count, values) || check_pointer(names, "the list of names"))
        return NULL;
    Value columns = named_columns(names, count, values);
    return call_return(&call, copy_to_components(call.context, columns));
}

static const Layout *layout_of_parts(size_t count, const clv_part *parts) {
    if (count > 0 && check_pointer(parts, "the list of parts"))
        return NULL;
    Field *fields = pool_array(count, sizeof *fields);
    if (!fields)
        return NULL;
    Shape whole = {1, {0}};
    for (size_t k = 0; k < count; k++) {
        fields[k] = (Field){.name = parts[k].name, .offset = whole.dims[0]};
        if (check_pointer(parts[k].name, "a part's name") ||
            check_shape(parts[k].rank, parts[k].dims, &fields[k].shape))
            return NULL;
        whole.dims[0] += shape_count(&fields[k].shape);
        if (shape_check(&whole))
            return NULL;
    }
    return layout_new(CLV_COMPONENTS, whole.dims[0], count, fields);
}

static Value labelled(Node *node, const Layout *layout) {
    if (!node || !layout)
        return NO_VALUE;
    if (node->shape.rank == 0 || node->shape.dims[node->shape.rank - 1] != layout->size)
        return error_value(CLV_ERR_SHAPE,
                           "the parts need a last axis of length %" PRId64 ", but the shape is %s",
                           layout->size, shape_text(&node->shape).text);
    return value_labelled(node, layout);
}

clv_array *clv_label(clv_array *a, size_t count, const clv_part *parts) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    return call_return(&call, labelled(handle_node(a), layout_of_parts(count, parts)));
}

static const Layout *parts_of_struct(const Layout *layout, const Node *node) {
    if (!layout || !node)
        return NULL;
    clv_dtype dtype = node->dtype;
    if (!struct_is_vector(layout, &dtype) || dtype != node->dtype)
        return error_null(CLV_ERR_TYPE,
                          "the members %s must all be %s, in order and with no padding",
                          layout_text(layout).text, dtypes[node->dtype].name);
    return struct_as_components(layout, dtype);
}

clv_array *clv_label_as(clv_array *a, const clv_struct *type) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Node *node = handle_node(a);
    return call_return(&call, labelled(node, parts_of_struct(check_struct(type), node)));
}

clv_array *clv_label_like(clv_array *a, clv_array *like) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(a, like)))
        return NULL;
    if (value_kind(handle_value(like)) != CLV_COMPONENTS)
        return call_return(&call, error_value(CLV_ERR_TYPE, "`like` is not a component vector"));
    return call_return(&call, labelled(handle_node(a), handle_value(like).layout));
}

clv_array *clv_unlabel(clv_array *a) {
    CALL(call);
    return call_begin_on(&call, a) ? call_return_node(&call, handle_node(a)) : NULL;
}

static Value usable_field(Value value, size_t index) {
    if (!code_check_computable(&value.layout->fields[index].code))
        return value_field(value, index);
    error_in_field(value.layout, index);
    return NO_VALUE;
}

/* The field named by the longest start of `*path` that ends at a dot or at the end. Moves `*path`
 * past the dot, or sets it to NULL at the end. */
static Value follow_path(Value value, const char **path) {
    const char *name = *path;
    if (!value.layout)
        return error_value(CLV_ERR_NAME, "there is no field '%s' in a plain %s array", name,
                           dtypes[value.node->dtype].name);
    for (size_t length = strlen(name) + 1; length-- > 0;) {
        const char *end = name + length;
        int64_t index = !*end || *end == '.' ? layout_find(value.layout, name, length) : -1;
        if (index >= 0) {
            *path = *end ? end + 1 : NULL;
            return usable_field(value, (size_t)index);
        }
    }
    return error_value(CLV_ERR_NAME, "there is no field '%s' among %s", name,
                       layout_text(value.layout).text);
}

clv_array *clv_field(clv_array *a, const char *path) {
    CALL(call);
    if (!call_begin_on(&call, a))
        return NULL;
    Value value = check_pointer(path, "the field's name") ? NO_VALUE : handle_value(a);
    while (path && !value_failed(value))
        value = follow_path(value, &path);
    return call_return_view(&call, value);
}

clv_array *clv_field_at(clv_array *a, int64_t index) {
    CALL(call);
    if (!call_begin_on(&call, a) || check_field_number(handle_value(a), index))
        return NULL;
    return call_return_view(&call, usable_field(handle_value(a), (size_t)index));
}
