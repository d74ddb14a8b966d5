#include "grad/slopes.h"

#include "base/error.h"
#include "grad/derivative.h"
#include "grad/rules.h"
#include "graph/elementwise.h"

typedef struct Slope {
    bool smooth, needed;
    bool is_variable;
    Variable *variable; /* NULL unless the node is pointwise */
    Node *weight;       /* the cotangent that was taken, if any */
    Cotangent value;    /* NO_COTANGENT for a slope of 0 */
} Slope;

static Slope *slope_of(const Slopes *slopes, const Node *node) {
    return &slopes->items[order_place(slopes->order, node)];
}

clv_status slopes_start(Slopes *slopes, const Order *order) {
    *slopes = (Slopes){order, pool_array(order->count, sizeof(Slope))};
    return slopes->items ? CLV_OK : error_status();
}

static bool is_whole_variable(const Node *node, const Node *own) {
    return node == own ||
           (node->dtype == own->dtype && map_equal(node->map, own->map) && node_is_one_to_one(own));
}

/* Whether the rule for input k is one real product, which then serves in either direction. */
static bool is_reversible(const Node *node, size_t k) {
    const Node *input = node->inputs[k];
    if (node->kind != NODE_ELEMENTWISE || node->op == OP_NORM || node_is_complex(node) ||
        node_is_complex(input))
        return false;
    if (node->op == OP_CAST)
        return node->constant;
    bool has_rule = node->op == OP_USER ? node->function->derivatives[node->axis][k] != NULL
                                        : ops[node->op].derivatives[k].value != NULL;
    return has_rule && node->constant == input->constant && node->shape.rank == input->shape.rank;
}

void slopes_mark(Slopes *slopes, const Node *node, const VariableList *variables) {
    Slope *slope = slope_of(slopes, node);
    slope->smooth = true;
    slope->is_variable = variables->count > 0;
    Variable *sole = slope->is_variable ? variables->items[0] : NULL;
    if (sole && (variables->count > 1 || !is_whole_variable(node, sole->node)))
        return;
    for (size_t k = 0; k < node->input_count; k++) {
        const Slope *input = slope_of(slopes, node->inputs[k]);
        if (!input->smooth)
            continue;
        if (!input->variable || (sole && sole != input->variable) || !is_reversible(node, k))
            return;
        sole = input->variable;
    }
    slope->variable = sole;
}

bool slopes_take(Slopes *slopes, const Node *node, Cotangent cotangent) {
    Slope *slope = slope_of(slopes, node);
    if (!slope->variable || slope->is_variable || cotangent.condition || !cotangent.value->constant)
        return false;
    slope->weight = cotangent.value;
    slope->needed = true;
    return true;
}

static bool is_quotient(Cotangent term) {
    return !term.condition && term.value->kind == NODE_ELEMENTWISE && term.value->op == OP_DIVIDE;
}

/* The slope of a quotient stays one quotient. As two, it would double with each order. */
static Cotangent add_terms(Cotangent a, Cotangent b) {
    if (!is_quotient(a) || !is_quotient(b) || a.value->inputs[1] != b.value->inputs[1])
        return cotangent_add(a, b);
    Node *numerator = node_binary(OP_ADD, a.value->inputs[0], b.value->inputs[0]);
    return cotangent_of(node_binary(OP_DIVIDE, numerator, a.value->inputs[1]));
}

static clv_status find_slope(const Slopes *slopes, Node *node, Slope *slope) {
    if (slope->is_variable) {
        Node *one = node_real(1);
        slope->value = cotangent_of(node->weak ? one : node_cast(one, summing_type(node->dtype)));
        return slope->value.value ? CLV_OK : error_status();
    }
    for (size_t k = 0; k < node->input_count; k++) {
        Cotangent below = slope_of(slopes, node->inputs[k])->value;
        Parts term = {0};
        if (below.value)
            TRY(rule_apply(node, k, below, &term));
        if (!term.whole.value)
            continue;
        slope->value = slope->value.value ? add_terms(slope->value, term.whole) : term.whole;
        if (!slope->value.value)
            return error_status();
    }
    return CLV_OK;
}

static clv_status give_to_variable(const Slope *slope) {
    Node *value = slope->value.value, *weight = slope->weight;
    /* Host scalars take the type of their cotangent, so that a float32 loss needs no double. */
    if (value->constant && !weight->weak)
        value = node_cast(value, weight->dtype);
    return parts_add_whole(&slope->variable->inside,
                           cotangent_with(slope->value, chain_multiply(weight, value)));
}

clv_status slopes_finish(Slopes *slopes) {
    const Order *order = slopes->order;
    for (size_t k = order->count; k-- > 0;)
        for (size_t n = 0; slopes->items[k].needed && n < order->nodes[k]->input_count; n++) {
            Slope *input = slope_of(slopes, order->nodes[k]->inputs[n]);
            input->needed = input->smooth;
        }
    for (size_t k = 0; k < order->count; k++) {
        Slope *slope = &slopes->items[k];
        if (slope->needed)
            TRY(find_slope(slopes, order->nodes[k], slope));
        if (slope->weight && slope->value.value)
            TRY(give_to_variable(slope));
    }
    return CLV_OK;
}
