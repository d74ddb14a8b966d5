#include "command/panels.h"

#include "base/integer.h"
#include "base/text.h"
#include "cl_kernels.h"
#include "command/launch.h"
#include "command/routine.h"
#include "graph/matrices.h"
#include "view/movement.h"

#include <inttypes.h>

enum { STACK, DOWN, ACROSS };

enum {
    /* On a GPU, a matrix of more elements than this gets a whole group. */
    MOST_FOR_ONE_ITEM = 16 * 16,
    /* A GPU cuts matrices into panels when they are this many times smaller, since the one group
     * that would factor a whole matrix is so small a part of it. */
    GPU_HASTE = 8,
    MOST_TEAMS_PER_UNIT = 16,
};

typedef struct StackLayout {
    int64_t first, stack, down, across;
} StackLayout;

typedef struct PanelParameters {
    StackLayout source, factors, sides, result;
    int64_t count, rows, columns, width;
    Span span;
    int64_t steps;
} PanelParameters;

/* What is needed to name the first matrix with a bad pivot. Each group reports one, or none. */
typedef struct Inspection {
    Shape stack;
    int64_t groups;
    bool cholesky;
} Inspection;

static clv_status judge_diagonals(const void *found, const void *details) {
    const Inspection *inspection = details;
    const Shape *stack = &inspection->stack;
    const char *fault = inspection->cholesky ? "not positive definite" : "singular";
    int64_t first = shape_count(stack), strides[MAX_AXES];
    for (int64_t group = 0; group < inspection->groups; group++)
        first = int_min(first, ((const int64_t *)found)[group]);
    if (first == shape_count(stack))
        return CLV_OK;
    if (stack->rank == 0)
        return error_set(CLV_ERR_SINGULAR, "the matrix is %s", fault);
    Text place = {0};
    shape_strides(stack, strides);
    for (int axis = 0; axis < stack->rank; axis++)
        text_format(&place, "%s%" PRId64, axis ? ", " : "",
                    first / strides[axis] % stack->dims[axis]);
    return text_string(&place) ? error_set(CLV_ERR_SINGULAR, "matrix [%s] of the stack is %s",
                                           text_string(&place), fault)
                               : error_status();
}

static StackLayout layout_of(const Node *stack) {
    const int64_t *strides = stack->map->offset.strides;
    int size = node_item_size(stack);
    return (StackLayout){first_element(stack), strides[STACK] / size, strides[DOWN] / size,
                         strides[ACROSS] / size};
}

/* Whether all the items of a group work on one matrix together. */
static bool has_teams(const Recorder *recorder, int64_t rows, int64_t columns) {
    return routine_on_gpu(recorder) && rows * columns > MOST_FOR_ONE_ITEM;
}

static int64_t count_groups(const Recorder *recorder, int64_t tasks, int64_t work, bool teams) {
    const Capabilities *device = recorder->capabilities;
    if (!routine_on_gpu(recorder))
        return int_min(tasks, routine_groups(recorder, tasks * int_min(work, INT16_MAX)));
    return int_min(teams ? tasks : int_divide_up(tasks, device->group_size),
                   (int64_t)MOST_TEAMS_PER_UNIT * device->compute_units);
}

/* The kernel ignores the stacks that its steps don't use, but each argument must be a buffer. */
static bool fill_unused(Panel *panel) {
    if (!(panel->steps & STEP_LOAD))
        panel->source = panel->factors;
    if (!(panel->steps & STEP_COPY))
        panel->sides = panel->factors;
    if (!(panel->steps & ~(unsigned)(STEP_LOAD | STEP_INSPECT)))
        panel->result = panel->factors;
    return panel->source && panel->factors && panel->sides && panel->result;
}

clv_status record_panel(Recorder *recorder, Panel panel) {
    static const char *const names[][2] = {
        [PANEL_LU] = {"FACTOR_LU", "LU factors"},
        [PANEL_TINY_LU] = {"TINY_LU", "LU factors in registers"},
        [PANEL_CHOLESKY] = {"FACTOR_CHOLESKY", "Cholesky factors"},
        [PANEL_QR] = {"FACTOR_QR", "QR factors"},
        [PANEL_SUBSTITUTE] = {"SUBSTITUTE", "substitution"}};
    if (!fill_unused(&panel))
        return error_status();
    const Node *matrices = panel.node->inputs[0];
    PanelParameters p = {.source = layout_of(panel.source),
                         .factors = layout_of(panel.factors),
                         .sides = layout_of(panel.sides),
                         .result = layout_of(panel.result),
                         .count = panel.factors->shape.dims[STACK],
                         .rows = matrix_rows(matrices),
                         .columns = matrix_columns(matrices),
                         .width = matrix_columns(panel.result),
                         .span = panel.span,
                         .steps = panel.steps};
    bool by_column = panel.kernel == PANEL_SUBSTITUTE;
    bool teams = !by_column && has_teams(recorder, p.rows, p.columns);
    int64_t breadth = panel.span.stop - panel.span.start;
    int64_t groups = by_column ? count_groups(recorder, p.count * p.width, breadth * breadth, false)
                               : count_groups(recorder, p.count, p.rows * breadth * 4, teams);
    Node *found = panel.steps & STEP_INSPECT ? routine_vector(CLV_I64, groups) : panel.factors;
    if (!found)
        return error_status();
    char order[sizeof "ORDER 0"];
    snprintf(order, sizeof order, "ORDER %c", (char)('0' + int_min(p.rows, TINY_ORDER)));
    const char *option = teams ? "TEAM" : NULL;
    Routine routine = {.stage = names[panel.kernel][0],
                       .option = panel.kernel == PANEL_TINY_LU ? order : option,
                       .libraries = {cl_matrices},
                       .source = cl_factors,
                       .summary = names[panel.kernel][1],
                       .dtype = matrices->dtype,
                       .arrays = {panel.source, panel.factors, panel.sides, panel.result, found},
                       .groups = groups};
    TRY(record_routine(recorder, &routine, &p, sizeof p));
    if (!(panel.steps & STEP_INSPECT))
        return CLV_OK;
    Inspection inspection = {matrix_stack(matrices), groups, panel.kernel == PANEL_CHOLESKY};
    return record_check(recorder, found, "the pivots", judge_diagonals, &inspection,
                        sizeof inspection);
}

Node *stack_of(Recorder *recorder, Node *matrices) {
    Shape stack = matrix_stack(matrices);
    Shape shape = {3, {shape_count(&stack), matrix_rows(matrices), matrix_columns(matrices)}};
    Node *held = seen_in_memory(matrices);
    Node *view = held && held->storage ? node_reshape(held, &shape) : held;
    if (!view || (view->storage && map_is_affine(view->map) && node_is_aligned(view)))
        return view;
    return node_reshape(record_dense(recorder, matrices), &shape);
}

bool is_blocked(const Recorder *recorder, clv_dtype dtype, int64_t rows, int64_t columns) {
    const Capabilities *device = recorder->capabilities;
    bool gpu = routine_on_gpu(recorder);
    if (gpu && device->local_bytes < gpu_product_local_bytes(dtypes[dtypes[dtype].real].size))
        return false;
    return int_min(rows, columns) > PANEL_WIDTH &&
           rows * columns > device->large_work / (gpu ? GPU_HASTE : 1);
}

/* Columns are contiguous. Long ones are an odd number of cache lines apart, so that a row does not
 * crowd into one set of the cache. Where each item of a GPU has a matrix, those are interleaved. */
Node *stack_to_work_in(const Recorder *recorder, const Node *like, int64_t columns, bool blocked) {
    static const char reason[] = "matrices are factored in it";
    if (!like)
        return NULL;
    int64_t count = like->shape.dims[STACK], rows = matrix_rows(like);
    if (routine_on_gpu(recorder) && !blocked && !has_teams(recorder, rows, matrix_columns(like))) {
        Shape shape = {3, {columns, rows, count}};
        return node_view(node_temporary(like->dtype, &shape, reason),
                         move_permute(&shape, (const int[]){2, 1, 0}));
    }
    int64_t line = CACHE_LINE / node_item_size(like);
    Shape shape = {3, {count, columns, blocked ? (int_divide_up(rows, line) | 1) * line : rows}};
    return stack_block(matrix_transposed(node_temporary(like->dtype, &shape, reason)),
                       (Span){0, rows}, (Span){0, columns});
}

Node *stack_block(Node *stack, Span rows, Span columns) {
    if (!stack)
        return NULL;
    Shape size = {3,
                  {stack->shape.dims[STACK], rows.stop - rows.start, columns.stop - columns.start}};
    return node_view(
        stack, move_block(&stack->shape, (const int64_t[]){0, rows.start, columns.start}, &size));
}

int64_t span_middle(Span span) {
    return span.start + int_round_up((span.stop - span.start) / 2, PANEL_WIDTH);
}
