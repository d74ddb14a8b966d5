/* Telling histories and the journal of each write, before it is made. */
#ifndef CLVIEW_EXEC_NOTING_H
#define CLVIEW_EXEC_NOTING_H

#include "exec/exec.h"
#include "graph/history.h"
#include "journal/journal.h"

/* A statement between note_begin and note_end. Its threats are arrays that it will overwrite, and
 * whose old values a gradient may need. The caller copies those between the two calls. */
typedef struct Note {
    Writes writes;
    Passage *passages; /* NULL if histories need not follow the statement */
    Step *step;
    Threats threats;
    uint64_t epoch;
} Note;

clv_status note_begin(Executor *executor, Writes writes, Note *note);
clv_status note_end(Executor *executor, const Note *note);

/* How a gradient would pass through a write into the storage now: see graph/ways.h. */
Ways way_into(const Executor *executor, const Storage *storage);

#endif
