#include "api/statement.h"

#include "base/integer.h"
#include "graph/sequence.h"
#include "graph/temporary.h"
#include "journal/journal.h"

#include <string.h>

static clv_status add_assignment(Pairing *pairing, Node *destination, Node *source) {
    Statement *statement = (Statement *)pairing;
    return list_append(&statement->pairs, (Assignment){destination, source});
}

void statement_start(Statement *statement, const Executor *executor, PairRule rule) {
    const Journal *journal = executor->intent == INTENT_COPY ? NULL : executor->journal;
    *statement = (Statement){
        .pairing = {rule, add_assignment, journal ? journal->flowing_since : UINT64_MAX},
        .pairs = {.items = statement->first, .capacity = COUNT_OF(statement->first)}};
}

clv_status assign_value(Executor *executor, Value destination, Value source) {
    Statement statement;
    statement_start(&statement, executor, PAIR_ASSIGN);
    TRY(pair_values(&statement.pairing, destination, source));
    return exec_assign(executor, statement.pairs.count, statement.pairs.items);
}

Value initialise(Executor *executor, Value destination, Value source) {
    return assign_value(executor, destination, source) ? NO_VALUE : destination;
}

/* The structs whose bytes are those of a dense node. */
static Value as_structs(const Node *bytes, const Layout *layout, const Shape *shape) {
    if (!bytes)
        return NO_VALUE;
    const Map *starts = map_dense(shape, bytes->map->offset.base, layout->size);
    return value_labelled(node_stored(bytes->storage, starts, CLV_U8), layout);
}

static clv_status shape_in_bytes(const Layout *layout, const Shape *shape, Shape *bytes) {
    if (!layout)
        return error_status();
    *bytes = *shape;
    bytes->dims[bytes->rank++] = layout->size;
    return shape_check(bytes);
}

static Value allocate_structs(Executor *executor, const Layout *layout, const Shape *shape) {
    Shape bytes;
    if (shape_in_bytes(layout, shape, &bytes))
        return NO_VALUE;
    return as_structs(exec_allocate(executor, CLV_U8, &bytes), layout, shape);
}

Value zeroed_structs(Executor *executor, const Layout *layout, const Shape *shape) {
    Value structs = allocate_structs(executor, layout, shape);
    if (value_failed(structs))
        return NO_VALUE;
    Node *words = structs_words(structs, structs_word_type(structs));
    return assign_value(executor, value_plain(words), value_plain(node_weak_integer(0))) ? NO_VALUE
                                                                                         : structs;
}

Value upload_structs(Executor *executor, const Layout *layout, const Shape *shape,
                     const void *data) {
    Shape bytes;
    if (shape_in_bytes(layout, shape, &bytes))
        return NO_VALUE;
    return as_structs(exec_upload(executor, CLV_U8, &bytes, data), layout, shape);
}

Value allocate_like(Executor *executor, Value like) {
    if (value_failed(like))
        return NO_VALUE;
    if (value_kind(like) == CLV_STRUCTS)
        return zeroed_structs(executor, like.layout, value_shape(like));
    if (!like.columns)
        return value_labelled(exec_allocate(executor, like.node->dtype, value_shape(like)),
                              like.layout);
    Value *fields = value_fields(like);
    for (size_t k = 0; fields && k < like.layout->count; k++) {
        fields[k] = allocate_like(executor, fields[k]);
        if (value_failed(fields[k]))
            return NO_VALUE;
    }
    return value_columns(like.layout, value_shape(like), fields);
}

static Node *elements_to_copy(Value value) {
    return value_kind(value) == CLV_STRUCTS ? structs_words(value, structs_word_type(value))
                                            : node_strong(value.node);
}

/* NOLINTNEXTLINE(misc-no-recursion): records nest to a limited depth. */
clv_status pair_with_temporaries(Statement *statement, Value value) {
    for (size_t k = 0; value.columns && k < value.columns->count; k++)
        TRY(pair_with_temporaries(statement, value.columns->values[k]));
    if (value.columns)
        return CLV_OK;
    Node *source = elements_to_copy(value);
    Node *copy = source ? node_temporary(source->dtype, &source->shape, "it is the copy") : NULL;
    return copy ? add_assignment(&statement->pairing, temporary_keep(copy), source)
                : error_status();
}

Value copy_value(Executor *executor, Value value) {
    if (value_failed(value))
        return NO_VALUE;
    if (value.columns)
        return initialise(executor, allocate_like(executor, value), value);
    bool structs = value_kind(value) == CLV_STRUCTS;
    Node *copy = exec_copy(executor, elements_to_copy(value));
    return structs ? as_structs(copy, value.layout, value_shape(value))
                   : value_labelled(copy, value.layout);
}

/* The record's shape, less the axes that columns share but that `layout` gives to its members. */
static Shape shape_for_structs(Value records, const Layout *layout) {
    Shape shape = value_record_shape(records);
    for (size_t k = 0; records.columns && k < layout->count; k++) {
        const Field *member = &layout->fields[k];
        int64_t found = layout_find(records.layout, member->name, strlen(member->name));
        if (found >= 0) {
            int rank = value_shape(records.columns->values[found])->rank - member->shape.rank;
            shape.rank = (int)int_max(int_min(shape.rank, rank), 0);
        }
    }
    return shape;
}

Value copy_to_structs(Executor *executor, Value records, const Layout *layout) {
    if (!layout)
        return NO_VALUE;
    Shape shape = shape_for_structs(records, layout);
    Value structs = layout_is_gapless(layout) ? allocate_structs(executor, layout, &shape)
                                              : zeroed_structs(executor, layout, &shape);
    return initialise(executor, structs, records);
}
