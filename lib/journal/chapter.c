#include "journal/chapter.h"

#include "base/epoch.h"
#include "base/integer.h"

/* A chapter's room, in bytes of graphs and host data. A formula that asks for no gradient keeps
 * only a short journal, in case a later call does, and its index tables count against that too. */
enum { FULL_ROOM = 1 << 30, SPARE_ROOM = 4 << 20 };

static void forget_acquaintances(Chapter *chapter) {
    for (size_t k = 0; k < chapter->acquaintances.count; k++) {
        object_release(chapter->acquaintances.items[k].ghost);
        object_release(chapter->acquaintances.items[k].held);
        object_release(chapter->acquaintances.items[k].start);
    }
    chapter->acquaintances.count = 0;
    object_release(chapter->numbers);
    chapter->numbers = NULL;
}

static void chapter_finish(void *self) {
    Chapter *chapter = self;
    forget_acquaintances(chapter);
    list_free(&chapter->acquaintances);
    for (size_t k = 0; k < chapter->gradients.count; k++) {
        object_release(chapter->gradients.items[k].output);
        object_release(chapter->gradients.items[k].variable);
    }
    list_free(&chapter->gradients);
    object_release(chapter->tape);
}

Chapter *chapter_open(Journal *journal, Object *tape, bool copies_late) {
    Chapter *chapter = journal ? object_new(sizeof *chapter, chapter_finish) : NULL;
    if (!chapter || list_append(&journal->chapters, object_retain(chapter)))
        return NULL;
    chapter->acquaintances.on_heap = chapter->gradients.on_heap = true;
    chapter->journal = journal;
    chapter->first = journal->steps->list.count;
    chapter->loop_depth = journal->loop_starts.count;
    chapter->epoch = epoch_advance();
    chapter->tape = object_retain(tape);
    chapter->expects = true;
    chapter->copies_late = copies_late;
    chapter->room = FULL_ROOM;
    return chapter;
}

bool journal_is_recording(const Journal *journal) {
    for (size_t k = 0; k < journal->chapters.count; k++)
        if (!journal->chapters.items[k]->abandoned)
            return true;
    return false;
}

static void clear_if_unwanted(Journal *journal) {
    if (journal_is_recording(journal))
        return;
    steps_truncate(journal->steps, 0);
    for (size_t k = 0; k < journal->loop_starts.count; k++)
        journal->loop_starts.items[k] = 0;
}

static void abandon(Chapter *chapter) {
    chapter->abandoned = true;
    forget_acquaintances(chapter);
    clear_if_unwanted(chapter->journal);
}

void chapter_close(Journal *journal) {
    object_release(journal->chapters.items[--journal->chapters.count]);
    clear_if_unwanted(journal);
}

static bool is_outermost(const Chapter *chapter) {
    return chapter == chapter->journal->chapters.items[0];
}

void chapter_expect_none(Chapter *chapter) {
    if (!chapter->expects)
        return;
    chapter->expects = false;
    if (is_outermost(chapter) || chapter != *list_last(&chapter->journal->chapters))
        chapter->room = int_min(chapter->room, SPARE_ROOM);
    else if (chapter->gradients.count == 0)
        abandon(chapter);
}

Acquaintance *chapter_find(const Chapter *chapter, const Ghost *ghost) {
    int64_t number = chapter->numbers ? numbering_find(chapter->numbers, &ghost, sizeof ghost) : -1;
    return number < 0 ? NULL : &chapter->acquaintances.items[number];
}

Storage *chapter_final_storage(const Chapter *chapter, const Ghost *ghost) {
    const Acquaintance *known = chapter->journal->ended ? chapter_find(chapter, ghost) : NULL;
    return known && ghost->real && ghost->real->version != known->version ? NULL : ghost->real;
}

Acquaintance *chapter_meet(Chapter *chapter, Ghost *ghost, bool is_input) {
    Acquaintance *known = chapter_find(chapter, ghost);
    if (known)
        return known;
    if ((!chapter->numbers && !(chapter->numbers = object_retain(numbering_new()))) ||
        list_reserve(&chapter->acquaintances, 1) ||
        numbering_add(chapter->numbers, &ghost, sizeof ghost, &(size_t){0}))
        return NULL;
    known = &chapter->acquaintances.items[chapter->acquaintances.count++];
    *known = (Acquaintance){.ghost = object_retain(ghost), .is_input = is_input};
    if (is_input && chapter->expects)
        known->held = object_retain(ghost->real);
    return known;
}

void chapter_spend(Chapter *chapter, JournalCost cost) {
    chapter->room -=
        cost.bytes + (is_outermost(chapter) && !chapter->expects ? cost.table_bytes : 0);
    if (chapter->room < 0)
        abandon(chapter);
}
