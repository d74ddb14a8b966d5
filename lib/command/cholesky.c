/* Cholesky factors. Large matrices are halved down to single panels. */
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/panels.h"
#include "graph/matrices.h"

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the span. */
static clv_status factor(Recorder *recorder, Panel panel, Span span) {
    int64_t order = matrix_rows(panel.factors);
    if (span.stop - span.start <= PANEL_WIDTH) {
        panel.span = span;
        panel.steps = span.stop == order ? STEP_INSPECT : 0;
        return record_panel(recorder, panel);
    }
    Span left = {span.start, span_middle(span)}, right = {left.stop, span.stop};
    Span below = {left.stop, order};
    TRY(factor(recorder, panel, left));
    TRY(update_by_product(recorder, stack_block(panel.factors, below, right), -1,
                          stack_block(panel.factors, below, left),
                          stack_block(panel.factors, right, left), ADJOINT_RIGHT));
    return factor(recorder, panel, right);
}

clv_status record_cholesky(Recorder *recorder, const Node *node, Node *out) {
    if (shape_count(&node->shape) == 0)
        return CLV_OK;
    int64_t order = matrix_rows(node);
    Panel panel = {.kernel = PANEL_CHOLESKY,
                   .steps = STEP_LOAD | STEP_INSPECT,
                   .node = node,
                   .span = {0, order},
                   .source = stack_of(recorder, node->inputs[0]),
                   .factors = stack_of(recorder, out)};
    if (!is_blocked(recorder, node->dtype, order, order))
        return record_panel(recorder, panel);
    Node *result = panel.factors;
    panel.factors = stack_to_work_in(recorder, result, order, true);
    TRY(record_store(recorder, panel.factors, panel.source));
    TRY(factor(recorder, panel, panel.span));
    return record_store(recorder, result, matrix_triangle(panel.factors, TRIANGLE_LOWER));
}
