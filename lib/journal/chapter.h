/* What recording needs of the chapters that journal.h describes. Private to lib/journal. */
#ifndef CLVIEW_JOURNAL_CHAPTER_H
#define CLVIEW_JOURNAL_CHAPTER_H

#include "journal/journal.h"

/* The memory that a step keeps alive: on the host, and in index tables on the device. */
typedef struct JournalCost {
    int64_t bytes, table_bytes;
} JournalCost;

/* Takes the cost from the chapter's room, and abandons the chapter if that runs out. */
void chapter_spend(Chapter *chapter, JournalCost cost);

/* What the chapter knows of the ghost. `is_input` counts only if this is the ghost's first use. */
Acquaintance *chapter_meet(Chapter *chapter, Ghost *ghost, bool is_input);

/* Whether any chapter is open and not abandoned. */
bool journal_is_recording(const Journal *journal);

#endif
