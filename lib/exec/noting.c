#include "exec/noting.h"

#include "base/epoch.h"
#include "exec/tape.h"

Ways way_into(const Executor *executor, const Storage *storage) {
    const Journal *journal = executor->journal;
    if (executor->intent == INTENT_KEEP)
        return (Ways){.kinds = WAY_LOST};
    if (executor->intent == INTENT_COPY ||
        (journal ? storage->epoch < journal->flowing_since : executor->intent == INTENT_ASSIGN))
        return (Ways){.kinds = WAY_CUT};
    if (!journal)
        return (Ways){.kinds = WAY_CREATED, .call = executor->caller};
    uint64_t now = epoch_advance();
    return journal->is_capture
               ? (Ways){WAY_CAPTURED, now, now, journal->chapters.items[0]->epoch, NULL}
               : (Ways){WAY_RECORDED, now, now, 0, NULL};
}

static bool is_followed(const Executor *executor, Writes writes) {
    for (size_t k = 0; !executor->tracks_cuts && k < writes.count; k++)
        if (way_into(executor, writes.pairs[k].destination->storage).kinds != WAY_CUT)
            return true;
    return executor->tracks_cuts;
}

clv_status note_begin(Executor *executor, Writes writes, Note *note) {
    *note = (Note){0};
    /* No expression reads a temporary. */
    if (writes.count == 0 || writes.pairs->destination->storage->temporary)
        return CLV_OK;
    note->writes = writes;
    bool followed = is_followed(executor, writes);
    if (!followed && (!executor->journal || !journal_wants(executor->journal, writes)))
        return CLV_OK;
    Passage *passages = pool_array(writes.count, sizeof *passages + sizeof(bool));
    if (!passages)
        return error_status();
    bool *cut = (bool *)(passages + writes.count);
    for (size_t k = 0; executor->journal && executor->journal->is_capture && k < writes.count; k++)
        TRY(history_forget_origins(writes.pairs[k].source));
    note->epoch = epoch_advance();
    for (size_t k = 0; k < writes.count; k++) {
        passages[k] =
            (Passage){writes.pairs[k], way_into(executor, writes.pairs[k].destination->storage)};
        cut[k] = !passages[k].way.first;
    }
    note->passages = followed ? passages : NULL;
    return executor->journal
               ? journal_meet_writes(executor->journal, writes, cut, &note->step, &note->threats)
               : CLV_OK;
}

clv_status note_end(Executor *executor, const Note *note) {
    Writes writes = note->writes;
    for (size_t k = 0; k < writes.count; k++) {
        if (note->passages)
            TRY(tape_note_passage(executor, note->passages[k]));
        else
            history_note_overwrite(writes.pairs[k], writes.adds);
    }
    if (note->passages)
        TRY(history_note_writes(writes.count, note->passages, writes.adds));
    return journal_append(executor->journal, note->step, note->epoch);
}
