#include "exec/profile.h"

#include "base/hash.h"
#include "base/text.h"
#include "command/sequence.h"
#include "syntax/location.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum { SHOWN_LINE_BYTES = 80, KERNEL_COLUMN = 44, NUMBER_COLUMNS = 30 };

typedef struct RowKey {
    uint64_t kernel; /* a hash of the command's key */
    const char *summary;
    const char *source; /* a line, a function's name, or several of those with newlines between */
} RowKey;

typedef struct Row {
    HashEntry entry;
    RowKey key;
    KernelTime time;
    size_t number;
    char kernel[2 * KERNEL_COLUMN]; /* its summary, and the first shape that it was given */
} Row;

struct Profile {
    Object object;
    FILE *stream;
    Numbering *sources;  /* keeps one copy of each; retained */
    LIST_OF(Row *) rows; /* on the heap, as is each row */
    HashTable by_key;
};

static void profile_finish(void *self) {
    Profile *profile = self;
    hash_clear(&profile->by_key);
    for (size_t k = 0; k < profile->rows.count; k++)
        free(profile->rows.items[k]);
    list_free(&profile->rows);
    object_release(profile->sources);
}

Profile *profile_new(FILE *stream) {
    Profile *profile = object_new(sizeof *profile, profile_finish);
    if (!profile)
        return NULL;
    profile->stream = stream;
    profile->rows.on_heap = true;
    profile->sources = object_retain(numbering_new());
    return profile->sources ? profile : NULL;
}

/* A copy that lasts as long as the profile. Equal texts give the same one. */
static const char *keep_source(Profile *profile, const Text *source) {
    size_t number = 0;
    if (!text_string(source) ||
        numbering_add(profile->sources, source->characters, source->length, &number))
        return NULL;
    return numbering_key(profile->sources, number);
}

static void quote_line(Text *quote, TextPlace place) {
    const char *first = place.text + byte_order_mark_length(place.text);
    const char *line = place.text + place.at;
    while (line > first && line[-1] != '\n' && line[-1] != '\r')
        line--;
    line += strspn(line, " \t");
    size_t length = strcspn(line, "\r\n");
    size_t shown = length < SHOWN_LINE_BYTES ? length : SHOWN_LINE_BYTES;
    while (shown > 0 && shown < length && ((unsigned char)line[shown] & 0xC0U) == 0x80U)
        shown--; /* to the start of a UTF-8 character */
    text_format(quote, "line %zu: %.*s%s", line_number(place.text, place.at), (int)shown, line,
                shown < length ? "..." : "");
}

static const char *running_source(const Executor *executor) {
    Text source = {0};
    if (executor->place->text)
        quote_line(&source, *executor->place);
    else
        text_append(&source, strncmp(executor->caller, "clv_", 4) ? "a C call" : executor->caller);
    return keep_source(executor->profile, &source);
}

static bool awaits_kernel(const Node *node) {
    return !node->storage && !node->constant && !node_result(node);
}

clv_status profile_note_value(const Executor *executor, Value value) {
    Leaves leaves = {0};
    TRY(value_leaves(value, &leaves));
    for (size_t k = 0; k < leaves.count; k++) {
        Node *node = leaves.nodes[k];
        if (awaits_kernel(node) && !node->memo.line &&
            !(node->memo.line = running_source(executor)))
            return error_status();
    }
    return CLV_OK;
}

static Row *find_row(const Profile *profile, const RowKey *key) {
    return hash_find(&profile->by_key, key, sizeof *key);
}

static clv_status add_row(Profile *profile, const RowKey *key, const Command *command) {
    Row *row = list_reserve(&profile->rows, 1) ? NULL : memory_resize(NULL, sizeof *row);
    if (!row)
        return error_status();
    *row = (Row){.key = *key, .number = profile->rows.count};
    snprintf(row->kernel, sizeof row->kernel, "%.*s %.*s", KERNEL_COLUMN, command->summary,
             KERNEL_COLUMN - 2, command->blueprint.code ? shape_text(&command->shape).text : "");
    if (hash_insert(&profile->by_key, &row->entry, &row->key, sizeof row->key) == CLV_OK)
        return list_append(&profile->rows, row);
    free(row);
    return error_status();
}

static clv_status give_row(Profile *profile, Command *command, const char *source) {
    if (!source)
        return error_status();
    RowKey key = {XXH3_64bits(command->key, command->key_bytes), command->summary, source};
    if (!find_row(profile, &key))
        TRY(add_row(profile, &key, command));
    command->time = &find_row(profile, &key)->time;
    return CLV_OK;
}

clv_status profile_add_kernels(const Executor *executor, Commands *commands, const Order *graph) {
    const char *source = NULL;
    for (size_t k = graph ? graph->count : 0; k > 0 && !source; k--)
        source = awaits_kernel(graph->nodes[k - 1]) ? graph->nodes[k - 1]->memo.line : NULL;
    for (Command *command = commands->all.first; command; command = command->next) {
        bool launches = command->kind == COMMAND_LAUNCH || command->kind == COMMAND_PRODUCT ||
                        command->kind == COMMAND_FOURIER;
        if (!launches || command->time)
            continue;
        source = source ? source : running_source(executor);
        TRY(give_row(executor->profile, command, source));
    }
    return CLV_OK;
}

static const char *source_of(const Command *command) {
    const void *row = (const char *)command->time - offsetof(Row, time);
    return ((const Row *)row)->key.source;
}

clv_status profile_add_sequence(const Executor *executor, Command *sequence) {
    const Command *first = ((const JoinedLaunches *)sequence->detail)->launches->all.first;
    Text lines = {0};
    for (const Command *step = first; step; step = step->next) {
        const Command *earliest = first;
        while (source_of(earliest) != source_of(step))
            earliest = earliest->next;
        if (earliest == step)
            text_format(&lines, "%s%s", step == first ? "" : "\n", source_of(step));
    }
    return give_row(executor->profile, sequence, keep_source(executor->profile, &lines));
}

static int slowest_first(const void *left, const void *right) {
    const Row *a = *(Row *const *)left, *b = *(Row *const *)right;
    if (a->time.nanoseconds != b->time.nanoseconds)
        return a->time.nanoseconds < b->time.nanoseconds ? 1 : -1;
    return a->number < b->number ? -1 : 1;
}

static void print_row(FILE *stream, const Row *row, int64_t all_nanoseconds) {
    double nanoseconds = (double)row->time.nanoseconds;
    fprintf(stream, "%11.3f %5.1f%% %9" PRId64 "  %-*s", 1e-6 * nanoseconds,
            all_nanoseconds ? 100 * nanoseconds / (double)all_nanoseconds : 0, row->time.launches,
            KERNEL_COLUMN, row->kernel);
    for (const char *line = row->key.source; *line;) {
        int length = (int)strcspn(line, "\n");
        fprintf(stream, "%*s %.*s\n", line == row->key.source ? 0 : NUMBER_COLUMNS + KERNEL_COLUMN,
                "", length, line);
        line += length + (line[length] == '\n');
    }
}

void profile_print(Profile *profile) {
    Row **rows = profile->rows.items;
    KernelTime all = {0};
    for (size_t k = 0; k < profile->rows.count; k++) {
        all.launches += rows[k]->time.launches;
        all.nanoseconds += rows[k]->time.nanoseconds;
    }
    fprintf(profile->stream, "clview profile: %" PRId64 " launches, %.3f ms on the device\n",
            all.launches, 1e-6 * (double)all.nanoseconds);
    if (all.launches > 0) {
        qsort(rows, profile->rows.count, sizeof(Row *), slowest_first);
        fprintf(profile->stream, "%11s %6s %9s  %-*s %s\n", "ms", "share", "launches",
                KERNEL_COLUMN, "kernel", "source");
    }
    /* A kernel that became a step of another was never launched itself. */
    for (size_t k = 0; k < profile->rows.count; k++)
        if (rows[k]->time.launches > 0)
            print_row(profile->stream, rows[k], all.nanoseconds);
    fflush(profile->stream);
}
