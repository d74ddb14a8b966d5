#include "graph/reading.h"

#include "base/error.h"

Reading reading_of(Node *node, const Map *at) {
    bool same = !at || node->shape.rank == 0 || map_moves_nothing(at, &node->shape);
    return (Reading){node, same ? NULL : at};
}

const Map *reading_through(Reading reading, const Map *map) {
    return reading.at ? map_compose(reading.at, map) : map;
}

static clv_status choose_inputs(Reading reading, Readings *inputs) {
    const Map *selector = reading_through(reading, reading.node->map);
    if (!selector)
        return error_status();
    for (int64_t k = selector->low; k <= selector->high; k++)
        inputs->items[inputs->count++] = reading_of(reading.node->inputs[k], reading.at);
    if (inputs->count > 1 && !(inputs->selector = map_rebase(selector, -selector->low, 1)))
        return error_status();
    return CLV_OK;
}

clv_status reading_inputs(Reading reading, Readings *inputs) {
    const Node *node = reading.node;
    inputs->count = 0;
    inputs->selector = NULL;
    if (node->kind == NODE_CHOICE)
        return choose_inputs(reading, inputs);
    if (node->kind == NODE_VIEW && !(reading.at = reading_through(reading, node->map)))
        return error_status();
    for (size_t k = 0; k < node->input_count; k++)
        inputs->items[inputs->count++] = reading_of(node->inputs[k], reading.at);
    return CLV_OK;
}

clv_status reading_add_to_key(Reading reading, Key *key) {
    TRY(list_append(key, (int64_t)(intptr_t)reading.node));
    return map_add_to_key(reading.at, key);
}
