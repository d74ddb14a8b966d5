/* Telling histories and the journal of each write, before it is made. */
#ifndef CLVIEW_EXEC_NOTING_H
#define CLVIEW_EXEC_NOTING_H

#include "exec/exec.h"
#include "graph/history.h"
#include "journal/journal.h"

/* What remains to be done, once the threats have been copied. */
typedef struct Note {
    Writes writes;
    Passage *passages; /* NULL if histories need not follow the statement */
    Step *step;
    Threats threats;
    uint64_t epoch;
} Note;

clv_status note_begin(Executor *executor, Writes writes, Note *note);
clv_status note_end(Executor *executor, const Note *note);

/* The way that a write into the storage makes. */
Ways way_into(const Executor *executor, const Storage *storage);

#endif
