#include "exec/play.h"

#include "exec/noting.h"
#include "exec/replay.h"
#include "journal/liveness.h"

typedef struct Player {
    Object object;
    Executor *executor;
    Chapter *chapter;
    int loop_depth;
    Numbering *numbers;     /* of ghosts and bodies; retained */
    LIST_OF(Object *) held; /* a ghost's memory, or a body's Repeat; retained, or NULL */
} Player;

static void player_finish(void *self) {
    Player *player = self;
    for (size_t k = 0; k < player->held.count; k++)
        object_release(player->held.items[k]);
    list_free(&player->held);
    object_release(player->numbers);
}

static clv_status place_of(Player *player, const void *key, size_t *place) {
    TRY(list_reserve(&player->held, 1));
    TRY(numbering_add(player->numbers, &key, sizeof key, place));
    return *place < player->held.count ? CLV_OK : list_append(&player->held, NULL);
}

static Storage *start_of(const Player *player, Ghost *ghost) {
    Chapter *chapter = player->chapter;
    const Acquaintance *known = chapter_find(chapter, ghost);
    if (known && known->written && !known->start && chapter->copies_late &&
        exec_copy_start(player->executor, chapter, ghost))
        return NULL;
    Storage *start = known && known->written ? known->start : chapter_final_storage(chapter, ghost);
    return start ? start
                 : error_null(CLV_ERR_GRADIENT,
                              "the gradient needs values that have since been written over or "
                              "freed; ask for it in the formula that does the writes, or in a "
                              "capture, and outside any loop that the way passes through");
}

static Storage *memory_of(Player *player, Ghost *ghost) {
    size_t place;
    if (place_of(player, ghost, &place))
        return NULL;
    if (!player->held.items[place])
        player->held.items[place] = object_retain(
            ghost->start_of ? start_of(player, ghost->start_of)
                            : exec_new_storage(player->executor, ghost->storage.bytes));
    return (Storage *)player->held.items[place];
}

static bool is_refilled(const Map *map) {
    for (; map; map = map->below)
        for (const Term *term = map->terms; term < map->terms + map->term_count; term++)
            if (term->table && term->table->values && term->table->values->refilled)
                return true;
    return false;
}

static Node *into_memory(Node *node, void *data) {
    Player *player = data;
    bool refilled = is_refilled(node->map) || (node->storage && node->storage->refilled);
    for (size_t k = 0; node->part_maps && k < node->input_count; k++)
        refilled = refilled || is_refilled(node->part_maps[k]);
    if (refilled && player->loop_depth > 0)
        return error_null(CLV_ERR_GRADIENT,
                          "a gradient can't pass back through a captured loop whose index arrays "
                          "or masks change from trip to trip, or that computes an index other than "
                          "a * counter + b; make its calls in a C loop, or "
                          "write the loop and the gradient as one formula");
    Ghost *ghost = as_ghost(node->storage);
    return ghost ? node_moved(node, memory_of(player, ghost), node->map) : node;
}

static clv_status play_statement(Player *player, const Step *step) {
    const Step *real = step_rewritten(step, &(Rewrite){into_memory, player, NULL}, true);
    if (!real)
        return error_status();
    return real->data
               ? exec_overwrite(player->executor, real->pairs->destination, real->data->bytes.items)
               : exec_write(player->executor, real->writes);
}

/* NOLINTBEGIN(misc-no-recursion): loops nest to a limited depth. */
static clv_status play_step(Player *player, const Step *step);

static clv_status play_trip(Player *player, const Body *body, Swap *swaps) {
    FOR_EACH_STEP (step, body->steps)
        TRY(play_step(player, step));
    for (size_t k = 0; k < body->swaps.count; k++)
        if (!(swaps[k].a = memory_of(player, as_ghost(body->swaps.items[k].a))) ||
            !(swaps[k].b = memory_of(player, as_ghost(body->swaps.items[k].b))))
            return error_status();
    return CLV_OK;
}

static Repeat *plan_body(Player *player, const Body *body) {
    Swap *swaps = pool_array(body->swaps.count + 1, sizeof *swaps);
    if (!swaps || !tape_begin(player->executor, TAPE_LOOP, body->counter))
        return NULL;
    player->loop_depth++;
    clv_status status = play_trip(player, body, swaps);
    player->loop_depth--;
    if (!status)
        return replay_end_loop(player->executor, body->swaps.count, swaps);
    tape_discard(player->executor);
    return NULL;
}

static clv_status play_loop(Player *player, const Step *step) {
    size_t place;
    TRY(place_of(player, step->body, &place));
    if (!player->held.items[place]) {
        Repeat *planned = plan_body(player, step->body);
        player->held.items[place] = object_retain(planned);
    }
    const Scalar *rows = NULL;
    if (step->data)
        rows = (const Scalar *)(const void *)step->data->bytes.items +
               (step->trips.first - step->data->first) * step->body->counter->column_count;
    return replay_trips(player->executor, (Repeat *)player->held.items[place], step->trips, rows,
                        false);
}

static clv_status play_step(Player *player, const Step *step) {
    PoolMark mark = pool_mark();
    clv_status status = (step->body ? play_loop : play_statement)(player, step);
    pool_drain(mark);
    return status;
}
/* NOLINTEND(misc-no-recursion) */

static void let_go(Player *player, const void *key) {
    int64_t place = numbering_find(player->numbers, &key, sizeof key);
    if (place >= 0) {
        object_release(player->held.items[place]);
        player->held.items[place] = NULL;
    }
}

static bool is_used_after(const Steps *program, size_t position) {
    for (size_t k = position + 1; k < program->list.count; k++)
        if (program->list.items[k]->body == program->list.items[position]->body)
            return true;
    return false;
}

clv_status exec_play(Executor *executor, Chapter *chapter, const Steps *program, size_t count,
                     Node **results) {
    const Ghosts *deaths = program ? program_list_deaths(program, count, results) : NULL;
    Player *player = deaths ? object_new(sizeof *player, player_finish) : NULL;
    if (!player || !(player->numbers = object_retain(numbering_new())))
        return error_status();
    player->executor = executor;
    player->chapter = chapter;
    player->held.on_heap = true;
    for (size_t k = 0; k < program->list.count; k++) {
        const Step *step = program->list.items[k];
        executor->playing = true;
        clv_status status = play_step(player, step);
        executor->playing = false;
        TRY(status);
        for (size_t n = 0; n < deaths[k].count; n++)
            let_go(player, deaths[k].items[n]);
        if (step->body && !is_used_after(program, k))
            let_go(player, step->body);
    }
    for (size_t k = 0; k < count; k++)
        if (!(results[k] = into_memory(results[k], player)))
            return error_status();
    return CLV_OK;
}
