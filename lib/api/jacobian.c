/* A Jacobian is a loop over the rows or the columns of an identity, whichever are fewer. */
#include "api/call.h"
#include "api/derive.h"
#include "api/grad.h"
#include "exec/play.h"
#include "grad/variable.h"
#include "graph/elementwise.h"
#include "graph/sequence.h"
#include "view/movement.h"

static bool is_complex(const Node *node) {
    return dtypes[node->dtype].kind == KIND_COMPLEX;
}

static Node *unit_vector(const Node *like, clv_dtype dtype, Varying place) {
    return node_cast(
        node_binary(OP_EQUAL, node_counting(&like->shape), node_varying(CLV_I64, place)), dtype);
}

static Node *fill_matrix(clv_context *context, Node *output, Node *variable, Node *matrix) {
    const Shape *shape = &matrix->shape;
    bool by_rows =
        !is_complex(output) && (is_complex(variable) || shape->dims[0] <= shape->dims[1]);
    int64_t count = shape->dims[!by_rows];
    Varying trip = {counter_new(count), 0, 1, NO_COLUMN};
    Table *table = trip.counter ? table_of_varying(trip, count) : NULL;
    Node *unit =
        table ? unit_vector(by_rows ? output : variable, dtypes[matrix->dtype].real, trip) : NULL;
    Gradient gradient = {.variable = variable, .value = unit};
    Question question = {
        .output = output, .seed = by_rows ? unit : NULL, .count = 1, .gradients = &gradient};
    Chapter *chapter;
    Body *body = unit ? body_new(derive_steps(context, &question, &chapter), trip.counter) : NULL;
    if (!body || check_reached(&gradient, 1, 0))
        return NULL;
    Node *found = by_rows ? gradient.value : question.tangent;
    Node *line = node_view(
        matrix, move_gather(shape, 1, &(AxisIndex){!by_rows, table, {0}}, &(Shape){0}, 0));
    found = found && line ? node_reshape(found, &line->shape) : node_real(0);
    Steps *program = steps_new();
    if (steps_append(body->steps, step_assign(line, node_cast(found, matrix->dtype))) ||
        steps_append(program, step_loop(body, (TripRange){.count = count}, NULL)) ||
        exec_play(&context->executor, chapter, program, 1, &matrix))
        return NULL;
    return computed_result(&context->executor, matrix);
}

clv_array *clv_jacobian(clv_array *output, clv_array *wrt) {
    CALL(call);
    if (!call_begin(&call, CLV_ARRAYS(output, wrt)))
        return NULL;
    Node *values = differentiable_output(output, true), *variable = handle_node(wrt);
    if (!values || !variable || check_variable(variable, 0))
        return NULL;
    if (is_complex(values) && is_complex(variable))
        return error_null(CLV_ERR_GRADIENT, "a Jacobian needs a real output or a real variable; "
                                            "take those of the output's two parts");
    Shape shape = values->shape,
          flat = {2, {shape_count(&values->shape), shape_count(&variable->shape)}};
    if (shape.rank + variable->shape.rank > CLV_MAX_RANK)
        return error_null(CLV_ERR_LIMIT, "the Jacobian would have more than %d axes", CLV_MAX_RANK);
    for (int axis = 0; axis < variable->shape.rank; axis++)
        shape.dims[shape.rank++] = variable->shape.dims[axis];
    clv_dtype dtype = node_result_type(2, (Node *[]){values, variable});
    if (dtypes[dtype].kind < KIND_FLOAT)
        dtype = CLV_F64;
    Node *matrix = ghost_array(dtype, &flat);
    if (matrix)
        matrix = shape_count(&flat) ? fill_matrix(call.context, values, variable, matrix)
                                    : node_filled(dtype, &flat, node_real(0));
    return call_return_node(&call, node_reshape(matrix, &shape));
}
