/* A name is live at a statement if some way from there reads it before assigning it. That is found
 * by sweeping backwards until nothing changes, for 64 symbols at a time: one bit of a word each. */
#include "formula/liveness.h"

/* After MAX_RELEASES no more are listed, which only keeps some values longer than they are
 * needed. */
enum { MAX_RELEASES = 1 << 21, GROUP = 64 };

/* One read or assignment of a name. `statement` is its place in the list of points. */
typedef struct Mention {
    uint32_t symbol, statement;
    bool assigns;
} Mention;

/* A statement as a node of the control-flow graph. Its masks have a bit for each of the 64 symbols
 * that are being analysed. */
typedef struct FlowPoint {
    uint32_t step;
    uint32_t successors[2]; /* the number of statements stands for the end of the text */
    int successor_count;
    bool calls; /* it may call a definition, which may read outer names */

    uint64_t read, assigned; /* the names that the statement reads, and assigns */
    uint64_t live;           /* the names that are live at its start */
    uint64_t arriving;       /* the names that may have a value at its start */
} FlowPoint;

typedef struct Analysis {
    Script *script;
    LIST_OF(FlowPoint) points; /* for each statement, and then for the end */
    LIST_OF(Mention) mentions;
} Analysis;

static clv_status note_step(Analysis *analysis, const ScriptStep *step,
                            const ScriptStep *statement) {
    Opcode opcode = step->opcode;
    if ((opcode != DO_LOAD && opcode != DO_TARGET && opcode != DO_CALL && opcode != DO_DEFINE) ||
        step->prefixed)
        return CLV_OK;
    const Symbol *symbol = &analysis->script->symbols.items[step->symbol];
    bool assigns = opcode == DO_DEFINE ||
                   (opcode == DO_TARGET && statement->opcode == DO_ASSIGN && symbol->argument < 0);
    if (!symbol->variable)
        return CLV_OK;
    list_last(&analysis->points)->calls |= opcode == DO_CALL;
    return list_append(&analysis->mentions,
                       (Mention){step->symbol, (uint32_t)analysis->points.count - 1, assigns});
}

static clv_status list_points(Analysis *analysis) {
    const Script *script = analysis->script;
    const ScriptStep *steps = script->steps.items;
    uint32_t *starting_at = pool_array(script->steps.count + 1, sizeof *starting_at);
    if (!starting_at)
        return error_status();
    for (uint32_t k = 0; k < script->steps.count; k++) {
        if (steps[k].opcode < DO_EXPRESSION)
            continue;
        starting_at[steps[k].first] = (uint32_t)analysis->points.count;
        TRY(list_append(&analysis->points, (FlowPoint){.step = k}));
        for (uint32_t operand = steps[k].first; operand <= k; operand++)
            TRY(note_step(analysis, &steps[operand], &steps[k]));
    }
    for (uint32_t k = 0; k < analysis->points.count; k++) {
        FlowPoint *point = &analysis->points.items[k];
        Opcode opcode = steps[point->step].opcode;
        bool leaps =
            opcode == DO_JUMP || opcode == DO_REPEAT || opcode == DO_BREAK || opcode == DO_DEFINE;
        if (leaps || opcode == DO_BRANCH || opcode == DO_NEXT)
            point->successors[point->successor_count++] = starting_at[steps[point->step].jump];
        /* DO_REPEAT can fall through too, since `explain` leaves a loop after its first trip. */
        if ((!leaps || opcode == DO_REPEAT) && opcode != DO_RETURN)
            point->successors[point->successor_count++] = k + 1;
    }
    return list_append(&analysis->points, (FlowPoint){0});
}

static uint64_t live_after(const Analysis *analysis, const FlowPoint *point) {
    uint64_t live = 0;
    for (int k = 0; k < point->successor_count; k++)
        live |= analysis->points.items[point->successors[k]].live;
    return live;
}

static uint32_t definition_at(const Analysis *analysis, const FlowPoint *point) {
    return analysis->script->steps.items[point->step].definition;
}

static void start_group(Analysis *analysis, uint32_t first, const Mention *from,
                        const Mention *to) {
    const Script *script = analysis->script;
    FlowPoint *points = analysis->points.items;
    FlowPoint *end = list_last(&analysis->points);
    for (FlowPoint *point = points; point <= end; point++)
        point->read = point->assigned = point->live = point->arriving = 0;
    uint64_t read_by_calls = 0;
    for (const Mention *mention = from; mention < to; mention++) {
        FlowPoint *point = &points[mention->statement];
        uint64_t bit = (uint64_t)1 << (mention->symbol - first);
        if (script->symbols.items[mention->symbol].definition != definition_at(analysis, point))
            read_by_calls |= bit;
        else
            *(mention->assigns ? &point->assigned : &point->read) |= bit;
    }
    for (FlowPoint *point = points; read_by_calls && point < end; point++)
        if (point->calls && !definition_at(analysis, point))
            point->read |= read_by_calls;
    for (uint32_t k = first; k < first + GROUP && k < script->symbols.count; k++) {
        const Symbol *symbol = &script->symbols.items[k];
        uint64_t bit = (uint64_t)1 << (k - first);
        end->live |= symbol->output >= 0 ? bit : 0;
        points->arriving |= symbol->argument >= 0 ? bit : 0;
    }
}

static void sweep(Analysis *analysis) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t k = analysis->points.count - 1; k-- > 0;) {
            FlowPoint *point = &analysis->points.items[k];
            uint64_t live = point->read | (live_after(analysis, point) & ~point->assigned);
            changed = changed || (live != point->live && analysis->script->loop_count > 0);
            point->live = live;
        }
    }
}

static clv_status add_releases(Script *script, const FlowPoint *point, uint32_t first,
                               uint64_t bits, bool at_start) {
    for (; bits && script->releases.count < MAX_RELEASES; bits &= bits - 1)
        TRY(list_append(&script->releases,
                        (Release){point->step, first + (uint32_t)__builtin_ctzll(bits), at_start}));
    return CLV_OK;
}

static clv_status finish_group(Analysis *analysis, uint32_t first) {
    FlowPoint *points = analysis->points.items;
    const FlowPoint *end = list_last(&analysis->points);
    for (const FlowPoint *point = points; point < end; point++)
        for (int k = 0; k < point->successor_count; k++)
            points[point->successors[k]].arriving |= point->live | point->assigned;
    for (const FlowPoint *point = points; point < end; point++) {
        uint64_t kept = live_after(analysis, point) & ~point->assigned;
        TRY(add_releases(analysis->script, point, first, point->arriving & ~point->live, true));
        TRY(add_releases(analysis->script, point, first, point->live & ~kept, false));
    }
    return CLV_OK;
}

static int by_symbol(const void *a, const void *b) {
    return (int)((const Mention *)a)->symbol - (int)((const Mention *)b)->symbol;
}

static int by_statement(const void *a, const void *b) {
    return (int)((const Release *)a)->statement - (int)((const Release *)b)->statement;
}

clv_status find_releases(Script *script) {
    Analysis analysis = {.script = script};
    TRY(list_points(&analysis));
    if (analysis.mentions.count == 0)
        return CLV_OK;
    qsort(analysis.mentions.items, analysis.mentions.count, sizeof(Mention), by_symbol);
    const Mention *end = analysis.mentions.items + analysis.mentions.count;
    for (const Mention *from = analysis.mentions.items, *to = from; from < end; from = to) {
        uint32_t first = from->symbol / GROUP * GROUP;
        while (to < end && to->symbol < first + GROUP)
            to++;
        start_group(&analysis, first, from, to);
        sweep(&analysis);
        TRY(finish_group(&analysis, first));
    }
    if (script->releases.count > 0)
        qsort(script->releases.items, script->releases.count, sizeof(Release), by_statement);
    for (size_t k = script->releases.count; k-- > 0;)
        script->steps.items[script->releases.items[k].statement].first_release = (uint32_t)k;
    return CLV_OK;
}
