#include "journal/derive.h"

#include "grad/variable.h"
#include "graph/elementwise.h"
#include "journal/derivation.h"
#include "journal/liveness.h"

typedef struct Starts {
    const Chapter *chapter;
    Numbering *met;
    Steps *steps;
} Starts;

static clv_status fill_if_input(Ghost *ghost, bool written, void *data) {
    (void)written;
    Starts *starts = data;
    size_t number, count = numbering_count(starts->met);
    TRY(numbering_add(starts->met, &ghost, sizeof ghost, &number));
    if (number < count || !chapter_has_input(starts->chapter, ghost))
        return CLV_OK;
    Ghost *start = ghost_new(ghost->storage.bytes);
    if (!start)
        return error_status();
    start->start_of = object_retain(ghost);
    return steps_append(starts->steps, step_assign(ghost_contents(ghost, &ghost->storage),
                                                   ghost_contents(ghost, &start->storage)));
}

/* The chapter's steps, after steps that fill each input from its first contents, and before one
 * that computes the output. */
static Steps *whole_program(const Chapter *chapter, Node *output) {
    Steps *recorded = steps_new();
    Starts starts = {chapter, numbering_new(), steps_new()};
    const Steps *all = chapter->journal->steps;
    if (!recorded || !starts.met || !starts.steps || chapter_import(chapter, &output))
        return NULL;
    for (size_t k = chapter->first; k < all->list.count; k++)
        if (append_without_extremes(recorded, all->list.items[k]))
            return NULL;
    if (steps_append(recorded, step_assign(ghost_array(output->dtype, &output->shape), output)))
        return NULL;
    FOR_EACH_STEP (step, recorded)
        if (step_visit_ghosts(step, fill_if_input, &starts))
            return NULL;
    return steps_extend(starts.steps, recorded) ? NULL : starts.steps;
}

static clv_dtype gradient_type(const Node *variable, const Node *output) {
    return variable->weak ? host_gradient_type(variable, output) : variable->dtype;
}

static clv_status list_unknowns(Derivation *derivation, const Question *question) {
    if (!(derivation->unknowns = pool_array(question->count, sizeof(Unknown))))
        return error_status();
    for (size_t k = 0; k < question->count; k++) {
        Unknown *unknown = &derivation->unknowns[k];
        Node *variable = question->gradients[k].variable;
        if (!node_varies_smoothly(variable))
            continue;
        unknown->value = question->seed ? ghost_array(gradient_type(variable, question->output),
                                                      &variable->shape)
                                        : question->gradients[k].value;
        TRY(unknown->value ? chapter_import(derivation->chapter, &variable) : error_status());
        unknown->variable = variable;
        if (variable->storage && question->entered[k])
            TRY(stage_entries(derivation, unknown, question->entered[k]));
    }
    return CLV_OK;
}

static Steps *forwards(const Derivation *derivation, Question *question) {
    Node *tangent = NULL;
    Steps *steps = derive_tangents(derivation, &tangent);
    question->tangent = node_snapshot(tangent);
    if (!steps || (tangent && !question->tangent))
        return NULL;
    return program_prune(steps, tangent != NULL, &tangent);
}

static Steps *backwards(const Derivation *derivation, Question *question) {
    Nodes results = {0};
    for (size_t k = 0; k < question->count; k++) {
        Gradient *gradient = &question->gradients[k];
        Node *result = derivation->unknowns[k].value;
        gradient->value =
            result ? node_snapshot(result)
                   : variable_gradient(&(Variable){.node = gradient->variable}, question->output);
        if (!gradient->value || (result && list_append(&results, result)))
            return NULL;
    }
    Steps *reverse =
        program_prune(derive_reverse(derivation, question->seed), results.count, results.items);
    return reverse ? program_prune(schedule_passes(derivation, reverse, question->budget),
                                   results.count, results.items)
                   : NULL;
}

Steps *derive_program(const Chapter *chapter, Question *question) {
    Derivation derivation = {.chapter = chapter,
                             .program = whole_program(chapter, question->output),
                             .fact_table = fact_table_new(),
                             .count = question->count};
    if (!derivation.program || !derivation.fact_table || list_unknowns(&derivation, question) ||
        find_activity(&derivation))
        return NULL;
    for (size_t k = 0; k < question->count; k++)
        question->gradients[k].reached = derivation.unknowns[k].reached;
    return (question->seed ? backwards : forwards)(&derivation, question);
}
