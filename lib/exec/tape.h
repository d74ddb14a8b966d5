/* Tapes: commands that are collected instead of run, so that they can run many times.
 *
 * While the executor has a tape, each statement is compiled as ever, and its commands go there.
 * Tapes nest, as loops do. tape_memory.h says where their temporaries go. */
#ifndef CLVIEW_EXEC_TAPE_H
#define CLVIEW_EXEC_TAPE_H

#include "command/commands.h"
#include "exec/exec.h"
#include "graph/history.h"

enum { MAX_CAPTURED_COMMANDS = 1 << 16 };

typedef enum TapeKind {
    TAPE_CAPTURE,
    TAPE_LOOP,  /* the body of a loop within a capture or a derived program */
    TAPE_TRACE, /* one trip of a text's loop. If the host needs a value, the trace is cut short */
} TapeKind;

typedef LIST_OF(Node *) HeldNodes; /* on the heap, and retained */

typedef LIST_OF(Passage) Passages; /* on the heap, with their nodes retained */

typedef struct Tape {
    Object object;
    TapeKind kind;
    struct Tape *outer; /* retained */
    bool ended;
    uint64_t epoch;
    uint64_t capture_epoch; /* of the capture that it is or is in; else 0 */
    Counter *counter;       /* retained */
    Commands *commands;     /* retained */
    size_t command_count;   /* with those of the tapes that it is in */

    HeldNodes written;
    HeldNodes assumed;         /* older values that it reads, which its trips must not change */
    HeldNodes results;         /* places that nodes remember, which it has yet to fill */
    Passages passages;         /* of a loop, until it ends: its writes, */
    Passages fillings;         /* and the tables that it fills, with their indices */
    LIST_OF(Table *) tables;   /* of varying indices; retained */
    LIST_OF(Temporary *) idle; /* whose memory is free for another */
} Tape;

/* The executor retains the new tape, which it returns. */
Tape *tape_begin(Executor *executor, TapeKind kind, Counter *counter);

/* Takes the innermost tape off the executor, and releases it.
 * If it has an outer one, that learns what it wrote. */
clv_status tape_end(Executor *executor);

/* Makes nodes forget the results that the tape would have computed, since it has not run. */
void tape_forget_results(const Tape *tape);

/* Ends the innermost tape, which will never run. */
void tape_discard(Executor *executor);

/* Ends the innermost tape, which is a trace, and submits its commands to run once. */
clv_status tape_cut_short(Executor *executor);

/* Runs a closed list, or moves its commands to the tape. */
clv_status exec_submit(Executor *executor, Commands *commands);

/* These tell the innermost tape, if there is one, what a statement reads, uses as indices, leaves
 * for later statements, writes, and fills as a table. Call the first before computing `node`. */
clv_status tape_note_reads(Executor *executor, Node *node);
clv_status tape_note_indices(Executor *executor, Node *indices);
clv_status tape_note_result(Executor *executor, Node *result);
clv_status tape_note_passage(Executor *executor, Passage passage);
clv_status tape_note_filling(Executor *executor, const Table *table, Node *indices);

/* Tells the watches, and the tape if there is one. */
clv_status exec_report_write(Executor *executor, Node *written);

/* Whether the tape, or one that it is in, writes any of the node's elements. */
bool tape_has_written(const Tape *tape, const Node *node);

/* The first of the assumed nodes that a write to any of these would change, or NULL. */
const Node *tape_find_broken(const Tape *tape, size_t count, Node *const *written);

/* Whether the node has its value now, and will have the same whenever the tape runs. */
clv_status tape_holds_constant(const Tape *tape, Node *node, bool *constant);

static inline bool exec_is_capturing(const Executor *executor) {
    return executor->tape && executor->tape->capture_epoch;
}

/* Comes before the host uses what the device has computed, or does what can't be collected. It cuts
 * a trace short, and a capture refuses, with `why`. */
clv_status exec_leave_tape(Executor *executor, const char *why);

#endif
