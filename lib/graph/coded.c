#include "graph/coded.h"

#include "base/error.h"
#include "base/number.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "view/movement.h"

#include <string.h>

TypeCode code_in(Value owner, const char *name) {
    if (!owner.layout || !owner.layout->coded)
        return NO_CODE;
    int64_t index = layout_find(owner.layout, name, strlen(name));
    return index < 0 ? NO_CODE : value_field_code(owner, (size_t)index);
}

static bool convert_as_numbers(const TypeCode *a, const TypeCode *b) {
    return !code_is_opaque(a) && !code_is_opaque(b) &&
           (a->kind == CODE_NONE || b->kind == CODE_NONE);
}

clv_status codes_unite(const char *name, size_t count, const Value *owners, TypeCode *united) {
    TypeCode widest = NO_CODE;
    bool numbers = false;
    for (size_t k = 0; k < count; k++) {
        TypeCode code = code_in(owners[k], name);
        numbers = numbers || (code.kind == CODE_NONE && owners[k].layout);
        if (code.kind == CODE_NONE)
            continue;
        if (widest.kind != CODE_NONE && !code_equal(&widest, &code) &&
            !code_is_same_text(&widest, &code))
            return error_set(CLV_ERR_TYPE, "%s can't be mixed with %s", code_text(&widest).text,
                             code_text(&code).text);
        if (code.size >= widest.size)
            widest = code;
    }
    *united = numbers && widest.kind == CODE_TIME ? NO_CODE : widest;
    return CLV_OK;
}

/* NumPy ends short text with zeros. */
static Value lengthened(Value text, const TypeCode *to) {
    const Layout *layout = layout_of_opaque(to);
    Node *characters = layout ? value_field(text, 0).node : NULL;
    if (!characters)
        return NO_VALUE;
    Shape whole = characters->shape, rest = whole;
    int last = whole.rank - 1;
    whole.dims[last] = layout->fields[0].shape.dims[0];
    rest.dims[last] = whole.dims[last] - characters->shape.dims[last];
    if (shape_check(&whole))
        return NO_VALUE;
    int64_t corner[MAX_AXES] = {0};
    const Map *places[2] = {move_block(&whole, corner, &characters->shape)};
    corner[last] = characters->shape.dims[last];
    places[1] = move_block(&whole, corner, &rest);
    Node *parts[] = {characters, node_filled(characters->dtype, &rest, node_integer(0))};
    Value joined =
        value_plain(node_from_parts(NODE_JOIN, characters->dtype, &whole, 2, parts, places));
    return value_columns(layout, value_shape(text), &joined);
}

static bool is_zero(const Node *node) {
    return node->constant &&
           !number_to_scalar(number_from_scalar(node->dtype, node->value), CLV_BOOL).integer;
}

Value field_as(const TypeCode *to, const char *name, Value owner, Value field) {
    TypeCode from = code_in(owner, name);
    if (value_failed(field) || convert_as_numbers(&from, to) || code_equal(&from, to))
        return field;
    if (code_is_same_text(&from, to) && from.size < to->size)
        return lengthened(field, to);
    if (!owner.layout && is_zero(owner.node))
        return value_plain(node_weak_integer(0));
    return error_value(CLV_ERR_TYPE, "%s can't be converted to %s", code_text(&from).text,
                       code_text(to).text);
}
