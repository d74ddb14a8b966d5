#include "graph/pairing.h"

#include "base/error.h"
#include "graph/coded.h"
#include "graph/elementwise.h"
#include "graph/fieldwise.h"

static bool keeps_kind(PairRule rule, clv_dtype from, clv_dtype to) {
    static const int ranks[KIND_COUNT] = {[KIND_BOOL] = 0,
                                          [KIND_UNSIGNED] = 1,
                                          [KIND_SIGNED] = 2,
                                          [KIND_FLOAT] = 3,
                                          [KIND_COMPLEX] = 4};
    if (rule == PAIR_ACCUMULATE && dtype_is_integer(from) && dtype_is_integer(to))
        return true;
    return ranks[dtypes[from].kind] <= ranks[dtypes[to].kind];
}

/* Whether the source is just the destination, perhaps cast. `p -= rate * grad(loss, p)` gives that
 * for an integer field of `p`, which is then left alone, and is no error. */
static bool only_converts(const Node *source, const Node *destination) {
    const Node *elements =
        source->kind == NODE_ELEMENTWISE && source->op == OP_CAST ? source->inputs[0] : source;
    return elements->storage == destination->storage && elements->dtype == destination->dtype &&
           map_equal(elements->map, destination->map);
}

/* NumPy lets a source have extra leading axes of length 1. */
static Node *fit_shape(Node *source, const Shape *to, PairRule rule) {
    const Shape *from = &source->shape;
    if (from->rank == 0 || shape_equal(from, to))
        return source;
    Shape trimmed = {0};
    bool fits = rule != PAIR_UPDATE;
    for (int axis = 0; axis < from->rank; axis++) {
        int target = axis + to->rank - from->rank;
        fits = fits &&
               (from->dims[axis] == 1 || (target >= 0 && from->dims[axis] == to->dims[target]));
        if (target >= 0)
            trimmed.dims[trimmed.rank++] = from->dims[axis];
    }
    if (!fits)
        return error_null(CLV_ERR_SHAPE,
                          "shape %s does not broadcast to the destination's shape %s",
                          shape_text(from).text, shape_text(to).text);
    return node_broadcast(node_reshape(source, &trimmed), to);
}

static clv_status pair_nodes(Pairing *pairing, Node *destination, Node *source) {
    if (destination->kind != NODE_STORED)
        return error_set(
            CLV_ERR_READ_ONLY,
            "the destination is %s, which can't be written; clv_copy(...) gives an array that can",
            destination->constant ? "a host scalar" : "an expression");
    if (pairing->rule != PAIR_ASSIGN &&
        !keeps_kind(pairing->rule, source->dtype, destination->dtype)) {
        if (pairing->rule == PAIR_UPDATE && only_converts(source, destination))
            return CLV_OK;
        return error_set(
            CLV_ERR_TYPE,
            "%s can't go into %s in place; convert one of them with clv_astype(...), or assign it",
            dtypes[source->dtype].name, dtypes[destination->dtype].name);
    }
    source = node_cast(source, destination->dtype);
    source = source ? fit_shape(source, &destination->shape, pairing->rule) : NULL;
    return source ? pairing->add(pairing, destination, source) : error_status();
}

/* Equal structs without padding move as words, which takes one operand for any number of fields. */
static bool can_move_whole(const Pairing *pairing, Value destination, Value source) {
    return pairing->rule == PAIR_ASSIGN && value_kind(destination) == CLV_STRUCTS &&
           destination.node->storage->epoch < pairing->by_fields_since &&
           layout_equal(destination.layout, source.layout) && layout_is_gapless(source.layout) &&
           shape_equal(value_shape(destination), value_shape(source));
}

static clv_status pair_whole(Pairing *pairing, Value destination, Value source) {
    clv_dtype word = structs_word_type(destination);
    clv_dtype other = structs_word_type(source);
    if (dtypes[other].size < dtypes[word].size)
        word = other;
    Node *to = structs_words(destination, word);
    Node *from = structs_words(source, word);
    return to && from ? pairing->add(pairing, to, from) : error_status();
}

static clv_status pair_fields(Pairing *pairing, Value destination, Value source) {
    if (!destination.layout)
        return error_set(CLV_ERR_TYPE,
                         "a record can't go into an array without fields; choose one of %s",
                         layout_text(source.layout).text);
    if (can_move_whole(pairing, destination, source))
        return pair_whole(pairing, destination, source);
    for (size_t k = 0; k < destination.layout->count; k++) {
        OwnedField to = {value_field(destination, k), destination};
        OwnedField from = {value_counterpart(source, destination.layout, k), source};
        if (value_failed(to.field) || value_failed(from.field))
            return error_status();
        TypeCode code = value_field_code(destination, k);
        from.field = field_as(&code, destination.layout->fields[k].name, source, from.field);
        if ((pairing->rule != PAIR_ASSIGN && code_check_computable(&code)) ||
            pair_values(pairing, to.field, align_field(from, to)))
            return error_in_field(destination.layout, k);
    }
    return CLV_OK;
}

clv_status pair_values(Pairing *pairing, Value destination, Value source) {
    if (value_failed(destination) || value_failed(source))
        return error_status();
    if (value_is_record(destination) || value_is_record(source))
        return pair_fields(pairing, destination, source);
    TRY(components_agree(destination.layout, source.layout));
    return pair_nodes(pairing, destination.node, source.node);
}
