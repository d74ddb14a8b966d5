#include "command/explain.h"

#include "base/hash.h"
#include "command/sequence.h"

#include <inttypes.h>

typedef struct Account {
    FILE *stream;
    bool with_sources;
    Numbering *temporaries;
    int64_t kernels, temporary_bytes, bytes_moved;
} Account;

static int64_t number_of(const Account *account, const Storage *temporary) {
    return numbering_find(account->temporaries, &temporary, sizeof temporary) + 1;
}

static clv_status explain_allocation(Account *account, const Command *command) {
    const Temporary *temporary = storage_as_temporary(command->buffers[0]);
    size_t number;
    TRY(numbering_add(account->temporaries, command->buffers, sizeof(Storage *), &number));
    fprintf(account->stream, "temporary %zu: %s %s, %" PRId64 " bytes", number + 1,
            dtypes[temporary->dtype].name, shape_text(&temporary->shape).text,
            temporary->storage.bytes);
    if (command->buffer_count > 1)
        fprintf(account->stream, " in place of %" PRId64, number_of(account, command->buffers[1]));
    else
        account->temporary_bytes += temporary->storage.bytes;
    fprintf(account->stream, ", because %s\n", temporary->reason);
    return CLV_OK;
}

static void explain_details(FILE *stream, const Command *command) {
    const KernelCode *code = command->blueprint.code;
    const BlasProduct *p = &command->product;
    if (code)
        fprintf(stream, " over %s, as loops %s with %d lane%s and %d-bit indices",
                shape_text(&command->shape).text, shape_text(&command->loops).text, code->lanes,
                code->lanes == 1 ? "" : "s", code->wide ? 64 : 32);
    if (command->kind == COMMAND_SEQUENCE) {
        const JoinedLaunches *joined = command->detail;
        for (const Command *step = joined->launches->all.first; step; step = step->next)
            fprintf(stream, "%s %s over %s", step == joined->launches->all.first ? ":" : ", then",
                    step->summary, shape_text(&step->shape).text);
    }
    if (command->kind != COMMAND_PRODUCT)
        return;
    fprintf(stream, ", %s (%" PRId64 ", %" PRId64 ") @ (%" PRId64 ", %" PRId64 ")",
            dtypes[p->dtype].name, p->m, p->k, p->k, p->n);
    if (p->batch > 1)
        fprintf(stream, ", %" PRId64 " times", p->batch);
}

static clv_status explain_kernel(Account *account, const Command *command) {
    account->bytes_moved += command->bytes_moved;
    fprintf(account->stream, "kernel %" PRId64 ": %s", ++account->kernels, command->summary);
    explain_details(account->stream, command);
    fprintf(account->stream, "; moves %" PRId64 " bytes\n", command->bytes_moved);
    if (!account->with_sources || !command->write_source)
        return CLV_OK;
    PoolMark mark = pool_mark();
    const char *source = command->write_source(command);
    if (source)
        fprintf(account->stream, "\n%s\n", source);
    pool_drain(mark);
    return source ? CLV_OK : error_status();
}

/* NOLINTBEGIN(misc-no-recursion): loops nest to a limited depth. */
static clv_status explain_all(Account *account, const Commands *commands);

static clv_status explain_block(Account *account, const Commands *body) {
    TRY(explain_all(account, body));
    fputs("end\n", account->stream);
    return CLV_OK;
}

static clv_status explain_command(Account *account, const Command *command) {
    FILE *stream = account->stream;
    const Repeat *repeat = command->detail;
    switch (command->kind) {
    case COMMAND_ALLOCATE:
        return explain_allocation(account, command);
    case COMMAND_FREE:
        fprintf(stream, "free %" PRId64 "\n", number_of(account, command->buffers[0]));
        return CLV_OK;
    case COMMAND_CHECK:
        fprintf(stream, "wait, and check %s\n", command->summary);
        return CLV_OK;
    case COMMAND_UPLOAD:
        fprintf(stream, "upload %zu bytes\n", command->parameter_bytes);
        return CLV_OK;
    case COMMAND_REPEAT:
        fprintf(stream, "loop of %" PRId64 " trips%s:\n",
                ((const Trips *)command->parameters)->range.count,
                repeat->in_kernel ? ", inside its kernel" : "");
        return explain_block(account, repeat->body);
    case COMMAND_IF_CHANGED:
        fputs(command->always ? "for indices that may be new:\n" : "if its indices have changed:\n",
              stream);
        return explain_block(account, command->detail);
    default:
        return explain_kernel(account, command);
    }
}

static clv_status explain_all(Account *account, const Commands *commands) {
    for (const Command *command = commands->placed.first; command; command = command->next)
        TRY(explain_allocation(account, command));
    for (const Command *command = commands->all.first; command; command = command->next)
        TRY(explain_command(account, command));
    return CLV_OK;
}
/* NOLINTEND(misc-no-recursion) */

clv_status commands_explain(const Commands *commands, bool with_sources, FILE *stream) {
    Account account = {
        .stream = stream, .with_sources = with_sources, .temporaries = numbering_new()};
    TRY(account.temporaries ? explain_all(&account, commands) : error_status());
    size_t temporaries = numbering_count(account.temporaries);
    fprintf(stream,
            "total: %" PRId64 " kernel%s, %zu temporar%s (%" PRId64 " bytes), %" PRId64
            " bytes moved\n",
            account.kernels, account.kernels == 1 ? "" : "s", temporaries,
            temporaries == 1 ? "y" : "ies", account.temporary_bytes, account.bytes_moved);
    return CLV_OK;
}
