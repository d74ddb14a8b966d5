#include "formula/program.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static void program_finish(void *self) {
    Program *program = self;
    free(program->text);
    free(program->code);
    free(program->symbols);
    free(program->spellings);
    free(program->buckets);
}

Program *program_new(const char *text, size_t extra_bytes) {
    size_t bytes = strnlen(text, MAX_TEXT_BYTES + 1) + 1;
    if (bytes - 1 > MAX_TEXT_BYTES)
        return error_null(CLV_ERR_LIMIT,
                          "the formula is longer than the limit of %d bytes; pass data as arrays, "
                          "or split it into several calls",
                          MAX_TEXT_BYTES);
    Program *program = object_new(sizeof *program, program_finish);
    if (!program)
        return NULL;
    program->text = memory_resize(NULL, bytes);
    /* A name's terminator takes the place of the character after it. */
    program->spellings = program->text ? memory_resize(NULL, bytes + extra_bytes) : NULL;
    if (!program->spellings)
        return NULL;
    memcpy(program->text, text, bytes);
    return program;
}

clv_status program_emit(Program *program, Instruction instruction) {
    if (program->length == program->capacity) {
        size_t capacity = 2 * program->capacity + 16;
        Instruction *code = memory_resize(program->code, capacity * sizeof *code);
        if (!code)
            return error_status();
        program->code = code;
        program->capacity = capacity;
    }
    instruction.first = (uint32_t)program->length;
    for (uint32_t k = 0; k < instruction.count; k++)
        instruction.first = program->code[instruction.first - 1].first;
    program->code[program->length++] = instruction;
    program->depth = program->depth - instruction.count + (instruction.opcode < DO_EXPRESSION);
    if (program->depth > program->max_depth)
        program->max_depth = program->depth;
    return CLV_OK;
}

/* The bucket that holds the spelling, or the empty one where it belongs. */
static uint32_t *find_bucket(const Program *program, const char *spelling, size_t length) {
    for (size_t hash = (size_t)XXH3_64bits(spelling, length);; hash++) {
        uint32_t *bucket = &program->buckets[hash % program->bucket_count];
        const char *name = *bucket ? program->symbols[*bucket - 1].name : NULL;
        if (!name || (strncmp(name, spelling, length) == 0 && name[length] == '\0'))
            return bucket;
    }
}

static clv_status grow_symbols(Program *program) {
    size_t bucket_count = 2 * program->bucket_count + 32;
    Symbol *symbols = memory_resize(program->symbols, bucket_count / 2 * sizeof *symbols);
    if (!symbols)
        return error_status();
    program->symbols = symbols;
    uint32_t *buckets = memory_resize(program->buckets, bucket_count * sizeof *buckets);
    if (!buckets)
        return error_status();
    program->buckets = memset(buckets, 0, bucket_count * sizeof *buckets);
    program->bucket_count = bucket_count;
    for (uint32_t k = 0; k < program->symbol_count; k++)
        *find_bucket(program, symbols[k].name, strlen(symbols[k].name)) = k + 1;
    return CLV_OK;
}

clv_status program_intern(Program *program, const char *spelling, size_t length, uint32_t *symbol) {
    if (2 * program->symbol_count >= program->bucket_count)
        TRY(grow_symbols(program));
    uint32_t *bucket = find_bucket(program, spelling, length);
    if (!*bucket) {
        char *name = program->spellings + program->spellings_length;
        memcpy(name, spelling, length);
        name[length] = '\0';
        program->spellings_length += length + 1;
        program->symbols[program->symbol_count++] = (Symbol){
            .name = name, .argument = -1, .output = -1, .op = OP_COUNT, .dtype = CLV_RECORD};
        *bucket = (uint32_t)program->symbol_count;
    }
    *symbol = *bucket - 1;
    return CLV_OK;
}
