#include "graph/fieldwise.h"

#include "base/error.h"
#include "base/integer.h"
#include "graph/coded.h"

#include <string.h>

clv_status components_agree(const Layout *a, const Layout *b) {
    if (!a || !b || layout_equal(a, b))
        return CLV_OK;
    for (size_t k = 0; k < a->count && k < b->count; k++) {
        const Field *left = &a->fields[k], *right = &b->fields[k];
        if (strcmp(left->name, right->name) == 0 && !shape_equal(&left->shape, &right->shape))
            return error_set(CLV_ERR_NAME, "the component '%s' has the two shapes %s and %s",
                             left->name, shape_text(&left->shape).text,
                             shape_text(&right->shape).text);
    }
    return error_set(CLV_ERR_NAME,
                     "the components %s and %s are different layouts; unlabel one to mix them",
                     layout_text(a).text, layout_text(b).text);
}

clv_status error_in_field(const Layout *names, size_t index) {
    clv_status status = error_status();
    return error_set(status, "field '%s': %s", names->fields[index].name, error_message());
}

Value value_counterpart(Value value, const Layout *names, size_t index) {
    if (!value.layout)
        return value;
    const char *name = names->fields[index].name;
    int64_t found = layout_find(value.layout, name, strlen(name));
    if (found < 0 || value.layout->count != names->count)
        return error_value(CLV_ERR_NAME,
                           "the records have different fields: %s and %s; they are matched by "
                           "name, so choose the same ones with clv_columns(...)",
                           layout_text(names).text, layout_text(value.layout).text);
    return value_field(value, (size_t)found);
}

static int own_rank(OwnedField owned) {
    return value_shape(owned.field)->rank - value_record_rank(owned.owner);
}

Value align_field(OwnedField owned, OwnedField lead) {
    if (value_failed(owned.field))
        return NO_VALUE;
    int rank = value_record_rank(owned.owner);
    int missing = own_rank(lead) - own_rank(owned);
    /* If all the columns of a record have the same trailing axes, those count as the record's axes.
     * Such a field already lines up. */
    bool absorbed = owned.owner.layout && rank > value_record_rank(lead.owner);
    if (rank == 0 || missing <= 0 || absorbed)
        return owned.field;
    const Shape *shape = value_shape(owned.field);
    if (shape->rank + missing > CLV_MAX_RANK)
        return error_value(CLV_ERR_LIMIT, "a field would have more than %d axes", CLV_MAX_RANK);
    Shape aligned = *shape;
    aligned.rank += missing;
    for (int axis = rank; axis < aligned.rank; axis++)
        aligned.dims[axis] = axis < rank + missing ? 1 : shape->dims[axis - missing];
    return value_reshape(owned.field, &aligned);
}

/* The operands' counterparts of one field, lined up with the one that has most axes of its own. */
static clv_status match_fields(const Layout *names, size_t index, size_t count,
                               const Value *operands, Value *fields) {
    OwnedField lead = {NO_VALUE, NO_VALUE};
    for (size_t k = 0; k < count; k++) {
        fields[k] = value_counterpart(operands[k], names, index);
        if (value_failed(fields[k]))
            return error_status();
        OwnedField owned = {fields[k], operands[k]};
        if (value_failed(lead.field) || own_rank(owned) > own_rank(lead))
            lead = owned;
    }
    for (size_t k = 0; k < count; k++)
        fields[k] = align_field((OwnedField){fields[k], operands[k]}, lead);
    return CLV_OK;
}

/* Finds the code of one field of the result, and brings the fields that are moved to that type. */
static clv_status match_codes(const char *name, size_t count, const Value *operands, size_t moved,
                              Value *fields, TypeCode *code) {
    size_t computed = count - moved;
    for (size_t k = 0; k < computed; k++) {
        TypeCode own = code_in(operands[k], name);
        TRY(code_check_computable(&own));
    }
    TRY(codes_unite(name, moved, operands + computed, code));
    for (size_t k = computed; k < count; k++) {
        fields[k] = field_as(code, name, operands[k], fields[k]);
        if (value_failed(fields[k]))
            return error_status();
    }
    return CLV_OK;
}

static Value apply_to_fields(NodeFunction function, const void *argument, size_t count,
                             const Value *operands, size_t moved, Value record) {
    const Layout *names = record.layout;
    Value *results = pool_array(names->count, sizeof *results);
    TypeCode *codes = results ? pool_array(names->count, sizeof *codes) : NULL;
    if (!codes)
        return NO_VALUE;
    for (size_t index = 0; index < names->count; index++) {
        Value fields[MAX_OPERANDS];
        if (match_fields(names, index, count, operands, fields))
            return NO_VALUE;
        if (!match_codes(names->fields[index].name, count, operands, moved, fields, &codes[index]))
            results[index] = value_choose(function, argument, count, fields, moved);
        if (value_failed(results[index])) {
            error_in_field(names, index);
            return NO_VALUE;
        }
    }
    if (names->count == 0)
        return value_columns(names, value_shape(record), results);
    int64_t rank = 0;
    for (size_t k = 0; k < count; k++)
        rank = int_max(rank, value_record_rank(operands[k]));
    return value_columns_sharing(layout_of_columns(names, codes), (int)rank, results);
}

Value value_apply(NodeFunction function, const void *argument, size_t count,
                  const Value *operands) {
    return value_choose(function, argument, count, operands, 0);
}

Value value_choose(NodeFunction function, const void *argument, size_t count, const Value *operands,
                   size_t moved) {
    for (size_t k = 0; k < count; k++)
        if (value_failed(operands[k]))
            return NO_VALUE;
    for (size_t k = 0; k < count; k++)
        if (value_is_record(operands[k]))
            return apply_to_fields(function, argument, count, operands, moved, operands[k]);
    Node *nodes[MAX_OPERANDS] = {0};
    const Layout *parts = NULL;
    for (size_t k = 0; k < count; k++) {
        nodes[k] = operands[k].node;
        if (operands[k].layout) {
            if (components_agree(parts, operands[k].layout))
                return NO_VALUE;
            parts = operands[k].layout;
        }
    }
    Node *result = function(nodes, argument);
    /* A vector of one element may have been broadcast to a longer one. */
    if (result && parts && result->shape.dims[result->shape.rank - 1] != parts->size)
        parts = NULL;
    return value_labelled(result, parts);
}

static Node *snapshot(Node *const *operands, const void *unused) {
    (void)unused;
    return node_snapshot(operands[0]);
}

Value value_snapshot(Value value) {
    return value_choose(snapshot, NULL, 1, &value, 1);
}
