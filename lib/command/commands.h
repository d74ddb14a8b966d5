/* A statement as a list of commands, which lib/exec runs and explain.h prints.
 *
 * Recording them touches no device. A command owns all that it needs, so a list stays valid
 * whatever is planned or built after it. */
#ifndef CLVIEW_COMMAND_COMMANDS_H
#define CLVIEW_COMMAND_COMMANDS_H

#include "base/product.h"
#include "graph/temporary.h"
#include "graph/writes.h"
#include "plan/plan.h"

typedef enum CommandKind {
    COMMAND_ALLOCATE, /* gives the temporary buffers[0] memory: new, or that of buffers[1] */
    COMMAND_LAUNCH,
    COMMAND_PRODUCT, /* a call of CLBlast */
    COMMAND_FOURIER, /* a call of VkFFT, whose parameters are a Fourier */
    COMMAND_FREE,    /* takes the memory of the temporary buffers[0] away */
    COMMAND_CHECK,   /* waits for the bytes of buffers[0], and stops the list if they are refused */
    /* The rest are only in lists that are kept, to be run again. */
    COMMAND_UPLOAD,     /* writes its parameters to buffers[0], at `offset` */
    COMMAND_SEQUENCE,   /* several launches as one: see sequence.h */
    COMMAND_REPEAT,     /* see loop.h */
    COMMAND_IF_CHANGED, /* runs the Commands in `detail`, which fill buffers[0], if any other buffer
                           was written since they last ran */
} CommandKind;

/* Judges what the device found. `details` is a copy of what record_check was given. */
typedef clv_status Verdict(const void *found, const void *details);

typedef struct Command Command;

struct Command {
    Command *next;
    CommandKind kind;
    int buffer_count;
    Storage **buffers; /* retained */

    void *detail;        /* a counted object that the kind gives a meaning; retained */
    const char *summary; /* a literal */
    int64_t bytes_moved;
    struct KernelTime *time; /* its row of the profile, or NULL: see exec/profile.h */

    /* A launch. Kernels with equal keys have equal sources, which are written only when needed. */
    const void *key;
    size_t key_bytes;
    const char *(*write_source)(const Command *command);
    const void *parameters;
    size_t parameter_bytes;
    bool parameters_in_buffer; /* they don't fit in the arguments, and follow as one more buffer */
    int64_t groups;
    int group_size;

    /* A launch of a generated kernel. */
    Blueprint blueprint; /* its functions are retained */
    Shape shape, loops;
    int patch_count;
    const Patch *patches; /* their counters are retained */

    int64_t offset;
    bool always; /* COMMAND_IF_CHANGED: changes can't be seen, so it runs each time */

    BlasProduct product;
    Verdict *verdict; /* its details are the parameters */
};

typedef struct Chain {
    Command *first, *last;
} Chain;

typedef struct Commands {
    Object object;
    Chain all;
    Chain writes; /* follow all others, once commands_close has joined the two */
    Chain placed; /* allocations that were made for good, and are only kept to be explained */
} Commands;

/* What recording needs. There is one plan, so a kernel is recorded before the next is planned. */
typedef struct Recorder {
    const Capabilities *capabilities;
    Plan *plan;
    Commands *commands;
    bool notes_reach; /* of each generated launch: see reach.h */
} Recorder;

Commands *commands_new(void);
void commands_clear(Commands *commands);

/* Puts a copy of `command`, and of all that it points to, after `previous`, or first if that is
 * NULL. */
clv_status chain_insert(Chain *chain, Command *previous, const Command *command);

static inline clv_status chain_append(Chain *chain, const Command *command) {
    return chain_insert(chain, chain->last, command);
}

/* Frees the command after `previous`, or the first if that is NULL. */
void chain_remove(Chain *chain, Command *previous);

/* Appends to `to` the commands of `from` that follow `previous`, or all if that is NULL. */
void chain_move(Chain *from, Command *previous, Chain *to);

/* A list of one command, which writes the host's bytes over a dense stored node. */
Commands *upload_commands(const Node *node, const void *data);

/* Whether its source can share a program with others. */
bool command_can_be_bundled(const Command *command);

/* Ends the recording. Each temporary is allocated before its first use, and unless it is kept, its
 * memory is passed on or freed after its last. */
clv_status commands_close(Commands *commands);

#endif
