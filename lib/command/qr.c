/* QR factors by Householder's reflections.
 *
 * The reflections of one panel multiply to I - Y V^H, so two products apply them all. */
#include "base/integer.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/panels.h"
#include "graph/matrices.h"

/* target -= left @ (right^H @ target) */
static clv_status reflect(Recorder *recorder, Node *target, Node *left, Node *right) {
    if (!target || !left || !right)
        return error_status();
    if (shape_count(&target->shape) == 0)
        return CLV_OK;
    Shape shape = {3, {target->shape.dims[0], matrix_columns(target), matrix_columns(left)}};
    Node *overlaps =
        matrix_transposed(node_temporary(target->dtype, &shape, "reflections are applied in it"));
    TRY(record_zeros(recorder, overlaps));
    TRY(update_by_product(recorder, overlaps, +1, right, target, ADJOINT_LEFT));
    return update_by_product(recorder, target, -1, left, overlaps, ADJOINT_NEITHER);
}

typedef struct Reflections {
    Span span, below;
    Node *v, *y;
} Reflections;

static Reflections reflections_from(const Panel *panel, int64_t start) {
    int64_t rows = matrix_rows(panel->source), columns = matrix_columns(panel->source);
    int64_t count = int_min(rows, columns), stop = int_min(start + PANEL_WIDTH, count);
    Span below = {start, rows}, v = {columns + start, columns + stop};
    return (Reflections){
        {start, stop},
        below,
        stack_block(panel->factors, below, v),
        stack_block(panel->factors, below, (Span){v.start + count, v.stop + count})};
}

static clv_status factor_in_panels(Recorder *recorder, Panel panel) {
    int64_t rows = matrix_rows(panel.source), columns = matrix_columns(panel.source);
    TRY(record_store(recorder, stack_block(panel.factors, (Span){0, rows}, (Span){0, columns}),
                     panel.source));
    for (int64_t start = 0; start < int_min(rows, columns); start += PANEL_WIDTH) {
        Reflections of = reflections_from(&panel, start);
        panel.span = of.span;
        TRY(record_panel(recorder, panel));
        TRY(reflect(recorder, stack_block(panel.factors, of.below, (Span){of.span.stop, columns}),
                    of.v, of.y));
    }
    return CLV_OK;
}

/* Backwards from the identity, since each panel then leaves the earlier columns alone. */
static clv_status multiply_out(Recorder *recorder, const Panel *panel, Node *q) {
    TRY(record_store(recorder, q, q ? matrix_identity(q->dtype, &q->shape) : NULL));
    int64_t count = int_min(matrix_rows(panel->source), matrix_columns(panel->source));
    for (int64_t start = int_round_up(count, PANEL_WIDTH); (start -= PANEL_WIDTH) >= 0;) {
        Reflections of = reflections_from(panel, start);
        TRY(reflect(recorder, stack_block(q, of.below, (Span){start, matrix_columns(q)}), of.y,
                    of.v));
    }
    return CLV_OK;
}

clv_status record_qr(Recorder *recorder, const Node *node, Node *out) {
    int64_t rows = matrix_rows(node->inputs[0]), columns = matrix_columns(node->inputs[0]);
    int64_t q_rows = matrix_columns(node) - columns;
    bool blocked = is_blocked(recorder, node->dtype, rows, columns);
    Panel panel = {.kernel = PANEL_QR,
                   .node = node,
                   .span = {0, columns},
                   .source = stack_of(recorder, node->inputs[0]),
                   .result = matrix_transposed(stack_of(recorder, out))};
    panel.factors =
        stack_to_work_in(recorder, panel.source, columns + 2 * int_min(rows, columns), blocked);
    if (!panel.factors || !panel.result)
        return error_status();
    if (!blocked) {
        panel.steps = STEP_LOAD | STEP_Q_AND_R | (q_rows ? STEP_IDENTITY : 0);
        return record_panel(recorder, panel);
    }
    Span inner = {0, matrix_rows(node)};
    TRY(factor_in_panels(recorder, panel));
    TRY(record_store(
        recorder,
        matrix_transposed(stack_block(panel.result, (Span){q_rows, q_rows + columns}, inner)),
        stack_block(panel.factors, inner, (Span){0, columns})));
    return q_rows
               ? multiply_out(recorder, &panel, stack_block(panel.result, (Span){0, rows}, inner))
               : CLV_OK;
}
