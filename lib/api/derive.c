#include "api/derive.h"

#include "api/strict.h"
#include "exec/play.h"
#include "exec/tape.h"
#include "grad/forward.h"

static clv_status check_ways(clv_context *context, Ways *ways) {
    const Journal *journal = context->executor.journal;
    if (journal && journal->is_capture)
        *ways = ways_in_capture(*ways, journal->chapters.items[0]->epoch);
    else if (ways->kinds & WAY_CAPTURED)
        ways->kinds = (ways->kinds & ~(unsigned)WAY_CAPTURED) | WAY_CUT;
    if (ways->kinds & WAY_CREATED)
        return error_set(CLV_ERR_GRADIENT,
                         "the way to the variable passes through the array that %s made, which "
                         "keeps no gradient; make that call in a capture or a formula, or build an "
                         "expression, as clv_stack and clv_broadcast_to do, or cut the way with "
                         "clv_stop_gradient",
                         ways->call);
    if (ways->kinds & WAY_LOST)
        return error_set(
            CLV_ERR_GRADIENT,
            "the way to the variable passes through a number that a loop carried, or "
            "a stored array whose origin has been written since, or that a capture has "
            "read; store it again, or make the variable a stored "
            "array that stays as it is, or cut the way with clv_stop_gradient(...)");
    if (!(ways->kinds & WAY_CUT))
        return CLV_OK;
    return strict_report(context, CLV_ERR_GRADIENT,
                         "part of the way to the variable is cut by a copy, or a write into an "
                         "array that was passed in, so the gradient leaves that part out; use "
                         "clv_store(...), or write in a capture or to an array that the text "
                         "makes, or if the cut is meant, put "
                         "clv_stop_gradient(...) around what is copied or written");
}

/* Checks the ways from each variable, and sets `span` to the first and last epoch of the writes
 * that they pass through. */
static clv_status find_span(clv_context *context, Question *question, Ways *span) {
    uint64_t *entered = pool_array(question->count + 1, sizeof *entered);
    if (!(question->entered = entered))
        return error_status();
    for (size_t k = 0; k < question->count; k++) {
        Ways ways;
        TRY(history_find_ways(question->output, question->gradients[k].variable, &ways));
        TRY(check_ways(context, &ways));
        if (!(ways.kinds & (WAY_RECORDED | WAY_CAPTURED)))
            continue;
        entered[k] = ways.first;
        span->first = span->first && span->first < ways.first ? span->first : ways.first;
        span->last = span->last > ways.last ? span->last : ways.last;
    }
    return CLV_OK;
}

static Chapter *chapter_with(const Journal *journal, Ways span) {
    for (size_t k = journal ? journal->chapters.count : 0; k-- > 0;) {
        Chapter *chapter = journal->chapters.items[k];
        if (!chapter->abandoned && chapter->epoch <= span.first &&
            (!journal->ended || span.last <= journal->ended))
            return chapter;
    }
    return NULL;
}

static Chapter *ended_chapter_with(Node *output, Ways span) {
    Nodes loads = {0};
    if (list_loads(1, &output, &loads))
        return NULL;
    for (size_t k = 0; k < loads.count; k++) {
        const Link *link = (const Link *)loads.items[k]->storage->link;
        Chapter *chapter = link ? chapter_with((const Journal *)link->journal, span) : NULL;
        if (chapter)
            return pool_hold(chapter->journal) ? chapter : NULL;
    }
    return error_null(CLV_ERR_GRADIENT,
                      "the way to the variable passes through the writes of several formulas, or "
                      "through too many to remember; ask for the gradient in the formula that does "
                      "them, or in a capture, and after any loop that the way passes through; or "
                      "cut the way with clv_stop_gradient(...)");
}

static Chapter *choose_chapter(Executor *executor, Node *output, Ways span) {
    Chapter *chapter = chapter_with(executor->journal, span);
    if (!chapter)
        return ended_chapter_with(output, span);
    bool leaves_trip = chapter->loop_depth < executor->journal->loop_starts.count;
    if (leaves_trip && executor->tape->kind == TAPE_TRACE && tape_cut_short(executor))
        return NULL;
    if (chapter->loop_depth < executor->journal->loop_starts.count)
        return error_null(CLV_ERR_GRADIENT,
                          "a gradient inside a captured loop can't pass back through what was "
                          "written before that trip; ask for it after clv_loop_end, or cut the way "
                          "with clv_stop_gradient(...)");
    return chapter;
}

static Steps *as_expressions(Question *question) {
    Seed seed = {question->output, cotangent_of(question->seed)};
    clv_status status = question->seed
                            ? grad_backward(1, &seed, question->count, question->gradients, NULL)
                            : grad_forward(1, &question->output, question->count,
                                           question->gradients, &question->tangent);
    return status ? NULL : steps_new();
}

Steps *derive_steps(clv_context *context, Question *question, Chapter **chapter) {
    Executor *executor = &context->executor;
    Ways span = {0};
    *chapter = NULL;
    question->budget = context->gradient_bytes;
    bool captures = executor->journal && executor->journal->is_capture;
    if (node_require_fresh(question->output) ||
        (captures && history_forget_origins(question->output)) ||
        history_show_origins(1, &question->output) || find_span(context, question, &span) ||
        (span.first && !(*chapter = choose_chapter(executor, question->output, span))))
        return NULL;
    for (size_t k = 0; executor->journal && executor->tape && k < question->count; k++)
        if (journal_note_gradient(executor->journal, question->output,
                                  question->gradients[k].variable))
            return NULL;
    return *chapter ? derive_program(*chapter, question) : as_expressions(question);
}

Node *computed_result(const Executor *executor, Node *node) {
    return exec_is_capturing(executor) ? node_stored(node->storage, node->map, node->dtype)
                                       : node_snapshot(node);
}

clv_status derive_answers(clv_context *context, Question *question) {
    Chapter *chapter;
    Steps *program = derive_steps(context, question, &chapter);
    if (!program || !chapter)
        return program ? CLV_OK : error_status();
    if (!question->seed)
        return exec_play(&context->executor, chapter, program, question->tangent != NULL,
                         &question->tangent);
    Nodes results = {0};
    for (size_t k = 0; k < question->count; k++)
        if (question->gradients[k].value->storage)
            TRY(list_append(&results, question->gradients[k].value));
    TRY(exec_play(&context->executor, chapter, program, results.count, results.items));
    for (size_t k = question->count; k-- > 0;)
        if (question->gradients[k].value->storage &&
            !(question->gradients[k].value =
                  computed_result(&context->executor, results.items[--results.count])))
            return error_status();
    return CLV_OK;
}
