/* Solves and determinants: LU factors with row pivoting, and substitution.
 *
 * Large matrices are halved down to single panels, so most of the work is in a few deep products.
 */
#include "base/integer.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/panels.h"
#include "graph/matrices.h"

/* The launch that factors a small matrix also solves with it, if the right-hand sides are no more
 * than this many, or than its rows. */
enum { FEW_COLUMNS = 16 };

static clv_status substitute(Recorder *recorder, Panel panel, unsigned steps, Span span) {
    panel.kernel = PANEL_SUBSTITUTE;
    panel.steps = steps;
    panel.span = span;
    return record_panel(recorder, panel);
}

/* Solves the `span` of the result's rows with a triangle of the factors. `steps` says which one. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the span. */
static clv_status divide(Recorder *recorder, Panel panel, unsigned steps, Span span) {
    if (!panel.result || span.stop - span.start <= PANEL_WIDTH)
        return substitute(recorder, panel, steps, span);
    Span top = {span.start, span_middle(span)}, bottom = {top.stop, span.stop};
    Span first = steps & STEP_FORWARD ? top : bottom, second = steps & STEP_FORWARD ? bottom : top;
    Span all = {0, matrix_columns(panel.result)};
    TRY(divide(recorder, panel, steps, first));
    TRY(update_by_product(recorder, stack_block(panel.result, second, all), -1,
                          stack_block(panel.factors, second, first),
                          stack_block(panel.result, first, all), ADJOINT_NEITHER));
    return divide(recorder, panel, steps, second);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the span. */
static clv_status factor(Recorder *recorder, const Node *node, Node *factors, Span span) {
    Panel panel = {.kernel = PANEL_LU, .node = node, .span = span, .factors = factors};
    if (span.stop - span.start <= PANEL_WIDTH)
        return record_panel(recorder, panel);
    Span left = {span.start, span_middle(span)}, right = {left.stop, span.stop};
    Span all = {0, matrix_rows(factors)}, below = {left.stop, all.stop};
    TRY(factor(recorder, node, factors, left));
    panel.result = stack_block(factors, all, right);
    TRY(substitute(recorder, panel, STEP_SWAP, left));
    TRY(divide(recorder, panel, STEP_FORWARD | STEP_UNIT, left));
    TRY(update_by_product(recorder, stack_block(factors, below, right), -1,
                          stack_block(factors, below, left), stack_block(factors, left, right),
                          ADJOINT_NEITHER));
    TRY(factor(recorder, node, factors, right));
    panel.result = stack_block(factors, all, left);
    return substitute(recorder, panel, STEP_SWAP, right);
}

static bool is_narrow(const Node *node) {
    return matrix_columns(node) <= int_max(matrix_rows(node), FEW_COLUMNS);
}

/* Records the factoring but for its last launch, which goes to `last` so that the caller can add
 * steps to it. A small matrix needs only that launch. */
static clv_status begin_lu(Recorder *recorder, const Node *node, bool blocked, Panel *last) {
    const Node *matrices = node->inputs[0];
    int64_t order = matrix_rows(matrices);
    bool tiny = order <= TINY_ORDER && is_narrow(node) &&
                shape_count(&matrices->shape) >= recorder->capabilities->large_work;
    Span all = {0, order};
    Node *source = stack_of(recorder, node->inputs[0]);
    Node *factors = tiny ? source : stack_to_work_in(recorder, source, order + 1, blocked);
    *last = (Panel){.kernel = tiny ? PANEL_TINY_LU : PANEL_LU,
                    .node = node,
                    .source = source,
                    .factors = factors};
    if (blocked) {
        TRY(record_store(recorder, stack_block(factors, all, all), source));
        return factor(recorder, node, factors, all);
    }
    last->steps = STEP_LOAD;
    last->span = all;
    return factors ? CLV_OK : error_status();
}

clv_status record_determinant(Recorder *recorder, const Node *node, Node *out) {
    if (shape_count(&node->shape) == 0)
        return CLV_OK;
    int64_t order = matrix_rows(node->inputs[0]);
    Panel panel;
    TRY(begin_lu(recorder, node, is_blocked(recorder, node->dtype, order, order), &panel));
    panel.steps |= node->kind == NODE_DET ? STEP_DET : STEP_SLOGDET;
    panel.result = stack_of(recorder, out);
    return record_panel(recorder, panel);
}

/* Takes the steps of a substitution for large factors, in a stack with contiguous columns. */
static clv_status substitute_in_panels(Recorder *recorder, Panel panel, unsigned steps) {
    Node *out = panel.result;
    Span all = {0, matrix_rows(out)};
    panel.result = stack_to_work_in(recorder, out, matrix_columns(out), true);
    if (steps & STEP_COPY)
        TRY(record_store(recorder, panel.result, panel.sides));
    TRY(substitute(recorder, panel, steps & (STEP_IDENTITY | STEP_SWAP | STEP_INSPECT), all));
    if (steps & STEP_FORWARD)
        TRY(divide(recorder, panel, steps & (STEP_FORWARD | STEP_UNIT), all));
    if (steps & STEP_BACKWARD)
        TRY(divide(recorder, panel, STEP_BACKWARD, all));
    return record_store(recorder, out, panel.result);
}

static unsigned steps_of(const Node *node) {
    unsigned steps = STEP_INSPECT | (node->input_count > 1 ? STEP_COPY : STEP_IDENTITY);
    if (node->kind == NODE_SOLVE)
        return steps | STEP_SWAP | STEP_FORWARD | STEP_UNIT | STEP_BACKWARD;
    return steps | (node->kind == NODE_SOLVE_LOWER ? STEP_FORWARD : STEP_BACKWARD);
}

clv_status record_solve(Recorder *recorder, const Node *node, Node *out) {
    if (shape_count(&node->shape) == 0)
        return CLV_OK;
    int64_t order = matrix_rows(node), width = matrix_columns(node);
    bool blocked = is_blocked(recorder, node->dtype, order, int_max(order, width));
    bool triangular = node->kind != NODE_SOLVE;
    Panel panel = {.node = node};
    if (triangular)
        panel.factors = stack_of(recorder, node->inputs[0]);
    else
        TRY(begin_lu(recorder, node, blocked, &panel));
    panel.sides = node->input_count > 1 ? stack_of(recorder, node->inputs[1]) : panel.factors;
    panel.result = stack_of(recorder, out);
    if (!panel.factors || !panel.sides || !panel.result)
        return error_status();
    if (blocked)
        return substitute_in_panels(recorder, panel, steps_of(node));
    if (!triangular) {
        panel.steps |= is_narrow(node) ? steps_of(node) : 0;
        TRY(record_panel(recorder, panel));
        if (is_narrow(node))
            return CLV_OK;
    }
    return substitute(recorder, panel, steps_of(node), (Span){0, order});
}
