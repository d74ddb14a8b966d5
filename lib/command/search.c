/* Launches the binary search of cl_kernels/search.cl. */
#include "cl_kernels.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"

typedef struct SearchParameters {
    int64_t sorted_first, values_first, out_first;
    int64_t length, count, right;
} SearchParameters;

clv_status record_search(Recorder *recorder, const Node *node, Node *out) {
    int64_t count = shape_count(&node->shape), length = shape_count(&node->inputs[0]->shape);
    if (count == 0)
        return CLV_OK;
    Node *values = record_dense(recorder, node->inputs[1]);
    /* An empty array has no buffer to pass, and nothing is read from its stand-in. */
    Node *sorted = values && length ? record_dense(recorder, node->inputs[0]) : values;
    if (!sorted)
        return error_status();
    SearchParameters p = {.sorted_first = first_element(sorted),
                          .values_first = first_element(values),
                          .out_first = first_element(out),
                          .length = length,
                          .count = count,
                          .right = node->right};
    Routine routine = {.stage = "SEARCH",
                       .libraries = {cl_order},
                       .source = cl_search,
                       .summary = "binary search",
                       .dtype = values->dtype,
                       .index = routine_word_type(recorder, values->dtype, 0),
                       .arrays = {sorted, values, out},
                       .groups = routine_groups(recorder, ORDER_COST * count)};
    return record_routine(recorder, &routine, &p, sizeof p);
}
