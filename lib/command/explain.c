#include "command/explain.h"

#include "base/hash.h"

#include <inttypes.h>

typedef struct Account {
    FILE *stream;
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
    if (command->kind != COMMAND_PRODUCT)
        return;
    fprintf(stream, ", %s (%" PRId64 ", %" PRId64 ") @ (%" PRId64 ", %" PRId64 ")",
            dtypes[p->dtype].name, p->m, p->k, p->k, p->n);
    if (p->batch > 1)
        fprintf(stream, ", %" PRId64 " times", p->batch);
}

static clv_status explain_kernel(Account *account, const Command *command, bool with_source) {
    account->bytes_moved += command->bytes_moved;
    fprintf(account->stream, "kernel %" PRId64 ": %s", ++account->kernels, command->summary);
    explain_details(account->stream, command);
    fprintf(account->stream, "; moves %" PRId64 " bytes\n", command->bytes_moved);
    if (!with_source || !command->write_source)
        return CLV_OK;
    PoolMark mark = pool_mark();
    const char *source = command->write_source(command);
    if (source)
        fprintf(account->stream, "\n%s\n", source);
    pool_drain(mark);
    return source ? CLV_OK : error_status();
}

clv_status commands_explain(const Commands *commands, bool with_sources, FILE *stream) {
    Account account = {.stream = stream, .temporaries = numbering_new()};
    if (!account.temporaries)
        return error_status();
    for (const Command *command = commands->all.first; command; command = command->next) {
        if (command->kind == COMMAND_ALLOCATE)
            TRY(explain_allocation(&account, command));
        else if (command->kind == COMMAND_FREE)
            fprintf(stream, "free %" PRId64 "\n", number_of(&account, command->buffers[0]));
        else if (command->kind == COMMAND_CHECK)
            fprintf(stream, "wait, and check %s\n", command->summary);
        else
            TRY(explain_kernel(&account, command, with_sources));
    }
    size_t temporaries = numbering_count(account.temporaries);
    fprintf(stream,
            "total: %" PRId64 " kernel%s, %zu temporar%s (%" PRId64 " bytes), %" PRId64
            " bytes moved\n",
            account.kernels, account.kernels == 1 ? "" : "s", temporaries,
            temporaries == 1 ? "y" : "ies", account.temporary_bytes, account.bytes_moved);
    return CLV_OK;
}
