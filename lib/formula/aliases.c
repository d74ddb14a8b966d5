/* The search goes backwards through a graph whose edges say "may get its array from". Its vertices
 * are the steps that give values, the symbols, and the meeting points of calls. */
#include "formula/aliases.h"

#include "formula/calls.h"
#include "formula/views.h"

#include <string.h>

/* These follow the steps and the symbols. After them comes one for each definition's results. */
enum {
    ANY_ARGUMENT,  /* of the calls whose definition is only known when they run */
    ANY_RESULT,    /* of all definitions */
    FIRST_RESULTS, /* of definition 0 */
};

/* Edges are numbered from 1, so that 0 ends a list. */
typedef struct Supply {
    size_t from, next;
} Supply;

typedef struct Supplies {
    const Script *script;
    const ScriptStep *steps;
    size_t *first; /* of the edges into each vertex */
    LIST_OF(Supply) edges;
    size_t *definition_of; /* each symbol: the number of its only `def` from 1, or else 0 */
    bool *may_be_sequence; /* each step and symbol: whether it was seen to get a tuple or a list */
} Supplies;

static size_t symbol_vertex(const Supplies *graph, size_t symbol) {
    return graph->script->steps.count + symbol;
}

static size_t meeting_vertex(const Supplies *graph, size_t number) {
    return symbol_vertex(graph, graph->script->symbols.count) + number;
}

static clv_status add_supply(Supplies *graph, size_t to, size_t from) {
    TRY(list_append(&graph->edges, (Supply){from, graph->first[to]}));
    graph->first[to] = graph->edges.count;
    return CLV_OK;
}

/* `to` gets the first `count` operands of the step `user`, at most. */
static clv_status link_operands(Supplies *graph, size_t to, size_t user, uint32_t count) {
    size_t last = user - 1;
    for (uint32_t k = graph->steps[user].count; k-- > 0;
         last = script_previous_operand(graph->script, last))
        if (k < count)
            TRY(add_supply(graph, to, last));
    return CLV_OK;
}

static bool is_sequence(const ScriptStep *step) {
    return step->opcode == DO_TUPLE || step->opcode == DO_LIST;
}

/* NOLINTNEXTLINE(misc-no-recursion): brackets nest to a limited depth. */
static clv_status link_target(Supplies *graph, size_t target, size_t value) {
    const ScriptStep *left = &graph->steps[target], *right = &graph->steps[value];
    if (left->opcode == DO_TARGET)
        return add_supply(graph, symbol_vertex(graph, left->symbol), value);
    bool in_pairs = is_sequence(right) && right->count == left->count;
    size_t item = target - 1, part = in_pairs ? value - 1 : value;
    for (uint32_t k = 0; is_sequence(left) && k < left->count; k++) {
        TRY(link_target(graph, item, part));
        item = script_previous_operand(graph->script, item);
        part = in_pairs ? script_previous_operand(graph->script, part) : value;
    }
    return CLV_OK;
}

static clv_status link_assignment(Supplies *graph, size_t assign) {
    size_t target = assign - 1;
    for (uint32_t k = 1; k < graph->steps[assign].count; k++) {
        target = script_previous_operand(graph->script, target);
        TRY(link_target(graph, target, assign - 1));
        if (graph->steps[target].opcode == DO_TARGET && graph->may_be_sequence[assign - 1])
            graph->may_be_sequence[symbol_vertex(graph, graph->steps[target].symbol)] = true;
    }
    /* The iterable of a `for` ends before its FOR and its NEXT. */
    bool takes_item = graph->steps[assign - 1].opcode == DO_ITEM;
    return takes_item ? add_supply(graph, assign - 1, graph->steps[assign].first - 3) : CLV_OK;
}

/* An argument with a keyword counts as given to every parameter. */
static clv_status link_call(Supplies *graph, size_t call) {
    size_t number = graph->definition_of[graph->steps[call].symbol], last = call - 1;
    if (number == 0) {
        TRY(add_supply(graph, call, meeting_vertex(graph, ANY_RESULT)));
        return link_operands(graph, meeting_vertex(graph, ANY_ARGUMENT), call, UINT32_MAX);
    }
    const Definition *definition = &graph->script->definitions.items[number - 1];
    for (uint32_t k = graph->steps[call].count; k-- > 0;
         last = script_previous_operand(graph->script, last))
        if (graph->steps[last].opcode == DO_KEYWORD)
            TRY(add_supply(graph, definition->step, last));
        else if (k < definition->parameter_count)
            TRY(add_supply(graph, symbol_vertex(graph, definition->first_local + k), last));
    return add_supply(graph, call, meeting_vertex(graph, FIRST_RESULTS + number - 1));
}

/* The vertex of its DEFINE step stands for what any of its parameters may get. */
static clv_status link_definition(Supplies *graph, size_t number) {
    const Definition *definition = &graph->script->definitions.items[number];
    for (uint32_t k = 0; k < definition->parameter_count; k++)
        TRY(add_supply(graph, symbol_vertex(graph, definition->first_local + k), definition->step));
    TRY(link_operands(graph, definition->step, definition->step, UINT32_MAX));
    TRY(add_supply(graph, definition->step, meeting_vertex(graph, ANY_ARGUMENT)));
    return add_supply(graph, meeting_vertex(graph, ANY_RESULT),
                      meeting_vertex(graph, FIRST_RESULTS + number));
}

/* As `zip`, `tuple` and `split` do, whose items are their arguments or views of them. */
static bool gives_sequence(const Symbol *name) {
    return name->special && name->special->apply && !name->special->writes;
}

static bool shares_arguments(const Symbol *name) {
    if (name->special)
        return gives_sequence(name);
    return name->function &&
           (function_shares_array(name->function) || strcmp(name->function->name, "columns") == 0);
}

/* `+` and `*` keep the items of tuples and lists, but make new arrays of anything else. */
static clv_status link_operator(Supplies *graph, size_t k) {
    if (graph->steps[k].op != OP_ADD && graph->steps[k].op != OP_MULTIPLY)
        return CLV_OK;
    bool *sequences = graph->may_be_sequence;
    sequences[k] = sequences[k - 1] || sequences[script_previous_operand(graph->script, k - 1)];
    return link_operands(graph, k, k, sequences[k] ? UINT32_MAX : 0);
}

static clv_status link_step(Supplies *graph, size_t k) {
    const ScriptStep *step = &graph->steps[k];
    const Symbol *symbols = graph->script->symbols.items;
    graph->may_be_sequence[k] = is_sequence(step);
    switch (step->opcode) {
    case DO_OPERATOR:
        return link_operator(graph, k);
    case DO_LOAD:
        graph->may_be_sequence[k] = graph->may_be_sequence[symbol_vertex(graph, step->symbol)];
        return add_supply(graph, k, symbol_vertex(graph, step->symbol));
    case DO_SUBSCRIPT:
    case DO_ATTRIBUTE:
        return link_operands(graph, k, k, 1);
    case DO_CALL:
    case DO_METHOD:
        graph->may_be_sequence[k] = gives_sequence(&symbols[step->symbol]);
        if (step->opcode == DO_CALL && !step->prefixed && symbols[step->symbol].variable)
            TRY(link_call(graph, k));
        return link_operands(graph, k, k,
                             shares_arguments(&symbols[step->symbol]) ? UINT32_MAX : 0);
    case DO_TUPLE:
    case DO_LIST:
    case DO_KEYWORD:
    case DO_AND:
    case DO_OR:
    case DO_THEN:
    case DO_SECOND:
        return link_operands(graph, k, k, UINT32_MAX);
    case DO_ASSIGN:
        return link_assignment(graph, k);
    case DO_RETURN:
        return link_operands(graph, meeting_vertex(graph, FIRST_RESULTS + step->definition - 1), k,
                             1);
    default:
        return CLV_OK;
    }
}

/* A name that is bound in any other way as well may be any function. */
static void find_definitions(Supplies *graph) {
    const Script *script = graph->script;
    for (size_t k = 0; k < script->definitions.count; k++)
        graph->definition_of[graph->steps[script->definitions.items[k].step].symbol] = k + 1;
    for (size_t k = 0; k < script->steps.count; k++) {
        const ScriptStep *step = &graph->steps[k];
        if (step->opcode != DO_TARGET && step->opcode != DO_DEFINE)
            continue;
        size_t *number = &graph->definition_of[step->symbol];
        if (*number && script->definitions.items[*number - 1].step != k)
            *number = 0;
    }
}

static clv_status mark_suppliers(Script *script, Supplies *graph) {
    LIST_OF(size_t) pending = {0};
    for (size_t k = 0; k < script->symbols.count; k++)
        if (script->symbols.items[k].differentiated_by)
            TRY(list_append(&pending, symbol_vertex(graph, k)));
    while (pending.count > 0) {
        size_t vertex = pending.items[--pending.count];
        if (vertex >= symbol_vertex(graph, 0) && vertex < meeting_vertex(graph, 0))
            script->symbols.items[vertex - symbol_vertex(graph, 0)].differentiated_by = true;
        /* Each edge is taken once, and removed. */
        for (size_t *edge = &graph->first[vertex]; *edge;
             *edge = graph->edges.items[*edge - 1].next)
            TRY(list_append(&pending, graph->edges.items[*edge - 1].from));
    }
    return CLV_OK;
}

clv_status mark_aliases_of_variables(Script *script) {
    Supplies graph = {.script = script, .steps = script->steps.items};
    size_t vertices = meeting_vertex(&graph, FIRST_RESULTS + script->definitions.count);
    if (!(graph.first = pool_array(vertices, sizeof *graph.first)) ||
        !(graph.may_be_sequence = pool_array(vertices, sizeof *graph.may_be_sequence)) ||
        !(graph.definition_of = pool_array(script->symbols.count, sizeof *graph.definition_of)))
        return error_status();
    find_definitions(&graph);
    for (size_t k = 0; k < script->definitions.count; k++)
        TRY(link_definition(&graph, k));
    for (size_t k = 0; k < script->steps.count; k++)
        TRY(link_step(&graph, k));
    return mark_suppliers(script, &graph);
}
